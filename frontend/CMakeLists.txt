# What needs no libclang, and so can serve pagelane-fc.
set(core_sources messages.c tokens.c scm/figures.c scm/syntax.c)
add_folder_library(frontend_core fortran)
target_sources(frontend_core PRIVATE ${core_sources})
target_include_directories(frontend_core SYSTEM PUBLIC ${LLVM_INCLUDE_DIR})
target_link_libraries(frontend_core PUBLIC config support)

list(JOIN core_sources "|" core_pattern)
add_folder_library(frontend . EXCEPT "/(fortran/[^/]*|${core_pattern})$")
target_link_libraries(frontend PUBLIC frontend_core ${LIBCLANG_LIBRARY})
