# Finds LLVM 22 and its clang. Defines the target `llvm` and PAGELANE_CLANG.
set(PAGELANE_LLVM_MAJOR 22)
find_program(LLVM_CONFIG NAMES llvm-config-${PAGELANE_LLVM_MAJOR} llvm-config REQUIRED)

function(ask_llvm_config result question)
  execute_process(COMMAND ${LLVM_CONFIG} ${question} OUTPUT_VARIABLE answer
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(${result} ${answer} PARENT_SCOPE)
endfunction()

ask_llvm_config(LLVM_VERSION --version)
if(NOT LLVM_VERSION MATCHES "^${PAGELANE_LLVM_MAJOR}\\.")
  message(FATAL_ERROR
    "Pagelane needs LLVM ${PAGELANE_LLVM_MAJOR}, but ${LLVM_CONFIG} is version ${LLVM_VERSION}")
endif()
ask_llvm_config(LLVM_BIN_DIR --bindir)
ask_llvm_config(LLVM_LIB_DIR --libdir)
ask_llvm_config(LLVM_INCLUDE_DIR --includedir)

find_program(PAGELANE_CLANG clang PATHS ${LLVM_BIN_DIR} NO_DEFAULT_PATH REQUIRED)
find_library(LLVM_LIBRARY LLVM PATHS ${LLVM_LIB_DIR} NO_DEFAULT_PATH REQUIRED)
find_library(LIBCLANG_LIBRARY clang PATHS ${LLVM_LIB_DIR} NO_DEFAULT_PATH REQUIRED)

add_library(llvm INTERFACE)
# The isl that Polly brings along is inside libLLVM.
target_include_directories(llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIR} ${LLVM_INCLUDE_DIR}/polly)
target_link_libraries(llvm INTERFACE ${LLVM_LIBRARY})
