find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)

rastrum_library(rastrum_common)
rastrum_precompile(rastrum_common tbb/parallel_for.h tbb/task_arena.h Eigen/Geometry)
target_compile_features(rastrum_common PUBLIC cxx_std_23)
target_link_libraries(rastrum_common PRIVATE hwy::hwy_contrib
    $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
include(image/dependencies.cmake)
