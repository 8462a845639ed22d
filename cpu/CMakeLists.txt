find_package(hwy REQUIRED)

rastrum_library(rastrum_cpu)
target_link_libraries(rastrum_cpu PUBLIC rastrum_common PRIVATE hwy::hwy hwy::hwy_contrib)
