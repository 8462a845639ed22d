find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(rastrum_cli ${sources})
rastrum_configure(rastrum_cli)
rastrum_precompile(rastrum_cli)
set_target_properties(rastrum_cli PROPERTIES OUTPUT_NAME rastrum)
target_compile_definitions(rastrum_cli PRIVATE RASTRUM_VERSION="${PROJECT_VERSION}")
target_link_libraries(rastrum_cli PRIVATE rastrum rastrum_bench CLI11::CLI11 nlohmann_json::nlohmann_json)
# CLI11 is slow to optimise, and the program's time is spent in the library.
target_compile_options(rastrum_cli PRIVATE $<$<CONFIG:Release>:-O1>)
