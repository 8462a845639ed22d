find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
nanobind_add_module(rastrum_python NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
rastrum_configure(rastrum_python)
rastrum_precompile(rastrum_python)
target_link_libraries(rastrum_python PRIVATE rastrum)
target_compile_definitions(rastrum_python PRIVATE RASTRUM_VERSION="${PROJECT_VERSION}")
# -Os would leave the loops that convert meshes and images full of calls; -O3 is slow to build.
target_compile_options(rastrum_python PRIVATE $<$<CONFIG:Release>:-O1>)
# clang-tidy reads every file that has a compile command.
set_target_properties(nanobind-static PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

# The module is the package's __init__, so `python` in the build folder can go on PYTHONPATH.
set(package ${PROJECT_BINARY_DIR}/python/rastrum)
set_target_properties(rastrum_python PROPERTIES
    OUTPUT_NAME __init__ LIBRARY_OUTPUT_DIRECTORY ${package})
configure_file(rastrum.pyi ${package}/__init__.pyi COPYONLY)
file(TOUCH ${package}/py.typed)

if(SKBUILD)
    install(TARGETS rastrum_python DESTINATION rastrum)
    install(FILES ${package}/__init__.pyi ${package}/py.typed DESTINATION rastrum)
endif()
