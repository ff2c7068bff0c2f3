// A loop that turns out short leaves a vector unit idle, and another loop may then be long. So a
// nest is planned a second time without lanes in that loop, and Hockney's formula chooses between
// the two plans once the sizes are known.
#include "passes/tile/costs.h"
#include "passes/tile/emit.h"

#include <math.h>

// NULL unless a polynomial bounds the loop that runs in lanes.
static Poly span_in_lanes(Plan *plan, const Tiling *tiling, const Loop **loop) {
  int axis = tiling ? piece_with(faster_kernel(tiling), tiling->main)->shape.vector : -1;
  *loop = axis < 0 ? NULL : tiling->main->leads[axis];
  return *loop ? loop_span(plan, *loop) : NULL;
}

static bool has_other_span(Plan *plan, Poly span) {
  for (const Loop *loop = plan->main->main->statement->loop; loop->depth; loop = loop->parent) {
    Poly other = loop_span(plan, loop);
    int64_t distance;
    if (other && !poly_distance(plan->arena, other, span, &distance))
      return true;
  }
  return false;
}

void find_second_choice(Plan *plan, double most_cycles) {
  SecondChoice *choice = &plan->choice;
  const Loop *first, *second;
  int64_t distance;
  choice->spans[0] = span_in_lanes(plan, plan->main, &first);
  if (!choice->spans[0] || !has_other_span(plan, choice->spans[0]) ||
      (poly_is_constant(choice->spans[0], &distance) &&
       distance >= plan->target.figures->vector.length))
    return;
  Step *root = ARENA_NEW(plan->arena, Step);
  plan->shunned = first;
  find_steps(plan, root);
  bool is_arranged = arrange_bands(plan, root);
  plan->shunned = NULL;
  choice->spans[1] = is_arranged ? span_in_lanes(plan, main_band_in_lanes(root), &second) : NULL;
  if (!choice->spans[1] || cycles_staged(plan, root) > most_cycles ||
      poly_distance(plan->arena, choice->spans[0], choice->spans[1], &distance))
    return;
  choice->root = root;
  choice->ratio = cycles_staged(plan, root) / cycles_staged(plan, &plan->root);
}

// Each takes its cycles times (length + half) / length.
Value emit_prefers_second(Coder *c) {
  enum { SCALE = 64 };
  Builder *b = c->b;
  const Plan *plan = c->plan;
  Value lengths[2], half = ir_int(b->i64, lround(unit_half_length(plan)));
  for (int i = 0; i < COUNT_OF(lengths); i++)
    lengths[i] = build_intrinsic(b, "llvm.smin", TYPES(b->i64),
                                 VALUES(emit_poly(c, plan->choice.spans[i], NULL),
                                        ir_int(b->i64, plan->target.figures->vector.length)));
  Value first = build_mul(b, build_add(b, lengths[0], half), lengths[1]);
  Value second = build_mul(b, build_add(b, lengths[1], half), lengths[0]);
  return build_compare(b, build_mul(b, first, ir_int(b->i64, SCALE)), LLVMIntSGT,
                       build_mul(b, second, ir_int(b->i64, lround(SCALE * plan->choice.ratio))));
}
