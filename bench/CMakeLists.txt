if(RASTRUM_TESTS)
    add_subdirectory(loading)
endif()
