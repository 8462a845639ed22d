rastrum_tests(emulator_tests)
target_compile_definitions(emulator_tests PRIVATE RASTRUM_EMULATED)

add_test(NAME kernel_arithmetic COMMAND ${CMAKE_COMMAND}
    -DFOLDER=${PROJECT_BINARY_DIR}/cuda -P ${CMAKE_CURRENT_SOURCE_DIR}/check_ptx.cmake)
set_tests_properties(kernel_arithmetic PROPERTIES SKIP_REGULAR_EXPRESSION "skipped:")

find_program(PTXAS ptxas HINTS ${CUDAToolkit_BIN_DIR})
add_test(NAME kernel_registers COMMAND ${CMAKE_COMMAND} -DPTXAS=${PTXAS}
    -DFOLDER=${PROJECT_BINARY_DIR}/cuda -P ${CMAKE_CURRENT_SOURCE_DIR}/check_spills.cmake)
set_tests_properties(kernel_registers PROPERTIES SKIP_REGULAR_EXPRESSION "skipped:")
