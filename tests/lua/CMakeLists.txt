rastrum_tests(lua_tests)
target_compile_definitions(lua_tests PRIVATE RASTRUM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
