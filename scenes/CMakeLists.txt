rastrum_library(rastrum_scenes)
target_link_libraries(rastrum_scenes PUBLIC rastrum_common)

find_package(nlohmann_json REQUIRED)
find_package(meshoptimizer REQUIRED)
pkg_check_modules(gltf_libraries REQUIRED IMPORTED_TARGET GLOBAL tinygltf draco)
target_link_libraries(rastrum_scenes PRIVATE
    PkgConfig::gltf_libraries meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json)

include(lua/dependencies.cmake OPTIONAL)
