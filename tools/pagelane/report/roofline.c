// Each nest's speed against its flops for each byte of traffic, under the machine's limits.
#include "tools/pagelane/plot.h"
#include "tools/pagelane/report/sections.h"

#include <math.h>

enum { MOST_MARKS = 8, ROOF_POINTS = 3, MOST_ROOFS = 3 };

typedef VEC(PlotPoint) Points;

typedef struct Extent {
  double least, most; // flops for each byte
} Extent;

typedef struct Chart {
  Page *page;
  const Report *report;
  Points nests, marks;
  Extent extent;
  PlotPoint roofs[MOST_ROOFS][ROOF_POINTS];
  VEC(PlotSeries) series;
} Chart;

static bool has_point(const Costs *costs) {
  return costs && costs->of[FLOPS] > 0 && costs->of[OFFCHIP_BYTES] > 0 && costs->of[SECONDS] > 0;
}

static double intensity_of(const Costs *costs) {
  return costs->of[FLOPS] / costs->of[OFFCHIP_BYTES];
}

static void include(Extent *extent, const Costs *costs) {
  if (has_point(costs))
    *extent =
        (Extent){fmin(extent->least, intensity_of(costs)), fmax(extent->most, intensity_of(costs))};
}

// Of all reports, so that their charts can be compared.
static Extent find_extent(Page *page) {
  Extent extent = {INFINITY, 0};
  EACH_REPORT (i, page) {
    include(&extent, &page->all->reports[i].costs);
    VEC_EACH (nest, &page->all->reports[i].nests)
      include(&extent, &nest->costs);
  }
  return extent;
}

static PlotPoint place(Arena *arena, const Costs *costs, const char *name) {
  double intensity = intensity_of(costs);
  return (PlotPoint){intensity, costs_mflops(costs),
                     arena_format(arena, "%s: %s MFLOPS, %s flops a byte", name,
                                  rounded_text(arena, costs_mflops(costs)),
                                  rounded_text(arena, intensity))};
}

static void place_nests(Chart *chart, int index) {
  const double least_marked_cycles = 0.005 * chart->report->costs.of[CYCLES];
  Arena *arena = chart->page->arena;
  VEC_EACH (row, &chart->page->all->rows) {
    const Nest *nest = (*row)->nests[index];
    if (!nest || !has_point(&nest->costs))
      continue;
    PlotPoint point = place(arena, &nest->costs, nest_place(arena, nest));
    VEC_PUSH(arena, &chart->nests, point);
    if (chart->marks.count < MOST_MARKS && nest->costs.of[CYCLES] >= least_marked_cycles)
      VEC_PUSH(arena, &chart->marks, (PlotPoint){point.x, point.y, nest_place(arena, nest)});
  }
}

// `flops` and `bytes` are the most in a cycle.
static void add_roof(Chart *chart, const char *name, double flops, double bytes) {
  enum { MARGIN = 2 };
  double megahertz = report_figure(chart->report, "machine.clock") / 1e6, ridge = flops / bytes;
  if (!(megahertz > 0 && ridge > 0 && isfinite(ridge)))
    return;
  PlotPoint *points = chart->roofs[chart->series.count];
  double left = fmin(chart->extent.least, ridge) / MARGIN,
         right = fmax(chart->extent.most, ridge) * MARGIN;
  points[0] = (PlotPoint){left, left * bytes * megahertz, NULL};
  points[1] = (PlotPoint){ridge, flops * megahertz, NULL};
  points[2] = (PlotPoint){right, flops * megahertz, NULL};
  Arena *arena = chart->page->arena;
  VEC_PUSH(arena, &chart->series,
           (PlotSeries){
               arena_format(arena, "%s, %s MFLOPS", name, rounded_text(arena, points[1].y)), points,
               ROOF_POINTS, chart->series.count ? PLOT_DASHES : PLOT_LINE, .same_colour = false});
}

// That of plain operations or of multiply-adds, whichever is higher.
static double scalar_peak(const Report *report) {
  double operation = report_figure(report, "processor.operation");
  double floating = report_figure(report, "processor.floating");
  return fmax(share_of(1, floating), 2 / fmax(2 * floating - operation, 1));
}

// The unit has pipes for sums and for products, and each takes twice as many 32-bit numbers.
static void add_roofs(Chart *chart) {
  enum { WORD_BYTES = 8 };
  const Report *report = chart->report;
  double bandwidth = report_figure(report, "memory.bandwidth");
  double pipes = report_figure(report, "vector.pipes");
  if (report_figure(report, "vector.length") > 1) {
    double flops = pipes * (2 + share_of(1, report_figure(report, "vector.divide")));
    bandwidth = fmin(bandwidth, pipes * report_figure(report, "vector.ports") * WORD_BYTES);
    add_roof(chart, "64-bit vectors", flops, bandwidth);
    add_roof(chart, "32-bit vectors", 2 * flops, bandwidth);
  }
  add_roof(chart, "Scalar limit", scalar_peak(report), bandwidth);
}

static void put_chart(Page *page, int index, Extent extent) {
  const Report *report = &page->all->reports[index];
  Chart chart = {page, report, .extent = extent};
  PlotPoint whole = place(page->arena, &report->costs, "Whole program");
  place_nests(&chart, index);
  add_roofs(&chart);
  if (!chart.series.count)
    put(page,
        "<p class=\"note\">This report lacks the machine's figures, so there is no roof.</p>");
  if (chart.nests.count)
    VEC_PUSH(page->arena, &chart.series,
             (PlotSeries){"Nests", chart.nests.items, chart.nests.count, .style = PLOT_POINTS});
  VEC_PUSH(page->arena, &chart.series,
           (PlotSeries){"Whole program", &whole, 1, .style = PLOT_POINTS});
  Plot plot = {.x = {"Flops for each byte of off-chip traffic", .scale = PLOT_LOG10},
               .y = {"MFLOPS", .scale = PLOT_LOG10},
               .series = chart.series.items,
               .series_count = chart.series.count,
               .marks = chart.marks.items,
               .mark_count = chart.marks.count,
               .embedded = true};
  // Text in a drawing shrinks with it, so a narrow window gets a drawing of its own.
  for (int narrow = 0; narrow < 2; narrow++) {
    plot.width = narrow ? 350 : page->all->count > 1 ? 520 : 760;
    plot.height = narrow ? 300 : 380;
    put(page, "<div class=\"%s\">", narrow ? "narrow" : "wide");
    plot_write(page->out, &plot);
    put(page, "</div>\n");
  }
}

void put_rooflines(Page *page) {
  Extent extent = find_extent(page);
  put(page, "<p class=\"lead\">Under the slope a nest is limited by bandwidth, and under the flat "
            "part by arithmetic. Far below both, it waits for latency or does other work. Nests "
            "without flops or without traffic are left out.</p>\n<div class=\"columns\">");
  EACH_REPORT (i, page) {
    put(page, "<div>");
    put_report_heading(page, i);
    if (has_point(&page->all->reports[i].costs))
      put_chart(page, i, extent);
    else
      put(page, "<p class=\"quiet\">This run has no flops or no traffic.</p>");
    put(page, "</div>\n");
  }
  put(page, "</div>\n");
}
