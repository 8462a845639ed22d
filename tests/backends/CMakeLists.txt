rastrum_tests(backend_tests)
target_link_libraries(backend_tests PRIVATE rastrum_bench)
if(TARGET rastrum_peers)
    add_dependencies(backend_tests rastrum_peers)
endif()

add_test(NAME backend_tests_on_gpu COMMAND backend_tests "[determinism]")
set_tests_properties(backend_tests_on_gpu PROPERTIES
    ENVIRONMENT "RASTRUM_TEST_BACKENDS=reference,cuda" SKIP_RETURN_CODE 77)

add_test(NAME llvmpipe_tests COMMAND backend_tests "[llvmpipe]")
set_tests_properties(llvmpipe_tests PROPERTIES SKIP_REGULAR_EXPRESSION "skipped:")
