file(GLOB wrappers CONFIGURE_DEPENDS *.cpp)
list(FILTER wrappers EXCLUDE REGEX "/plugin\\.cpp$")
add_library(pass_wrappers OBJECT ${wrappers})
target_link_libraries(pass_wrappers PUBLIC passes)

add_library(PagelanePasses MODULE plugin.cpp)
target_link_libraries(PagelanePasses PRIVATE pass_wrappers)
target_link_options(PagelanePasses PRIVATE LINKER:--no-undefined)

foreach(target pass_wrappers PagelanePasses)
  # Wrappers only forward calls, so optimizing them buys nothing but a slower build.
  target_compile_options(${target} PRIVATE -O0 -fno-exceptions)
  set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET hidden)
endforeach()
