# Settings that every target of the project shares.

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
    message(FATAL_ERROR "Rastrum needs GCC 16, not ${CMAKE_CXX_COMPILER_VERSION}; CXX chooses it")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)  # There are none, and the scan reads each file twice.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(TBB REQUIRED)
find_package(fmt REQUIRED)  # std::format would add 4 s to the build of each file that calls it.

# Identical bits need one order of operations: no fused multiply-add that the source does not
# spell out, which GCC's vectoriser and Eigen's would each introduce.
set(RASTRUM_EXACT_ARITHMETIC -ffp-contract=off -fno-tree-vectorize -fno-math-errno)
set(RASTRUM_WARNINGS -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(RASTRUM_WERROR)
    list(APPEND RASTRUM_WARNINGS -Werror)
endif()

function(rastrum_configure target)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
    target_compile_definitions(${target} PRIVATE EIGEN_DONT_VECTORIZE)
    target_compile_options(${target} PRIVATE
        "$<$<COMPILE_LANGUAGE:CXX>:${RASTRUM_EXACT_ARITHMETIC};${RASTRUM_WARNINGS}>")
    target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen> TBB::tbb fmt::fmt)
endfunction()

# Reading these is half the time of most files. Any further headers follow the target's name.
function(rastrum_precompile target)
    set(headers algorithm chrono filesystem functional map random ranges fmt/format.h ${ARGN})
    list(TRANSFORM headers REPLACE ".+" "$<$<COMPILE_LANGUAGE:CXX>:<\\0$<ANGLE-R>>")
    target_precompile_headers(${target} PRIVATE ${headers})
endfunction()

# A static library of every .cpp file under the current folder, but for the Python module's.
function(rastrum_library target)
    file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cpp)
    list(FILTER sources EXCLUDE REGEX "^python/")
    add_library(${target} STATIC ${sources})
    rastrum_configure(${target})
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/include)
        target_include_directories(${target} PUBLIC
            $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
    endif()
endfunction()
