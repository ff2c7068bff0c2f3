# The command holds these as text: what `hockney` compiles when it runs, and the style of a page.
file(GLOB texts hockney/program/* report/*.css ${PROJECT_SOURCE_DIR}/examples/hockney/kernels.c)
set_source_files_properties(texts.c PROPERTIES OBJECT_DEPENDS "${texts}"
                            COMPILE_DEFINITIONS SOURCE_ROOT="${PROJECT_SOURCE_DIR}")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources ${texts})
add_executable(pagelane ${sources})
target_link_libraries(pagelane PRIVATE config support PkgConfig::JANSSON m)

# The system's `mpiexec` may come to mean another library's.
file(REAL_PATH "${MPIEXEC_EXECUTABLE}" launcher)
if(NOT launcher MATCHES hydra)
  set(launcher ${MPIEXEC_EXECUTABLE})
endif()
set_source_files_properties(ranks.c PROPERTIES COMPILE_DEFINITIONS MPIEXEC="${launcher}")
