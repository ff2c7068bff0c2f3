#ifndef PAGELANE_PASSES_FORTRAN_FUSION_H
#define PAGELANE_PASSES_FORTRAN_FUSION_H

#include "passes/ir/builder.h"

void fuse_products(Builder *b, Value function);

#endif
