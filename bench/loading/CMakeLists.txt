find_package(assimp REQUIRED)
find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(loading_bench ${sources})
rastrum_configure(loading_bench)
target_link_libraries(loading_bench PRIVATE
    rastrum assimp::assimp CLI11::CLI11 PkgConfig::image_codecs)
