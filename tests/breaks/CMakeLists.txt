add_test(NAME breaks_apply COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-breaks --apply-only)

# For scripts/check-breaks: the properties with the reference alone. No comparison of backends can
# fail here, and a change to a stage rebuilds neither vectors nor kernels.
if(NOT RASTRUM_BREAKS)
    return()
endif()

file(GLOB properties CONFIGURE_DEPENDS ../properties/*.cpp)
set(library api/backend_names.cpp api/gpu_handover.cpp api/load_images.cpp api/renderer.cpp
    cpu/reference/reference_backend.cpp)
list(TRANSFORM library PREPEND ${PROJECT_SOURCE_DIR}/)
add_library(rastrum_reference_only OBJECT ${library} reference_only.cpp)
rastrum_configure(rastrum_reference_only)
target_include_directories(rastrum_reference_only PUBLIC ${PROJECT_SOURCE_DIR}/api/include)
target_link_libraries(rastrum_reference_only PUBLIC rastrum_common)

add_executable(reference_properties ${properties}
    ../support/backends.cpp ../support/main.cpp ../support/scratch_folder.cpp)
rastrum_configure(reference_properties)
target_compile_options(reference_properties PRIVATE -O0)
target_link_libraries(reference_properties PRIVATE rastrum_reference_only Catch2::Catch2)
