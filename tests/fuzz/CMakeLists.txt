option(RASTRUM_FUZZER "Link the fuzz targets with libFuzzer; needs Clang" OFF)

find_package(nlohmann_json REQUIRED)

add_library(rastrum_fuzz_targets OBJECT targets.cpp)
rastrum_configure(rastrum_fuzz_targets)
target_link_libraries(rastrum_fuzz_targets PUBLIC rastrum_scenes)
target_compile_definitions(rastrum_fuzz_targets PUBLIC
    RASTRUM_FUZZ_SEEDS="${CMAKE_CURRENT_SOURCE_DIR}/seeds")

# Compiled in every build, so that it cannot rot, but linked only with libFuzzer.
add_library(rastrum_fuzz_entry OBJECT entry.cpp guarded_maps.cpp json_mutation.cpp)
rastrum_configure(rastrum_fuzz_entry)
target_link_libraries(rastrum_fuzz_entry PRIVATE nlohmann_json::nlohmann_json)
target_compile_options(rastrum_fuzz_entry PRIVATE -O1 -fno-sanitize=all)

rastrum_tests(fuzz_tests findings_test.cpp seeds_test.cpp)
target_link_libraries(fuzz_tests PRIVATE rastrum_fuzz_targets)

if(RASTRUM_FUZZER)
    # The reference backend alone draws, which spares this build the others.
    file(GLOB reference_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/cpu/reference/*.cpp)
    add_executable(fuzzer ${reference_sources} ../support/scratch_folder.cpp)
    rastrum_configure(fuzzer)
    target_link_libraries(fuzzer PRIVATE rastrum_fuzz_targets rastrum_fuzz_entry)
    target_link_options(fuzzer PRIVATE -fsanitize=fuzzer LINKER:--wrap=mmap,--wrap=munmap)

    # Coverage guides the search through what reads files. In what draws, it would only cost time.
    target_compile_options(rastrum_scenes PRIVATE -fsanitize=fuzzer-no-link)
    file(GLOB guided CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/common/scene/*.cpp
        ${PROJECT_SOURCE_DIR}/common/math/*.cpp ${PROJECT_SOURCE_DIR}/common/dataset/*.cpp
        ${PROJECT_SOURCE_DIR}/common/image/*decoders.cpp ${PROJECT_SOURCE_DIR}/common/image/panorama.cpp)
    set_property(SOURCE ${guided} TARGET_DIRECTORY rastrum_common
        APPEND PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
endif()
