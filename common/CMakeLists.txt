find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)

rastrum_library(rastrum_common)
target_compile_features(rastrum_common PUBLIC cxx_std_20)
target_link_libraries(rastrum_common PRIVATE hwy::hwy_contrib
    $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
include(image/dependencies.cmake)
