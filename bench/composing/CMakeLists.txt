find_package(benchmark REQUIRED)

add_executable(composing_bench composing.cpp)
rastrum_configure(composing_bench)
target_link_libraries(composing_bench PRIVATE rastrum_common benchmark::benchmark_main)
