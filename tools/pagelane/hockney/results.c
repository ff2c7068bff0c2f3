// The table of fits, and the CSV of all times.
#include "tools/pagelane/hockney/study.h"

#include "tools/pagelane/csv.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

// What is not known is NAN. Rates are in millions a second.
typedef struct Findings {
  double rate, mflops, half, determined, worst, scalar_rate, crossover, fitted_crossover;
} Findings;

static Findings findings_of(const Study *study, const Kernel *kernel) {
  const Fit *fit = &kernel->fit, *scalar = &kernel->scalar_fit;
  double crossover = study_crossover(study, kernel);
  double scalar_rate = scalar->found ? scalar->line.rate * study_pace(study) : NAN;
  if (!fit->found)
    return (Findings){NAN, NAN, NAN, NAN, NAN, scalar_rate, crossover, NAN};
  double rate = fit->line.rate * study_pace(study);
  return (Findings){rate,
                    kernel->flops > 0 ? rate * kernel->flops : NAN,
                    fit->line.half,
                    fit->determined,
                    fit->worst,
                    scalar_rate,
                    crossover,
                    scalar->found && !isnan(crossover) ? hockney_crossover(fit->line, scalar->line)
                                                       : NAN};
}

const char *study_title(Study *study) {
  const char *text = study->machine.name;
  for (int i = 0; i < study->options.set_count; i++)
    text = arena_format(&study->experiment.arena, "%s, %s", text, study->options.sets[i]);
  return text;
}

static void print_number(int width, int decimals, double number) {
  if (isfinite(number))
    printf(" %*.*f", width, decimals, number);
  else
    printf(" %*s", width, "-");
}

static int decimals_for(double rate) { return rate < 100 ? 2 : rate < 1000 ? 1 : 0; }

static void print_row(Study *study, const Kernel *kernel, int width) {
  Findings found = findings_of(study, kernel);
  const int *lengths = study->lengths.items;
  printf("%-*s", width, kernel->name);
  print_number(9, decimals_for(found.rate), found.rate);
  print_number(8, decimals_for(found.mflops), found.mflops);
  print_number(7, 1, found.half);
  printf(" %10s", arena_format(&study->experiment.arena, "%d..%d", lengths[kernel->fit.first],
                               lengths[kernel->fit.last]));
  print_number(7, 4, found.determined);
  print_number(8, 1, 100 * found.worst);
  print_number(9, decimals_for(found.scalar_rate), found.scalar_rate);
  print_number(9, 0, found.crossover);
  print_number(7, 1, found.fitted_crossover);
  putchar('\n');
}

static void print_machine(Study *study) {
  const Figures *figures = &study->machine.figures;
  printf("%s: ", study_title(study));
  if (!study->machine.modelled) {
    puts("wall-clock time of a call, the least of many");
  } else if (!study_has_unit(study)) {
    printf("%g MHz, without a vector unit\n", study_pace(study));
  } else {
    Hockney pipe = hockney_of_pipe(figures);
    printf("%g MHz, registers of %d; one instruction has r∞ = %g M/s and n½ = %g\n",
           study_pace(study), (int)figures->vector.length, pipe.rate * study_pace(study),
           pipe.half);
  }
}

static void print_advice(const Study *study, const Kernel *kernel) {
  if (!kernel->fit.found)
    printf("%s takes no longer at greater lengths, so no line fits it.\n", kernel->name);
  else if (kernel->fit.determined < 0.98 || kernel->fit.worst > 0.25)
    printf("A line fits %s badly; --plot=FILE shows its times.\n", kernel->name);
  if (study->machine.modelled && !study_has_unit(study))
    return;
  int last = study->lengths.count - 1;
  if (fabs(kernel->times[last] / kernel->scalar_times[last] - 1) < 0.05)
    printf("%s takes as long as scalar code. Has its loop `#pragma omp simd`? If so, "
           "-Rpass-missed=pagelane may say why.\n",
           kernel->name);
}

void study_print(Study *study) {
  int width = (int)strlen("kernel");
  VEC_EACH (kernel, &study->kernels)
    width = MAX(width, (int)strlen(kernel->name));
  print_machine(study);
  printf(
      "\n%*s        r∞       r∞                                 worst    scalar      crossover\n"
      "%-*s       M/s   MFLOPS      n½   fitted n      R²  error %%       M/s  measured  fitted\n",
      width, "", width, "kernel");
  VEC_EACH (kernel, &study->kernels)
    print_row(study, kernel, width);
  puts("\nA call on n elements takes (n + n½) / r∞. M/s is millions of elements a second.");
  VEC_EACH (kernel, &study->kernels)
    print_advice(study, kernel);
}

static void write_row(Csv *csv, const Study *study, const Kernel *kernel, int index) {
  Findings found = findings_of(study, kernel);
  double time = kernel->times[index], scalar = kernel->scalar_times[index];
  double second = 1e6 * study_pace(study), cycle = study->machine.modelled ? 1 : NAN;
  double cells[] = {study->lengths.items[index],
                    time / second,
                    scalar / second,
                    time * cycle,
                    scalar * cycle,
                    fit_takes(study, &kernel->fit, index),
                    found.rate,
                    found.mflops,
                    found.half,
                    found.determined,
                    found.worst,
                    found.scalar_rate,
                    found.crossover,
                    found.fitted_crossover};
  csv_text(csv, kernel->name);
  for (int i = 0; i < COUNT_OF(cells); i++)
    csv_number(csv, cells[i]);
  csv_end_row(csv);
}

void study_write_csv(FILE *out, void *command) {
  const Study *study = command;
  fputs("kernel,n,seconds,scalar_seconds,cycles,scalar_cycles,fitted,r_infinity,r_infinity_mflops,"
        "n_half,r_squared,worst_error,scalar_r_infinity,crossover,fitted_crossover\n",
        out);
  VEC_EACH (kernel, &study->kernels)
    for (int i = 0; i < study->lengths.count; i++)
      write_row(&(Csv){.out = out}, study, kernel, i);
}
