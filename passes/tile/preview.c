// Asks the runtime's planners what they would do with a band, assuming values for unknown sizes.
#include "passes/tile/print.h"
#include "runtime/tiles/cache_plan.h"
#include "runtime/tiles/chip_plan.h"

enum { LARGE = 1000, SMALL = 3 };

static void assume(Writer *w, const Symbol *symbol, int64_t size, const char **said) {
  Value value = symbol->value;
  if (map_get(&w->coder.hoisted, value))
    return;
  bool is_address = ir_is_kind(LLVMTypeOf(value), LLVMPointerTypeKind);
  if (!is_address && LLVMGetIntTypeWidth(LLVMTypeOf(value)) <= CHAR_BIT)
    size = SMALL;
  map_put(w->arena, &w->coder.hoisted, value,
          is_address ? LLVMConstNull(LLVMTypeOf(value)) : ir_int(LLVMTypeOf(value), size));
  if (!is_address)
    *said = text_joined(w, *said, ", ",
                        arena_format(w->arena, "%s = %d", symbol_text(w, value), (int)size));
}

// What is subtracted is never made large.
static void assume_in(Writer *w, Poly poly, int64_t size, const char **said) {
  for (int i = 0; poly && i < poly->addends.count; i++) {
    const Addend *addend = &poly->addends.items[i];
    for (int k = 0; k < addend->monomial.degree && (addend->factor > 0 || size == SMALL); k++)
      assume(w, addend->monomial.symbols[k], size, said);
  }
}

static void assume_rest_of(Writer *w, const Quantity *quantity, const char **said) {
  assume_in(w, quantity->poly, SMALL, said);
  VEC_EACH (operand, &quantity->operands)
    assume_rest_of(w, *operand, said);
}

// What ends an axis or makes a pitch is large. The rest, such as starts and halos, is small.
const char *assume_sizes(Writer *w) {
  const Plan *plan = w->coder.plan;
  const char *said = NULL;
  VEC_EACH (tiling, &plan->tilings)
    for (int axis = 0; axis < (*tiling)->depth; axis++) {
      const Loop *loop = (*tiling)->main->leads[axis];
      Poly reach = poly_bound(w->arena, poly_of_counter(w->arena, loop), 0, !loop->counts_down);
      assume_in(w, poly_scale(w->arena, reach, loop->counts_down ? -1 : 1), LARGE, &said);
    }
  VEC_EACH (array, &plan->nest->arrays)
    for (int i = 0; !array_is_variable(*array) && i < (*array)->rank; i++)
      assume_in(w, (*array)->pitches[i], LARGE, &said);
  VEC_EACH (parameter, &plan->sets->parameters)
    for (int i = 0; i < (*parameter)->monomial.degree; i++)
      assume(w, (*parameter)->monomial.symbols[i], SMALL, &said);
  VEC_EACH (tiling, &plan->tilings)
    VEC_EACH (quantity, &(*tiling)->values)
      if (!(*quantity)->array)
        assume_rest_of(w, *quantity, &said);
  return said;
}

static void preview_chip(Preview *preview, const Band *band, const Figures *figures) {
  ChipPlan plan;
  pagelane_plan_for_chip(&plan, band, preview->values, figures,
                         (ChipState){.room = figures->onchip.size});
  preview->grid = plan.grid;
  for (int i = 0; i < band->part_count; i++) {
    preview->parts[i].buffers = plan.lodgings[i].home == HOME_CHIP ? plan.lodgings[i].buffers : 0;
    preview->parts[i].level = plan.lodgings[i].level;
  }
}

static void preview_cache(Preview *preview, const Band *band, const Figures *figures) {
  CachePlan plan;
  Job job;
  pagelane_job_start(&job, band, preview->values);
  pagelane_plan_for_cache(&plan, &job,
                          figures->cache.size ? figures->cache.size : USUAL_CACHE_BYTES);
  preview->grid = plan.grid;
  EACH_BIT (i, plan.buffered) {
    preview->parts[i].buffers = 1;
    preview->parts[i].level = plan.buffers[i].level;
  }
}

Preview preview_band(Writer *w, const Tiling *tiling) {
  Word *values = ARENA_ARRAY(w->arena, Word, tiling->values.count);
  for (int slot = 0; slot < tiling->values.count; slot++) {
    const Quantity *quantity = tiling->values.items[slot];
    values[slot] =
        quantity->array ? 0 : LLVMConstIntGetSExtValue(emit_quantity(&w->coder, quantity));
  }
  Preview preview = {.values = values};
  const Target *target = &w->coder.plan->target;
  for (int axis = 0; axis < tiling->depth; axis++)
    if (axis_length(&tiling->band.axes[axis], values) < 1)
      return preview;
  (target->has_chip ? preview_chip : preview_cache)(&preview, &tiling->band, target->figures);
  return preview;
}
