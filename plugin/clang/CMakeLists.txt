# The library that users name only checks clang's version, then loads the one that does the work.
add_library(PagelaneClang MODULE loader.cpp)
target_compile_definitions(PagelaneClang PRIVATE PAGELANE_LLVM_MAJOR=${PAGELANE_LLVM_MAJOR}
                           PAGELANE_CORE="$<TARGET_FILE_NAME:PagelaneClangCore>")
set_target_properties(PagelaneClang PROPERTIES BUILD_RPATH "$ORIGIN")
add_dependencies(PagelaneClang PagelaneClangCore)

add_library(PagelaneClangCore MODULE action.cpp dropped.cpp pragmas.cpp stream.cpp)
target_compile_options(PagelaneClangCore PRIVATE -O1 -fno-exceptions -Wno-missing-field-initializers)
target_link_libraries(PagelaneClangCore PRIVATE frontend pass_wrappers passes llvm)
