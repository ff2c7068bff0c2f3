// Has clang make the debug information that passes/debug_plan.h asks for.
#ifndef PAGELANE_PLUGIN_CLANG_DEBUG_H
#define PAGELANE_PLUGIN_CLANG_DEBUG_H

#include "clang/AST/ASTConsumer.h"

#include <memory>

extern "C" {
#include "config/machine.h"
}

namespace clang {
class CompilerInstance;
}

// `hasDirectives` is set at the file's first directive, and is null in a language that has none.
std::unique_ptr<clang::ASTConsumer> pagelanePlanDebugInfo(clang::CompilerInstance &compiler,
                                                          const Options &options,
                                                          const Machine &machine,
                                                          const bool *hasDirectives);

#endif
