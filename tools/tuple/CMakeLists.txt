# Without ECL there is no TUPLE.
option(PAGELANE_TUPLE "Build the TUPLE Lisp system, if ECL is installed" ON)
find_program(ECL ecl)
find_library(ECL_LIBRARY ecl)
find_path(ECL_INCLUDE_DIR ecl/ecl.h)
if(NOT (PAGELANE_TUPLE AND ECL AND ECL_LIBRARY AND ECL_INCLUDE_DIR))
  return()
endif()

add_folder_library(tuple-evaluator pes)
set_target_properties(tuple-evaluator PROPERTIES C_VISIBILITY_PRESET default)
target_compile_options(tuple-evaluator PRIVATE -fno-strict-aliasing -fno-semantic-interposition)
file(GLOB kernels CONFIGURE_DEPENDS pes/*.dpc)
file(GLOB headers CONFIGURE_DEPENDS pes/*.h)
set(compiler pagelane-cc PagelaneClang PagelaneClangCore PagelanePasses)

# The PEs, compiled by Pagelane with the given flags, as a library in `folder`.
function(add_pes folder)
  set(library ${PROJECT_BINARY_DIR}/${folder}/libtuple-pes.so)
  string(MAKE_C_IDENTIFIER ${folder} suffix)
  foreach(kernel IN LISTS kernels)
    get_filename_component(object ${kernel} NAME_WE)
    set(object ${object}-${suffix}.o)
    add_custom_command(OUTPUT ${object} DEPENDS ${kernel} ${headers} ${compiler}
      COMMAND pagelane-cc -O2 --stage=off -fPIC -fno-strict-aliasing -ffp-contract=off
              -fno-math-errno -Wall -Wextra $<$<BOOL:${CMAKE_COMPILE_WARNING_AS_ERROR}>:-Werror>
              ${ARGN} -I${PROJECT_SOURCE_DIR} -c ${kernel} -o ${object}
      COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND objects ${object})
  endforeach()
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  add_custom_command(OUTPUT ${library} DEPENDS ${objects} tuple-evaluator support runtime
    COMMAND pagelane-cc -shared -Wl,-soname,libtuple-pes.so,-Bsymbolic,--exclude-libs,libpagelane.a
            ${objects} -Wl,--whole-archive $<TARGET_FILE:tuple-evaluator> -Wl,--no-whole-archive
            $<TARGET_FILE:support> -o ${library} VERBATIM)
  add_custom_target(tuple-pes-${suffix} DEPENDS ${library})
  add_dependencies(tuple tuple-pes-${suffix})
endfunction()

file(GLOB lisp_files CONFIGURE_DEPENDS lisp/*.lisp)
add_custom_command(OUTPUT libtuple-lisp.a DEPENDS ${lisp_files}
  COMMAND ${ECL} --norc --shell ${CMAKE_CURRENT_SOURCE_DIR}/lisp/build.lisp VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS front/*.c)
add_executable(tuple ${sources} libtuple-lisp.a)
target_include_directories(tuple SYSTEM PRIVATE ${ECL_INCLUDE_DIR})
target_link_directories(tuple PRIVATE ${PROJECT_BINARY_DIR}/lib)
target_link_libraries(tuple PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/libtuple-lisp.a -ltuple-pes
                      ${ECL_LIBRARY} gc m)
set_target_properties(tuple PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN/../lib)

add_pes(lib)
# The dynamic linker picks the widest that the processor has.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_pes(lib/glibc-hwcaps/x86-64-v3 -march=x86-64-v3)
  add_pes(lib/glibc-hwcaps/x86-64-v4 -march=x86-64-v4 -mprefer-vector-width=512)
endif()
