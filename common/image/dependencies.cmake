# The codecs behind common/image.
pkg_check_modules(image_codecs REQUIRED IMPORTED_TARGET GLOBAL
    libturbojpeg spng libwebp libdeflate stb zlib)
find_package(tinyexr REQUIRED)
find_package(GIF 5 REQUIRED)
target_link_libraries(rastrum_common PRIVATE PkgConfig::image_codecs tinyexr::tinyexr GIF::GIF)

# Row filters and the search of a palette work on integers, so vectorising cannot change a result.
set_source_files_properties(image/png_encoder.cpp image/palette.cpp
    PROPERTIES COMPILE_OPTIONS -ftree-vectorize)
