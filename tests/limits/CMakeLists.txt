rastrum_tests(limits_tests)

find_package(nlohmann_json REQUIRED)
target_link_libraries(limits_tests PRIVATE PkgConfig::image_codecs nlohmann_json::nlohmann_json)
add_dependencies(limits_tests rastrum_cli)
target_compile_definitions(limits_tests PRIVATE RASTRUM_PROGRAM="$<TARGET_FILE:rastrum_cli>"
    RASTRUM_TESTS="${PROJECT_SOURCE_DIR}/tests")

# A sanitizer cannot start under a cap on address space.
if(CMAKE_BUILD_TYPE STREQUAL Sanitize)
    set_tests_properties(limits_tests PROPERTIES DISABLED ON)
endif()
