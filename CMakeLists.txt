cmake_minimum_required(VERSION 3.22)
project(rastrum VERSION 0.1.0 LANGUAGES C CXX)

option(RASTRUM_CUDA "Build the CUDA backend where a toolkit is found" ON)
option(RASTRUM_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})

include(cmake/targets.cmake)

add_subdirectory(common)
add_subdirectory(cpu)
add_subdirectory(cuda)
add_subdirectory(scenes)
add_subdirectory(api)
add_subdirectory(bench)
add_subdirectory(cli)

if(RASTRUM_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
