// Registers the table of passes with LLVM, and lets passes call back into their host.
#include "plugin/passes/register.h"

#include "plugin/passes/host.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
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

void c::llvm_run_passes(PassHost *host, Value function, const char *passes) {
  Function &body = *unwrap<Function>(function);
  FunctionPassManager manager;
  cantFail(host->builder.parsePassPipeline(manager, passes));
  manager.run(body, host->freshAnalyses(body));
  host->freshAnalyses(body);
}

void c::llvm_run_neutral_passes(PassHost *host, Value function, const char *passes) {
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  PassBuilder builder;
  builder.registerLoopAnalyses(loops);
  builder.registerFunctionAnalyses(functions);
  builder.crossRegisterProxies(loops, functions, components, modules);
  PassHost neutral{builder, functions};
  llvm_run_passes(&neutral, function, passes);
  host->freshAnalyses(*unwrap<Function>(function));
}

void c::llvm_delete_function(PassHost *host, Value function) {
  host->freshAnalyses(*unwrap<Function>(function));
  LLVMDeleteFunction(function);
}

void c::llvm_restore_body(PassHost *host, Value function, Value backup) {
  Function &body = *unwrap<Function>(function), &saved = *unwrap<Function>(backup);
  host->freshAnalyses(body);
  for (BasicBlock &block : body)
    block.dropAllReferences();
  body.erase(body.begin(), body.end());
  body.splice(body.end(), &saved);
  for (auto [old, argument] : zip(saved.args(), body.args()))
    old.replaceAllUsesWith(&argument);
  body.setAttributes(saved.getAttributes());
}

c::TargetFacts c::llvm_target_facts(PassHost *host, Value function) {
  Function &body = *unwrap<Function>(function);
  TargetTransformInfo &target = host->freshAnalyses(body).getResult<TargetIRAnalysis>(body);
  return {int(target.getRegisterBitWidth(TargetTransformInfo::RGK_FixedWidthVector)),
          int(target.getNumberOfRegisters(target.getRegisterClassForType(true)))};
}

static StringSet<> featuresOf(const Triple &triple, StringRef processor, StringRef asked) {
  StringSet<> features;
  std::string error;
  if (const Target *target = TargetRegistry::lookupTarget(triple, error)) {
    std::unique_ptr<MCSubtargetInfo> subtarget(
        target->createMCSubtargetInfo(triple, processor, asked));
    for (const SubtargetFeatureKV &enabled : subtarget->getEnabledProcessorFeatures())
      features.insert(enabled.Key);
  }
  return features;
}

// LLVM takes most of a millisecond to work out a processor's features.
bool c::llvm_target_has(Value function, const char *feature) {
  static thread_local StringMap<StringSet<>> known;
  Function &body = *unwrap<Function>(function);
  const Triple &triple = body.getParent()->getTargetTriple();
  StringRef processor = body.getFnAttribute("target-cpu").getValueAsString(),
            asked = body.getFnAttribute("target-features").getValueAsString();
  auto [entry, isNew] = known.try_emplace((triple.str() + " " + processor + " " + asked).str());
  if (isNew)
    entry->second = featuresOf(triple, processor, asked);
  return entry->second.contains(StringRef(feature).drop_front());
}
