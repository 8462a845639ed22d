# The C++ build of Lua, whose errors unwind the stack and so run destructors.
pkg_check_modules(lua_cxx REQUIRED IMPORTED_TARGET GLOBAL lua5.4-c++)
target_link_libraries(rastrum_scenes PRIVATE PkgConfig::lua_cxx Threads::Threads)

# The sandbox is written in Lua, and compiled into the library as a string.
set(sandbox ${CMAKE_CURRENT_LIST_DIR}/sandbox.lua)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sandbox})
file(READ ${sandbox} sandbox_source)
file(CONFIGURE OUTPUT generated/sandbox_source.inc CONTENT "R\"lua(@sandbox_source@)lua\"" @ONLY)
target_include_directories(rastrum_scenes PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
