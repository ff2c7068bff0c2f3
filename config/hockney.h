// Hockney's model of a vector unit, and Amdahl's law for the machine around it. The compiler, the
// model's report and the tools share these formulas.
#ifndef PAGELANE_CONFIG_HOCKNEY_H
#define PAGELANE_CONFIG_HOCKNEY_H

#include "config/figures.h"

// n results take (n + half) / rate cycles.
typedef struct Hockney {
  double rate; // r∞, in results a cycle
  double half; // n½, the length that reaches half of it
} Hockney;

// From the cycles that any length takes, and those that each element adds.
static inline Hockney hockney_of_line(double fixed, double each) {
  return (Hockney){1 / each, fixed / each};
}

// One instruction on 64-bit elements.
static inline Hockney hockney_of_pipe(const Figures *figures) {
  return hockney_of_line((double)figures->vector.startup, 1 / (double)figures->vector.pipes);
}

static inline double hockney_cycles(Hockney model, double length) {
  return (length + model.half) / model.rate;
}

// The length from which `vector` is the faster; infinite if there is none.
static inline double hockney_crossover(Hockney vector, Hockney scalar) {
  double behind = hockney_cycles(vector, 0) - hockney_cycles(scalar, 0);
  double gained = 1 / scalar.rate - 1 / vector.rate;
  return gained <= 0 ? __builtin_inf() : behind <= 0 ? 0 : behind / gained;
}

// The gain from m = `times` as many pipes: m (1 + x) / (m + x), with x = n / n½.
static inline double hockney_gain_from_pipes(Hockney model, double length, double times) {
  return times * (model.half + length) / (times * model.half + length);
}

// What a vector unit does for a whole job.
typedef struct Gains {
  double ratio;   // V: the share of the scalar run's time that the unit has taken over
  double speed;   // α: how much faster it does that work
  double overall; // E: how much faster the job is
  double share;   // β: the share of the job's time in which the unit is busy
} Gains;

// From the job's time as scalar code, its time with the unit, and the part of that in the unit.
static inline Gains hockney_gains(double scalar, double vector, double unit) {
  if (unit <= 0 || scalar <= 0)
    return (Gains){.speed = 1, .overall = 1};
  double taken_over = scalar - (vector - unit);
  return (Gains){taken_over / scalar, taken_over / unit, scalar / vector, unit / vector};
}

// How much faster the whole job would be with `times` as many pipes, at its mean vector length.
static inline double amdahl_gain_from_pipes(Gains gains, Hockney model, double length,
                                            double times) {
  if (gains.share <= 0 || length <= 0)
    return 1;
  return 1 / (1 - gains.share + gains.share / hockney_gain_from_pipes(model, length, times));
}

#endif
