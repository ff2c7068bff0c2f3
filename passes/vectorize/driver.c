// Builds the loops that take a body's function from `lo` to `hi`:
//
//   if (hi - lo <= scalar_limit) goto scalar;
//   stop = a long run ? lo rounded up to whole vectors : lo;
//   for (;;) {
//     masked steps up to stop;    // one copy serves the head and the tail
//     if (stop == hi) return;
//     full steps while they fit;
//     stop = hi;
//   }
//
// Where masks are too dear, the scalar loop follows the full steps instead. If the body had guards,
// all this runs once for each segment that passes them. Full steps go in chunks if their lanes can
// be refilled. The µVP has one loop of strips in place of all steps.
#include "passes/ir/report.h"
#include "passes/ir/utilities.h"
#include "passes/vectorize/refill.h"
#include "passes/vectorize/scalable.h"
#include "passes/vectorize/strips.h"
#include "passes/vectorize/vectorize.h"

#include <sys/param.h>

enum { LONG_RUN = 16 }; // vectors, from which on an aligning step pays

typedef struct Driver {
  Builder *b;
  const Body *body;
  const Plan *plan;
  Value lo, hi;
  Value position; // a variable: the next iteration
  Value overlaps; // whether arrays overlap so that the scalar loop must run; NULL if never
  Map invariants, accumulators;
  Block scalar, done;
  const Refill *refill;       // or NULL
  Block chunks, after_chunks; // what refills lies between them
} Driver;

static Value position(Driver *d) { return LLVMBuildLoad2(d->b->llvm, d->b->i64, d->position, ""); }

static void move_to(Driver *d, Value index) { LLVMBuildStore(d->b->llvm, index, d->position); }

static Value count_of(Driver *d, int64_t count) { return ir_int(d->b->i64, count); }

// Goes on in a new block unless `condition` sends control to `target`.
static void leave_if(Builder *b, Value condition, Block target) {
  Block stay = build_block(b, "");
  LLVMBuildCondBr(b->llvm, condition, target, stay);
  build_at_end(b, stay);
}

static Block start_block(Builder *b, const char *name) {
  Block block = build_block(b, name);
  LLVMBuildBr(b->llvm, block);
  build_at_end(b, block);
  return block;
}

static Emitter make_emitter(Driver *d, int parts) {
  return (Emitter){.b = d->b,
                   .arena = d->body->arena,
                   .body = d->body,
                   .plan = d->plan,
                   .invariants = &d->invariants,
                   .accumulators = &d->accumulators,
                   .parts = parts,
                   .mask.occupied = true};
}

static bool can_hoist(const Emitter *e, Value instruction) {
  if (!body_is_uniform(e->body, instruction) || LLVMIsAPHINode(instruction) ||
      !(LLVMIsALoadInst(instruction) || llvm_is_speculatable(instruction)))
    return false;
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
    if (!scalar_of(e, LLVMGetOperand(instruction, i)))
      return false;
  return true;
}

// What two or more iterations all read, none of them writes: such a load needs no alias analysis.
static void hoist_invariants(Driver *d) {
  Emitter e = make_emitter(d, 1);
  bool may_see_stores = body_is_simd(d->body), has_stored = false;
  VEC_EACH (node, &d->body->nodes) {
    bool always = true;
    for (const Node *above = *node; above; above = above->parent)
      always &= above->certain;
    EACH_INSTRUCTION (instruction, (*node)->block) {
      if (instruction != d->body->index && is_ordered(instruction))
        return; // it may never return
      has_stored |= may_see_stores && instruction != d->body->index && !is_hint(instruction) &&
                    llvm_writes_memory(instruction);
      if (always && !(has_stored && llvm_reads_memory(instruction)) && can_hoist(&e, instruction))
        emit_instruction(&e, instruction);
    }
  }
  d->invariants = e.scalars;
}

// Runs steps up to `stop`, which full steps must meet exactly.
static void emit_steps(Driver *d, Value stop, bool masked, const Detour *detour) {
  Builder *b = d->b;
  Emitter e = make_emitter(d, masked ? d->plan->masked_parts : d->plan->parts);
  e.detour = detour;
  if (!masked && d->plan->far)
    e.is_far = build_compare(b, stop, LLVMIntSGT, count_of(d, d->plan->far));
  Block after = build_block(b, "");
  leave_if(b, build_compare(b, position(d), LLVMIntEQ, stop), after);
  Block step = start_block(b, masked ? "masked.step" : "full.step");
  Value index = position(d), width = lanes_in(&e, e.parts);
  Value left = build_sub(b, stop, index);
  map_put(e.arena, &e.scalars, d->body->index, index);
  EACH_PART (&e)
    e.mask.parts[e.part] =
        masked ? leading_lanes(&e, left) : LLVMConstAllOnes(lanes_type(&e, b->i1));
  emit_body(&e);
  build_located_at(b, d->body->index);
  Value next = build_add(b, index, width);
  move_to(d, next);
  Value more =
      masked ? build_compare(b, left, LLVMIntSGT, width) : build_compare(b, next, LLVMIntNE, stop);
  LLVMBuildCondBr(b->llvm, more, step, after);
  build_at_end(b, after);
  move_to(d, stop);
}

// The end of the next `count` iterations, or `stop` if that is sooner.
static Value advance(Driver *d, Value stop, int count) {
  Builder *b = d->b;
  Value left = build_sub(b, stop, position(d));
  return build_add(
      b, position(d),
      build_intrinsic(b, "llvm.umin", TYPES(b->i64), VALUES(left, count_of(d, count))));
}

static Value is_near(Driver *d, Value stop) {
  int least = (REFILL_PROBE_STEPS + REFILL_MIN_STEPS) * d->plan->parts * d->plan->lanes;
  return build_compare(d->b, build_sub(d->b, stop, position(d)), LLVMIntULT, count_of(d, least));
}

// Probes and refilled chunks in turn, for as long as those pay.
static void emit_chunks(Driver *d, Emitter *e, Refiller *r, Value stop) {
  Builder *b = d->b;
  d->after_chunks = build_block(b, "");
  d->chunks = start_block(b, "chunks");
  Block top = start_block(b, "chunk");
  refiller_start_probes(e, r);
  emit_steps(d, build_add(b, position(d), lanes_in(e, REFILL_PROBE_STEPS * e->parts)), false,
             &r->probe);
  Value start = position(d), end = advance(d, stop, d->refill->chunk);
  leave_if(b, build_not(b, refiller_pays(e, r, build_sub(b, end, start))), d->after_chunks);
  leave_if(b, build_chunk_overlap_test(b, d->body, d->refill->header, start, end), d->after_chunks);
  refiller_start_chunk(e, r, start);
  emit_steps(d, end, false, &r->enter);
  refiller_run_rounds(e, r);
  move_to(d, start);
  emit_steps(d, end, false, &r->finish);
  LLVMBuildCondBr(b->llvm, is_near(d, stop), d->after_chunks, top);
  build_at_end(b, d->after_chunks);
}

static void emit_steps_or_chunks(Driver *d, Value stop) {
  Emitter e = make_emitter(d, d->plan->parts);
  Refiller *r = refiller_create(&e, d->refill);
  Block top = start_block(d->b, "stretch");
  Choice choice = choice_begin(&e, is_near(d, stop));
  choice_otherwise(&e, &choice, NULL);
  emit_chunks(d, &e, r, stop);
  choice_end(&e, &choice, NULL);
  emit_steps(d, advance(d, stop, REFILL_PLAIN_STEPS * e.parts * d->plan->lanes), false, NULL);
  leave_if(d->b, build_compare(d->b, position(d), LLVMIntNE, stop), top);
}

static void emit_full_steps(Driver *d) {
  Builder *b = d->b;
  Emitter e = make_emitter(d, d->plan->parts);
  Value spare = LLVMBuildURem(b->llvm, build_sub(b, d->hi, position(d)), lanes_in(&e, e.parts), "");
  Value stop = build_sub(b, d->hi, spare);
  if (d->refill)
    emit_steps_or_chunks(d, stop);
  else
    emit_steps(d, stop, false, NULL);
}

// A staged loop's counter may be skewed, and its rows start anywhere, so there the place of the
// first element that it stores decides.
static Value first_phase(Driver *d) {
  const Body *body = d->body;
  EACH_BODY_INSTRUCTION (store, body, 0, body_is_staged(body) ? body->nodes.count : 0) {
    int64_t stride = LLVMIsAStoreInst(store) ? body_shape(body, accessed_pointer(store)).stride : 0;
    Value address = stride > 0 ? build_sampled_address(d->b, body, store, d->lo) : NULL;
    if (address)
      return LLVMBuildUDiv(d->b->llvm, address, count_of(d, stride), "");
  }
  return d->lo;
}

static Value first_stop(Driver *d) {
  Builder *b = d->b;
  int lanes = d->plan->lanes;
  Value gap = build_and(b, LLVMBuildNeg(b->llvm, first_phase(d), ""), count_of(d, lanes - 1));
  Value is_long =
      build_compare(b, build_sub(b, d->hi, d->lo), LLVMIntSGE, count_of(d, LONG_RUN * lanes));
  return build_select(b, is_long, build_add(b, d->lo, gap), d->lo);
}

static void emit_aligned_steps(Driver *d) {
  Builder *b = d->b;
  Value first = first_stop(d);
  Block before = build_current_block(b), top = start_block(b, "edge");
  Value stop = LLVMBuildPhi(b->llvm, b->i64, "");
  emit_steps(d, stop, true, NULL);
  leave_if(b, build_compare(b, stop, LLVMIntEQ, d->hi), d->done);
  emit_full_steps(d);
  ir_add_incoming(stop, first, before);
  ir_add_incoming(stop, d->hi, build_current_block(b));
  LLVMBuildBr(b->llvm, top);
}

static void emit_plain_steps(Driver *d) {
  emit_full_steps(d);
  if (d->plan->masked_parts)
    emit_steps(d, d->hi, true, NULL);
  LLVMBuildCondBr(d->b->llvm, build_compare(d->b, position(d), LLVMIntEQ, d->hi), d->done,
                  d->plan->masked_parts ? d->done : d->scalar);
}

static void emit_strips(Driver *d) {
  Builder *b = d->b;
  Emitter e = make_emitter(d, 1);
  Block strip = start_block(b, "strip");
  Value index = position(d);
  build_located_at(b, d->body->index);
  e.length = build_strip(b, build_sub(b, d->hi, index), d->plan->strip);
  e.mask.parts[0] = LLVMConstAllOnes(lanes_type(&e, b->i1));
  map_put(e.arena, &e.scalars, d->body->index, index);
  emit_body(&e);
  build_located_at(b, d->body->index);
  Value next = build_add(b, index, lanes_in(&e, 1));
  move_to(d, next);
  LLVMBuildCondBr(b->llvm, build_compare(b, next, LLVMIntNE, d->hi), strip, d->done);
}

static void emit_vector_loops(Driver *d) {
  Builder *b = d->b;
  const Plan *plan = d->plan;
  if (plan->strip) {
    leave_if(b, build_not(b, build_unit_test(b)), d->scalar);
  } else if (plan->is_scalable) {
    Value scale = build_intrinsic(b, "llvm.vscale", TYPES(b->i64), NULL, 0);
    leave_if(b, build_compare(b, scale, LLVMIntUGT, count_of(d, MAX_VSCALE)), d->scalar);
  }
  if ((d->overlaps = build_overlap_test(b, d->body, plan, d->lo, d->hi)))
    leave_if(b, d->overlaps, d->scalar);
  if (plan->scalar_limit) {
    Value count = build_sub(b, d->hi, d->lo);
    leave_if(b, build_compare(b, count, LLVMIntULE, count_of(d, plan->scalar_limit)), d->scalar);
    hoist_invariants(d);
  }
  (plan->strip ? emit_strips : plan->aligns ? emit_aligned_steps : emit_plain_steps)(d);
  Emitter e = make_emitter(d, 1);
  spell_scalar_extremes(&e);
}

// The body's own blocks become the scalar loop.
static void close_scalar_loop(Driver *d, const Values *returns) {
  Builder *b = d->b;
  build_before(b, d->body->index);
  ir_replace(d->body->index, position(d));
  Block latch = LLVMInsertBasicBlockInContext(b->context, d->done, "scalar.next");
  build_at_end(b, latch);
  Value next = build_add(b, position(d), count_of(d, 1));
  move_to(d, next);
  bool runs_once = d->plan && d->plan->masked_parts && !d->plan->is_scalable && !d->overlaps;
  LLVMBuildCondBr(b->llvm, runs_once ? ir_int(b->i1, 0) : build_compare(b, next, LLVMIntNE, d->hi),
                  d->scalar, d->done);
  VEC_EACH (instruction, returns) {
    build_before(b, *instruction);
    LLVMBuildBr(b->llvm, latch);
    LLVMInstructionEraseFromParent(*instruction);
  }
}

// Narrows the driver to one segment, and gives the call that measures it.
static Value enter_segment(Driver *d) {
  Builder *b = d->b;
  Value function = d->body->segment, hi = d->hi;
  Block top = start_block(b, "segment"), next = build_block(b, "segment.next");
  unsigned count = LLVMCountParams(function);
  Value *arguments = ARENA_ARRAY(d->body->arena, Value, count);
  LLVMGetParams(d->body->function, arguments);
  arguments[count - 2] = d->lo = position(d);
  arguments[count - 1] = hi;
  Value call =
      LLVMBuildCall2(b->llvm, LLVMGlobalGetValueType(function), function, arguments, count, "");
  d->hi = build_add(b, d->lo, LLVMBuildExtractValue(b->llvm, call, 0, ""));
  leave_if(b, build_not(b, LLVMBuildExtractValue(b->llvm, call, 1, "")), next);
  Block passed = build_current_block(b);
  build_at_end(b, next);
  move_to(d, d->hi);
  LLVMBuildCondBr(b->llvm, build_compare(b, d->hi, LLVMIntNE, hi), top, d->done);
  build_at_end(b, passed);
  d->done = next;
  return call;
}

static void surround_with_folds(Driver *d) {
  Emitter e = make_emitter(d, MAX(d->plan->parts, d->plan->masked_parts));
  emit_accumulators(&e);
  Block start = build_current_block(d->b);
  LLVMPositionBuilderBefore(d->b->llvm, LLVMGetBasicBlockTerminator(d->done));
  emit_totals(&e);
  build_at_end(d->b, start);
}

Value drive_loop(PassContext *context, const Body *body, const Plan *plan) {
  Builder *b = context->builder;
  Values returns = {0};
  EACH_FUNCTION_INSTRUCTION (instruction, body->function)
    if (ir_opcode(instruction) == LLVMRet)
      VEC_PUSH(context->arena, &returns, instruction);
  Driver d = {b,
              body,
              plan,
              LLVMGetOperand(body->index, 0),
              LLVMGetOperand(body->index, 1),
              .scalar = LLVMGetEntryBasicBlock(body->function),
              .done = LLVMAppendBasicBlockInContext(b->context, body->function, "done")};
  if (plan && (d.refill = refill_plan(body, plan)))
    report(REPORT_ANALYSIS, VECTORIZE_PASS, "Refilled", body->index,
           "lanes that leave the inner loop are refilled, where its trip counts differ much");
  build_before(b, body->index);
  build_at_end(b, d.done);
  LLVMBuildRetVoid(b->llvm);
  build_at_end(b, LLVMInsertBasicBlockInContext(b->context, d.scalar, "start"));
  d.position = build_local(b, b->i64);
  move_to(&d, d.lo);
  if (plan)
    surround_with_folds(&d);
  Value segment_call = body->segment ? enter_segment(&d) : NULL;
  if (plan)
    emit_vector_loops(&d);
  else
    LLVMBuildBr(b->llvm, d.scalar);
  EACH_INSTRUCTION (local, d.scalar)
    if (LLVMIsAAllocaInst(local) && LLVMIsConstant(LLVMGetOperand(local, 0)))
      llvm_move_before(local, d.position);
  close_scalar_loop(&d, &returns);
  if (segment_call && llvm_inline_call(segment_call))
    llvm_delete_function(context->host, body->segment);
  llvm_remove_unreachable_blocks(body->function);
  return d.refill ? refill_outline(context, d.chunks, d.after_chunks) : NULL;
}
