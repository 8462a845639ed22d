# The codecs behind common/image.
pkg_check_modules(image_codecs REQUIRED IMPORTED_TARGET GLOBAL
    libturbojpeg spng libwebp libdeflate stb)
find_package(tinyexr REQUIRED)
target_link_libraries(rastrum_common PRIVATE PkgConfig::image_codecs tinyexr::tinyexr)

# Row filters work on integers, so vectorising them cannot change a result.
set_source_files_properties(image/png_encoder.cpp PROPERTIES COMPILE_OPTIONS -ftree-vectorize)
