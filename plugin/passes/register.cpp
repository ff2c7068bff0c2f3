// Registers the table of passes with LLVM.
#include "plugin/passes/register.h"

#include "plugin/passes/host.h"

#include <llvm/Passes/PassBuilder.h>

using namespace llvm;

namespace {

// Two libraries share no data, so one finds the other by asking for this pass name.
constexpr StringLiteral configuredName = "pagelane-configured";

struct PagelanePass : PassInfoMixin<PagelanePass> {
  PassBuilder &builder;
  c::PassSelection selection;
  Options options;

  PagelanePass(PassBuilder &builder, c::PassSelection selection, const Options &options)
      : builder(builder), selection(selection), options(options) {}

  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &module, ModuleAnalysisManager &analyses) {
    c::PassHost host{builder,
                     analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager()};
    return c::pipeline_run(selection, wrap(&module), &options, &host) ? PreservedAnalyses::none()
                                                                      : PreservedAnalyses::all();
  }
};

bool isConfigured(PassBuilder &builder) {
  ModulePassManager unused;
  return !errorToBool(builder.parsePassPipeline(unused, configuredName));
}

void registerPoints(PassBuilder &builder, const Options &options, bool isFallback) {
  auto at = [&](c::PassPoint point) {
    return [=, &builder](ModulePassManager &passes, OptimizationLevel level, auto...) {
      if (!isFallback || !isConfigured(builder))
        passes.addPass(
            PagelanePass(builder, {nullptr, point, int(level.getSpeedupLevel())}, options));
    };
  };
  builder.registerPipelineStartEPCallback(at(c::POINT_START));
  builder.registerOptimizerEarlyEPCallback(at(c::POINT_SIMPLIFIED));
  builder.registerOptimizerLastEPCallback(at(c::POINT_LAST));
}

void registerNames(PassBuilder &builder, const Options &defaults, bool isFallback) {
  builder.registerPipelineParsingCallback([=, &builder](StringRef text, ModulePassManager &passes,
                                                        ArrayRef<PassBuilder::PipelineElement>) {
    c::PassSelection selection;
    Options options = defaults;
    ConfigError error;
    if (c::pipeline_parse(text.str().c_str(), &selection, &options, &error)) {
      passes.addPass(PagelanePass(builder, selection, options));
      return true;
    }
    if (*error.text)
      errs() << "pagelane: error: " << error.text << "\n";
    return !isFallback && text == configuredName;
  });
}

} // namespace

void pagelaneRegisterPasses(PassBuilder &builder, const Options &options) {
  registerNames(builder, options, false);
  registerPoints(builder, options, false);
}

void pagelaneRegisterFallbackPasses(PassBuilder &builder, const Options &options) {
  registerNames(builder, options, true);
  registerPoints(builder, options, true);
}
