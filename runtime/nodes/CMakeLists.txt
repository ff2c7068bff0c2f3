# Sets NODES_LINK_OPTIONS, which make the C library's calls act once, and MPI_LINK_OPTIONS.
file(GLOB wrappers CONFIGURE_DEPENDS once/*.c)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${wrappers})
set(options -Wl,-u,pagelane_once_start)
foreach(file IN LISTS wrappers)
  file(READ ${file} text)
  string(REGEX MATCHALL "\n(WRAP|ALIAS|ONCE[A-Z_]*)\\([A-Za-z0-9_]+" names "${text}")
  list(TRANSFORM names REPLACE ".*\\(" ",--wrap=")
  string(JOIN "" options ${options} ${names})
endforeach()
set(NODES_LINK_OPTIONS ${options} CACHE INTERNAL "")

# They have an archive of their own, since they cannot be linked without those options.
add_folder_library(runtime-once once)
set(archives runtime-once)

find_package(MPI COMPONENTS C)
if(MPI_C_FOUND)
  add_folder_library(runtime-mpi mpi)
  target_include_directories(runtime-mpi SYSTEM PRIVATE ${MPI_C_INCLUDE_DIRS})
  list(APPEND archives runtime-mpi)
  set(MPI_LINK_OPTIONS -Wl,-u,pagelane_mpi_wire,-u,pagelane_mpi_marker -lpagelane-mpi
                       ${MPI_C_LIBRARIES} CACHE INTERNAL "")
else()
  unset(MPI_LINK_OPTIONS CACHE)
endif()

foreach(archive IN LISTS archives)
  string(REPLACE runtime pagelane name ${archive})
  set_target_properties(${archive} PROPERTIES OUTPUT_NAME ${name} C_VISIBILITY_PRESET default
                        ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endforeach()
