// While a register block runs, fetches the starts of the rows that the next one needs. Its first
// loads would otherwise wait for memory, with nothing else to do.
#include "passes/tile/emit.h"
#include "passes/vectorize/outline.h"
#include "runtime/tiles/memory.h"

// The processor follows a row by itself once it has begun, but not one that a block crosses slowly.
enum { FOLLOWED_LINES = 2, CROSSED_LINES = 17, LEAST_RUN = 64 };

static void prefetch(Builder *b, Value address) {
  enum { FOR_READING = 0, TO_SECOND_LEVEL = 2, DATA = 1 };
  build_intrinsic(b, "llvm.prefetch", TYPES(b->pointer),
                  VALUES(address, ir_int(b->i32, FOR_READING), ir_int(b->i32, TO_SECOND_LEVEL),
                         ir_int(b->i32, DATA)));
}

static void prefetch_rows(Coder *c, const Occurrence *occurrence, const Access *access,
                          Value bytes) {
  Builder *b = c->b;
  Value rows[MAX_COPIES];
  for (int copy = 0; copy < c->copies; copy++) {
    Instance instance = instance_of_call(c, occurrence->call, copy);
    Element element = emit_element(c, access, &instance);
    rows[copy] = emit_address(c, access, &element);
  }
  CountedLoop loop = begin_loop(b, ir_int(b->i64, 0), bytes);
  for (int copy = 0; copy < c->copies; copy++)
    prefetch(b, build_offset(b, rows[copy], loop.counter));
  seal_loop(b, end_loop(b, loop, ir_int(b->i64, CACHE_LINE)), false);
}

static bool has_new_rows(const Coder *c, const Access *access) {
  const PartPlan *part = use_of(c->tiling, access)->part;
  return part->index >= 0 && !(c->tiling->band.viewed[c->kind] >> part->index & 1) &&
         access->is_certain && access->domain == access->statement->domain &&
         part_moves_along(part, c->piece->shape.jam);
}

static void prefetch_parts(Coder *c, const Occurrence *occurrence, Value width) {
  Builder *b = c->b;
  uint32_t done = 0;
  VEC_EACH (access, &occurrence->placement->statement->accesses) {
    const PartPlan *part = use_of(c->tiling, *access)->part;
    if (!has_new_rows(c, *access) || done >> part->index & 1)
      continue;
    done |= 1U << part->index;
    Value bytes = ir_int(b->i64, (int64_t)FOLLOWED_LINES * CACHE_LINE);
    if (part_moves_along(part, c->piece->shape.vector)) {
      bytes = build_mul(b, width, ir_int(b->i64, part->array->element_bytes));
      bytes = build_intrinsic(b, "llvm.smin", TYPES(b->i64),
                              VALUES(build_add(b, bytes, ir_int(b->i64, CACHE_LINE)),
                                     ir_int(b->i64, (int64_t)CROSSED_LINES * CACHE_LINE)));
    }
    prefetch_rows(c, occurrence, *access, bytes);
  }
}

// Gives the length of the loop.
static Value name_first_iteration(Coder *c, isl_ast_node *loop) {
  Value first, end;
  emit_loop_bounds(c, loop, &first, &end);
  coder_name(c, c->plan->names.iterators[depth_of_loop(c, loop)], first);
  return build_sub(c->b, end, first);
}

void prefetch_next_block(Coder *c, isl_ast_node *node, int depth) {
  Builder *b = c->b;
  const Shape *shape = &c->piece->shape;
  if (c->kind != faster_kernel(c->tiling)->kernel || c->copies == 1 || shape->is_broad ||
      shape->vector < 0 || shape->inner < 0 || c->tiling->band.axes[shape->inner].most ||
      c->plan->target.has_chip || c->plan->target.has_unit)
    return;
  Occurrence main;
  isl_ast_node *inner = sole_inner_loop(c, node, depth, c->tiling->main->statement, &main);
  if (!inner)
    return;
  Value width = name_first_iteration(c, node), run = name_first_iteration(c, inner);
  Block after =
      begin_if(b, build_and(b, emit_reached(c, &main),
                            build_compare(b, run, LLVMIntSGE, ir_int(b->i64, LEAST_RUN))));
  Jam next = *c->jam;
  for (int copy = 0; copy < c->copies; copy++)
    next.values[copy] = build_intrinsic(
        b, "llvm.smin", TYPES(b->i64),
        VALUES(build_add(b, next.values[copy], ir_int(b->i64, c->copies)), next.last));
  next.outer = c->jam;
  c->jam = &next;
  prefetch_parts(c, &main, width);
  c->jam = next.outer;
  end_if(b, after);
}
