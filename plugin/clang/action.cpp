// Registers the plugin with clang: its options, its headers, the frontend and the passes.
#include "plugin/clang/dropped.h"
#include "plugin/clang/stream.h"
#include "plugin/passes/register.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclGroup.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/Path.h"
#include "llvm/Transforms/Utils/Debugify.h"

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

struct DropLines : llvm::PassInfoMixin<DropLines> {
  static bool isRequired() { return true; }

  llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &) {
    stripDebugifyMetadata(module);
    return llvm::PreservedAnalyses::none();
  }
};

// The passes' warnings about directives need lines, and clang settles whether to track any before
// it reads a token. So tracking is on, functions before the first directive are exempt, and a file
// that turns out to be plain loses what remains.
class LineTracker : public clang::ASTConsumer {
public:
  LineTracker(clang::CodeGenOptions &codeGen, const bool &hasDirectives)
      : hasDirectives(hasDirectives) {
    codeGen.setDebugInfo(llvm::codegenoptions::LocTrackingOnly);
    codeGen.PassBuilderCallbacks.push_back([&hasDirectives](llvm::PassBuilder &builder) {
      if (!hasDirectives)
        builder.registerPipelineStartEPCallback(
            [](llvm::ModulePassManager &passes, auto) { passes.addPass(DropLines()); });
    });
  }

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (clang::Decl *declaration : group)
      if (!hasDirectives && declaration->hasBody())
        declaration->addAttr(clang::NoDebugAttr::CreateImplicit(declaration->getASTContext()));
    return true;
  }

private:
  const bool &hasDirectives;
};

// Keeps lines for the remarks of the code generator, in a unit that is not written out.
struct HideDebugInfo : llvm::PassInfoMixin<HideDebugInfo> {
  static bool isRequired() { return true; }

  llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &) {
    if (module.debug_compile_units().empty())
      return llvm::PreservedAnalyses::all();
    stripNonLineTableDebugInfo(module);
    llvm::DebugInfoFinder finder;
    finder.processModule(module);
    llvm::DICompileUnit *unit = *module.debug_compile_units_begin();
    module.getNamedMetadata("llvm.dbg.cu")->clearOperands();
    llvm::DICompileUnit *hidden = llvm::DIBuilder(module).createCompileUnit(
        unit->getSourceLanguage(), unit->getFile(), unit->getProducer(), unit->isOptimized(), "", 0,
        "", llvm::DICompileUnit::NoDebug);
    for (llvm::DISubprogram *function : finder.subprograms())
      if (function->getUnit())
        function->replaceUnit(hidden);
    return llvm::PreservedAnalyses::none();
  }
};

bool wantsNames(const clang::CodeGenOptions &codeGen) {
  auto matches = [&](const char *pass) {
    return codeGen.OptimizationRemark.patternMatches(pass) ||
           codeGen.OptimizationRemarkMissed.patternMatches(pass) ||
           codeGen.OptimizationRemarkAnalysis.patternMatches(pass);
  };
  return !codeGen.OptRecordFile.empty() || matches("pagelane-classify") ||
         matches("pagelane-stage");
}

// Remarks, and the model's report and errors, name source lines and variables.
void describeVariables(clang::CodeGenOptions &codeGen, bool isModelled, bool printsPlan) {
  if (codeGen.hasReducedDebugInfo() || !(isModelled || printsPlan || wantsNames(codeGen)))
    return;
  if (!isModelled && codeGen.getDebugInfo() <= llvm::codegenoptions::LocTrackingOnly)
    codeGen.PassBuilderCallbacks.push_back([](llvm::PassBuilder &builder) {
      builder.registerOptimizerLastEPCallback(
          [](llvm::ModulePassManager &passes, auto...) { passes.addPass(HideDebugInfo()); });
    });
  codeGen.setDebugInfo(llvm::codegenoptions::DebugInfoConstructor);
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
    bool isDebugged = codeGen.OptimizationLevel == 0 && codeGen.hasReducedDebugInfo();
    describeVariables(codeGen, machine.modelled, options.print_plan);
    // An overflow of a port's chip is an error at its line, also in a file without directives.
    if (machine.ported && codeGen.getDebugInfo() == llvm::codegenoptions::NoDebugInfo)
      codeGen.setDebugInfo(llvm::codegenoptions::LocTrackingOnly);
    keepPassesUnderSaveTemps(codeGen);
    dependOnMachineFile(compiler, options);
    addIncludePath(compiler);
    addPredefines(compiler, file);
    if (!compiler.getLangOpts().CPlusPlus) {
      const bool &hasDirectives = pagelaneWatchTokens(compiler, options, isDebugged);
      if (codeGen.getDebugInfo() == llvm::codegenoptions::NoDebugInfo)
        consumers.push_back(std::make_unique<LineTracker>(codeGen, hasDirectives));
    }
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  }

  Options options = {};
  Machine machine = {};
};

clang::FrontendPluginRegistry::Add<Action> action("pagelane", "Pages and lanes");

} // namespace
