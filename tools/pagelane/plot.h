// Plots of lines and points, as SVG that stands alone or inside an HTML page.
#ifndef PAGELANE_TOOLS_PAGELANE_PLOT_H
#define PAGELANE_TOOLS_PAGELANE_PLOT_H

#include <stdbool.h>
#include <stdio.h>

// Every text is plain, and may be NULL. A point that an axis cannot show (not finite, or not
// positive on a logarithmic axis) leaves a gap in its line.
typedef struct PlotPoint {
  double x, y;
  const char *label; // in a series, shown under the pointer; for a mark, written beside it
} PlotPoint;

typedef enum PlotStyle { PLOT_LINE_AND_POINTS, PLOT_LINE, PLOT_DASHES, PLOT_POINTS } PlotStyle;

typedef struct PlotSeries {
  const char *name; // for the legend
  const PlotPoint *points;
  int count;
  PlotStyle style;
  bool same_colour; // as the series before it
} PlotSeries;

typedef enum PlotScale { PLOT_LINEAR, PLOT_LOG10, PLOT_LOG2 } PlotScale;

typedef struct PlotAxis {
  const char *label;
  PlotScale scale;
  bool from_zero;
  const char *const *names; // if given, the axis has these at 0, 1, 2 and so on; ends with NULL
} PlotAxis;

// The axes grow to hold all series and marks.
typedef struct Plot {
  const char *title, *subtitle;
  PlotAxis x, y;
  const PlotSeries *series;
  const PlotPoint *marks; // ringed and labelled
  int series_count, mark_count;
  int width, height; // in pixels, without the legend; 0 means 760 by 440
  bool embedded;     // has no background, and takes the page's text colour
} Plot;

void plot_write(FILE *out, const Plot *plot);

// One picture of several plots, each below the one before.
void plot_write_stack(FILE *out, const Plot *plots, int count);

#endif
