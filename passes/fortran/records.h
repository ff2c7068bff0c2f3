// An array argument need not have the element that a dead reference names, whereas a scalar has all
// its components. Only flang's own IR tells the two apart.
#ifndef PAGELANE_PASSES_FORTRAN_RECORDS_H
#define PAGELANE_PASSES_FORTRAN_RECORDS_H

#include "passes/ir/ir.h"

void mark_arrays_of_records(LLVMModuleRef module);
// Also true of a record with such an array in it.
bool may_be_array_of_records(Value argument);

#endif
