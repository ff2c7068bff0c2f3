find_program(PAGELANE_FLANG flang PATHS ${LLVM_BIN_DIR} NO_DEFAULT_PATH)
if(NOT PAGELANE_FLANG)
  message(STATUS "No flang in ${LLVM_BIN_DIR}, so pagelane-fc is left out")
  return()
endif()

add_executable(pagelane-fc main.c flang.c scratch.c)
target_compile_definitions(pagelane-fc PRIVATE PAGELANE_FLANG="${PAGELANE_FLANG}")
target_link_libraries(pagelane-fc PRIVATE driver frontend_core)
add_dependencies(pagelane-fc PagelanePasses fortran_modules)

set(module_folder ${PROJECT_BINARY_DIR}/include/pagelane/fortran)
file(GLOB module_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/runtime/fortran/*.f90)
# Flang leaves an unchanged module's file alone, so a stamp tells that it has run.
add_custom_command(OUTPUT modules.stamp DEPENDS ${module_sources} VERBATIM
  COMMAND ${CMAKE_COMMAND} -E make_directory ${module_folder}
  COMMAND ${PAGELANE_FLANG} -fsyntax-only -Werror -module-dir ${module_folder} ${module_sources}
  COMMAND ${CMAKE_COMMAND} -E touch modules.stamp)
add_custom_target(fortran_modules DEPENDS modules.stamp)
