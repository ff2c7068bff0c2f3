add_executable(pagelane-cc main.c port.c)
target_include_directories(pagelane-cc PRIVATE ${PROJECT_BINARY_DIR}/ports)
target_compile_definitions(pagelane-cc PRIVATE PAGELANE_CLANG="${PAGELANE_CLANG}")
target_link_libraries(pagelane-cc PRIVATE driver)
# ccache tells compilers apart by their time stamps, so a new plugin makes a new driver.
add_dependencies(pagelane-cc PagelaneClangCore)
set_target_properties(pagelane-cc PROPERTIES LINK_DEPENDS $<TARGET_FILE:PagelaneClangCore>)
