# For FetchContent and add_subdirectory. Pagelane becomes a build of its own, so that no flag, name
# or folder passes between it and the parent, which then uses it like an installed package.
set(PAGELANE_CONFIGURE_ARGUMENTS "" CACHE STRING "More arguments for configuring Pagelane itself")

function(_pagelane_add_build tree)
  set(arguments "-GUnix Makefiles")
  if(CMAKE_GENERATOR MATCHES Ninja)
    set(arguments -GNinja -DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM})
  endif()
  execute_process(
    COMMAND ${CMAKE_COMMAND} -E env --unset=CC --unset=CXX --unset=CFLAGS --unset=CXXFLAGS
            --unset=LDFLAGS --unset=CMAKE_TOOLCHAIN_FILE
            ${CMAKE_COMMAND} -S ${CMAKE_CURRENT_SOURCE_DIR} -B ${tree} --log-level=WARNING
            ${arguments} -DPAGELANE_JOIN_WRAPPERS=ON -DPAGELANE_TUPLE=OFF
            ${PAGELANE_CONFIGURE_ARGUMENTS}
    OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
  add_custom_target(PagelaneBuild
    COMMAND ${CMAKE_COMMAND} -E env --unset=MAKEFLAGS --unset=MAKELEVEL
            ${CMAKE_COMMAND} --build ${tree} --parallel ${cores}
    BYPRODUCTS ${tree}/lib/libpagelane.a COMMENT "Building Pagelane" USES_TERMINAL VERBATIM)
endfunction()

_pagelane_add_build(${CMAKE_CURRENT_BINARY_DIR}/tree)
include(${CMAKE_CURRENT_BINARY_DIR}/tree/lib/cmake/Pagelane/PagelaneConfig.cmake)
if(Pagelane_NOT_FOUND_MESSAGE)
  message(FATAL_ERROR "${Pagelane_NOT_FOUND_MESSAGE}")
endif()
add_dependencies(Pagelane::Pagelane PagelaneBuild)
add_dependencies(Pagelane::Command PagelaneBuild)
