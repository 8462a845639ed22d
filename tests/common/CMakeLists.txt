rastrum_tests(common_tests)

# Files are read back by other means than those that wrote them.
find_package(tinyexr REQUIRED)
target_link_libraries(common_tests PRIVATE PkgConfig::image_codecs tinyexr::tinyexr)
