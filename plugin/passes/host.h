// The compiler that runs a pass, for wrappers that need LLVM's analyses.
#ifndef PAGELANE_PLUGIN_PASSES_HOST_H
#define PAGELANE_PLUGIN_PASSES_HOST_H

#include "plugin/passes/c_interface.h"

#include <llvm/IR/Function.h>
#include <llvm/IR/PassManager.h>

namespace llvm {
class PassBuilder;
}

struct c::PassHost {
  llvm::PassBuilder &builder;
  llvm::FunctionAnalysisManager &analyses;

  // Passes in C change IR behind the manager's back, so nothing cached can be trusted.
  llvm::FunctionAnalysisManager &freshAnalyses(llvm::Function &function) {
    analyses.clear(function, function.getName());
    return analyses;
  }
};

#endif
