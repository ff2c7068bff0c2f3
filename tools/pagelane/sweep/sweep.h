// A sweep: its axes, and a point for each combination of their values.
#ifndef PAGELANE_TOOLS_PAGELANE_SWEEP_SWEEP_H
#define PAGELANE_TOOLS_PAGELANE_SWEEP_SWEEP_H

#include "tools/pagelane/experiment.h"
#include "tools/pagelane/range.h"

#include <jansson.h>

// The last two need no new build.
typedef enum AxisKind { AXIS_OPTION, AXIS_MACRO, AXIS_NODES, AXIS_ARGUMENT } AxisKind;

// A setting with one value is an axis too, but is not shown.
typedef struct Axis {
  AxisKind kind;
  const char *name;
  const char *prefix; // a value after this is a word of a command
  Range values;
  int stride; // the points from one value to the next
} Axis;

typedef struct Point {
  const char *status; // NULL until it has been tried
  const char *cause;  // NULL unless it failed
  json_t *figures;    // NULL unless it ran
  bool modelled;
} Point;

typedef struct Sweep {
  Experiment experiment;
  VEC(Axis) axes;
  Words arguments;
  const char *metric;
  bool maximizes;
  int repeats;
  Point *points;
  int point_count;
} Sweep;

static inline bool axis_varies(const Axis *axis) { return axis->values.count > 1; }

static inline int axis_index(const Axis *axis, int point) {
  return point / axis->stride % axis->values.count;
}

static inline const RangeValue *axis_value(const Axis *axis, int point) {
  return &axis->values.items[axis_index(axis, point)];
}

// parse.c: reads the command line, and lays out the points.
bool sweep_parse(Sweep *sweep, char **arguments, ConfigError *error);

// points.c: finds each point's machine, and fails if none has one.
bool sweep_check_machines(Sweep *sweep, ConfigError *error);

// Builds the point's program unless `*built`, the point that was built last or -1, has the same.
void sweep_measure(Sweep *sweep, const Workshop *workshop, int point, int *built);

// results.c: the metric is NAN at a point without it, and the best point is -1 if none has it.
double sweep_metric(const Sweep *sweep, int point);
int sweep_best(const Sweep *sweep);

// As "BLOCK=16 cache.size=8K", without the axis `omitted`.
const char *sweep_describe(Sweep *sweep, int point, const Axis *omitted);
const char *sweep_format_metric(Sweep *sweep, int point);
// What more nodes cost, as ", 4.20 MFLOPS a node"; empty unless modelled nodes vary.
const char *sweep_format_node_figures(Sweep *sweep, int index);
Writer sweep_write_csv;

// chart.c
Writer sweep_write_plot;

#endif
