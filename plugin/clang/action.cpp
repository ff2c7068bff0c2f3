// Registers the plugin with clang: its options, its headers, the frontend and the passes.
#include "plugin/clang/debug.h"
#include "plugin/clang/dropped.h"
#include "plugin/clang/stream.h"
#include "plugin/passes/register.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/Path.h"

#include <dlfcn.h>

extern "C" {
#include "config/machine.h"
}

namespace {

void addIncludePath(clang::CompilerInstance &compiler) {
  Dl_info library;
  dladdr(reinterpret_cast<void *>(&addIncludePath), &library);
  if (auto directory = compiler.getFileManager().getOptionalDirectoryRef(
          llvm::sys::path::parent_path(library.dli_fname).str() + "/pagelane-include"))
    compiler.getPreprocessor().getHeaderSearchInfo().AddSystemSearchPath(
        clang::DirectoryLookup(*directory, clang::SrcMgr::C_System, /*isFramework=*/false));
}

void addPredefines(clang::CompilerInstance &compiler, llvm::StringRef file) {
  clang::SourceManager &sources = compiler.getSourceManager();
  std::string text = compiler.getPreprocessor().getPredefines() + "\n#define __PAGELANE__ 1\n";
  if (needs_dpc_header(file.str().c_str(),
                       sources.getBufferOrFake(sources.getMainFileID()).getBufferStart()))
    text += "#include <dpc.h>\n";
  compiler.getPreprocessor().setPredefines(text);
}

// For -MD, reading a machine file counts as asking whether it exists.
void dependOnMachineFile(clang::CompilerInstance &compiler, const Options &options) {
  clang::PPCallbacks *callbacks = compiler.getPreprocessor().getPPCallbacks();
  if (callbacks && machine_is_file(&options))
    callbacks->HasInclude({}, options.machine, /*IsAngled=*/false,
                          compiler.getFileManager().getOptionalFileRef(options.machine),
                          clang::SrcMgr::C_User);
}

// -save-temps leaves optimization to a later step, in which clang runs pass plugins only.
void keepPassesUnderSaveTemps(clang::CodeGenOptions &codeGen) {
  auto isOurs = [](llvm::StringRef path) { return path.contains("PagelanePasses"); };
  if (!codeGen.SaveTempsFilePrefix.empty() && llvm::none_of(codeGen.PassPlugins, isOurs))
    codeGen.DisableLLVMPasses = false;
}

class Action : public clang::PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const clang::CompilerInstance &compiler,
                 const std::vector<std::string> &arguments) override {
    ConfigError error;
    auto apply = [&](const std::string &text) {
      return options_set(&options, text.c_str(), &error);
    };
    if (llvm::all_of(arguments, apply) && machine_load(&machine, &options, &error))
      return true;
    clang::DiagnosticsEngine &engine = compiler.getDiagnostics();
    engine.Report(engine.getCustomDiagID(clang::DiagnosticsEngine::Fatal, "%0")) << error.text;
    return false;
  }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        llvm::StringRef file) override {
    clang::CodeGenOptions &codeGen = compiler.getCodeGenOpts();
    auto forPasses = std::make_shared<Options>(options);
    codeGen.PassBuilderCallbacks.push_back(
        [forPasses](llvm::PassBuilder &builder) { pagelaneRegisterPasses(builder, *forPasses); });
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.push_back(
        pagelaneWatchDroppedDirectives([forPasses] { forPasses->lacks_order = true; }));
    keepPassesUnderSaveTemps(codeGen);
    dependOnMachineFile(compiler, options);
    addIncludePath(compiler);
    addPredefines(compiler, file);
    // What the user has asked for, before the passes' own needs add to it.
    bool isDebugged = codeGen.OptimizationLevel == 0 && codeGen.hasReducedDebugInfo();
    const bool *hasDirectives = compiler.getLangOpts().CPlusPlus
                                    ? nullptr
                                    : &pagelaneWatchTokens(compiler, options, isDebugged);
    consumers.push_back(pagelanePlanDebugInfo(compiler, options, machine, hasDirectives));
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  }

  Options options = {};
  Machine machine = {};
};

clang::FrontendPluginRegistry::Add<Action> action("pagelane", "Pages and lanes");

} // namespace
