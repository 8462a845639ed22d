rastrum_tests(property_tests)

# The run above takes the backends that it finds. This one shows whether a GPU was among them.
add_test(NAME property_tests_on_gpu COMMAND property_tests)
set_tests_properties(property_tests_on_gpu PROPERTIES
    ENVIRONMENT "RASTRUM_TEST_BACKENDS=reference,cuda" SKIP_RETURN_CODE 77)
