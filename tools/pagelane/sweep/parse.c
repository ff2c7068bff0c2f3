// The command line of a sweep.
#include "tools/pagelane/sweep/sweep.h"

#include <limits.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

enum { MOST_POINTS = 10000, MOST_REPEATS = 1000 };

static bool add_axis(Sweep *sweep, Axis axis, const char *range, ConfigError *error) {
  Arena *arena = &sweep->experiment.arena;
  if (!axis.values.count && !range_parse(arena, range, &axis.values, error))
    return config_fail(error, "%s: %s", axis.name, error->text);
  VEC_EACH (other, &sweep->axes)
    if (other->kind == axis.kind && axis.kind != AXIS_ARGUMENT &&
        !(axis.kind == AXIS_MACRO ? strcmp : strcasecmp)(other->name, axis.name))
      return config_fail(error, "%s is given twice; put its values in one list, with commas",
                         axis.name);
  VEC_PUSH(arena, &sweep->axes, axis);
  return true;
}

static bool take_option(void *command, const char *name, const char *value, ConfigError *error) {
  Sweep *sweep = command;
  Arena *arena = &sweep->experiment.arena;
  AxisKind kind = strcmp(name, "--nodes") != 0 ? AXIS_OPTION : AXIS_NODES;
  Axis axis = {kind, name + strlen("--"), .prefix = arena_format(arena, "%s=", name)};
  if (!strcmp(name, "--machine") && access(value, F_OK) == 0) // a path may hold commas
    VEC_PUSH(arena, &axis.values, (RangeValue){value, value, NAN});
  if (!add_axis(sweep, axis, value, error))
    return false;
  VEC_EACH (nodes, &VEC_LAST(&sweep->axes).values)
    if (kind == AXIS_NODES && !is_count(nodes->number, INT_MAX))
      return config_fail(error, "--nodes takes whole numbers from 1, not '%s'", nodes->text);
  return true;
}

// NAME=RANGE, of a figure or a macro.
static bool take_assignment(void *command, const char *name, const char *value,
                            ConfigError *error) {
  Sweep *sweep = command;
  Arena *arena = &sweep->experiment.arena;
  bool is_macro = !strcmp(name, "-D");
  const char *equals = strchr(value, '=');
  if (!equals && !is_macro)
    return config_fail(error, "--set takes SECTION.KEY=RANGE, not '%s'", value);
  if (!equals) {
    WORDS_ADD(arena, &sweep->experiment.flags, name, value);
    return true;
  }
  const char *key = arena_copy_text(arena, value, equals - value);
  Axis axis = {is_macro ? AXIS_MACRO : AXIS_OPTION, key,
               .prefix = arena_format(arena, "%s%s=", is_macro ? "-D" : "--set=", key)};
  return add_axis(sweep, axis, equals + 1, error);
}

static bool take_argument(void *command, const char *name, const char *value, ConfigError *error) {
  (void)name;
  Sweep *sweep = command;
  int number = 1;
  VEC_EACH (axis, &sweep->axes)
    number += axis->kind == AXIS_ARGUMENT;
  const char *label = number > 1 ? arena_format(&sweep->experiment.arena, "arg%d", number) : "arg";
  return add_axis(sweep, (Axis){AXIS_ARGUMENT, label, .prefix = ""}, value, error);
}

static bool take_metric(void *command, const char *name, const char *value, ConfigError *error) {
  (void)error;
  Sweep *sweep = command;
  sweep->metric = value;
  sweep->maximizes = !strcmp(name, "--maximize");
  return true;
}

static bool take_repeats(void *command, const char *name, const char *value, ConfigError *error) {
  Sweep *sweep = command;
  char *end;
  double number = strtod(value, &end);
  if (*end || !is_count(number, MOST_REPEATS))
    return config_fail(error, "%s takes a number from 1 to %d, not '%s'", name, MOST_REPEATS,
                       value);
  sweep->repeats = (int)number;
  return true;
}

// Later axes change faster, and fastest of all those that need no new build.
static bool lay_out_points(Sweep *sweep, ConfigError *error) {
  sweep->point_count = 1;
  for (int rebuilds = 0; rebuilds < 2; rebuilds++)
    for (int i = sweep->axes.count - 1; i >= 0; i--) {
      Axis *axis = &sweep->axes.items[i];
      if ((axis->kind < AXIS_NODES) != rebuilds)
        continue;
      if (axis->values.count > MOST_POINTS / sweep->point_count)
        return config_fail(error, "the sweep has more than %d points", MOST_POINTS);
      axis->stride = sweep->point_count;
      sweep->point_count *= axis->values.count;
    }
  sweep->points = ARENA_ARRAY(&sweep->experiment.arena, Point, sweep->point_count);
  return true;
}

bool sweep_parse(Sweep *sweep, char **arguments, ConfigError *error) {
  static const Setting settings[] = {{"--machine", take_option},   {"--stage", take_option},
                                     {"--vectorize", take_option}, {"--nodes", take_option},
                                     {"--set", take_assignment},   {"-D", take_assignment},
                                     {"--arg", take_argument},     {"--minimize", take_metric},
                                     {"--maximize", take_metric},  {"--repeat", take_repeats}};
  sweep->repeats = 3;
  if (!experiment_parse(sweep, settings, COUNT_OF(settings), &arguments, error))
    return false;
  for (arguments += *arguments != NULL; *arguments; arguments++)
    VEC_PUSH(&sweep->experiment.arena, &sweep->arguments, *arguments);
  if (!sweep->experiment.files.count)
    return config_fail(error, "sweep needs a source file; see `pagelane sweep --help`");
  if (!sweep->axes.count)
    return config_fail(error, "sweep needs a range, such as -DBLOCK=8..64:x2 or "
                              "--set=cache.size=8K,16K; see `pagelane sweep --help`");
  return lay_out_points(sweep, error);
}
