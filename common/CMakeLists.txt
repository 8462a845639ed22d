rastrum_library(rastrum_common)
target_compile_features(rastrum_common PUBLIC cxx_std_20)
include(image/dependencies.cmake)
