add_folder_library(passes .)
target_link_libraries(passes PUBLIC config support llvm)
