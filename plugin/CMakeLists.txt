add_subdirectory(passes)
if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/clang/CMakeLists.txt)
  add_subdirectory(clang)
endif()
