// Adds Pagelane's passes to a compiler.
#ifndef PAGELANE_PLUGIN_PASSES_REGISTER_H
#define PAGELANE_PLUGIN_PASSES_REGISTER_H

extern "C" {
#include "config/options.h"
}

namespace llvm {
class PassBuilder;
}

// Both copy the options. The second stands back if another library calls the first.
void pagelaneRegisterPasses(llvm::PassBuilder &builder, const Options &options);
void pagelaneRegisterFallbackPasses(llvm::PassBuilder &builder, const Options &options);

#endif
