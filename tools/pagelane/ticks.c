// Chooses round numbers for an axis.
#include "tools/pagelane/ticks.h"

#include <math.h>

static double stretch(PlotScale scale, double value) {
  return scale == PLOT_LINEAR ? value : scale == PLOT_LOG2 ? log2(value) : log10(value);
}

double ticks_fraction(const Ticks *ticks, double value) {
  return (stretch(ticks->scale, value) - ticks->low) / (ticks->high - ticks->low);
}

// Large numbers are written in the multiple that suits `size`.
static void add_tick(Ticks *ticks, double value, double size) {
  static const char *const decimal[] = {"", "k", "M", "G", "T"};
  static const char *const binary[] = {"", "K", "M", "G", "T"};
  if (ticks->count == MOST_TICKS)
    return;
  bool is_binary = ticks->scale == PLOT_LOG2;
  double base = is_binary ? 1024 : 1000;
  int power = 0;
  while (value != 0 && size >= (is_binary ? 1024 : 1e4) && power < 4 &&
         size >= pow(base, power + 1))
    power++;
  Tick *tick = &ticks->items[ticks->count++];
  tick->value = value;
  snprintf(tick->text, sizeof tick->text, "%.10g%s", value / pow(base, power) + 0.0,
           (is_binary ? binary : decimal)[power]);
}

static double round_step(double least) {
  double decade = pow(10, floor(log10(least))), digits = least / decade;
  return decade * (digits <= 1 ? 1 : digits <= 2 ? 2 : digits <= 5 ? 5 : 10);
}

static void choose_linear(Ticks *ticks, double least, double most, int wanted) {
  double size = fmax(fabs(least), fabs(most));
  if (most - least <= 1e-9 * size) {
    most += size > 0 ? size / 10 : 1;
    least -= size / 10;
  }
  double step = round_step((most - least) / wanted);
  double first = floor(least / step + 1e-9), last = ceil(most / step - 1e-9);
  ticks->low = first * step;
  ticks->high = last * step;
  for (int i = 0; i <= last - first && i < MOST_TICKS; i++)
    add_tick(ticks, (first + i) * step, size);
}

static void choose_logarithmic(Ticks *ticks, double least, double most, int wanted) {
  double first = floor(stretch(ticks->scale, least) + 1e-9);
  double last = fmax(ceil(stretch(ticks->scale, most) - 1e-9), first + 1);
  int span = (int)(last - first), step = (span + 2 * wanted - 1) / (2 * wanted);
  ticks->low = first;
  ticks->high = last;
  for (int i = 0; i <= span; i += step) {
    double value = pow(ticks->scale == PLOT_LOG2 ? 2 : 10, first + i);
    add_tick(ticks, value, value);
    if (ticks->scale == PLOT_LOG10 && 2 * span <= wanted && i < span) {
      add_tick(ticks, 2 * value, 2 * value);
      add_tick(ticks, 5 * value, 5 * value);
    }
  }
}

static void choose_names(Ticks *ticks, const char *const *names, int wanted) {
  int count = 0;
  while (names[count])
    count++;
  ticks->low = -0.5;
  ticks->high = fmax(count, 1) - 0.5;
  for (int i = 0; i < count; i += (count + 2 * wanted - 1) / (2 * wanted)) {
    Tick *tick = &ticks->items[ticks->count++];
    tick->value = i;
    snprintf(tick->text, sizeof tick->text, "%s", names[i]);
  }
}

Ticks ticks_choose(const PlotAxis *axis, double least, double most, int wanted) {
  Ticks ticks = {.scale = axis->scale};
  wanted = (int)fmin(fmax(wanted, 2), MOST_TICKS / 2.0 - 1);
  if (least > most)
    least = most = 1;
  if (axis->names)
    choose_names(&ticks, axis->names, wanted);
  else if (axis->scale != PLOT_LINEAR)
    choose_logarithmic(&ticks, least, most, wanted);
  else if (axis->from_zero)
    choose_linear(&ticks, fmin(least, 0), fmax(most, 0), wanted);
  else
    choose_linear(&ticks, least, most, wanted);
  return ticks;
}
