file(GLOB host_sources CONFIGURE_DEPENDS *.cpp)
file(GLOB kernel_sources CONFIGURE_DEPENDS kernels/*.cu)

if(RASTRUM_CUDA)
    include(CheckLanguage)
    check_language(CUDA)
endif()

if(RASTRUM_CUDA AND CMAKE_CUDA_COMPILER)
    # A binary also runs on the later cards of its major version; newer ones compile the PTX.
    set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90 CACHE STRING "The GPUs to compile for")
    set(CMAKE_CUDA_STANDARD 20)  # The newest that nvcc 13.0 takes.
    enable_language(CUDA)
    find_package(CUDAToolkit 12 REQUIRED)

    add_library(rastrum_cuda STATIC ${host_sources} ${kernel_sources} runtime/bandwidth.cpp
        runtime/device.cpp)
    target_compile_options(rastrum_cuda PRIVATE
        "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;--expt-relaxed-constexpr;--Werror=all-warnings>"
        # The PTX stays in the build folder, where a test checks its arithmetic.
        "$<$<COMPILE_LANGUAGE:CUDA>:--keep;--keep-dir=${CMAKE_CURRENT_BINARY_DIR}>")
    # The static runtime lets the program start on a machine without a driver.
    target_link_libraries(rastrum_cuda PRIVATE CUDA::cudart_static)
else()
    message(STATUS "Building without CUDA")
    add_library(rastrum_cuda STATIC runtime/no_toolkit.cpp)
endif()
rastrum_configure(rastrum_cuda)
target_link_libraries(rastrum_cuda PUBLIC rastrum_common)

# The emulator builds the same files as C++. A source's language is set for each folder, so its
# target is made in a folder of its own.
add_subdirectory(emulator)
