if(RASTRUM_TESTS)
    add_subdirectory(composing)
    add_subdirectory(loading)
endif()
