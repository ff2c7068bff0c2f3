// Emits a kernel's syntax tree. The loops of each shape are jammed, or marked as VP loops.
#include "passes/tile/emit.h"
#include "passes/tile/tile.h"
#include "passes/vectorize/outline.h"
#include "passes/vectorize/vectorize.h"

#include <string.h>

enum { SCALAR_UNROLLING = 8 };

// The depth of a shape's jammed loop, which its VP loop and then its inner loop follow.
static int jam_depth(const Coder *c) {
  return c->tiling->depth - __builtin_popcount(shape_axes(&c->piece->shape));
}

static int vector_depth(const Coder *c) { return jam_depth(c) + (c->piece->shape.jam >= 0); }

void emit_loop_bounds(Coder *c, isl_ast_node *loop, Value *first, Value *end) {
  isl_ast_expr *test = keep_expression(c->plan->sets, isl_ast_node_for_get_cond(loop));
  *first = emit_number(c, keep_expression(c->plan->sets, isl_ast_node_for_get_init(loop)));
  *end =
      LLVMBuildNSWAdd(c->b->llvm, emit_number(c, operand_of(c, test, 1)),
                      ir_int(c->b->i64, isl_ast_expr_op_get_type(test) == isl_ast_expr_op_le), "");
}

static bool any_control_uses(Coder *c, isl_ast_node *node, int depth) {
  bool found = control_uses(c, node, depth, depth);
  TreeNodes children = children_of(c, node);
  VEC_EACH (child, &children)
    found = found || any_control_uses(c, *child, depth);
  return found;
}

// A slot that two VP loops shared would be private to neither.
static void emit_body(Coder *c, isl_ast_node *body, int depth) {
  if (depth < c->tiling->depth)
    c->locals = (Map){0};
  emit_tree(c, body);
}

// Without vectors, counting would be much of a short loop's work.
static bool is_scalar_inner_loop(Coder *c, isl_ast_node *body, int depth) {
  const Target *target = &c->plan->target;
  return c->piece && (!target->vector_bits || (target->has_unit && c->piece->shape.vector < 0)) &&
         depth < c->tiling->depth && isl_ast_node_get_type(body) == isl_ast_node_user;
}

Value build_vp_marker_of_nest(Builder *b, const char *role) {
  Value marker = build_call(b, VP_LOOP_MARKER, b->void_type, NULL, 0);
  LLVMAddCallSiteAttribute(marker, LLVMAttributeFunctionIndex,
                           LLVMCreateStringAttribute(b->context, STAGED_ATTRIBUTE,
                                                     sizeof STAGED_ATTRIBUTE - 1, role,
                                                     strlen(role)));
  return marker;
}

void mark_vp_loop(Coder *c, Value place) {
  coder_locate(c, place);
  build_vp_marker_of_nest(c->b,
                          c->piece && piece_is_minor(c->tiling, c->piece) ? STAGED_MINOR : "");
}

// A port has made sure that axes fit its words, in which counting is cheaper. Only the bounds of an
// empty loop may lie beyond them.
static CountedLoop begin_kernel_loop(Coder *c, int depth, Value first, Value end) {
  enum { BEYOND_AXES = 1 << 30 };
  Builder *b = c->b;
  if (!c->plan->target.is_ported || b->size == b->i64 || c->tiling->is_direct ||
      depth >= c->tiling->depth)
    return begin_loop(b, first, end);
  first =
      build_intrinsic(b, "llvm.smin", TYPES(b->i64), VALUES(first, ir_int(b->i64, BEYOND_AXES)));
  end = build_intrinsic(b, "llvm.smax", TYPES(b->i64), VALUES(end, ir_int(b->i64, -BEYOND_AXES)));
  return begin_loop(b, LLVMBuildTrunc(b->llvm, first, b->size, ""),
                    LLVMBuildTrunc(b->llvm, end, b->size, ""));
}

static Value widened(Builder *b, Value counter) {
  return LLVMBuildSExt(b->llvm, counter, b->i64, "");
}

static Block end_kernel_loop(Builder *b, CountedLoop loop, Value step) {
  return end_loop(b, loop, LLVMBuildTrunc(b->llvm, step, LLVMTypeOf(loop.counter), ""));
}

static void emit_counted(Coder *c, isl_ast_node *body, int depth, Value first, Value end,
                         Value step) {
  Builder *b = c->b;
  const Shape *shape = c->piece ? &c->piece->shape : NULL;
  bool is_vector = shape && shape->vector >= 0 && !shape->is_broad && depth == vector_depth(c) &&
                   step == ir_int(b->i64, 1);
  ChainOutcome chains =
      is_vector && shape->has_totals ? emit_with_chains(c, body, depth, first, end) : CHAINS_NONE;
  if (chains == CHAINS_EMITTED)
    return;
  is_vector &= chains == CHAINS_NONE;
  if (step == ir_int(b->i64, 1))
    trails_begin(c, body, depth, first, end);
  CountedLoop loop = begin_kernel_loop(c, depth, first, end);
  if (is_vector)
    mark_vp_loop(c, c->tiling->axes[shape->vector].place);
  Value counter = widened(b, loop.counter);
  coder_name(c, c->plan->names.iterators[depth], counter);
  trails_enter(c, counter);
  emit_body(c, body, depth);
  trails_leave(c);
  Block latch = end_kernel_loop(b, loop, step);
  if (is_scalar_inner_loop(c, body, depth))
    seal_loop_unrolled(b, latch, SCALAR_UNROLLING);
  else if (!is_vector && !(shape && shape->is_reduction))
    seal_loop(b, latch, depth >= c->tiling->depth || (shape && !c->plan->target.vector_bits));
}

// Where no dependence crosses the loop, copies past its end repeat the last iteration. Otherwise
// what is left runs one at a time, as it does on a unit, whose copies share the loads of
// neighbours.
static void emit_jammed(Coder *c, isl_ast_node *body, int depth, Value first, Value end,
                        int copies) {
  Builder *b = c->b;
  const Shape *shape = &c->piece->shape;
  Value step = ir_int(b->i64, copies), last = build_sub(b, end, ir_int(b->i64, 1));
  bool repeats_last = shape->is_jam_free && !c->plan->target.has_unit;
  Value stop = repeats_last ? end : build_sub(b, end, ir_int(b->i64, copies - 1));
  CountedLoop loop = begin_kernel_loop(c, depth, first, stop);
  Jam jam = {c->plan->names.iterators[depth], .last = last, .outer = c->jam};
  for (int copy = 0; copy < copies; copy++) {
    Value value = LLVMBuildNSWAdd(b->llvm, widened(b, loop.counter), ir_int(b->i64, copy), "");
    if (repeats_last && copy)
      value = build_intrinsic(b, "llvm.smin", TYPES(b->i64), VALUES(value, last));
    // These copies repeat for each of an outer jam, or for each of an inner one.
    for (int i = 0; i < MAX_COPIES; i++)
      jam.values[i] = i / c->copies % copies == copy ? value : jam.values[i];
  }
  c->jam = &jam;
  c->copies *= copies;
  emit_body(c, body, depth);
  c->jam = jam.outer;
  c->copies /= copies;
  seal_loop(b, end_kernel_loop(b, loop, step), false);
  if (!repeats_last)
    emit_counted(c, body, depth, widened(b, loop.counter), end, ir_int(b->i64, 1));
}

static int copies_at(const Coder *c, int depth) {
  if (!c->piece || c->piece->shape.jam < 0)
    return 1;
  if (depth == jam_depth(c))
    return c->piece->shape.copies;
  return c->piece->shape.is_broad && depth == vector_depth(c) ? BREADTH : 1;
}

static void emit_for(Coder *c, isl_ast_node *node) {
  isl_ast_node *body = children_of(c, node).items[0];
  int depth = depth_of_loop(c, node);
  Value first, end;
  emit_loop_bounds(c, node, &first, &end);
  if (isl_ast_node_for_is_degenerate(node)) {
    coder_name(c, c->plan->names.iterators[depth], first);
    emit_tree(c, body);
    return;
  }
  Value step = emit_number(c, keep_expression(c->plan->sets, isl_ast_node_for_get_inc(node)));
  if (copies_at(c, depth) > 1 && step == ir_int(c->b->i64, 1) &&
      !any_control_uses(c, body, depth)) {
    emit_jammed(c, body, depth, first, end, copies_at(c, depth));
    return;
  }
  int tables = c->tables.count;
  if (c->piece && depth == vector_depth(c)) {
    tabulate_factors(c, node, depth);
    prefetch_next_block(c, node, depth);
  }
  int mark = c->piece && depth >= vector_depth(c) ? hold_registers(c, node, depth) : c->held.count;
  emit_counted(c, body, depth, first, end, step);
  release_registers(c, mark);
  c->tables.count = tables;
}

static void emit_if(Coder *c, isl_ast_node *node) {
  TreeNodes arms = children_of(c, node);
  Value condition =
      emit_condition(c, keep_expression(c->plan->sets, isl_ast_node_if_get_cond(node)));
  VEC_EACH (arm, &arms) {
    Block after = begin_if(c->b, arm == arms.items ? condition : build_not(c->b, condition));
    emit_tree(c, *arm);
    end_if(c->b, after);
  }
}

static void emit_call(Coder *c, isl_ast_node *node) {
  isl_ast_expr *call = keep_expression(c->plan->sets, isl_ast_node_user_get_expr(node));
  Instance instances[MAX_COPIES];
  for (int copy = 0; copy < c->copies; copy++)
    instances[copy] = instance_of_call(c, call, copy);
  emit_statement(c, placement_called(c, call)->statement, instances);
}

static void emit_marked(Coder *c, isl_ast_node *node) {
  c->piece = piece_marked(node);
  emit_tree(c, children_of(c, node).items[0]);
  c->piece = NULL;
}

void emit_tree(Coder *c, isl_ast_node *node) {
  switch (isl_ast_node_get_type(node)) {
  case isl_ast_node_for:
    return emit_for(c, node);
  case isl_ast_node_if:
    return emit_if(c, node);
  case isl_ast_node_user:
    return emit_call(c, node);
  case isl_ast_node_mark:
    return emit_marked(c, node);
  default: {
    TreeNodes children = children_of(c, node);
    VEC_EACH (child, &children)
      emit_tree(c, *child);
  }
  }
}
