// The extent of a plot's axis, and the round numbers along it.
#ifndef PAGELANE_TOOLS_PAGELANE_TICKS_H
#define PAGELANE_TOOLS_PAGELANE_TICKS_H

#include "tools/pagelane/plot.h"

enum { MOST_TICKS = 32 };

typedef struct Tick {
  double value;
  char text[32];
} Tick;

typedef struct Ticks {
  PlotScale scale;
  double low, high; // the ends of the axis, as logarithms if it is logarithmic
  Tick items[MOST_TICKS];
  int count;
} Ticks;

// About `wanted` ticks for values from `least` to `most`. There are no values if least > most.
Ticks ticks_choose(const PlotAxis *axis, double least, double most, int wanted);

// From 0 at one end of the axis to 1 at the other.
double ticks_fraction(const Ticks *ticks, double value);

#endif
