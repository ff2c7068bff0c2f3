add_subdirectory(passes)
add_subdirectory(clang)

option(PAGELANE_JOIN_WRAPPERS "Compile the C++ wrappers together, to read LLVM's headers less often")
set_target_properties(pass_wrappers PagelaneClangCore PROPERTIES
                      UNITY_BUILD ${PAGELANE_JOIN_WRAPPERS})
