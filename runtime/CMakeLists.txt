# One archive holds the whole runtime, so that a program links only what it calls.
add_folder_library(runtime . EXCEPT "/(nodes/mpi|nodes/once|runtime/port)/[^/]*$")
add_subdirectory(nodes)
set_target_properties(runtime PROPERTIES OUTPUT_NAME pagelane C_VISIBILITY_PRESET default
                      ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_include_directories(runtime PRIVATE include ${JANSSON_INCLUDE_DIRS})

file(GLOB_RECURSE public_headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} include/*)
foreach(header IN LISTS public_headers)
  configure_file(${header} ${PROJECT_BINARY_DIR}/${header} COPYONLY)
endforeach()

set_source_files_properties(dpc/team.c native/fork.c TARGET_DIRECTORY runtime
                            PROPERTIES COMPILE_OPTIONS -fopenmp)

# Their loops run a few times each, so unrolling and vectors would only add instructions.
file(GLOB bookkeeping CONFIGURE_DEPENDS tiles/*.c)
list(FILTER bookkeeping EXCLUDE REGEX "/pack\\.c$")
set_source_files_properties(${bookkeeping} TARGET_DIRECTORY runtime
                            PROPERTIES COMPILE_OPTIONS "-fno-tree-vectorize;-fno-unroll-loops")

# The vector unit's square root leaves errno alone.
set_source_files_properties(model/unit/arithmetic.c TARGET_DIRECTORY runtime
                            PROPERTIES COMPILE_OPTIONS -fno-math-errno)
