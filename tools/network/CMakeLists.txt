# Without SimGrid, a modelled program runs on one node only.
pkg_check_modules(SIMGRID IMPORTED_TARGET simgrid)
if(SIMGRID_FOUND)
  file(GLOB sources CONFIGURE_DEPENDS *.c)
  add_executable(pagelane-network ${sources})
  set_target_properties(pagelane-network PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  target_link_libraries(pagelane-network PRIVATE PkgConfig::SIMGRID m)
endif()
