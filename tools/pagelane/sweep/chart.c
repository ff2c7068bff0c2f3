// The plot of a sweep: the longest axis goes across, with a line for each setting of the others.
#include "tools/pagelane/sweep/sweep.h"

#include "tools/pagelane/plot.h"

#include <math.h>
#include <stdlib.h>

static const Axis *longest_axis(const Sweep *sweep) {
  const Axis *longest = sweep->axes.items;
  VEC_EACH (axis, &sweep->axes)
    if (axis->values.count > longest->values.count)
      longest = axis;
  return longest;
}

// Logarithmic if the values lie mostly in the lower part of their range, as powers do.
static PlotScale choose_scale(const Range *values) {
  double least = INFINITY, most = -INFINITY, mean = 0;
  bool binary = true;
  VEC_EACH (value, values) {
    least = fmin(least, value->number);
    most = fmax(most, value->number);
    mean += value->number / values->count;
    binary &= fmod(log2(value->number), 1) == 0;
  }
  if (least <= 0 || most < 4 * least || mean - least > 0.45 * (most - least))
    return PLOT_LINEAR;
  return binary || most < 100 * least ? PLOT_LOG2 : PLOT_LOG10;
}

static PlotAxis describe_across(Arena *arena, const Axis *axis) {
  const char **names = ARENA_ARRAY(arena, const char *, axis->values.count + 1);
  bool numeric = true;
  for (int i = 0; i < axis->values.count; i++) {
    names[i] = axis->values.items[i].text;
    numeric &= !isnan(axis->values.items[i].number);
  }
  return numeric ? (PlotAxis){axis->name, .scale = choose_scale(&axis->values)}
                 : (PlotAxis){axis->name, .names = names};
}

static PlotAxis describe_metric(const Sweep *sweep) {
  double least = INFINITY, most = 0;
  for (int i = 0; i < sweep->point_count; i++) {
    least = fmin(least, sweep_metric(sweep, i));
    most = fmax(most, sweep_metric(sweep, i));
  }
  return (PlotAxis){sweep->metric, least > 0 && most > 30 * least ? PLOT_LOG10 : PLOT_LINEAR,
                    .from_zero = true};
}

static PlotPoint place(Sweep *sweep, const Plot *plot, const Axis *across, int point) {
  return (PlotPoint){plot->x.names ? axis_index(across, point) : axis_value(across, point)->number,
                     sweep_metric(sweep, point),
                     arena_format(&sweep->experiment.arena, "%s: %s",
                                  sweep_describe(sweep, point, NULL),
                                  sweep_format_metric(sweep, point))};
}

static int compare_across(const void *left, const void *right) {
  double a = ((const PlotPoint *)left)->x, b = ((const PlotPoint *)right)->x;
  return (a > b) - (a < b);
}

static PlotSeries trace(Sweep *sweep, const Plot *plot, const Axis *across, int first) {
  int count = across->values.count;
  PlotPoint *points = ARENA_ARRAY(&sweep->experiment.arena, PlotPoint, count);
  for (int i = 0; i < count; i++)
    points[i] = place(sweep, plot, across, first + i * across->stride);
  qsort(points, count, sizeof *points, compare_across);
  const char *name = sweep_describe(sweep, first, across);
  return (PlotSeries){*name ? name : NULL, points, count, .style = PLOT_LINE_AND_POINTS};
}

// The settings that all points share, and how many points are missing.
static const char *subtitle(Sweep *sweep) {
  Arena *arena = &sweep->experiment.arena;
  const char *text = sweep->maximizes ? "Higher is better" : "Lower is better";
  VEC_EACH (axis, &sweep->axes)
    if (!axis_varies(axis))
      text = arena_format(arena, "%s · %s=%s", text, axis->name, axis->values.items[0].text);
  int missing = 0;
  for (int i = 0; i < sweep->point_count; i++)
    missing += isnan(sweep_metric(sweep, i));
  return missing ? arena_format(arena, "%s · no result at %d of %d points", text, missing,
                                sweep->point_count)
                 : text;
}

void sweep_write_plot(FILE *out, void *command) {
  Sweep *sweep = command;
  Arena *arena = &sweep->experiment.arena;
  const Axis *across = longest_axis(sweep);
  Plot plot = {arena_format(arena, "%s: %s against %s", sweep->experiment.files.items[0],
                            sweep->metric, across->name),
               subtitle(sweep), describe_across(arena, across), .y = describe_metric(sweep)};
  VEC(PlotSeries) series = {0};
  for (int i = 0; i < sweep->point_count; i++)
    if (axis_index(across, i) == 0)
      VEC_PUSH(arena, &series, trace(sweep, &plot, across, i));
  plot.series = series.items;
  plot.series_count = series.count;
  int best = sweep_best(sweep);
  PlotPoint mark;
  if (best >= 0) {
    mark = place(sweep, &plot, across, best);
    plot.marks = &mark;
    plot.mark_count = 1;
  }
  plot_write(out, &plot);
}
