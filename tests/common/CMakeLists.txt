rastrum_tests(common_tests)
