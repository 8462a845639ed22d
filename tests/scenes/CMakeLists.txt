rastrum_tests(scenes_tests)

# The readers' tests compress and pack their own inputs.
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
target_link_libraries(scenes_tests PRIVATE PkgConfig::gltf_libraries PkgConfig::image_codecs
    meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json)
target_compile_definitions(scenes_tests PRIVATE RASTRUM_CMAKE="${CMAKE_COMMAND}")
