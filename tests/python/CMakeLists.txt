if(NOT RASTRUM_PYTHON)
    return()
endif()

find_package(Python REQUIRED COMPONENTS Interpreter)
add_test(NAME python_tests COMMAND Python::Interpreter -m pytest --quiet
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_property(TEST python_tests PROPERTY ENVIRONMENT
    PYTHONPATH=${PROJECT_BINARY_DIR}/python
    RASTRUM_PROGRAM=$<TARGET_FILE:rastrum_cli>
    RASTRUM_CORPUS=${RASTRUM_CORPUS})
