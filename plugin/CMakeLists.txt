add_subdirectory(passes)
add_subdirectory(clang)
