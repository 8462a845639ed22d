rastrum_tests(corpus_tests)

find_package(nlohmann_json REQUIRED)
target_link_libraries(corpus_tests PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(corpus_tests PRIVATE RASTRUM_CORPUS="${RASTRUM_CORPUS}")
set_tests_properties(corpus_tests PROPERTIES SKIP_RETURN_CODE 77)
