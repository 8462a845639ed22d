cmake_minimum_required(VERSION 4.4)
project(rastrum VERSION 0.1.0 LANGUAGES C CXX
    DESCRIPTION "A software rasterizer that needs no display, OpenGL or driver")

option(RASTRUM_CUDA "Build the CUDA backend where a toolkit is found" ON)
option(RASTRUM_PROGRAM "Build the command line" ${PROJECT_IS_TOP_LEVEL})
option(RASTRUM_PYTHON "Build the Python module; Python_EXECUTABLE must have nanobind" OFF)
option(RASTRUM_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(RASTRUM_INSTALL "Make the rules that install and package" ${PROJECT_IS_TOP_LEVEL})
option(RASTRUM_WERROR "Fail on the compiler's warnings" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

include(cmake/targets.cmake)

add_subdirectory(common)
add_subdirectory(cpu)
add_subdirectory(cuda)
add_subdirectory(scenes)
add_subdirectory(api)

if(RASTRUM_PROGRAM OR RASTRUM_TESTS)
    add_subdirectory(bench)
    add_subdirectory(cli)
endif()

if(RASTRUM_PYTHON)
    add_subdirectory(api/python)
endif()

if(RASTRUM_INSTALL)
    include(cmake/install.cmake)
    include(cmake/packages.cmake)
endif()

if(RASTRUM_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
