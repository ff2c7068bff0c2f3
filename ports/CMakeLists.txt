# The runtime for ports ships as sources under share/pagelane/, beside the ports themselves.
set(root ${PROJECT_SOURCE_DIR})
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${root}
     ${root}/runtime/port/*.c ${root}/runtime/streams/*.c ${root}/runtime/window/*.c)
list(APPEND sources runtime/native/space.c)
foreach(name alias chip_driver chip_plan cut estimate extents move ring walk)
  list(APPEND sources runtime/tiles/${name}.c)
endforeach()
file(GLOB others CONFIGURE_DEPENDS RELATIVE ${root} *.c *.cfg check/*.c
     ${root}/runtime/port/*.h ${root}/runtime/streams/*.h ${root}/runtime/window/*.h
     ${root}/runtime/tiles/*.h)
list(APPEND others config/figures.h config/timing.h runtime/include/pagelane/port.h
     runtime/model/charge.h runtime/model/tell.h runtime/native/space.h runtime/native/transfers.h)

set(copies)
foreach(file IN LISTS sources others)
  set(copy ${PROJECT_BINARY_DIR}/share/pagelane/${file})
  add_custom_command(OUTPUT ${copy} DEPENDS ${root}/${file} COMMENT "Copying ${file}"
                     COMMAND ${CMAKE_COMMAND} -E copy ${root}/${file} ${copy} VERBATIM)
  list(APPEND copies ${copy})
endforeach()
add_custom_target(port-sources ALL DEPENDS ${copies})

list(JOIN sources "\",\n\"" rows)
file(CONFIGURE OUTPUT port_sources.inc CONTENT "\"@rows@\",\n" @ONLY)

# Never built: it gives the linter their flags.
file(GLOB linted CONFIGURE_DEPENDS *.c check/*.c ${root}/runtime/port/*.c)
add_library(port-lint OBJECT EXCLUDE_FROM_ALL ${linted})
target_include_directories(port-lint PRIVATE ${root}/runtime/include)
