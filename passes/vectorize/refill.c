// The stages that refill.h describes, and the probes that decide whether a chunk takes them.
//
// If lanes stay in the loop for `life` trips, a round of k trips wastes k / 2 for each that leaves,
// and closing ranks costs round_cost * life / k. The sum is least at k = sqrt(2 round_cost life),
// where it is k. Each round measures `life` for the next.
#include "passes/vectorize/refill.h"

static Value load(Builder *b, Value variable) {
  return LLVMBuildLoad2(b->llvm, LLVMGetAllocatedType(variable), variable, "");
}

static void store(Builder *b, Value variable, Value value) {
  LLVMBuildStore(b->llvm, value, variable);
}

static void clear(Builder *b, Value variable) { store(b, variable, ir_int(b->i64, 0)); }

static void increase(Builder *b, Value variable, Value amount) {
  store(b, variable, build_add(b, load(b, variable), amount));
}

static Value real(Builder *b, double value) {
  return LLVMConstReal(LLVMFloatTypeInContext(b->context), value);
}

static Value to_real(Builder *b, Value count) {
  return LLVMBuildSIToFP(b->llvm, count, LLVMFloatTypeInContext(b->context), "");
}

static Value ratio(Builder *b, Value above, Value below) {
  return LLVMBuildFDiv(b->llvm, to_real(b, above), to_real(b, below), "");
}

static Value round_length(Builder *b, const Refill *refill, Value busy_lanes, Value lanes_left) {
  Value life = ratio(b, busy_lanes, lanes_left);
  Value square = LLVMBuildFMul(b->llvm, life, real(b, 2 * refill->round_cost), "");
  Value root = build_intrinsic(b, "llvm.sqrt", TYPES(LLVMTypeOf(square)), VALUES(square));
  return build_add(b, LLVMBuildFPToSI(b->llvm, root, b->i64, ""), ir_int(b->i64, 1));
}

static Value first_round_length(Builder *b, const Refiller *r) {
  return round_length(b, r->refill, load(b, r->needed), load(b, r->probed));
}

static Value count_trip(Emitter *e) {
  const Refiller *r = e->detour->context;
  increase(e->b, r->ran, lanes_in(e, e->parts));
  EACH_PART (e)
    increase(e->b, r->needed, count_lanes(e->b, lanes_mask(e)));
  return ir_int(e->b->i1, -1);
}

static void probe(Emitter *e) { emit_trips(e, e->detour->header, count_trip); }

static Value share(Builder *b, Value value, int parts) {
  return LLVMBuildUDiv(b->llvm, value, ir_int(b->i64, parts), "");
}

// Earlier probes still count, less and less.
void refiller_start_probes(Emitter *e, Refiller *r) {
  Builder *b = e->b;
  Value counts[] = {r->probed, r->ran, r->needed};
  for (int i = 0; i < COUNT_OF(counts); i++)
    store(b, counts[i], build_sub(b, load(b, counts[i]), share(b, load(b, counts[i]), 4)));
  increase(b, r->probed, lanes_in(e, e->parts * REFILL_PROBE_STEPS));
}

// In trips of one lane. The last lanes of a chunk idle for about as long as a step takes, and a
// small gain may be chance.
Value refiller_pays(Emitter *e, Refiller *r, Value count) {
  enum { LEAST_GAIN = 16 }; // one part in so many
  Builder *b = e->b;
  Value ran = load(b, r->ran);
  Value extra =
      build_add(b, first_round_length(b, r), ir_int(b->i64, (int64_t)r->refill->fixed_cost));
  Value tail = LLVMBuildUDiv(b->llvm, build_mul(b, ran, lanes_in(e, e->parts)), count, "");
  Value cost = build_add(b, load(b, r->needed), build_mul(b, extra, load(b, r->probed)));
  return build_compare(b, build_add(b, cost, tail), LLVMIntULT,
                       build_sub(b, ran, share(b, ran, LEAST_GAIN)));
}

void refiller_start_chunk(Emitter *e, Refiller *r, Value start) {
  r->start = start;
  for (int i = 0; i < r->refill->uniforms.count; i++) // or LLVM would keep the last chunk's
    store(e->b, r->uniforms[i], LLVMConstNull(LLVMGetAllocatedType(r->uniforms[i])));
  clear(e->b, r->waiting.count);
  clear(e->b, r->finished.count);
}

static Value step_place(Emitter *e, const Refiller *r) {
  return build_sub(e->b, scalar_of(e, e->body->index), r->start);
}

static bool is_loop_variable(const Refill *refill, Value value) {
  return LLVMGetInstructionParent(value) == refill->header->block;
}

static Value on_entry(const Refill *refill, Value value) {
  return is_loop_variable(refill, value) ? ir_incoming(value, refill->header->parent->block)
                                         : value;
}

static Value *new_row(Emitter *e, const Queue *queue) {
  return ARENA_ARRAY(e->arena, Value, queue->columns.count);
}

static void enter(Emitter *e) {
  Builder *b = e->b;
  const Refiller *r = e->detour->context;
  const Refill *refill = r->refill;
  Mask entering = arrived_lanes(e, refill->header);
  for (int i = 0; i < refill->uniforms.count; i++)
    store(b, r->uniforms[i], scalar_of(e, on_entry(refill, refill->uniforms.items[i])));
  Value first = LLVMBuildTrunc(b->llvm, step_place(e, r), b->i32, "");
  EACH_PART (e) {
    Value *row = new_row(e, &r->waiting);
    row[0] = build_add(b, lanes_splat(e, first), lanes_ramp(e, b->i32, 1));
    for (int i = 0; i < refill->carried.count; i++)
      row[1 + i] = vector_of(e, on_entry(refill, refill->carried.items[i]));
    queue_append(e, &r->waiting, row, entering.parts[e->part]);
  }
}

static void resume_value(Emitter *e, const Refill *refill, Value value, Value saved) {
  if (is_loop_variable(refill, value))
    phi_pass(e, value, saved);
  else
    map_put(e->arena, body_is_varying(e->body, value) ? &e->vectors[e->part] : &e->scalars, value,
            saved);
}

static void resume(Emitter *e, const Refiller *r, Value row, const Value *uniforms) {
  const Refill *refill = r->refill;
  for (int i = 0; i < refill->uniforms.count; i++)
    resume_value(e, refill, refill->uniforms.items[i], uniforms[i]);
  EACH_PART (e) {
    lanes_arrive(e, refill->header, lanes_mask(e));
    for (int i = 0; i < refill->carried.count; i++)
      resume_value(e, refill, refill->carried.items[i],
                   column_read(e, &r->waiting.columns.items[1 + i], row));
  }
}

static Value spend_trip(Emitter *e) {
  const Refiller *r = e->detour->context;
  increase(e->b, r->allowed, ir_int(e->b->i64, -1));
  return LLVMBuildIsNotNull(e->b->llvm, load(e->b, r->allowed), "");
}

static Value exit_taken(Emitter *e, const Refill *refill) {
  Value taken = lanes_splat(e, ir_int(e->b->i32, 0));
  int part = e->part;
  for (int i = 1; i < refill->exits.count; i++) {
    Mask leaving = arrived_lanes(e, refill->exits.items[i]);
    e->part = part;
    taken = build_select(e->b, leaving.parts[part], lanes_splat(e, ir_int(e->b->i32, i)), taken);
  }
  return taken;
}

static void retire(Emitter *e, const Refiller *r, Value place, Value leaving) {
  const Refill *refill = r->refill;
  Value *row = new_row(e, &r->finished), *next = row;
  *next++ = place;
  VEC_EACH (phi, &refill->results)
    *next++ = phi_passed(e, *phi);
  if (refill->exits.count > 1)
    *next = exit_taken(e, refill);
  queue_append(e, &r->finished, row, leaving);
}

// Rows move only towards the front, and so never onto those that are still to be read.
static void suspend(Emitter *e, const Refiller *r, Value from, Value repeats) {
  Builder *b = e->b;
  const Refill *refill = r->refill;
  Mask arrived = arrived_lanes(e, refill->header);
  EACH_PART (e) {
    Value *row = new_row(e, &r->waiting), none = LLVMConstNull(lanes_type(e, b->i1));
    Value staying = build_select(b, repeats, arrived.parts[e->part], none);
    for (int i = 0; i < r->waiting.columns.count; i++)
      row[i] = i && is_loop_variable(refill, refill->carried.items[i - 1])
                   ? phi_passed(e, refill->carried.items[i - 1])
                   : column_read(e, &r->waiting.columns.items[i], from);
    queue_append(e, &r->waiting, row, staying);
    retire(e, r, row[0], build_and(b, lanes_mask(e), build_not(b, staying)));
  }
  for (int i = 0; i < refill->uniforms.count; i++)
    if (is_loop_variable(refill, refill->uniforms.items[i]))
      store(b, r->uniforms[i],
            build_select(b, repeats, phi_passed(e, refill->uniforms.items[i]),
                         load(b, r->uniforms[i])));
}

// for (row = 0; row < count; row += stride), between rows_begin and rows_end.
typedef struct Rows {
  Value row;
  Block top, done;
} Rows;

static Rows rows_begin(Builder *b, Value count, const char *name) {
  Block before = build_current_block(b), done = build_block(b, ""), top = build_block(b, name);
  LLVMBuildCondBr(b->llvm, LLVMBuildIsNotNull(b->llvm, count, ""), top, done);
  build_at_end(b, top);
  Rows rows = {LLVMBuildPhi(b->llvm, b->i64, ""), top, done};
  ir_add_incoming(rows.row, ir_int(b->i64, 0), before);
  return rows;
}

static void rows_end(Builder *b, const Rows *rows, Value count, Value stride) {
  Value next = build_add(b, rows->row, stride);
  ir_add_incoming(rows->row, next, build_current_block(b));
  LLVMBuildCondBr(b->llvm, build_compare(b, next, LLVMIntULT, count), rows->top, rows->done);
  build_at_end(b, rows->done);
}

static void run_round(Emitter *e, const Refiller *r, Value count, Value length) {
  Builder *b = e->b;
  Value *uniforms = ARENA_ARRAY(e->arena, Value, r->refill->uniforms.count);
  for (int i = 0; i < r->refill->uniforms.count; i++)
    uniforms[i] = load(b, r->uniforms[i]);
  clear(b, r->waiting.count);
  Rows steps = rows_begin(b, count, "refill.step");
  EACH_PART (e)
    e->mask.parts[e->part] = leading_lanes(e, build_sub(b, count, steps.row));
  resume(e, r, steps.row, uniforms);
  store(b, r->allowed, length);
  suspend(e, r, steps.row, emit_trips(e, r->refill->header, spend_trip));
  rows_end(b, &steps, count, lanes_in(e, e->parts));
}

static void sort_finished(Builder *b, const Refiller *r) {
  Value count = load(b, r->finished.count);
  const Column *from = r->finished.columns.items;
  Rows rows = rows_begin(b, count, "refill.sort");
  Value place = LLVMBuildZExt(b->llvm, column_word(b, from, rows.row), b->i64, "");
  VEC_EACH (to, &r->sorted.columns)
    column_copy(b, to, place, ++from, rows.row);
  rows_end(b, &rows, count, ir_int(b->i64, 1));
}

// A round that few have left says little about the next, which is at most twice as long.
static Value next_length(Builder *b, const Refill *refill, Value length, Value before,
                         Value after) {
  Value left = build_add(b, build_sub(b, before, after), ir_int(b->i64, 1));
  Value best = round_length(b, refill, build_mul(b, length, before), left);
  return build_intrinsic(b, "llvm.umin", TYPES(b->i64), VALUES(best, build_add(b, length, length)));
}

void refiller_run_rounds(Emitter *e, Refiller *r) {
  Builder *b = e->b;
  Detour detour = {.header = r->refill->header, .context = r, .leaves_often = true};
  Emitter shuffled = *e;
  shuffled.body = &r->refill->shuffled;
  shuffled.detour = &detour;
  Value variable = build_local(b, b->i64);
  store(b, variable, first_round_length(b, r));
  Block done = build_block(b, ""), top = build_block(b, "refill.round");
  LLVMBuildBr(b->llvm, top);
  build_at_end(b, top);
  Value count = load(b, r->waiting.count), length = load(b, variable);
  Value is_last = build_compare(b, count, LLVMIntULE, lanes_in(e, e->parts));
  run_round(&shuffled, r, count, build_select(b, is_last, ir_int(b->i64, -1), length));
  Value staying = load(b, r->waiting.count);
  store(b, variable, next_length(b, r->refill, length, count, staying));
  LLVMBuildCondBr(b->llvm, LLVMBuildIsNotNull(b->llvm, staying, ""), top, done);
  build_at_end(b, done);
  sort_finished(b, r);
}

static void finish(Emitter *e) {
  Builder *b = e->b;
  const Refiller *r = e->detour->context;
  const Refill *refill = r->refill;
  Mask entering = arrived_lanes(e, refill->header);
  expect_all(e, &refill->header->followers);
  EACH_PART (e) {
    const Column *column = r->sorted.columns.items;
    VEC_EACH (phi, &refill->results)
      phi_pass(e, *phi, column_read(e, column++, step_place(e, r)));
    for (int i = 0; refill->exits.count > 1 && i < refill->exits.count; i++) {
      Value takes = build_compare(b, column_read(e, column, step_place(e, r)), LLVMIntEQ,
                                  lanes_splat(e, ir_int(b->i32, i)));
      lanes_arrive(
          e, refill->exits.items[i],
          build_select(b, entering.parts[e->part], takes, LLVMConstNull(LLVMTypeOf(takes))));
    }
  }
}

static void add_result_columns(Emitter *e, Queue *queue, const Refill *refill) {
  VEC_EACH (phi, &refill->results)
    queue_add_column(e, queue, LLVMTypeOf(*phi), refill->chunk);
  if (refill->exits.count > 1)
    queue_add_column(e, queue, e->b->i32, refill->chunk);
}

Refiller *refiller_create(Emitter *e, const Refill *refill) {
  Builder *b = e->b;
  Refiller *r = ARENA_NEW(e->arena, Refiller);
  *r = (Refiller){.refill = refill,
                  .probe = {refill->header, probe, .context = r},
                  .enter = {refill->header, enter, r, .is_last = true},
                  .finish = {refill->header, finish, .context = r},
                  .uniforms = ARENA_ARRAY(e->arena, Value, refill->uniforms.count)};
  Value *counts[] = {&r->waiting.count, &r->finished.count, &r->probed,
                     &r->ran,           &r->needed,         &r->allowed};
  for (int i = 0; i < COUNT_OF(counts); i++)
    clear(b, *counts[i] = build_local(b, b->i64));
  for (int i = 0; i < refill->uniforms.count; i++)
    r->uniforms[i] = build_local(b, LLVMTypeOf(refill->uniforms.items[i]));
  queue_add_column(e, &r->waiting, b->i32, refill->chunk);
  VEC_EACH (value, &refill->carried)
    queue_add_column(e, &r->waiting, LLVMTypeOf(*value), refill->chunk);
  queue_add_column(e, &r->finished, b->i32, refill->chunk);
  add_result_columns(e, &r->finished, refill);
  add_result_columns(e, &r->sorted, refill);
  return r;
}
