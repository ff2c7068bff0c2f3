// A second version of a loop, beside the first.
#ifndef PAGELANE_PASSES_IR_VERSIONS_H
#define PAGELANE_PASSES_IR_VERSIONS_H

#include "passes/ir/builder.h"
#include "passes/ir/evolution.h"
#include "support/map.h"

// Puts a copy of `loop` behind a new block, which nothing enters yet and which is returned.
Block copy_loop(Arena *arena, Builder *b, Evolution *evolution, FlowLoop *loop, Map *copies);

#endif
