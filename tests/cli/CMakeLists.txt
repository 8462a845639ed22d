rastrum_tests(cli_tests)

find_package(nlohmann_json REQUIRED)
target_link_libraries(cli_tests PRIVATE nlohmann_json::nlohmann_json)
add_dependencies(cli_tests rastrum_cli)
target_compile_definitions(cli_tests PRIVATE RASTRUM_PROGRAM="$<TARGET_FILE:rastrum_cli>"
    RASTRUM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
