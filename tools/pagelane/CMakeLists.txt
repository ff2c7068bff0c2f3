# `pagelane hockney` holds these as text, and compiles them when it runs.
file(GLOB texts hockney/program/* ${PROJECT_SOURCE_DIR}/examples/hockney/kernels.c)
set_source_files_properties(hockney/texts.c PROPERTIES OBJECT_DEPENDS "${texts}"
                            COMPILE_DEFINITIONS SOURCE_ROOT="${PROJECT_SOURCE_DIR}")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources ${texts})
add_executable(pagelane ${sources})
target_link_libraries(pagelane PRIVATE config support PkgConfig::JANSSON m)
