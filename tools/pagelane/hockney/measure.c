// Writes the program that times the kernels, and runs it as vector code and as scalar code.
#include "tools/pagelane/hockney/study.h"

#include "tools/pagelane/commands.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

typedef struct Sample {
  double time, flops;
} Sample;

enum { HOST_TURNS = 3 };

bool study_run(const Workshop *workshop, Words words, const char *output, double timeout,
               const char *failure) {
  Outcome outcome = workshop_run(workshop, words, output, timeout);
  if (outcome.ending == SUCCEEDED || outcome.ending == INTERRUPTED || !failure)
    return outcome.ending == SUCCEEDED;
  if (!workshop->verbose)
    fputs(workshop_errors(workshop), stderr);
  if (outcome.ending == FAILED)
    return fail(false, "%s", failure);
  return fail(false, "%s: %s%s", failure, workshop_explain(workshop, outcome),
              outcome.ending == CRASHED ? " (an array has room for 8n elements)" : "");
}

static void add_machine(const Study *study, Arena *arena, Build build, Words *words) {
  if (build == COUNTING)
    VEC_PUSH(arena, words, "--machine=scima-cache");
  else if (*study->options.machine)
    VEC_PUSH(arena, words, arena_format(arena, "--machine=%s", study->options.machine));
  for (int i = 0; build != COUNTING && i < study->options.set_count; i++)
    VEC_PUSH(arena, words, arena_format(arena, "--set=%s", study->options.sets[i]));
}

// A file's own `main` is set aside, and a loop is not to become a call of the C library.
Words study_compiler(const Study *study, const Workshop *workshop, Build build) {
  Arena *arena = workshop->arena;
  Words words = {0};
  WORDS_ADD(arena, &words, workshop->compiler, "-O2", "-fopenmp-simd", "--vectorize=on",
            "-Dmain=pl_main", "-fno-builtin-memcpy", "-fno-builtin-memmove", "-fno-builtin-memset");
  if (!study->machine.modelled)
    VEC_PUSH(arena, &words, "-march=native");
  add_machine(study, arena, build, &words);
  VEC_EACH (flag, &study->experiment.flags)
    if (*flag != study->file && (build == VECTOR || fnmatch("--emit-uvp=*", *flag, 0) != 0))
      VEC_PUSH(arena, &words, *flag);
  if (build != VECTOR)
    WORDS_ADD(arena, &words, "--vectorize=off", "--stage=off", "-fno-openmp-simd", "-fno-openmp",
              "-fno-vectorize", "-fno-slp-vectorize", "-w");
  return words;
}

// The call goes through a volatile pointer, so that the kernel is compiled for any length, and is
// neither merged with the calls around it nor left out.
static void write_caller(FILE *out, const Kernel *kernel, int number) {
  const Parameter *parameters = kernel->parameters.items;
  fprintf(out, "static void pl_caller%d(long pl_n, long pl_calls, int pl_fresh) {\n", number);
  for (int i = 0; i < kernel->parameters.count; i++)
    if (parameters[i].is_array)
      fprintf(out, "  PL_ARRAY(pl_array%d, %d, %s);\n", i, i, parameters[i].type);
  fprintf(out, "  __typeof__(%s) *volatile pl_hidden = %s, *pl_kernel = pl_hidden;\n", kernel->name,
          kernel->name);
  for (int i = 0; i < kernel->parameters.count; i++)
    if (parameters[i].is_array)
      fprintf(out, "  void *pl_argument%d = (void *)pl_array%d;\n", i, i);
    else
      fprintf(out, "  %s pl_argument%d = 1;\n", parameters[i].type, i);
  fputs("  while (pl_calls--)\n    pl_kernel(pl_n", out);
  for (int i = 0; i < kernel->parameters.count; i++)
    fprintf(out, ", pl_argument%d", i);
  fputs(");\n}\n", out);
}

// The user's file is named in an #include, which has no way to quote.
static bool write_program(const Study *study, const Workshop *workshop) {
  char *path = realpath(study->file, ARENA_ARRAY(workshop->arena, char, PATH_MAX)), *text;
  if (!path)
    return fail(false, "cannot read '%s': %m", study->file);
  if (strpbrk(path, "\"\r\n"))
    return fail(false, "C cannot include '%s'; take the quote or line break out of its path", path);
  size_t bytes;
  FILE *out = open_memstream(&text, &bytes);
  fprintf(out,
          "#include \"%s\"\n#pragma clang diagnostic ignored \"-Weverything\"\n"
          "#include \"caller.h\"\n",
          path);
  for (int i = 0; i < study->kernels.count; i++)
    write_caller(out, &study->kernels.items[i], i);
  fprintf(out, "const int pl_kernels = %d;\npl_Caller *const pl_callers[] = {",
          study->kernels.count);
  for (int i = 0; i < study->kernels.count; i++)
    fprintf(out, "pl_caller%d, ", i);
  fputs("};\n", out);
  fclose(out);
  bool written = workshop_write(workshop, "callers.c", text) &&
                 workshop_write(workshop, "caller.h", hockney_caller_text) &&
                 workshop_write(workshop, "timer.c", hockney_timer_text);
  free(text);
  return written;
}

static const char *program_of(const Workshop *workshop, Build build) {
  static const char *const names[] = {"vector", "scalar", "counting"};
  return workshop_path(workshop, names[build]);
}

// The user's options and macros are not meant for it.
static bool compile_timer(const Study *study, const Workshop *workshop, Build build) {
  Words words = {0};
  WORDS_ADD(workshop->arena, &words, workshop->compiler, "-O1", "-c",
            workshop_path(workshop, "timer.c"), "-o", workshop_path(workshop, "timer.o"));
  add_machine(study, workshop->arena, build, &words);
  if (build == COUNTING || study->machine.modelled)
    VEC_PUSH(workshop->arena, &words, "-DPL_MODEL");
  return study_run(workshop, words, NULL, 0, "the timer does not compile");
}

static bool compile(const Study *study, const Workshop *workshop, Build build) {
  Arena *arena = workshop->arena;
  Words words = study_compiler(study, workshop, build);
  WORDS_ADD(arena, &words, workshop_path(workshop, "callers.c"), workshop_path(workshop, "timer.o"),
            "-lm", "-o", program_of(workshop, build));
  if (!study_run(workshop, words, NULL, 0, build == COUNTING ? NULL : "the kernels do not compile"))
    return false;
  if (build == VECTOR && !workshop->verbose) // warnings, and any remarks that were asked for
    fputs(workshop_errors(workshop), stderr);
  return true;
}

// A sample for each kernel at each length from the one at `first`; NULL if it fails.
static Sample *take_samples(const Study *study, const Workshop *workshop, Build build, int first) {
  Arena *arena = workshop->arena;
  const char *path = workshop_path(workshop, "times");
  Words words = {0};
  WORDS_ADD(arena, &words, program_of(workshop, build), path);
  for (int i = first; i < study->lengths.count; i++)
    VEC_PUSH(arena, &words, arena_format(arena, "%d", study->lengths.items[i]));
  if (!study_run(workshop, words, NULL, study->experiment.timeout,
                 build == COUNTING ? NULL : "a kernel failed"))
    return NULL;
  int count = study->kernels.count * (study->lengths.count - first), taken = 0;
  Sample *samples = ARENA_ARRAY(arena, Sample, count);
  FILE *file = fopen(path, "re");
  for (char line[128], *rest; file && taken < count && fgets(line, sizeof line, file); taken++) {
    samples[taken].time = strtod(line, &rest);
    samples[taken].flops = strtod(rest, NULL);
  }
  if (file)
    fclose(file);
  if (taken < count)
    fail(EXIT_FAILURE, "a kernel ended the program");
  return taken < count ? NULL : samples;
}

static bool keep_least_times(Study *study, const Workshop *workshop, Build build) {
  const Sample *sample = take_samples(study, workshop, build, 0);
  if (!sample)
    return false;
  VEC_EACH (kernel, &study->kernels) {
    double *times = build == VECTOR ? kernel->times : kernel->scalar_times;
    for (int i = 0; i < study->lengths.count; i++, sample++)
      if (times[i] == 0 || sample->time < times[i])
        times[i] = sample->time;
  }
  return true;
}

// A kernel that the model cannot run is left without a count.
static void count_flops(Study *study, const Workshop *workshop) {
  Build build = study->machine.modelled ? SCALAR : COUNTING;
  if (build == COUNTING &&
      !(compile_timer(study, workshop, build) && compile(study, workshop, build)))
    return;
  const Sample *samples = take_samples(study, workshop, build, study->lengths.count - 2);
  const int *last = &VEC_LAST(&study->lengths);
  for (int i = 0; samples && i < study->kernels.count; i++)
    study->kernels.items[i].flops =
        (samples[2 * i + 1].flops - samples[2 * i].flops) / (last[0] - last[-1]);
}

bool study_measure(Study *study, const Workshop *workshop) {
  if (!write_program(study, workshop) || !compile_timer(study, workshop, VECTOR) ||
      !compile(study, workshop, VECTOR) || !compile(study, workshop, SCALAR))
    return false;
  VEC_EACH (kernel, &study->kernels) {
    kernel->times = ARENA_ARRAY(workshop->arena, double, study->lengths.count);
    kernel->scalar_times = ARENA_ARRAY(workshop->arena, double, study->lengths.count);
  }
  for (int turn = 0; turn < (study->machine.modelled ? 1 : HOST_TURNS); turn++)
    if (!keep_least_times(study, workshop, VECTOR) || !keep_least_times(study, workshop, SCALAR))
      return false;
  count_flops(study, workshop);
  return !process_interrupt();
}
