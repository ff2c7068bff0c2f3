#include "plugin/clang/debug.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclGroup.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Utils/Debugify.h"

extern "C" {
#include "passes/debug_plan.h"
}

namespace {

struct DropLines : llvm::PassInfoMixin<DropLines> {
  static bool isRequired() { return true; }

  llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &) {
    stripDebugifyMetadata(module);
    return llvm::PreservedAnalyses::none();
  }
};

// Functions before the first directive get no lines, and a file without any loses what remains.
class LineTracker : public clang::ASTConsumer {
public:
  LineTracker(clang::CodeGenOptions &codeGen, const bool &hasDirectives)
      : hasDirectives(hasDirectives) {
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

bool showsRemarks(const void *compiler, const char *pass) {
  const auto &codeGen = *static_cast<const clang::CodeGenOptions *>(compiler);
  return codeGen.OptimizationRemark.patternMatches(pass) ||
         codeGen.OptimizationRemarkMissed.patternMatches(pass) ||
         codeGen.OptimizationRemarkAnalysis.patternMatches(pass);
}

// The least of clang's kinds at each DebugLevel.
constexpr llvm::codegenoptions::DebugInfoKind debugKinds[] = {
    llvm::codegenoptions::NoDebugInfo, llvm::codegenoptions::LocTrackingOnly,
    llvm::codegenoptions::DebugDirectivesOnly, llvm::codegenoptions::DebugInfoConstructor};

DebugLevel levelOf(const clang::CodeGenOptions &codeGen) {
  return DebugLevel(llvm::upper_bound(debugKinds, codeGen.getDebugInfo()) - debugKinds - 1);
}

} // namespace

std::unique_ptr<clang::ASTConsumer> pagelanePlanDebugInfo(clang::CompilerInstance &compiler,
                                                          const Options &options,
                                                          const Machine &machine,
                                                          const bool *hasDirectives) {
  clang::CodeGenOptions &codeGen = compiler.getCodeGenOpts();
  DebugRequest request = {levelOf(codeGen), hasDirectives != nullptr,
                          !codeGen.OptRecordFile.empty(), showsRemarks, &codeGen};
  DebugPlan plan = debug_plan(&request, &options, &machine);
  codeGen.setDebugInfo(std::max(codeGen.getDebugInfo(), debugKinds[plan.level]));
  if (plan.is_hidden)
    codeGen.PassBuilderCallbacks.push_back([](llvm::PassBuilder &builder) {
      builder.registerOptimizerLastEPCallback(
          [](llvm::ModulePassManager &passes, auto...) { passes.addPass(HideDebugInfo()); });
    });
  if (plan.only_for_directives && hasDirectives)
    return std::make_unique<LineTracker>(codeGen, *hasDirectives);
  return std::make_unique<clang::ASTConsumer>();
}
