# What `cpack` makes: one tarball, and a .deb for each component of install.cmake.

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_CONTACT "The Rastrum authors" CACHE STRING "The maintainer of the .deb files")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME rastrum-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_SOURCE_IGNORE_FILES /build/ /[.]git/)
set(CPACK_STRIP_FILES ON)

set(CPACK_COMPONENTS_ALL program dev)
if(TARGET rastrum_peers)
    list(APPEND CPACK_COMPONENTS_ALL peers)
endif()
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME rastrum)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION "The program and its example scenes.")
# Assimp is opened with dlopen, which dpkg-shlibdeps cannot see.
set(CPACK_DEBIAN_PROGRAM_PACKAGE_DEPENDS libassimp${RASTRUM_ASSIMP_MAJOR_VERSION})

set(same_program "rastrum (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_PEERS_DESCRIPTION "Lets 'rastrum bench' time OpenGL beside its own backends.")
set(CPACK_DEBIAN_PEERS_PACKAGE_DEPENDS "${same_program}, libegl-mesa0, libgl1-mesa-dri")

execute_process(COMMAND ${PROJECT_SOURCE_DIR}/scripts/install-packages --list linking
    OUTPUT_VARIABLE linked OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "\n" ", " linked "${linked}")
set(CPACK_DEBIAN_DEV_DESCRIPTION "The static library, its headers and its CMake package.")
set(CPACK_DEBIAN_DEV_PACKAGE_DEPENDS "${same_program}, ${linked}")
set(CPACK_DEBIAN_DEV_PACKAGE_SECTION libdevel)

include(CPack)
