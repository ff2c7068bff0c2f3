// The entry point of libPagelanePasses.so, for opt and -fpass-plugin.
#include "plugin/passes/c_interface.h"
#include "plugin/passes/register.h"

#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/ErrorHandling.h>

static llvm::cl::list<std::string> settings("pagelane-option", llvm::cl::value_desc("NAME=V"),
                                            llvm::cl::desc("Sets an option of Pagelane"));
static llvm::cl::opt<bool> hidesDebugInfo("pagelane-hide-debug-info", llvm::cl::Hidden);

static void registerPasses(llvm::PassBuilder &builder) {
  Options options{};
  options.hides_debug_info = hidesDebugInfo;
  ConfigError error;
  for (const std::string &setting : settings)
    if (!options_set(&options, setting.c_str(), &error))
      llvm::reportFatalUsageError(error.text);
  pagelaneRegisterFallbackPasses(builder, options);
}

extern "C" [[gnu::visibility("default")]] llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Pagelane", PAGELANE_VERSION, registerPasses};
}
