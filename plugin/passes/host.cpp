// Lets passes call back into the compiler that runs them.
#include "plugin/passes/host.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>

using namespace llvm;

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
