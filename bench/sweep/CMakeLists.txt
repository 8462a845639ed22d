add_executable(fronts_bench fronts.cpp)
rastrum_configure(fronts_bench)
target_link_libraries(fronts_bench PRIVATE rastrum)
