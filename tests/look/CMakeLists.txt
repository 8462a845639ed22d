rastrum_tests(look_tests)

add_test(NAME look_tests_on_gpu COMMAND look_tests)
set_tests_properties(look_tests_on_gpu PROPERTIES
    ENVIRONMENT "RASTRUM_TEST_BACKENDS=reference,cuda" SKIP_RETURN_CODE 77)
