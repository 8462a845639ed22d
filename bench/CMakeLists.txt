find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS report/*.cpp run/*.cpp suite/*.cpp)
add_library(rastrum_bench STATIC ${sources})
rastrum_configure(rastrum_bench)
rastrum_precompile(rastrum_bench)
target_link_libraries(rastrum_bench PUBLIC rastrum PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

if(NOT RASTRUM_TESTS)
    return()
endif()

# The peers are a module, so that the program itself never depends on OpenGL.
find_package(OpenGL COMPONENTS EGL OpenGL)
if(OpenGL_EGL_FOUND AND OpenGL_OpenGL_FOUND)
    file(GLOB sources CONFIGURE_DEPENDS opengl/*.cpp)
    add_library(rastrum_peers MODULE ${sources})
    rastrum_configure(rastrum_peers)
    set_target_properties(rastrum_peers PROPERTIES PREFIX "")
    target_link_libraries(rastrum_peers PRIVATE rastrum OpenGL::EGL OpenGL::OpenGL)
endif()

file(GLOB programs CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(program IN LISTS programs)
    cmake_path(GET program PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
