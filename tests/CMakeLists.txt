find_package(Catch2 REQUIRED)

set(RASTRUM_CORPUS "" CACHE PATH "A folder of public test models; without it their tests are skipped")

# With the same flags, the programs share the precompiled headers of their library.
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(rastrum_test_support STATIC ${support_sources})
rastrum_configure(rastrum_test_support)
target_link_libraries(rastrum_test_support PUBLIC rastrum Catch2::Catch2)
rastrum_precompile(rastrum_test_support)
target_precompile_headers(rastrum_test_support PRIVATE support/catch.hpp)
set_source_files_properties(support/main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
# Catch2's macros are slow to optimise, and the time of a test is spent in the library.
target_compile_options(rastrum_test_support PUBLIC -O0)

# One program of the sources that follow its name, or else of every .cpp file under the current folder.
function(rastrum_tests name)
    set(sources ${ARGN})
    if(NOT sources)
        file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
    endif()
    add_executable(${name} ${sources})
    rastrum_configure(${name})
    target_link_libraries(${name} PRIVATE rastrum_test_support)
    if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
        target_precompile_headers(${name} REUSE_FROM rastrum_test_support)
    endif()
    add_test(NAME ${name} COMMAND ${name})
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
    cmake_path(GET suite PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
