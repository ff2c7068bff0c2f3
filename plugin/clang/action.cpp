// Registers the plugin with clang: its options, its headers, the frontend and the passes.
#include "plugin/clang/stream.h"
#include "plugin/passes/register.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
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
  namespace path = llvm::sys::path;
  std::string prefix = path::parent_path(path::parent_path(library.dli_fname)).str();
  if (auto directory = compiler.getFileManager().getOptionalDirectoryRef(
          (prefix.empty() ? "." : prefix) + "/include"))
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
    codeGen.PassBuilderCallbacks.push_back([options = options](llvm::PassBuilder &builder) {
      pagelaneRegisterPasses(builder, options);
    });
    // The model's report and errors name source lines and variables.
    if (machine.modelled && !codeGen.hasReducedDebugInfo())
      codeGen.setDebugInfo(llvm::codegenoptions::DebugInfoConstructor);
    // The passes' warnings about directives need lines too, and clang fixes this before it parses.
    clang::SourceManager &sources = compiler.getSourceManager();
    if (codeGen.getDebugInfo() == llvm::codegenoptions::NoDebugInfo &&
        sources.getBufferData(sources.getMainFileID()).contains_insensitive("scm"))
      codeGen.setDebugInfo(llvm::codegenoptions::LocTrackingOnly);
    addIncludePath(compiler);
    addPredefines(compiler, file);
    if (!compiler.getLangOpts().CPlusPlus)
      pagelaneWatchTokens(compiler, options);
    return std::make_unique<clang::ASTConsumer>();
  }

  Options options = {};
  Machine machine = {};
};

clang::FrontendPluginRegistry::Add<Action> action("pagelane", "Pages and lanes");

} // namespace
