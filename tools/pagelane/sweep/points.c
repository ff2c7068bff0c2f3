// Builds and runs one point of a sweep.
#include "tools/pagelane/sweep/sweep.h"

#include "config/machine.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

// Options check their own units, but C and programs know none.
static void add_axes(Sweep *sweep, int point, AxisKind kind, Words *words) {
  Arena *arena = &sweep->experiment.arena;
  VEC_EACH (axis, &sweep->axes) {
    const RangeValue *value = axis_value(axis, point);
    if (axis->kind == kind)
      VEC_PUSH(arena, words,
               arena_format(arena, "%s%s", axis->prefix,
                            kind == AXIS_OPTION ? value->text : value->plain));
  }
}

static bool load_machine(Sweep *sweep, int point, Machine *machine, ConfigError *error) {
  Words words = {0};
  add_axes(sweep, point, AXIS_OPTION, &words);
  Options options = {0};
  VEC_EACH (word, &words)
    if (!options_set(&options, *word + strlen("--"), error))
      return false;
  return machine_load(machine, &options, error) && machine_check_timeable(machine, error);
}

// Cycles can be compared only where they are all as long.
bool sweep_check_machines(Sweep *sweep, ConfigError *error) {
  int64_t clock = -1;
  bool cycles_compare = true;
  for (int i = 0; i < sweep->point_count; i++) {
    Machine machine;
    Point *point = &sweep->points[i];
    if (!load_machine(sweep, i, &machine, error)) {
      point->cause = arena_format(&sweep->experiment.arena, "%s", error->text);
      continue;
    }
    point->modelled = machine.modelled;
    cycles_compare &= machine.modelled && (clock < 0 || clock == machine.figures.clock);
    clock = machine.figures.clock;
  }
  if (!sweep->metric)
    sweep->metric = cycles_compare ? "cycles" : "seconds";
  return clock >= 0 || config_fail(error, "%s", sweep->points[0].cause);
}

static void record_failure(Point *point, const Workshop *workshop, Outcome outcome,
                           const char *status) {
  if (outcome.ending == INTERRUPTED)
    return;
  point->status = status;
  point->cause = workshop_explain(workshop, outcome);
}

// Such a macro would make all points the same, with no more than a warning.
static const char *find_overridden_macro(const Sweep *sweep, const Workshop *workshop) {
  const char *errors = workshop_errors(workshop);
  VEC_EACH (axis, &sweep->axes)
    if (axis->kind == AXIS_MACRO && axis_varies(axis) &&
        strstr(errors, arena_format(workshop->arena, "'%s' macro redefined", axis->name)))
      return axis->name;
  return NULL;
}

static bool build(Sweep *sweep, const Workshop *workshop, int index) {
  Arena *arena = workshop->arena;
  Point *point = &sweep->points[index];
  Words words = {0};
  WORDS_ADD(arena, &words, workshop->compiler, "-O2", "-o", workshop_path(workshop, "program"));
  add_axes(sweep, index, AXIS_OPTION, &words);
  add_axes(sweep, index, AXIS_MACRO, &words);
  words_add(arena, &words, sweep->experiment.flags.items, sweep->experiment.flags.count);
  Outcome outcome = workshop_run(workshop, words, NULL, 0);
  const char *macro = find_overridden_macro(sweep, workshop);
  if (outcome.ending != SUCCEEDED) {
    record_failure(point, workshop, outcome, "build failed");
  } else if (macro) {
    point->status = "build failed";
    point->cause = arena_format(arena, "the program defines %s itself; put that under #ifndef %s",
                                macro, macro);
  }
  return outcome.ending == SUCCEEDED && !macro;
}

// The numbers at the top of a report, and the rates that follow from them.
static void read_report(Point *point, const Workshop *workshop, const char *path) {
  json_error_t error;
  json_t *report = json_load_file(path, 0, &error), *value;
  if (!report) {
    point->status = "failed";
    point->cause = arena_format(workshop->arena, "cannot read its report: %s", error.text);
    return;
  }
  point->figures = json_object();
  const char *name;
  json_object_foreach(report, name, value) {
    if (json_is_number(value))
      json_object_set(point->figures, name, value);
  }
  double flops = json_number_value(json_object_get(report, "flops"));
  double seconds = json_number_value(json_object_get(report, "seconds"));
  double nodes = json_number_value(json_object_get(report, "nodes"));
  double mflops = seconds > 0 ? flops / seconds / 1e6 : 0;
  json_object_set_new(point->figures, "mflops", json_real(mflops));
  json_object_set_new(point->figures, "mflops_per_node", json_real(mflops / nodes));
  json_decref(report);
}

static Words run_words(Sweep *sweep, const Workshop *workshop, int index, const char *report) {
  Arena *arena = workshop->arena;
  Words words = {0};
  WORDS_ADD(arena, &words, workshop->self, "run");
  add_axes(sweep, index, AXIS_NODES, &words);
  if (sweep->points[index].modelled)
    VEC_PUSH(arena, &words, arena_format(arena, "--report=%s", report));
  WORDS_ADD(arena, &words, "--", workshop_path(workshop, "program"));
  words_add(arena, &words, sweep->arguments.items, sweep->arguments.count);
  add_axes(sweep, index, AXIS_ARGUMENT, &words);
  return words;
}

static void run(Sweep *sweep, const Workshop *workshop, int index) {
  static const char *const statuses[] = {
      [FAILED] = "failed", [CRASHED] = "crashed", [TIMED_OUT] = "timed out", [INTERRUPTED] = NULL};
  Point *point = &sweep->points[index];
  const char *report = workshop_path(workshop, "report.json");
  unlink(report);
  Words words = run_words(sweep, workshop, index, report);
  double least = INFINITY;
  for (int i = 0; i < (point->modelled ? 1 : sweep->repeats); i++) {
    Outcome outcome = workshop_run(workshop, words, NULL, sweep->experiment.timeout);
    if (outcome.ending != SUCCEEDED) {
      record_failure(point, workshop, outcome, statuses[outcome.ending]);
      return;
    }
    least = fmin(least, outcome.seconds);
  }
  point->status = "ok";
  if (point->modelled)
    read_report(point, workshop, report);
  else
    point->figures = json_pack("{sf}", "seconds", round(least * 1e6) / 1e6);
}

static bool have_same_program(const Sweep *sweep, int first, int second) {
  VEC_EACH (axis, &sweep->axes)
    if (axis->kind < AXIS_NODES && axis_index(axis, first) != axis_index(axis, second))
      return false;
  return true;
}

void sweep_measure(Sweep *sweep, const Workshop *workshop, int point, int *built) {
  if (sweep->points[point].cause) {
    sweep->points[point].status = "bad machine";
    return;
  }
  if (*built < 0 || !have_same_program(sweep, *built, point))
    *built = build(sweep, workshop, point) ? point : -1;
  if (*built >= 0)
    run(sweep, workshop, point);
}
