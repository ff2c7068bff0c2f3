// Staged nests on a port.
#include "runtime/port/engine.h"
#include "runtime/tiles/chip_plan.h"
#include "runtime/tiles/drivers.h"

// The runtime adds and subtracts a few such numbers at a time.
static const int64_t most_magnitude = INTPTR_MAX / 4;

static int64_t magnitude(int64_t number) { return number < 0 ? -number : number; }

static int64_t reach_of(const Word *values, Slot first, Slot last) {
  return magnitude(values[first]) | magnitude(values[last]);
}

// Whether factors . x + constant stays small, where each x is within its reach.
static bool form_is_small(const int16_t *factors, const int64_t *reaches, int count,
                          int64_t constant) {
  for (int i = 0; i < count; i++)
    constant += magnitude(factors[i]) * reaches[i];
  return constant <= most_magnitude;
}

static bool constraints_are_small(const BandCall *call, Constraints list, const int64_t *reaches,
                                  int count) {
  EACH_CONSTRAINT (constraint, call->band, list)
    if (!form_is_small(constraint->factors, reaches, count,
                       magnitude(call->values[constraint->constant])))
      return false;
  return true;
}

static bool part_is_small(const BandCall *call, const Part *part, const int64_t *axes) {
  int64_t reaches[BAND_MAX_RANK];
  for (int i = 0; i < part->rank; i++) {
    const Subscript *subscript = &part->subscripts[i];
    reaches[i] = reach_of(call->values, subscript->first, subscript->last);
    if (reaches[i] > most_magnitude ||
        !form_is_small(subscript->factors, axes, call->band->depth,
                       reach_of(call->values, subscript->low, subscript->high)))
      return false;
  }
  return constraints_are_small(call, part->owned, reaches, part->rank);
}

// Whether the runtime's arithmetic on the band cannot overflow a Word.
static bool band_is_small(const BandCall *call) {
  const Band *band = call->band;
  int64_t axes[BAND_MAX_DEPTH];
  bool is_small = true;
  for (int i = 0; i < band->depth; i++) {
    axes[i] = reach_of(call->values, band->axes[i].first, band->axes[i].last);
    is_small &= axes[i] <= most_magnitude;
  }
  for (int i = 0; is_small && i < band->domain_count; i++)
    is_small = constraints_are_small(call, band->domains[i].bounds, axes, band->depth) &&
               constraints_are_small(call, band->domains[i].assumed, axes, band->depth);
  for (int i = 0; is_small && i < band->part_count; i++)
    is_small = part_is_small(call, &band->parts[i], axes);
  return is_small;
}

Word __pagelane_band_suits_port(const BandCall *call, const Transfers *transfers,
                                const Figures *figures) {
  return band_is_small(call) &&
         pagelane_chip_suffices(call->band, call->values, figures, (Word)transfers->room());
}

void __pagelane_band_run_on_port(const BandCall *call, const Transfers *transfers,
                                 const Figures *figures) {
  if (!pagelane_band_run_on_chip(call, transfers, NULL, figures))
    pagelane_port_stop("no room for " BAND_BUFFERS);
}
