#ifndef PAGELANE_PASSES_FORTRAN_FILES_H
#define PAGELANE_PASSES_FORTRAN_FILES_H

#include "passes/ir/ir.h"

void name_source(Arena *arena, LLVMModuleRef module);

#endif
