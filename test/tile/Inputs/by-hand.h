// For nests that are written by hand. A test ends with a list of them: LIST(NEST(name, size, ...)).
#ifndef PAGELANE_TEST_TILE_BY_HAND_H
#define PAGELANE_TEST_TILE_BY_HAND_H

#include "nests.h"

#define MATRIX(name) double (*name)[in->name.width] = in->name.data
#define VECTOR(name) double *name = in->name.data

#define RANK(rank) {sizeof(double), rank, 1, true}
#define NEST(name, size, ...)                                                                      \
  {                                                                                                \
    name, size, { __VA_ARGS__ }                                                                    \
  }
#define LIST(...) const Nest NESTS[] = {__VA_ARGS__, {0}}

#endif
