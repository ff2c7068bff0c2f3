// A study of kernels: their times at many lengths, and the lines that fit them.
#ifndef PAGELANE_TOOLS_PAGELANE_HOCKNEY_STUDY_H
#define PAGELANE_TOOLS_PAGELANE_HOCKNEY_STUDY_H

#include "config/hockney.h"
#include "config/machine.h"
#include "tools/pagelane/experiment.h"
#include "tools/pagelane/range.h"

#define HOCKNEY_CONVENTION                                                                         \
  "Each function of a file is a kernel, unless it is static. It takes the length, and then\n"      \
  "any arrays and scalars:\n\n"                                                                    \
  "  void axpy(int n, double *y, const double *x, double a) {\n"                                   \
  "  #pragma omp simd\n"                                                                           \
  "    for (int i = 0; i < n; i++)\n"                                                              \
  "      y[i] += a * x[i];\n"                                                                      \
  "  }"

// Times are cycles on a model, and nanoseconds on host.
typedef struct Fit {
  bool found;
  Hockney line;
  int first, last;   // among the study's lengths
  double determined; // R²
  double worst;      // the largest error, as a part of the time
} Fit;

// On host nothing counts operations, so a third build runs on a model.
typedef enum Build { VECTOR, SCALAR, COUNTING } Build;

typedef struct Parameter {
  const char *type;
  bool is_array;
} Parameter;

typedef struct Kernel {
  const char *name;
  VEC(Parameter) parameters; // after the length
  double *times, *scalar_times;
  double flops; // for each element
  Fit fit, scalar_fit;
} Kernel;

typedef struct Study {
  Experiment experiment;
  Options options;
  Machine machine;
  const char *file;
  Range wanted; // names of kernels
  VEC(Kernel) kernels;
  VEC(int) lengths;          // ascending
  int fit_step, fit_longest; // the fit takes the multiples of the one up to the other
} Study;

extern const char hockney_timer_text[], hockney_caller_text[], hockney_kernels_text[];

static inline bool study_has_unit(const Study *study) {
  return study->machine.modelled && study->machine.figures.vector.length > 1;
}

// Units of time in a microsecond.
static inline double study_pace(const Study *study) {
  return study->machine.modelled ? (double)study->machine.figures.clock / 1e6 : 1000;
}

// Those that give a bool print an error if they fail.

// kernels.c: reads the functions of the file.
bool study_find_kernels(Study *study, const Workshop *workshop);

// measure.c: the compiler with a build's options, but no file.
Words study_compiler(const Study *study, const Workshop *workshop, Build build);
bool study_run(const Workshop *workshop, Words words, const char *output, double timeout,
               const char *failure);
bool study_measure(Study *study, const Workshop *workshop);

// fit.c
void study_choose_lengths(Study *study);
Fit study_fit(const Study *study, const double *times);
bool fit_takes(const Study *study, const Fit *fit, int index);

// The length from which the kernel beat its scalar code every time; NAN if there is none.
double study_crossover(const Study *study, const Kernel *kernel);

// results.c and chart.c
void study_print(Study *study);
const char *study_title(Study *study);
Writer study_write_csv, study_write_plot;

#endif
