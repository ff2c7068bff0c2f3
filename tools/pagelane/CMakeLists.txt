file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(pagelane ${sources})
target_link_libraries(pagelane PRIVATE config support PkgConfig::JANSSON m)
