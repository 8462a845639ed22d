find_package(hwy REQUIRED)

rastrum_library(rastrum_common)
target_compile_features(rastrum_common PUBLIC cxx_std_20)
target_link_libraries(rastrum_common PRIVATE hwy::hwy_contrib)
include(image/dependencies.cmake)
