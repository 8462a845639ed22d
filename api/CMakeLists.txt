rastrum_library(rastrum)
add_library(rastrum::rastrum ALIAS rastrum)
target_link_libraries(rastrum PUBLIC rastrum_common PRIVATE rastrum_cpu)
include(files.cmake)
