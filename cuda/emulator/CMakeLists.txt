find_package(Boost REQUIRED CONFIG COMPONENTS context)

rastrum_library(rastrum_cuda_emulated)
rastrum_precompile(rastrum_cuda_emulated tbb/parallel_for.h tbb/task_arena.h)
target_sources(rastrum_cuda_emulated PRIVATE ${host_sources} ${kernel_sources})
set_source_files_properties(${kernel_sources} PROPERTIES LANGUAGE CXX)
target_compile_definitions(rastrum_cuda_emulated PRIVATE RASTRUM_EMULATED)
target_link_libraries(rastrum_cuda_emulated PUBLIC rastrum_common PRIVATE Boost::context)
