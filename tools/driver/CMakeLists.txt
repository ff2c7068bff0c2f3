find_library(IBERTY_LIBRARY iberty REQUIRED)
add_folder_library(driver .)
target_compile_definitions(driver PRIVATE PAGELANE_PROCESSOR="${CMAKE_SYSTEM_PROCESSOR}")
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
foreach(kind static shared hosted ${node_kinds})
  # In a clang configuration file, `$` marks an argument that counts only when linking.
  list(JOIN ${kind}_libraries "\n$" lines)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/lib/pagelane-${kind}.cfg
       CONTENT "-L<CFGDIR>\n$@lines@\n" @ONLY)
endforeach()
string(JOIN " " libraries ${hosted_libraries} ${shared_libraries})
configure_file(pagelane.pc.in ${PROJECT_BINARY_DIR}/lib/pkgconfig/pagelane.pc @ONLY)
foreach(kind IN LISTS node_kinds)
  string(JOIN " " libraries ${${kind}_libraries} ${hosted_libraries} ${shared_libraries})
  configure_file(pagelane.pc.in ${PROJECT_BINARY_DIR}/lib/pkgconfig/pagelane-${kind}.pc @ONLY)
endforeach()
