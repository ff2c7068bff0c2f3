// On a port, tiles that a directive asks for must fit the chip. Any others shrink until they do.
#include "passes/ir/report.h"
#include "passes/stage/stage.h"
#include "passes/tile/plan.h"
#include "runtime/tiles/geometry.h"

#include <math.h>
#include <stdlib.h>

static bool is_constant(const Quantity *quantity, int64_t *constant) {
  return quantity->kind == QUANTITY_POLY && poly_is_constant(quantity->poly, constant);
}

// The count from one slot to another, if that is constant.
static double span_or(const Tiling *tiling, Slot first, Slot last, double otherwise) {
  int64_t low, high;
  return is_constant(tiling->values.items[first], &low) &&
                 is_constant(tiling->values.items[last], &high)
             ? fmax((double)high - (double)low + 1, 1)
             : otherwise;
}

static double least_reach(const Tiling *tiling, const Subscript *subscript) {
  double reach = span_or(tiling, subscript->low, subscript->high, 1);
  for (int i = 0; i < tiling->depth; i++) {
    const Axis *axis = &tiling->band.axes[i];
    double size =
        fmin(axis->size ? axis->size : 1, span_or(tiling, axis->first, axis->last, INFINITY));
    reach += abs(subscript->factors[i]) * (size - 1);
  }
  return fmin(reach, span_or(tiling, subscript->first, subscript->last, INFINITY));
}

// With one buffer for each part. A diagonal may stay in its array.
static double least_bytes(const Tiling *tiling) {
  const Band *band = &tiling->band;
  double total = 0;
  EACH_BIT (index, band->viewed[KERNEL_GENERAL] | band->viewed[KERNEL_REGULAR]) {
    const Part *part = &band->parts[index];
    double bytes = part->element_bytes;
    int moved = 0;
    for (int i = 0; i < part->rank; i++) {
      bytes *= least_reach(tiling, &part->subscripts[i]);
      moved += form_axes(part->subscripts[i].factors, band->depth) != 0;
    }
    total += moved > __builtin_popcount(part_axes(part, band->depth)) ? 0 : bytes;
  }
  return total;
}

void check_directed_tiles(const Plan *plan, const Machine *machine) {
  double bytes = 0;
  VEC_EACH (tiling, &plan->tilings)
    for (int axis = 0; axis < (*tiling)->depth; axis++)
      if ((*tiling)->band.axes[axis].size)
        bytes = fmax(bytes, least_bytes(*tiling));
  if (machine->ported && bytes > (double)machine->figures.onchip.size)
    report(REPORT_ERROR, STAGE_PASS, "Overflow", plan->nest->outermost->place,
           "these tiles overflow the chip: they need at least %.0f bytes, and %s has %.0f; make "
           "the sizes of 'tile' smaller",
           bytes, machine->name, (double)machine->figures.onchip.size);
}
