# Someone else's project. scripts/check-packages builds it in both of the documented ways.
cmake_minimum_required(VERSION 4.4)
project(outside LANGUAGES C CXX)

if(RASTRUM_URL)
    include(FetchContent)
    FetchContent_Declare(rastrum GIT_REPOSITORY ${RASTRUM_URL} GIT_TAG ${RASTRUM_COMMIT})
    FetchContent_MakeAvailable(rastrum)
else()
    find_package(rastrum 0.1 REQUIRED)
endif()

add_executable(draw draw.cpp)
target_link_libraries(draw PRIVATE rastrum::rastrum)
