// The C declarations that the wrappers implement or call. They live in a namespace because their
// short type names are also LLVM's.
#ifndef PAGELANE_PLUGIN_PASSES_C_INTERFACE_H
#define PAGELANE_PLUGIN_PASSES_C_INTERFACE_H

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <stdbool.h>
#include <stdint.h>

extern "C" {
#include "config/machine.h"
#include "config/options.h"
#include "support/map.h"
#include "support/vec.h"
}

namespace llvm {
class Loop;
}

namespace c {
extern "C" {
#include "passes/ir/debug_info.h"
#include "passes/ir/evolution.h"
#include "passes/ir/flow.h"
#include "passes/ir/report.h"
#include "passes/ir/utilities.h"
#include "passes/pipeline.h"
}

inline llvm::Loop *loopOf(FlowLoop *loop) { return reinterpret_cast<llvm::Loop *>(loop); }
} // namespace c

#endif
