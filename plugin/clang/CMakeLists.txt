# The library that users name only checks clang's version, then loads the one that does the work.
add_library(PagelaneClang MODULE loader.cpp)
target_compile_definitions(PagelaneClang PRIVATE PAGELANE_LLVM_MAJOR=${PAGELANE_LLVM_MAJOR}
                           PAGELANE_CORE="$<TARGET_FILE_NAME:PagelaneClangCore>")
# ccache tells plugins apart by their time stamps.
add_dependencies(PagelaneClang PagelaneClangCore)
set_target_properties(PagelaneClang PROPERTIES LINK_DEPENDS $<TARGET_FILE:PagelaneClangCore>)

add_library(PagelaneClangCore MODULE action.cpp debug.cpp dropped.cpp pragmas.cpp stream.cpp)
target_compile_options(PagelaneClangCore PRIVATE -O1 -fno-exceptions -Wno-missing-field-initializers)
target_link_libraries(PagelaneClangCore PRIVATE frontend pass_wrappers passes llvm)

# Compilers search these links to our headers, since an installed include/ may be the system's own.
file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/runtime/include
     ${PROJECT_SOURCE_DIR}/runtime/include/*)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/pagelane-include)
foreach(header IN LISTS headers)
  file(CREATE_LINK ../../include/${header} ${PROJECT_BINARY_DIR}/lib/pagelane-include/${header}
       SYMBOLIC)
endforeach()
