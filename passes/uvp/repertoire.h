// Which of LLVM's types and operations the µVP has.
#ifndef PAGELANE_PASSES_UVP_REPERTOIRE_H
#define PAGELANE_PASSES_UVP_REPERTOIRE_H

#include "config/machine.h"
#include "config/uvp.h"
#include "passes/ir/ir.h"

// Of a scalar, or of a vector's elements; 0 if the unit lacks it.
UvpType uvp_type_of(Type type);
// The instruction that does the work of `instruction`, or its last part; UVP_NO_OPCODE if the
// scalar processor must.
UvpOpcode uvp_opcode_of(Value instruction);
// What an llvm.vp.reduce applies; UVP_NO_OPCODE for any other value.
UvpOpcode uvp_reduction_of(Value call);

// The instructions in the add pipe that stand for a division by an easy divisor.
enum { EASY_DIVISION_ADDS = 3 };
// The constant divisor of an integer division or remainder that is faster without the divide pipe,
// or 0.
uint64_t uvp_easy_divisor(const Figures *figures, Value instruction);

#endif
