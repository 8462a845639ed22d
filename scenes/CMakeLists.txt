rastrum_library(rastrum_scenes)
rastrum_precompile(rastrum_scenes tbb/parallel_for.h tbb/task_arena.h)
target_link_libraries(rastrum_scenes PUBLIC rastrum_common)

find_package(nlohmann_json REQUIRED)
find_package(meshoptimizer REQUIRED)
pkg_check_modules(gltf_libraries REQUIRED IMPORTED_TARGET GLOBAL tinygltf draco)
target_link_libraries(rastrum_scenes PRIVATE
    PkgConfig::gltf_libraries meshoptimizer::meshoptimizer
    $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

# Assimp is opened on first use, by the name that linking it would have recorded.
find_package(assimp REQUIRED)
set(RASTRUM_ASSIMP_MAJOR_VERSION ${assimp_VERSION_MAJOR} PARENT_SCOPE)
target_include_directories(rastrum_scenes SYSTEM PRIVATE
    $<TARGET_PROPERTY:assimp::assimp,INTERFACE_INCLUDE_DIRECTORIES>)
set_source_files_properties(readers/assimp/library.cpp PROPERTIES COMPILE_DEFINITIONS
    RASTRUM_ASSIMP_LIBRARY="$<TARGET_SONAME_FILE_NAME:assimp::assimp>")
target_link_libraries(rastrum_scenes PRIVATE ${CMAKE_DL_LIBS})

include(lua/dependencies.cmake OPTIONAL)
