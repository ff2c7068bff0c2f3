// Emits what runs before a streamed loop. Each test that fails leads to a plain copy of the loop.
//
//   if (long enough && more bytes than the cache keeps && arrays apart && streams_open(&state))
//     the loop, for chunks.c
//   else
//     its copy
#include "passes/ir/notes.h"
#include "passes/ir/transfers.h"
#include "passes/ir/utilities.h"
#include "passes/ir/versions.h"
#include "passes/stage/stage.h"
#include "passes/stream/plan.h"

void build_requirement(Builder *b, Value before, Value condition, Block otherwise) {
  Block rest = build_gap_before(b, before);
  LLVMBuildCondBr(b->llvm, condition, rest, otherwise);
  build_before(b, before);
}

static Value build_size(Builder *b, Value value, bool is_signed) {
  return LLVMBuildIntCast2(b->llvm, value, b->size, is_signed, "");
}

Value build_is_long(Builder *b, Value repeats, int64_t least_count) {
  return build_compare(b, build_size(b, repeats, false), LLVMIntUGE, ir_int(b->size, least_count));
}

static Value build_lesser(Builder *b, Value left, Value right) {
  return build_select(b, build_compare(b, left, LLVMIntSLT, right), left, right);
}

static Value build_greater(Builder *b, Value left, Value right) {
  return build_select(b, build_compare(b, left, LLVMIntSGT, right), left, right);
}

static Value build_magnitude(Builder *b, Value value) {
  return build_greater(b, value, LLVMBuildNeg(b->llvm, value, ""));
}

static Value expand(const Plan *plan, Formula formula) {
  return formula ? formula_expand(plan->evolution, formula, plan->root.entry)
                 : ir_int(plan->context->builder->size, 0);
}

// Gives the loop a counter if it has none, and computes its count before `at`, by default its
// entry.
static void prepare_counted(const Plan *plan, Counted *counted, Value at) {
  Builder *b = plan->context->builder;
  Block preheader = loop_preheader(counted->loop), latch = loop_latch(counted->loop);
  if (counted->entry)
    return;
  counted->entry = LLVMGetBasicBlockTerminator(preheader);
  counted->back = LLVMGetBasicBlockTerminator(latch);
  at = at ? at : counted->entry;
  Value repeats = formula_expand(plan->evolution, counted->repeats, at);
  build_before(b, at);
  counted->count = build_add(b, build_size(b, repeats, false), ir_int(b->size, 1));
  if (!counted->counter) {
    build_before(b, LLVMGetFirstInstruction(loop_header(counted->loop)));
    counted->counter = LLVMBuildPhi(b->llvm, b->size, "");
    build_before(b, counted->back);
    ir_add_incoming(counted->counter, ir_int(b->size, 0), preheader);
    ir_add_incoming(counted->counter, build_add(b, counted->counter, ir_int(b->size, 1)), latch);
  }
  counted->first = ir_incoming(counted->counter, preheader);
}

// Whether the loop's entry needs to know where the track lies.
static bool is_placed(const Plan *plan, const Track *track) {
  VEC_EACH (check, &plan->checks)
    if (check->other == track)
      return true;
  return track->on_chip;
}

static void expand_track(const Plan *plan, Track *track) {
  Builder *b = plan->context->builder;
  bool has_run = track->inner && track->course == COURSE_STEPS;
  if (track->inner)
    prepare_counted(plan, &track->inner->counted, has_run ? plan->root.entry : NULL);
  track->start_value = expand(plan, track->start);
  track->step_value =
      track->course == COURSE_ROWS ? ir_int(b->size, track->inner_step) : expand(plan, track->step);
  track->width = ir_int(b->size, track->high - track->low);
  build_before(b, plan->root.entry);
  if (has_run)
    track->width =
        build_add(b, ir_int(b->size, track->high - track->low - track->inner_step),
                  build_mul(b, track->inner->counted.count, ir_int(b->size, track->inner_step)));
}

typedef struct Entry {
  Plan *plan;
  Builder *b;
  Block plain;
  Value table, table_step; // where the first row's end is noted, and how far on the next one's is
  Value first[CURSORS], count[CURSORS];
} Entry;

static void require(const Entry *e, Value condition) {
  build_requirement(e->b, e->plan->root.entry, condition, e->plain);
}

static int cursor_of(const Track *track) {
  return track->course == COURSE_ROWS ? CURSOR_ROWS : CURSOR_LOOP;
}

static Value build_row_end(const Entry *e, Value row) {
  Builder *b = e->b;
  Value end = LLVMBuildLoad2(b->llvm, LLVMTypeOf(e->plan->rows->high),
                             build_offset(b, e->table, build_mul(b, row, e->table_step)), "");
  LLVMSetAlignment(end, 1);
  return build_size(b, end, e->plan->rows->is_signed);
}

static void find_rows(Entry *e) {
  const Inner *rows = e->plan->rows;
  Builder *b = e->b;
  Value first =
      LLVMIsAPHINode(rows->low)
          ? build_size(b, ir_incoming(rows->low, LLVMGetInstructionParent(e->plan->root.entry)),
                       rows->is_signed)
          : build_row_end(e, ir_int(b->size, -1));
  Value end = build_row_end(e, build_sub(b, e->count[CURSOR_LOOP], ir_int(b->size, 1)));
  require(e, build_compare(b, first, rows->is_signed ? LLVMIntSLT : LLVMIntULT, end));
  e->first[CURSOR_ROWS] = first;
  e->count[CURSOR_ROWS] = build_sub(b, end, first);
}

static void require_gain(const Entry *e) {
  Plan *plan = e->plan;
  Builder *b = e->b;
  Value bytes = ir_int(b->size, 0),
        line = ir_int(b->size, plan->context->machine->figures.cache.line);
  VEC_EACH (track, &plan->tracks) {
    if (!track->on_chip || track->is_object)
      continue;
    Value each = build_lesser(b, build_magnitude(b, track->step_value),
                              build_greater(b, track->width, line));
    Value own = build_mul(b, each, e->count[cursor_of(track)]);
    const Track *earlier = stream_before(plan, track);
    if (earlier)
      own = build_lesser(
          b, own, build_magnitude(b, build_sub(b, track->start_value, earlier->start_value)));
    bytes = build_add(b, bytes, own);
  }
  Value overhead = build_mul(b, e->count[CURSOR_LOOP], ir_int(b->size, plan_overhead_bytes(plan)));
  if (plan->least_bytes)
    require(e, build_compare(b, bytes, LLVMIntSGE,
                             build_greater(b, overhead, ir_int(b->size, plan->least_bytes))));
}

// Repeats before the loop the loads that lead to a steady pointer.
static Value build_base(const Entry *e, Value pointer) {
  if (!LLVMIsAInstruction(pointer) || !map_get(&e->plan->copies, pointer))
    return pointer;
  Value early = LLVMInstructionClone(pointer);
  LLVMSetOperand(early, 0, build_base(e, LLVMGetOperand(pointer, 0)));
  LLVMInsertIntoBuilder(e->b->llvm, early);
  llvm_drop_assumptions(early);
  return early;
}

static void place_track(const Entry *e, Track *track) {
  Builder *b = e->b;
  Value zero = ir_int(b->size, 0), step = track->step_value;
  Value offset = build_add(b, track->start_value, ir_int(b->size, track->low));
  if (track->course == COURSE_ROWS)
    offset = build_add(b, offset, build_mul(b, e->first[CURSOR_ROWS], step));
  track->memory = build_offset(b, build_base(e, track->base), offset);
  Value address = LLVMBuildPtrToInt(b->llvm, track->memory, b->size, "");
  Value travel = build_mul(b, build_sub(b, e->count[cursor_of(track)], ir_int(b->size, 1)), step);
  track->lowest = build_add(b, address, build_lesser(b, travel, zero));
  track->beyond = build_add(b, build_add(b, address, build_greater(b, travel, zero)), track->width);
  Value backwards = LLVMBuildNeg(b->llvm, track->width, "");
  track->chip_step = track->course == COURSE_ROWS
                         ? step
                         : build_greater(b, build_lesser(b, step, track->width), backwards);
  if (track->on_chip && track->writes && track->step)
    require(e, build_compare(b, build_magnitude(b, step), LLVMIntSGE, track->width));
}

// The range of an access that seldom runs may be wild enough to wrap around.
static void require_apart(const Entry *e, const Track *staged, const Track *other) {
  Builder *b = e->b;
  Value is_above = build_compare(b, build_sub(b, other->lowest, staged->lowest), LLVMIntUGE,
                                 build_sub(b, staged->beyond, staged->lowest));
  Value is_below = build_compare(b, build_sub(b, staged->lowest, other->lowest), LLVMIntUGE,
                                 build_sub(b, other->beyond, other->lowest));
  require(e, LLVMBuildFreeze(b->llvm, build_and(b, is_above, is_below), ""));
}

static void describe_stream(const Entry *e, const Track *track) {
  Builder *b = e->b;
  Value fields[] = {track->memory,
                    track->step_value,
                    track->width,
                    track->chip_step,
                    ir_int(b->size, cursor_of(track)),
                    ir_int(b->size, track->reads),
                    ir_int(b->size, track->writes)};
  for (int i = 0; i < COUNT_OF(fields); i++)
    build_store_word(b, e->plan->state, STREAM_WORD(track->stream, memory) + i, fields[i]);
}

static void open_streams(const Entry *e) {
  Plan *plan = e->plan;
  Builder *b = e->b;
  const Figures *figures = &plan->context->machine->figures;
  int count = 0;
  VEC_EACH (track, &plan->tracks)
    track->stream = track->on_chip ? count++ : -1;
  plan->state = build_words(b, STREAM_WORD(count, memory));
  Value fields[] = {transfers_of(plan->context->arena, b->module),
                    ir_int(b->size, figures->onchip.size), ir_int(b->size, figures->onchip.page),
                    ir_int(b->size, figures->cache.line), ir_int(b->size, count)};
  for (int i = 0; i < COUNT_OF(fields); i++)
    build_store_word(b, plan->state, i, fields[i]);
  for (int i = 0; i < CURSORS; i++) {
    build_store_word(b, plan->state, CURSOR_WORD(i, first), e->first[i]);
    build_store_word(b, plan->state, CURSOR_WORD(i, count), e->count[i]);
  }
  Texts names = {0};
  VEC_EACH (track, &plan->tracks)
    if (track->on_chip) {
      describe_stream(e, track);
      VEC_PUSH(plan->context->arena, &names, track->name ? track->name : "");
    }
  Value opened = build_call(b, "__pagelane_streams_open", b->size, VALUES(plan->state));
  VEC_PUSH(plan->context->arena, &names, "iterations");
  VEC_PUSH(plan->context->arena, &names, "inner iterations");
  notes_label_call(plan->context->arena, opened, names);
  require(e, LLVMBuildIsNotNull(b->llvm, opened, ""));
}

// Formulas are expanded first, while the analyses still describe the function.
static Entry expand_formulas(Plan *plan) {
  Builder *b = plan->context->builder;
  Value zero = ir_int(b->size, 0);
  prepare_counted(plan, &plan->root, NULL);
  Entry e = {plan, b, .first = {plan->root.first, zero}, .count = {plan->root.count, zero}};
  VEC_EACH (track, &plan->tracks)
    if (is_placed(plan, track))
      expand_track(plan, track);
  if (plan->rows) {
    Formula start, step;
    formula_recurrence(formula_of(plan->evolution, accessed_pointer(plan->rows->high)), &start,
                       &step);
    e.table = expand(plan, start);
    e.table_step = expand(plan, step);
  }
  return e;
}

static void require_inner_loops(const Entry *e) {
  Map required = {0};
  VEC_EACH (track, &e->plan->tracks) {
    Inner *inner = track->inner;
    if (!is_placed(e->plan, track) || !inner || !inner->is_certain || !inner->guard ||
        map_get(&required, inner))
      continue;
    map_put(e->plan->context->arena, &required, inner, inner);
    require(e, inner->enters ? inner->guard : build_not(e->b, inner->guard));
  }
}

void emit_entry(Plan *plan) {
  Builder *b = plan->context->builder;
  Entry e = expand_formulas(plan);
  e.plain = copy_loop(plan->context->arena, plan->context->builder, plan->evolution,
                      plan->root.loop, &plan->copies);
  loop_set_property(plan->root.loop, STAGE_OFF_PROPERTY, 1);
  build_before(b, plan->root.entry);
  require(&e,
          build_is_long(b, build_sub(b, plan->root.count, ir_int(b->size, 1)), plan->least_count));
  require_inner_loops(&e);
  if (plan->rows)
    find_rows(&e);
  require_gain(&e);
  VEC_EACH (track, &plan->tracks)
    if (is_placed(plan, track))
      place_track(&e, track);
  VEC_EACH (check, &plan->checks)
    require_apart(&e, check->staged, check->other);
  open_streams(&e);
}
