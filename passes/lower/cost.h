// What an instruction costs the scalar processor of a modelled machine. For a scalable vector,
// that is the cost of one element.
#ifndef PAGELANE_PASSES_LOWER_COST_H
#define PAGELANE_PASSES_LOWER_COST_H

#include "config/figures.h"
#include "passes/ir/ir.h"

int cost_cycles(const Figures *figures, Value instruction);
int cost_flops(Value instruction);
// The address that a load, store or atomic operation uses; NULL for any other instruction.
Value access_address(Value instruction);

#endif
