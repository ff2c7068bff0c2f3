// Lists and ranges on a command line: `1,2,4`, `8..64:8`, `4K..64K:x2`, `float,double`.
#ifndef PAGELANE_TOOLS_PAGELANE_RANGE_H
#define PAGELANE_TOOLS_PAGELANE_RANGE_H

#include "config/error.h"
#include "support/vec.h"

enum { RANGE_MOST_VALUES = 10000 };

typedef struct RangeValue {
  const char *text;  // as a user writes it: 16K
  const char *plain; // without a unit: 16384
  double number;     // NAN if it is none
} RangeValue;

typedef VEC(RangeValue) Range;

// Commas within brackets or quotes separate nothing, so that a macro may hold them.
bool range_parse(Arena *arena, const char *text, Range *range, ConfigError *error);

// Whether `number` is a whole one from 1 to `most`.
bool is_count(double number, double most);

#endif
