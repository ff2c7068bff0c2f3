// Which of LLVM's types and operations the µVP has.
#ifndef PAGELANE_PASSES_UVP_REPERTOIRE_H
#define PAGELANE_PASSES_UVP_REPERTOIRE_H

#include "config/uvp.h"
#include "passes/ir/ir.h"

// Of a scalar, or of a vector's elements; 0 if the unit lacks it.
UvpType uvp_type_of(Type type);
// The instruction that does the work of `instruction`, or its last part; UVP_NO_OPCODE if the
// scalar processor must.
UvpOpcode uvp_opcode_of(Value instruction);
// What an llvm.vp.reduce applies; UVP_NO_OPCODE for any other value.
UvpOpcode uvp_reduction_of(Value call);

#endif
