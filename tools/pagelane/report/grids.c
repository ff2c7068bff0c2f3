// Each table has a column for each report.
#include "tools/pagelane/report/grids.h"

#include "support/map.h"
#include "tools/pagelane/report/words.h"

#include <string.h>

static const char absent[] = "-";

static void new_line(Arena *arena, Grid *grid, const char *label) {
  VEC_PUSH(arena, &grid->lines, (Texts){0});
  VEC_PUSH(arena, &VEC_LAST(&grid->lines), label);
}

static void add(Arena *arena, Grid *grid, const char *cell) {
  VEC_PUSH(arena, &VEC_LAST(&grid->lines), cell);
}

static Grid grid_with_letters(const Comparison *all) {
  Grid grid = {.text_columns = 1};
  new_line(all->arena, &grid, "");
  for (int i = 0; i < all->count; i++)
    add(all->arena, &grid, all->count > 1 ? report_letter(all->arena, i) : "");
  return grid;
}

typedef struct Metric {
  const char *label;
  Field field;
  const char *(*text)(Arena *arena, double value);
  Field whole;      // of which it is a share, or FIELDS
  bool is_optional; // left out where it is 0
  double (*derive)(const Costs *costs);
  bool needs_nodes; // left out unless a run has several
} Metric;

static double mflops_per_node(const Costs *costs) {
  return costs_mflops(costs) / costs_nodes(costs);
}

static const Metric metrics[] = {
    {"Nodes", NODES, count_text, FIELDS, .derive = costs_nodes, .needs_nodes = true},
    {"Time", SECONDS, seconds_text, .whole = FIELDS},
    {"Cycles", CYCLES, count_text, .whole = FIELDS},
    {"  processor", CPU_CYCLES, count_text, .whole = CYCLES},
    {"  latency stalls", LATENCY_STALLS, count_text, .whole = CYCLES},
    {"  throughput stalls", THROUGHPUT_STALLS, count_text, .whole = CYCLES},
    {"  communication", COMM_CYCLES, count_text, CYCLES, .needs_nodes = true},
    {"Vector unit busy", VECTOR_CYCLES, count_text, CYCLES, .is_optional = true},
    {"Flops", FLOPS, count_text, .whole = FIELDS},
    {"  in vectors", VECTOR_FLOPS, count_text, FLOPS, .is_optional = true},
    {"MFLOPS", FLOPS, rounded_text, FIELDS, true, .derive = costs_mflops},
    {"  for each node", FLOPS, rounded_text, FIELDS, true, mflops_per_node, .needs_nodes = true},
    {"Mean vector length", MEAN_VECTOR_LENGTH, rounded_text, FIELDS, .is_optional = true},
    {"Messages", MESSAGES, count_text, FIELDS, .needs_nodes = true},
    {"  their size", MESSAGE_BYTES, bytes_text, FIELDS, .needs_nodes = true},
    {"Off-chip traffic", OFFCHIP_BYTES, bytes_text, .whole = FIELDS},
    {"Cache accesses", CACHE_ACCESSES, count_text, .whole = FIELDS},
    {"  misses", CACHE_MISSES, count_text, .whole = CACHE_ACCESSES},
    {"Page loads", PAGE_LOADS, count_text, FIELDS, .is_optional = true},
    {"Page stores", PAGE_STORES, count_text, FIELDS, .is_optional = true},
    {"On chip at most", ONCHIP_PEAK, bytes_text, FIELDS, .is_optional = true},
};

static double metric_value(const Metric *metric, const Costs *costs) {
  return !costs ? 0 : metric->derive ? metric->derive(costs) : costs->of[metric->field];
}

static void add_metric(const Comparison *all, const Row *row, Grid *grid, const Metric *metric) {
  Arena *arena = all->arena;
  const Costs *base = comparison_costs(all, row, 0);
  bool is_shown = !metric->is_optional;
  new_line(arena, grid, metric->label);
  for (int i = 0; i < all->count; i++) {
    const Costs *costs = comparison_costs(all, row, i);
    add(arena, grid, costs ? metric->text(arena, metric_value(metric, costs)) : absent);
    is_shown |= metric_value(metric, costs) > 0;
  }
  for (int i = 1; i < all->count; i++) {
    const Costs *costs = comparison_costs(all, row, i);
    add(arena, grid,
        costs ? ratio_text(arena, metric_value(metric, costs), metric_value(metric, base)) : "");
  }
  if (all->count == 1)
    add(arena, grid,
        metric->whole == FIELDS
            ? ""
            : percent_text(arena, metric_value(metric, base), base->of[metric->whole]));
  grid->lines.count -= !is_shown;
}

Grid grid_of_costs(const Comparison *all, const Row *row) {
  Grid grid = grid_with_letters(all);
  for (int i = 1; i < all->count; i++)
    add(all->arena, &grid, arena_format(all->arena, "%s / A", report_letter(all->arena, i)));
  for (int i = 0; i < COUNT_OF(metrics); i++)
    if (!metrics[i].needs_nodes || comparison_uses_nodes(all))
      add_metric(all, row, &grid, &metrics[i]);
  return grid;
}

static void add_gains(Arena *arena, Grid *grid, const char *heading, Gains gains,
                      const Costs *with_pipes) {
  const char *cells[] = {heading, arena_format(arena, "%.3f", gains.ratio),
                         rounded_text(arena, gains.speed), rounded_text(arena, gains.overall),
                         arena_format(arena, "%.3f", gains.share)};
  for (int i = 0; i < grid->lines.count; i++) {
    int more = i - COUNT_OF(cells);
    const char *cell = more < 0 ? cells[i] : "";
    if (more >= 0 && with_pipes && more < with_pipes->more_pipes.count)
      cell = arena_format(arena, "%.2f× (%.0f pipes)", with_pipes->more_pipes.items[more].gain,
                          with_pipes->more_pipes.items[more].pipes);
    VEC_PUSH(arena, &grid->lines.items[i], cell);
  }
}

Grid grid_of_gains(const Comparison *all, const Row *row) {
  static const char *const labels[] = {"",
                                       "V, vectorization ratio",
                                       "α, speed ratio",
                                       "E, overall gain",
                                       "β, the unit's share of time",
                                       "Gain from twice the pipes",
                                       "  from 4 times as many",
                                       "  from 8 times as many"};
  Arena *arena = all->arena;
  Grid grid = {.text_columns = 1};
  for (int i = 0; i < COUNT_OF(labels); i++)
    new_line(arena, &grid, labels[i]);
  for (int i = 0; i < all->count; i++) {
    const Costs *costs = comparison_costs(all, row, i);
    const char *letter = report_letter(arena, i);
    Gains measured;
    if (costs && costs->of[VECTOR_CYCLES] > 0)
      add_gains(arena, &grid,
                all->count > 1 ? arena_format(arena, "%s, estimated", letter) : "Estimated",
                costs->gains, costs);
    if (comparison_measure(all, row, i, &measured))
      add_gains(arena, &grid,
                arena_format(arena, "%s, measured against %s", letter,
                             report_letter(arena, all->scalar_twins[i])),
                measured, NULL);
  }
  return grid.lines.items[0].count > 1 ? grid : (Grid){0};
}

static const char *figure_text(Arena *arena, const Report *report, const char *key) {
  VEC_EACH (figure, &report->figures)
    if (!strcmp(figure->key, key))
      return figure->value < 1000 ? arena_format(arena, "%g", figure->value)
                                  : count_text(arena, figure->value);
  return absent;
}

// A report without figures differs from none.
static void add_figure(const Comparison *all, Grid *grid, const char *key, bool differing) {
  const char *known = NULL;
  bool differs = false;
  new_line(all->arena, grid, key);
  for (int i = 0; i < all->count; i++) {
    const char *text = figure_text(all->arena, &all->reports[i], key);
    add(all->arena, grid, text);
    if (all->reports[i].figures.count) {
      differs |= known && strcmp(known, text) != 0;
      known = text;
    }
  }
  grid->lines.count -= differing && !differs;
}

// A machine without a vector unit has figures for one all the same.
static bool is_relevant(const Report *report, const char *key) {
  return strncmp(key, "vector.", strlen("vector.")) != 0 ||
         report_figure(report, "vector.length") > 1;
}

Grid grid_of_figures(const Comparison *all, bool differing) {
  Grid grid = grid_with_letters(all);
  Map listed = {0};
  for (const Report *report = all->reports; report < all->reports + all->count; report++)
    VEC_EACH (figure, &report->figures)
      if (is_relevant(report, figure->key) && !map_get_text(&listed, figure->key)) {
        map_put_text(all->arena, &listed, figure->key, figure);
        add_figure(all, &grid, figure->key, differing);
      }
  return grid.lines.count > 1 ? grid : (Grid){0};
}

static void add_lone_nest(const Comparison *all, Grid *grid, const Nest *nest) {
  Arena *arena = all->arena;
  const Costs *costs = &nest->costs;
  add(arena, grid, count_text(arena, costs->of[CYCLES]));
  add(arena, grid, percent_text(arena, costs->of[CYCLES], all->reports->costs.of[CYCLES]));
  add(arena, grid, percent_text(arena, costs_stalls(costs), costs->of[CYCLES]));
  add(arena, grid, rounded_text(arena, costs_mflops(costs)));
  add(arena, grid, bytes_text(arena, costs->of[OFFCHIP_BYTES]));
  if (comparison_uses_nodes(all)) {
    add(arena, grid, count_text(arena, costs->of[MESSAGES]));
    add(arena, grid, percent_text(arena, costs->of[COMM_CYCLES], costs->of[CYCLES]));
  }
  if (comparison_uses_vectors(all))
    add(arena, grid, costs->of[VECTOR_CYCLES] > 0 ? rounded_text(arena, costs->gains.overall) : "");
  add(arena, grid, nest->tiles.count ? tile_sizes_text(arena, nest->tiles.items) : "");
}

static void add_compared_nests(const Comparison *all, Grid *grid, const Row *row) {
  Arena *arena = all->arena;
  for (int i = 0; i < all->count; i++)
    add(arena, grid, row->nests[i] ? count_text(arena, row->nests[i]->costs.of[CYCLES]) : absent);
  for (int i = 1; i < all->count; i++)
    add(arena, grid,
        row->nests[0] && row->nests[i]
            ? ratio_text(arena, row->nests[0]->costs.of[SECONDS], row->nests[i]->costs.of[SECONDS])
            : "");
}

static void add_nest_headings(const Comparison *all, Grid *grid) {
  static const char *const lone[] = {"Cycles", "Share", "Stalled", "MFLOPS", "Off chip"};
  Arena *arena = all->arena;
  new_line(arena, grid, "Nest");
  add(arena, grid, "Function");
  if (all->count > 1) {
    for (int i = 0; i < all->count; i++)
      add(arena, grid, arena_format(arena, "Cycles of %s", report_letter(arena, i)));
    for (int i = 1; i < all->count; i++)
      add(arena, grid, arena_format(arena, "Speed-up of %s", report_letter(arena, i)));
    return;
  }
  for (int i = 0; i < COUNT_OF(lone); i++)
    add(arena, grid, lone[i]);
  if (comparison_uses_nodes(all)) {
    add(arena, grid, "Messages");
    add(arena, grid, "Communicating");
  }
  if (comparison_uses_vectors(all))
    add(arena, grid, "E");
  grid->text_columns |= 1U << grid->lines.items->count;
  add(arena, grid, "Tile");
}

Grid grid_of_nests(const Comparison *all) {
  Grid grid = {.text_columns = 3};
  add_nest_headings(all, &grid);
  VEC_EACH (row, &all->rows) {
    new_line(all->arena, &grid, nest_place(all->arena, (*row)->first));
    add(all->arena, &grid, nest_function(all->arena, (*row)->first));
    if (all->count == 1)
      add_lone_nest(all, &grid, (*row)->first);
    else
      add_compared_nests(all, &grid, *row);
  }
  return all->rows.count ? grid : (Grid){0};
}
