// `pagelane hockney`: its command line, and the steps of a study.
#include "tools/pagelane/hockney/study.h"

#include "tools/pagelane/commands.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST = 1 << 22 };

const char hockney_help[] =
    "  --machine=NAME|FILE      Where the kernels run (default: host)\n"
    "  --set=SECTION.KEY=VALUE  Overrides one figure of the machine; repeatable\n"
    "  --kernel=NAME,...        Only these kernels\n"
    "  --lengths=RANGE          Other lengths, such as 8,16,48 or 64..4K:64 or 1..1M:x2\n"
    "  --csv=FILE               Writes every time, with its kernel's fit\n"
    "  --plot=FILE              Draws times, fits and rates as SVG\n"
    "  --timeout=SECONDS        Gives up a run that takes longer\n"
    "  --verbose                Shows each command and its output\n"
    "\n"
    "Other options go to pagelane-cc, after -O2 -fopenmp-simd, and -march=native on host.\n"
    "\n"
    "Without FILE, the kernels are copy, scale, add, triad, polynomial, divide, gather and "
    "dot.\n" HOCKNEY_CONVENTION "\n";

static bool take_option(void *command, const char *name, const char *value, ConfigError *error) {
  Study *study = command;
  return options_set(&study->options,
                     arena_format(&study->experiment.arena, "%s=%s", name + strlen("--"), value),
                     error);
}

static bool take_kernels(void *command, const char *name, const char *value, ConfigError *error) {
  Study *study = command;
  Range names;
  if (!range_parse(&study->experiment.arena, value, &names, error))
    return config_fail(error, "%s: %s", name, error->text);
  VEC_EACH (kernel, &names)
    VEC_PUSH(&study->experiment.arena, &study->wanted, *kernel);
  return true;
}

static int compare_values(const void *left, const void *right) {
  return (int)(((const RangeValue *)left)->number - ((const RangeValue *)right)->number);
}

static bool take_lengths(void *command, const char *name, const char *value, ConfigError *error) {
  Study *study = command;
  Range lengths;
  if (!range_parse(&study->experiment.arena, value, &lengths, error))
    return config_fail(error, "%s: %s", name, error->text);
  VEC_EACH (length, &lengths)
    if (!is_count(length->number, LONGEST))
      return config_fail(error, "%s takes whole numbers from 1 to %d, not '%s'", name, LONGEST,
                         length->text);
  qsort(lengths.items, lengths.count, sizeof *lengths.items, compare_values);
  study->lengths.count = 0;
  VEC_EACH (length, &lengths)
    if (length == lengths.items || length->number != length[-1].number)
      VEC_PUSH(&study->experiment.arena, &study->lengths, (int)length->number);
  return study->lengths.count >= 3 || config_fail(error, "%s needs three lengths or more", name);
}

static bool parse(Study *study, char **arguments, ConfigError *error) {
  static const Setting settings[] = {{"--machine", take_option},
                                     {"--set", take_option},
                                     {"--kernel", take_kernels},
                                     {"--lengths", take_lengths}};
  if (!experiment_parse(study, settings, COUNT_OF(settings), &arguments, error))
    return false;
  if (*arguments)
    return config_fail(error, "hockney takes no '--': it makes the kernels' arguments itself");
  const Words *files = &study->experiment.files;
  study->file = files->count ? files->items[0] : NULL;
  if (study->file && fnmatch("*.c", study->file, FNM_CASEFOLD) != 0)
    return config_fail(error, "kernels are in a C file, and '%s' does not end in .c", study->file);
  return machine_load(&study->machine, &study->options, error) &&
         machine_check_timeable(&study->machine, error);
}

static bool carry_out(Study *study, const Workshop *workshop) {
  if (!study->file && !(study->file = workshop_write(workshop, "kernels.c", hockney_kernels_text)))
    return false;
  if (!study_find_kernels(study, workshop))
    return false;
  study_choose_lengths(study);
  if (isatty(STDERR_FILENO))
    fprintf(stderr, "Timing %d lengths...\n", study->lengths.count);
  if (!study_measure(study, workshop))
    return false;
  VEC_EACH (kernel, &study->kernels) {
    kernel->fit = study_fit(study, kernel->times);
    kernel->scalar_fit = study_fit(study, kernel->scalar_times);
  }
  study_print(study);
  return experiment_save(study, study_write_csv, study_write_plot);
}

static int run(Study *study, char **arguments) {
  ConfigError error;
  if (!parse(study, arguments, &error))
    return fail(EXIT_USAGE, "%s", error.text);
  Workshop workshop;
  if (!workshop_open(&workshop, &study->experiment.arena, study->experiment.verbose))
    return EXIT_FAILURE;
  return workshop_close(&workshop, carry_out(study, &workshop) ? EXIT_SUCCESS : EXIT_FAILURE);
}

int command_hockney(char **arguments) {
  Study study = {0};
  int status = run(&study, arguments);
  arena_free(&study.experiment.arena);
  return status;
}
