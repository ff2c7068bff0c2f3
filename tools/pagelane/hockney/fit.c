// Chooses the lengths, and fits t = (n + n½) / r∞ to their times by least squares.
#include "tools/pagelane/hockney/study.h"

#include <math.h>
#include <sys/param.h>
#include <unistd.h>

enum {
  ALL_UP_TO = 16, // every length, to find the crossover
  FITTED = 32,    // lengths, at most
  STAIRS = 4,     // register lengths
  HOST_STEP = 64, // elements: whole turns of a vector loop
  HOST_LONGEST = 1024,
};

// All of a kernel's arrays fill at most three quarters of the first cache.
static int longest_in_cache(const Study *study) {
  long cache = study->machine.modelled ? study->machine.figures.cache.size
                                       : MAX(sysconf(_SC_LEVEL1_DCACHE_SIZE), 32 << 10);
  int most = 1;
  VEC_EACH (kernel, &study->kernels) {
    int arrays = 0;
    VEC_EACH (parameter, &kernel->parameters)
      arrays += parameter->is_array;
    most = MAX(most, arrays);
  }
  long fitting = cache * 3 / 4 / (long)sizeof(double) / most;
  return (int)MIN(MAX(fitting / HOST_STEP, 4) * HOST_STEP, HOST_LONGEST);
}

// A length that is no multiple of the pipes leaves some idle, and a pipe takes two floats at once.
static int step_of_unit(const Figures *figures) {
  int length = (int)figures->vector.length, pipes = (int)figures->vector.pipes;
  int whole = length >= 8 * pipes ? 2 * pipes : length >= 2 * pipes ? pipes : 1;
  return roundup(howmany(length, FITTED), whole);
}

static bool is_measured(const Study *study, int n) {
  int longest = study->fit_longest;
  if (n <= longest)
    return n <= ALL_UP_TO || n % study->fit_step == 0 || (n < HOST_STEP && n % 8 == 0);
  return n % longest <= 1 || n % howmany(longest, 4) == 0;
}

void study_choose_lengths(Study *study) {
  bool has_unit = study_has_unit(study);
  if (study->lengths.count) { // the user's own
    int length = has_unit ? (int)study->machine.figures.vector.length : 0;
    study->fit_step = 1;
    study->fit_longest = study->lengths.items[1] <= length ? length : VEC_LAST(&study->lengths);
    return;
  }
  study->fit_longest =
      has_unit ? (int)study->machine.figures.vector.length : longest_in_cache(study);
  study->fit_step = has_unit ? step_of_unit(&study->machine.figures) : HOST_STEP;
  for (int n = 1; n <= study->fit_longest * (has_unit ? STAIRS : 1); n++)
    if (is_measured(study, n))
      VEC_PUSH(&study->experiment.arena, &study->lengths, n);
}

bool fit_takes(const Study *study, const Fit *fit, int index) {
  return index >= fit->first && index <= fit->last &&
         study->lengths.items[index] % study->fit_step == 0;
}

// Errors count as parts of their times, or the longest vectors alone would decide n½.
static Fit fit_line(const Study *study, const double *times, int first, int last) {
  Fit fit = {.first = first, .last = last};
  const int *lengths = study->lengths.items;
  double total = 0, mean_n = 0, mean_t = 0, nn = 0, nt = 0, tt = 0;
  for (int i = first; i <= last; i++)
    if (fit_takes(study, &fit, i)) { // Welford's updates
      double dn = lengths[i] - mean_n, dt = times[i] - mean_t;
      double weight = 1 / (times[i] * times[i]);
      total += weight;
      mean_n += dn * weight / total;
      mean_t += dt * weight / total;
      nn += weight * dn * (lengths[i] - mean_n);
      nt += weight * dn * (times[i] - mean_t);
      tt += weight * dt * (times[i] - mean_t);
    }
  if (!(fit.found = nt > 1e-9))
    return fit;
  fit.line = hockney_of_line(mean_t - nt / nn * mean_n, nt / nn);
  fit.determined = nt * nt / (nn * tt);
  for (int i = first; i <= last; i++)
    if (fit_takes(study, &fit, i))
      fit.worst = fmax(fit.worst, fabs(hockney_cycles(fit.line, lengths[i]) / times[i] - 1));
  return fit;
}

// A unit finishes short vectors sooner than the processor can issue them, so their times lie above
// its line. They are left out if that makes the rest straight, and at least a quarter remains.
Fit study_fit(const Study *study, const double *times) {
  const double straight = 1e-3;
  VEC(int) taken = {0};
  Arena arena = {0};
  for (int i = 0; i < study->lengths.count && study->lengths.items[i] <= study->fit_longest; i++)
    if (study->lengths.items[i] % study->fit_step == 0)
      VEC_PUSH(&arena, &taken, i);
  Fit fit = fit_line(study, times, taken.items[0], VEC_LAST(&taken));
  for (int skipped = 1; study_has_unit(study) && fit.worst > straight &&
                        taken.count - skipped >= MAX(4, taken.count / 4);
       skipped++) {
    Fit shorter = fit_line(study, times, taken.items[skipped], VEC_LAST(&taken));
    if (shorter.found && shorter.worst <= straight)
      fit = shorter;
  }
  arena_free(&arena);
  return fit;
}

// On host, the same code can differ by a few parts in a hundred between two programs.
double study_crossover(const Study *study, const Kernel *kernel) {
  double margin = study->machine.modelled ? 1 : 1.05, crossover = NAN;
  for (int i = study->lengths.count - 1;
       i >= 0 && kernel->times[i] * margin < kernel->scalar_times[i]; i--)
    crossover = study->lengths.items[i];
  return crossover;
}
