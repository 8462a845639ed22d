# What `cmake --install` writes. No file holds the prefix, so the tree can be moved.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(parts common cpu cuda cuda_emulated scenes)
foreach(part IN LISTS parts)
    set_target_properties(rastrum_${part} PROPERTIES EXPORT_NAME ${part})
endforeach()
list(TRANSFORM parts PREPEND rastrum_)
install(TARGETS rastrum ${parts} EXPORT rastrum
    ARCHIVE COMPONENT dev
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY api/include/ common/include/ TYPE INCLUDE COMPONENT dev)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/rastrum)
get_target_property(cuda_libraries rastrum_cuda LINK_LIBRARIES)
set(RASTRUM_HAS_CUDA OFF)
if(CUDA::cudart_static IN_LIST cuda_libraries)
    set(RASTRUM_HAS_CUDA ON)
endif()
configure_file(cmake/rastrum-config.cmake.in package/rastrum-config.cmake @ONLY)
write_basic_package_version_file(package/rastrum-config-version.cmake
    COMPATIBILITY SameMinorVersion)
install(EXPORT rastrum NAMESPACE rastrum:: FILE rastrum-targets.cmake
    DESTINATION ${package_folder} COMPONENT dev)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_folder} COMPONENT dev)

if(TARGET rastrum_cli)
    install(TARGETS rastrum_cli COMPONENT program)
endif()
install(DIRECTORY scenes/examples DESTINATION ${CMAKE_INSTALL_DATADIR}/rastrum COMPONENT program)
install(FILES LICENSE TYPE DOC RENAME copyright COMPONENT program)

if(TARGET rastrum_peers)
    # `rastrum bench` looks in ../lib from the program. Only the tests' build makes the module.
    install(TARGETS rastrum_peers DESTINATION ${CMAKE_INSTALL_BINDIR}/../lib
        COMPONENT peers OPTIONAL)
endif()
