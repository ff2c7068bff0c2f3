find_library(IBERTY_LIBRARY iberty REQUIRED)
add_folder_library(driver .)
target_compile_definitions(driver PRIVATE PAGELANE_PROCESSOR="${CMAKE_SYSTEM_PROCESSOR}"
                           PAGELANE_LLVM_MAJOR="${PAGELANE_LLVM_MAJOR}")
target_link_libraries(driver PUBLIC config support PRIVATE ${IBERTY_LIBRARY})

# Only what a program calls becomes a dependency of it. SLEEF and libomp exist only as shared
# libraries.
# Staged code refers to these weakly, which would take nothing from an archive.
set(hosted_libraries -Wl,-u,__pagelane_extents_are_apart -Wl,-u,__pagelane_band_run_in_cache)
set(static_libraries -lpagelane -ljansson -lm)
set(shared_libraries -lpagelane -L${LLVM_LIB_DIR} -Wl,--push-state,--as-needed -ljansson -lsleef
                     -lomp -lm -Wl,--pop-state)
# The runtime's own calls are wrapped too, so the archives need each other.
set(nodes_libraries ${NODES_LINK_OPTIONS} -Wl,--start-group -lpagelane-once -lpagelane
                    -Wl,--end-group)
set(mpi_libraries ${MPI_LINK_OPTIONS} ${nodes_libraries})
set(node_kinds nodes)
if(MPI_LINK_OPTIONS)
  list(APPEND node_kinds mpi)
  target_compile_definitions(driver PRIVATE PAGELANE_HAS_MPI)
endif()

# Our archives go by their paths: an -L for them would also offer whatever else is installed there.
function(name_archives result folder quote)
  list(TRANSFORM ARGN REPLACE "^-l(pagelane.*)" "${quote}${folder}/lib\\1.a${quote}")
  set(${result} ${ARGN} PARENT_SCOPE)
endfunction()

foreach(kind static shared hosted ${node_kinds})
  name_archives(words <CFGDIR> "" ${${kind}_libraries})
  # In a clang configuration file, `$` marks an argument that counts only when linking.
  list(JOIN words "\n$" lines)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/lib/pagelane-${kind}.cfg CONTENT "$@lines@\n" @ONLY)
endforeach()

# The same for pkg-config and CMake.
foreach(kind plain ${node_kinds})
  set(words ${${kind}_libraries} ${hosted_libraries} ${shared_libraries})
  string(JOIN " " libraries ${words})
  string(REPLACE -plain "" name pagelane-${kind})
  configure_file(pagelane.pc.in ${PROJECT_BINARY_DIR}/lib/pkgconfig/${name}.pc @ONLY)
  name_archives(words "\${prefix}/lib" "\\\\\"" ${words})
  string(JOIN " " ${kind}_link_line ${words})
endforeach()
configure_file(PagelaneConfig.cmake.in ${PROJECT_BINARY_DIR}/lib/cmake/Pagelane/PagelaneConfig.cmake
               @ONLY)
