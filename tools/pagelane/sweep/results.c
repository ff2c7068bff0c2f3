// What a sweep has found: each point's metric, the best point, and the CSV.
#include "tools/pagelane/report/words.h"
#include "tools/pagelane/sweep/sweep.h"

#include "tools/pagelane/csv.h"

#include <math.h>
#include <string.h>

static double figure(const Point *point, const char *name) {
  const json_t *value = json_object_get(point->figures, name);
  return value ? json_number_value(value) : NAN;
}

double sweep_metric(const Sweep *sweep, int point) {
  return figure(&sweep->points[point], sweep->metric);
}

int sweep_best(const Sweep *sweep) {
  int best = -1;
  double least = INFINITY;
  for (int i = 0; i < sweep->point_count; i++) {
    double cost = sweep->maximizes ? -sweep_metric(sweep, i) : sweep_metric(sweep, i);
    if (cost < least)
      best = i, least = cost;
  }
  return best;
}

static bool is_shown(const Sweep *sweep, const Axis *axis) {
  return axis_varies(axis) || sweep->point_count == 1;
}

const char *sweep_describe(Sweep *sweep, int point, const Axis *omitted) {
  const char *text = "";
  VEC_EACH (axis, &sweep->axes)
    if (is_shown(sweep, axis) && axis != omitted)
      text = arena_format(&sweep->experiment.arena, "%s%s%s=%s", text, *text ? " " : "", axis->name,
                          axis_value(axis, point)->text);
  return text;
}

static const char *with_commas(Arena *arena, long long number) {
  return number < 1000
             ? arena_format(arena, "%lld", number)
             : arena_format(arena, "%s,%03lld", with_commas(arena, number / 1000), number % 1000);
}

const char *sweep_format_metric(Sweep *sweep, int point) {
  Arena *arena = &sweep->experiment.arena;
  const json_t *value = json_object_get(sweep->points[point].figures, sweep->metric);
  if (!value)
    return arena_format(arena, "no %s", sweep->metric);
  if (json_is_integer(value))
    return arena_format(arena, "%s %s", with_commas(arena, json_integer_value(value)),
                        sweep->metric);
  return arena_format(arena, "%.4g %s", json_real_value(value), sweep->metric);
}

static bool nodes_vary(const Sweep *sweep) {
  VEC_EACH (axis, &sweep->axes)
    if (axis->kind == AXIS_NODES && axis_varies(axis))
      return true;
  return false;
}

const char *sweep_format_node_figures(Sweep *sweep, int index) {
  Arena *arena = &sweep->experiment.arena;
  const Point *point = &sweep->points[index];
  if (!point->modelled || !nodes_vary(sweep))
    return "";
  double length = figure(point, "mean_vector_length");
  return arena_format(arena, ", %.0f%% communication, %s MFLOPS a node%s",
                      100 * figure(point, "comm_cycles") / fmax(figure(point, "cycles"), 1),
                      rounded_text(arena, figure(point, "mflops_per_node")),
                      length > 0 ? arena_format(arena, ", vectors of %.1f", length) : "");
}

// The figures that any point has, except those that are an axis already.
static json_t *find_columns(const Sweep *sweep) {
  json_t *columns = json_object();
  for (int i = 0; i < sweep->point_count; i++)
    json_object_update_missing(columns, sweep->points[i].figures);
  VEC_EACH (axis, &sweep->axes)
    if (is_shown(sweep, axis) && axis->kind == AXIS_NODES)
      json_object_del(columns, axis->name);
  return columns;
}

static void write_heading(Csv *csv, const Sweep *sweep, json_t *columns) {
  VEC_EACH (axis, &sweep->axes)
    if (is_shown(sweep, axis))
      csv_text(csv, axis->name);
  csv_text(csv, "status");
  for (void *at = json_object_iter(columns); at; at = json_object_iter_next(columns, at))
    csv_text(csv, json_object_iter_key(at));
  csv_text(csv, "error");
  csv_end_row(csv);
}

static void write_row(Csv *csv, const Sweep *sweep, int index, json_t *columns) {
  VEC_EACH (axis, &sweep->axes) {
    const RangeValue *value = axis_value(axis, index);
    if (is_shown(sweep, axis) && isnan(value->number))
      csv_text(csv, value->text);
    else if (is_shown(sweep, axis))
      csv_number(csv, value->number);
  }
  const Point *point = &sweep->points[index];
  csv_text(csv, point->status ? point->status : "not run");
  for (void *at = json_object_iter(columns); at; at = json_object_iter_next(columns, at))
    csv_number(csv, figure(point, json_object_iter_key(at)));
  csv_text(csv, point->cause ? point->cause : "");
  csv_end_row(csv);
}

void sweep_write_csv(FILE *out, void *command) {
  const Sweep *sweep = command;
  Csv csv = {.out = out};
  json_t *columns = find_columns(sweep);
  write_heading(&csv, sweep, columns);
  for (int i = 0; i < sweep->point_count; i++)
    write_row(&csv, sweep, i, columns);
  json_decref(columns);
}
