// Two plots against the length: the time of a call with its fit, and the rate beside scalar code's.
#include "tools/pagelane/hockney/study.h"

#include "tools/pagelane/plot.h"

#include <math.h>

typedef VEC(PlotSeries) SeriesList;

static PlotSeries trace(Study *study, const Kernel *kernel, const double *times, bool as_rate) {
  Arena *arena = &study->experiment.arena;
  PlotPoint *points = ARENA_ARRAY(arena, PlotPoint, study->lengths.count);
  for (int i = 0; i < study->lengths.count; i++) {
    int n = study->lengths.items[i];
    double y = as_rate ? n / times[i] * study_pace(study) : times[i];
    points[i] = (PlotPoint){n, y, arena_format(arena, "%s, n = %d: %.5g", kernel->name, n, y)};
  }
  return (PlotSeries){kernel->name, points, study->lengths.count, .style = PLOT_LINE_AND_POINTS};
}

// It goes on past the fitted lengths, so that the stairs show against it.
static PlotSeries fitted_line(Study *study, const Kernel *kernel) {
  PlotPoint *ends = ARENA_ARRAY(&study->experiment.arena, PlotPoint, 2);
  for (int i = 0; i < 2; i++) {
    ends[i].x = i ? VEC_LAST(&study->lengths) : fmax(0, -kernel->fit.line.half);
    ends[i].y = hockney_cycles(kernel->fit.line, ends[i].x);
  }
  return (PlotSeries){NULL, ends, kernel->fit.found ? 2 : 0, PLOT_DASHES, .same_colour = true};
}

static Plot plot_times(Study *study) {
  Arena *arena = &study->experiment.arena;
  SeriesList series = {0};
  VEC_EACH (kernel, &study->kernels) {
    PlotSeries times = trace(study, kernel, kernel->times, false);
    if (kernel->fit.found)
      times.name = arena_format(arena, "%s: r∞ = %.*f M/s, n½ = %.1f", kernel->name,
                                kernel->fit.line.rate * study_pace(study) < 100,
                                kernel->fit.line.rate * study_pace(study), kernel->fit.line.half);
    VEC_PUSH(arena, &series, times);
    VEC_PUSH(arena, &series, fitted_line(study, kernel));
  }
  bool has_stairs = VEC_LAST(&study->lengths) > study->fit_longest;
  return (Plot){arena_format(arena, "Time of a call on %s", study_title(study)),
                arena_format(arena, "Dashed: (n + n½) / r∞, fitted up to n = %d%s",
                             study->fit_longest,
                             has_stairs ? ". Each further register's worth adds a stair" : ""),
                {"length n", .from_zero = true},
                {study->machine.modelled ? "cycles" : "nanoseconds", .from_zero = true},
                series.items,
                .series_count = series.count};
}

static Plot plot_rates(Study *study) {
  Arena *arena = &study->experiment.arena;
  SeriesList series = {0};
  VEC(PlotPoint) marks = {0};
  VEC_EACH (kernel, &study->kernels) {
    PlotSeries vector = trace(study, kernel, kernel->times, true);
    PlotSeries scalar = trace(study, kernel, kernel->scalar_times, true);
    VEC_PUSH(arena, &series, vector);
    VEC_PUSH(arena, &series,
             (PlotSeries){NULL, scalar.points, scalar.count, PLOT_DASHES, .same_colour = true});
    double crossover = study_crossover(study, kernel);
    for (int i = 0; i < vector.count; i++)
      if (vector.points[i].x == crossover)
        VEC_PUSH(arena, &marks, (PlotPoint){.x = crossover, .y = vector.points[i].y});
  }
  return (Plot){"Rate",
                "Dashed: scalar code. Ringed: the crossover",
                {"length n", .scale = PLOT_LOG2},
                {"millions of elements a second", .scale = PLOT_LOG10},
                series.items,
                marks.items,
                series.count,
                .mark_count = marks.count};
}

void study_write_plot(FILE *out, void *command) {
  Plot plots[] = {plot_times(command), plot_rates(command)};
  plot_write_stack(out, plots, COUNT_OF(plots));
}
