# Settings that every target of the project shares.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(TBB REQUIRED)
find_package(fmt REQUIRED)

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
