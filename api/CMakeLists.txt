rastrum_library(rastrum)
add_library(rastrum::rastrum ALIAS rastrum)
target_link_libraries(rastrum PUBLIC rastrum_common
    PRIVATE rastrum_cpu rastrum_cuda rastrum_cuda_emulated rastrum_scenes)
