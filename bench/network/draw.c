// Draws plots against nodes or points, one below the other, with the tools' own plotting code.
// Each line of input has fields between tabs, and is one of:
//   plot    title  subtitle  x label  y label  "log" or "linear"
//   series  name   "line", or "dashes" in the colour of the one before
//   point   x      y
#include "tools/pagelane/plot.h"

#include <stdlib.h>
#include <string.h>

enum { MOST = 1000, HEIGHT = 340 };

static Plot plots[MOST];
static PlotSeries series[MOST];
static PlotPoint points[MOST];
static int plot_count, series_count, point_count;

static const char *field(void) { return strtok(NULL, "\t\n"); }

static void add_plot(void) {
  Plot *plot = &plots[plot_count++];
  *plot = (Plot){.series = &series[series_count], .height = HEIGHT};
  plot->title = field();
  plot->subtitle = field();
  plot->x = (PlotAxis){field(), .scale = PLOT_LOG2};
  plot->y = (PlotAxis){field(), .from_zero = true};
  plot->y.scale = strcmp(field(), "log") == 0 ? PLOT_LOG10 : PLOT_LINEAR;
}

static void add_series(void) {
  PlotSeries *added = &series[series_count++];
  *added = (PlotSeries){field(), .points = &points[point_count]};
  added->same_colour = strcmp(field(), "dashes") == 0;
  added->style = added->same_colour ? PLOT_DASHES : PLOT_LINE_AND_POINTS;
  plots[plot_count - 1].series_count++;
}

static void add_point(void) {
  PlotPoint *point = &points[point_count++];
  point->x = strtod(field(), NULL);
  point->y = strtod(field(), NULL);
  series[series_count - 1].count++;
}

int main(void) {
  static char lines[MOST][256];
  for (int i = 0; i < MOST && fgets(lines[i], sizeof lines[i], stdin); i++) {
    const char *kind = strtok(lines[i], "\t");
    if (strcmp(kind, "plot") == 0)
      add_plot();
    else if (strcmp(kind, "series") == 0)
      add_series();
    else
      add_point();
  }
  plot_write_stack(stdout, plots, plot_count);
}
