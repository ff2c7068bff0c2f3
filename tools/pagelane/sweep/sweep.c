// `pagelane sweep`: measures each point in turn, and says what it finds as it goes.
#include "tools/pagelane/sweep/sweep.h"

#include "tools/pagelane/commands.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

const char sweep_help[] =
    "What to vary; every combination is a point:\n"
    "  -DNAME=RANGE             A macro\n"
    "  --set=SECTION.KEY=RANGE  A figure of the machine\n"
    "  --machine=LIST           Names or files (default: host); --stage and --vectorize likewise\n"
    "  --nodes=RANGE            The number of nodes\n"
    "  --arg=RANGE              A further argument of the program\n"
    "\n"
    "A RANGE is one or more of these, with commas between them:\n"
    "  48  0.5  16K  50MHz  float    One value\n"
    "  1..4                          1, 2, 3, 4\n"
    "  16..64:16                     16, 32, 48, 64\n"
    "  4K..32K:x2                    4K, 8K, 16K, 32K\n"
    "\n"
    "Results:\n"
    "  --csv=FILE         Writes a row for each point, with all figures of its report\n"
    "  --plot=FILE        Draws them as SVG\n"
    "  --minimize=FIGURE  What makes a point the best (default: cycles; on host, seconds)\n"
    "  --maximize=FIGURE  Likewise, as in --maximize=mflops\n"
    "  --timeout=SECONDS  Gives up a run that takes longer\n"
    "  --repeat=N         On host, takes the shortest of N runs (default: 3)\n"
    "  --verbose          Shows each command and its output\n"
    "\n"
    "Other options go to pagelane-cc, after -O2. For example:\n"
    "  pagelane sweep --machine=scima -DBLOCK=8..64:8 --set=memory.latency=50,200 product.c\n";

// A misspelt metric shows at the first report, and need not wait for the others.
static bool check_metric(const Sweep *sweep, int index) {
  const Point *point = &sweep->points[index];
  if (!point->figures || !isnan(sweep_metric(sweep, index)))
    return true;
  for (int i = 0; !point->modelled && i < sweep->point_count; i++)
    if (sweep->points[i].modelled)
      return true;
  Nearest nearest = {.word = sweep->metric};
  for (void *at = json_object_iter(point->figures); at;
       at = json_object_iter_next(point->figures, at))
    nearest_offer(&nearest, json_object_iter_key(at));
  return fail(false, "this machine gives no figure '%s'; did you mean '%s'?", sweep->metric,
              nearest.name);
}

static void print_result(Sweep *sweep, int index) {
  const Point *point = &sweep->points[index];
  if (!point->status)
    puts("interrupted");
  else if (point->cause)
    printf("%s: %s\n", point->status, point->cause);
  else
    printf("%*s%s\n", 15 + (int)strlen(sweep->metric), sweep_format_metric(sweep, index),
           sweep_format_node_figures(sweep, index));
  fflush(stdout);
}

static bool measure_all(Sweep *sweep, const Workshop *workshop) {
  int digits = snprintf(NULL, 0, "%d", sweep->point_count), width = 0, built = -1;
  for (int i = 0; i < sweep->point_count; i++)
    width = MAX(width, (int)strlen(sweep_describe(sweep, i, NULL)));
  for (int i = 0; i < sweep->point_count && !process_interrupt(); i++) {
    printf("[%*d/%d] %-*s  %s", digits, i + 1, sweep->point_count, width,
           sweep_describe(sweep, i, NULL), workshop->verbose ? "\n" : "");
    fflush(stdout);
    sweep_measure(sweep, workshop, i, &built);
    print_result(sweep, i);
    if (!check_metric(sweep, i))
      return false;
  }
  return true;
}

// Gives whether every point ran.
static bool print_summary(Sweep *sweep) {
  int best = sweep_best(sweep), failed = 0, untried = 0, ties = 0;
  for (int i = 0; i < sweep->point_count; i++) {
    untried += !sweep->points[i].status;
    failed += sweep->points[i].status && sweep->points[i].cause;
    ties += best >= 0 && i != best && sweep_metric(sweep, i) == sweep_metric(sweep, best);
  }
  putchar('\n');
  if (failed)
    printf("%d of %d points failed; --verbose shows all their output.\n", failed,
           sweep->point_count);
  if (untried)
    printf("Interrupted, with %d of %d points not run.\n", untried, sweep->point_count);
  if (best >= 0)
    printf("Best: %s, with %s", sweep_describe(sweep, best, NULL),
           sweep_format_metric(sweep, best));
  if (ties)
    printf(" (%d other %s the same)", ties, ties == 1 ? "point gives" : "points give");
  puts(best >= 0 ? "" : "No point has a result, so no file is written.");
  return !failed && !untried;
}

static int run(Sweep *sweep, char **arguments) {
  ConfigError error;
  if (!sweep_parse(sweep, arguments, &error) || !sweep_check_machines(sweep, &error))
    return fail(EXIT_USAGE, "%s", error.text);
  Workshop workshop;
  if (!workshop_open(&workshop, &sweep->experiment.arena, sweep->experiment.verbose))
    return EXIT_FAILURE;
  if (!measure_all(sweep, &workshop))
    return workshop_close(&workshop, EXIT_USAGE);
  bool complete = print_summary(sweep);
  bool saved = sweep_best(sweep) >= 0 && experiment_save(sweep, sweep_write_csv, sweep_write_plot);
  return workshop_close(&workshop, complete && saved ? EXIT_SUCCESS : EXIT_FAILURE);
}

int command_sweep(char **arguments) {
  Sweep sweep = {0};
  int status = run(&sweep, arguments);
  for (int i = 0; sweep.points && i < sweep.point_count; i++)
    json_decref(sweep.points[i].figures);
  arena_free(&sweep.experiment.arena);
  return status;
}
