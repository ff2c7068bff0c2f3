// Each nest's speed against its flops for each byte of traffic, under the machine's limits.
#include "tools/pagelane/plot.h"
#include "tools/pagelane/report/sections.h"

#include <math.h>

enum { MOST_MARKS = 8, ROOF_POINTS = 3 };

typedef VEC(PlotPoint) Points;

typedef struct Extent {
  double least, most; // flops for each byte
} Extent;

typedef struct Chart {
  Page *page;
  const Report *report;
  Points nests, marks;
  Extent extent;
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

// The most in a cycle.
typedef struct Roof {
  const char *name;
  double flops, bytes;
} Roof;

static double ridge_of(Roof roof) { return share_of(roof.flops, roof.bytes); }

static void add_roof(Chart *chart, Roof roof, Extent extent) {
  Arena *arena = chart->page->arena;
  // Of all nodes together.
  double megahertz =
      costs_nodes(&chart->report->costs) * report_figure(chart->report, "machine.clock") / 1e6;
  if (megahertz == 0 || ridge_of(roof) == 0)
    return;
  PlotPoint *points = ARENA_ARRAY(arena, PlotPoint, ROOF_POINTS);
  double corners[ROOF_POINTS] = {extent.least, fmax(ridge_of(roof), extent.least), extent.most};
  for (int i = 0; i < ROOF_POINTS; i++)
    points[i] =
        (PlotPoint){corners[i], fmin(corners[i] * roof.bytes, roof.flops) * megahertz, NULL};
  VEC_PUSH(arena, &chart->series,
           (PlotSeries){arena_format(arena, "%s, %s MFLOPS", roof.name,
                                     rounded_text(arena, roof.flops * megahertz)),
                        points, ROOF_POINTS,
                        .style = chart->series.count ? PLOT_DASHES : PLOT_LINE});
}

// That of plain operations or of multiply-adds, whichever is higher.
static double scalar_peak(const Report *report) {
  double operation = report_figure(report, "processor.operation");
  double floating = report_figure(report, "processor.floating");
  return fmax(share_of(1, floating), 2 / fmax(2 * floating - operation, 1));
}

// Sums, products and quotients run at once, and the first two take `per_word` numbers a beat.
// Without on-chip memory, all of the unit's traffic passes through its ports.
static Roof vector_roof(const Report *report, const char *name, int per_word) {
  enum { WORD_BYTES = 8 };
  double pipes = report_figure(report, "vector.pipes");
  Roof roof = {name, pipes * (2 * per_word + share_of(1, report_figure(report, "vector.divide"))),
               report_figure(report, "memory.bandwidth")};
  if (report_figure(report, "onchip.size") == 0)
    roof.bytes = fmin(roof.bytes, pipes * report_figure(report, "vector.ports") * WORD_BYTES);
  return roof;
}

static void add_roofs(Chart *chart) {
  enum { MARGIN = 2 };
  const Report *report = chart->report;
  bool has_unit = report_figure(report, "vector.length") > 1;
  Roof scalar = {"Scalar limit", scalar_peak(report), report_figure(report, "memory.bandwidth")};
  Roof doubles = vector_roof(report, "64-bit vectors", 1),
       singles = vector_roof(report, "32-bit vectors", 2);
  Extent extent = {fmin(chart->extent.least, ridge_of(has_unit ? doubles : scalar)) / MARGIN,
                   fmax(chart->extent.most, ridge_of(has_unit ? singles : scalar)) * MARGIN};
  if (has_unit) {
    add_roof(chart, doubles, extent);
    add_roof(chart, singles, extent);
  }
  add_roof(chart, scalar, extent);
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
