// Under -fopenmp-simd, clang drops `ordered simd` and `atomic` without a trace in IR. It also
// forgets a header's `declare simd` at the function's definition, which this restores.
#ifndef PAGELANE_PLUGIN_CLANG_DROPPED_H
#define PAGELANE_PLUGIN_CLANG_DROPPED_H

#include "clang/AST/ASTConsumer.h"

#include <functional>
#include <memory>

// Calls `found`, before any pass runs, if the file has such a directive for a simd loop.
std::unique_ptr<clang::ASTConsumer> pagelaneWatchDroppedDirectives(std::function<void()> found);

#endif
