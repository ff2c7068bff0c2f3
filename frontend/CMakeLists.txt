add_folder_library(frontend .)
target_include_directories(frontend SYSTEM PUBLIC ${LLVM_INCLUDE_DIR})
target_link_libraries(frontend PUBLIC config support ${LIBCLANG_LIBRARY})
