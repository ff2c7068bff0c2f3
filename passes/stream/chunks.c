// Cuts a loop into the chunks that the runtime shows on chip, and sends its accesses there. An
// iteration has no more operations than before.
//
//   do                             do {
//     s += a[i];           =>        seek(&state, i);  a' = origin;  stop = shown_end;
//   while (++i != n);                do s += a'[i]; while (++i != stop);
//                                  } while (i != n);
//                                  close(&state, n);
//
// A loop over a row is cut likewise, but seeks only when it has left what is shown.
#include "passes/ir/utilities.h"
#include "passes/stream/plan.h"

enum { CHIP_ALIGNMENT = 8 };

typedef struct Chunks {
  Value head;  // code before this runs at the start of each chunk
  Value start; // the counter there
  Value end;   // the counter after the whole loop
  Value counter, next;
  Map phis; // each phi of the old header -> that of the loop over a chunk
} Chunks;

static Value build_phi_like(Builder *b, Value phi, Block block) {
  build_before(b, LLVMGetFirstInstruction(block));
  return LLVMBuildPhi(b->llvm, LLVMTypeOf(phi), "");
}

// The old header and back edge become those of the loop over chunks. The loop over one chunk still
// lacks its back edge.
static Chunks split_loop(Plan *plan, Counted *counted) {
  Builder *b = plan->context->builder;
  Block header = LLVMGetInstructionParent(counted->counter);
  Block tail = llvm_split_block(counted->back), body = llvm_split_block(ir_first_non_phi(header));
  Block latch = ir_predecessors(plan->context->arena, tail).items[0];
  Chunks chunks = {.head = LLVMGetBasicBlockTerminator(header), .start = counted->counter};
  EACH_PHI (phi, header) {
    Value inner = build_phi_like(b, phi, body);
    LLVMReplaceAllUsesWith(phi, inner);
    map_put(plan->context->arena, &chunks.phis, phi, inner);
  }
  EACH_PHI (phi, header) {
    ir_add_incoming(map_get(&chunks.phis, phi), phi, header);
    ir_add_incoming(map_get(&chunks.phis, phi), ir_incoming(phi, tail), latch);
  }
  chunks.counter = map_get(&chunks.phis, counted->counter);
  chunks.next = ir_incoming(chunks.counter, latch);
  build_before(b, counted->entry);
  chunks.end = build_add(b, ir_incoming(chunks.start, LLVMGetInstructionParent(counted->entry)),
                         counted->count);
  build_before(b, counted->back);
  bool goes_on = LLVMGetSuccessor(counted->back, 0) == header;
  LLVMSetCondition(counted->back,
                   build_compare(b, chunks.next, goes_on ? LLVMIntNE : LLVMIntEQ, chunks.end));
  return chunks;
}

static void close_chunk(Plan *plan, const Counted *counted, const Chunks *chunks, Value stop) {
  Builder *b = plan->context->builder;
  Block tail = LLVMGetInstructionParent(counted->back);
  Value jump = LLVMGetBasicBlockTerminator(ir_predecessors(plan->context->arena, tail).items[0]);
  build_before(b, jump);
  Value back = LLVMBuildCondBr(b->llvm, build_compare(b, chunks->next, LLVMIntNE, stop),
                               LLVMGetInstructionParent(chunks->counter), tail);
  unsigned properties = ir_metadata_kind(b->context, "llvm.loop");
  LLVMSetMetadata(back, properties, LLVMGetMetadata(counted->back, properties));
  LLVMInstructionEraseFromParent(jump);
}

// Gives a new block that runs before `before` unless `condition` holds, and moves the builder
// there.
static void build_unless(Builder *b, Value before, Value condition) {
  Block aside = build_block(b, "stream.aside");
  build_requirement(b, before, condition, aside);
  build_at_end(b, aside);
  build_before(b, LLVMBuildBr(b->llvm, LLVMGetInstructionParent(before)));
}

static Value build_word(Plan *plan, Type type, int index) {
  Builder *b = plan->context->builder;
  return LLVMBuildLoad2(b->llvm, type, build_word_address(b, plan->state, index), "");
}

static void build_seek(Plan *plan, int cursor, const Chunks *chunks) {
  Builder *b = plan->context->builder;
  build_call(b, "__pagelane_streams_seek", b->void_type,
             VALUES(plan->state, ir_int(b->size, cursor), chunks->start, chunks->end));
}

static void build_close(Plan *plan, Value position) {
  Builder *b = plan->context->builder;
  build_call(b, "__pagelane_streams_close", b->void_type, VALUES(plan->state, position));
}

// In the form that an access computes for free, where the step allows.
static Value build_steps(Builder *b, Value pointer, Value count, Value step) {
  int64_t bytes;
  if (!ir_constant(step, &bytes) || !bytes)
    return build_offset(b, pointer, build_mul(b, count, step));
  count = bytes < 0 ? LLVMBuildNeg(b->llvm, count, "") : count;
  return LLVMBuildGEP2(b->llvm, LLVMArrayType2(b->i8, bytes < 0 ? -bytes : bytes), pointer, &count,
                       1, "");
}

static void redirect(Value access, Value address, uint64_t moved_by) {
  uint64_t bits = moved_by | LLVMGetAlignment(access) | CHIP_ALIGNMENT;
  LLVMSetOperand(access, LLVMIsAStoreInst(access) != NULL, address);
  LLVMSetAlignment(access, bits & -bits);
}

static void redirect_stream(Builder *b, const Track *track, Value origin, Value counter) {
  int64_t step;
  if (!ir_constant(track->chip_step, &step))
    step = 1;
  VEC_EACH (site, &track->sites) {
    int64_t offset = site->offset - track->low;
    build_before(b, site->access);
    Value address = build_steps(b, origin, counter, track->chip_step);
    if (track->inner && track->course == COURSE_STEPS) {
      Value index = track->inner->counted.counter, each = ir_int(b->size, track->inner_step);
      Value first = ir_incoming(index, LLVMGetInstructionParent(track->inner->counted.entry));
      address = build_steps(b, address, LLVMBuildNeg(b->llvm, first, ""), each);
      address = build_steps(b, address, index, each);
    }
    redirect(site->access, build_offset(b, address, ir_int(b->size, offset)),
             step | offset | track->inner_step);
  }
}

// `address` as it would be if `base` were `origin`.
static Value build_rebased(Builder *b, Value address, Value base, Value origin) {
  if (address == base)
    return origin;
  if (!LLVMIsAGetElementPtrInst(address))
    return build_offset(b, origin, LLVMBuildPtrDiff2(b->llvm, b->i8, address, base, ""));
  Value moved = LLVMInstructionClone(address);
  LLVMSetOperand(moved, 0, build_rebased(b, LLVMGetOperand(address, 0), base, origin));
  LLVMInsertIntoBuilder(b->llvm, moved);
  llvm_drop_assumptions(moved);
  return moved;
}

static void redirect_pinned(Builder *b, const Track *track, Value origin) {
  VEC_EACH (site, &track->sites) {
    build_before(b, site->access);
    redirect(site->access, build_rebased(b, accessed_pointer(site->access), track->base, origin),
             0);
  }
}

// A variable that holds what the runtime last showed of the rows. It is 0 before the loop.
static Value keep_shown(Plan *plan, Values *locals, Value value, Value head) {
  Builder *b = plan->context->builder;
  Block aside = build_current_block(b);
  Value local = build_local(b, LLVMTypeOf(value));
  VEC_PUSH(plan->context->arena, locals, local);
  LLVMBuildStore(b->llvm, value, local);
  build_before(b, plan->root.entry);
  LLVMBuildStore(b->llvm, LLVMConstNull(LLVMTypeOf(value)), local);
  build_before(b, head);
  Value kept = LLVMBuildLoad2(b->llvm, LLVMTypeOf(value), local, "");
  build_before(b, LLVMGetBasicBlockTerminator(aside));
  return kept;
}

static void cut_rows(Plan *plan, Values *locals) {
  Builder *b = plan->context->builder;
  Chunks chunks = split_loop(plan, &plan->rows->counted);
  Block header = LLVMGetInstructionParent(chunks.head);
  build_before(b, chunks.head);
  build_unless(b, chunks.head, LLVMGetPoison(b->i1));
  Block aside = build_current_block(b);
  Value test = LLVMGetBasicBlockTerminator(header);
  build_seek(plan, CURSOR_ROWS, &chunks);
  Value first = build_word(plan, b->size, CURSOR_WORD(CURSOR_ROWS, shown_first));
  Value end = build_word(plan, b->size, CURSOR_WORD(CURSOR_ROWS, shown_end));
  Value length = keep_shown(plan, locals, build_sub(b, end, first), test);
  first = keep_shown(plan, locals, first, test);
  end = keep_shown(plan, locals, end, chunks.head);
  VEC_EACH (track, &plan->tracks) {
    if (!track->on_chip || track->course != COURSE_ROWS)
      continue;
    build_before(b, LLVMGetBasicBlockTerminator(aside));
    Value origin = build_word(plan, b->pointer, STREAM_WORD(track->stream, origin));
    redirect_stream(b, track, keep_shown(plan, locals, origin, chunks.head), chunks.counter);
  }
  build_before(b, test);
  LLVMSetCondition(test, build_compare(b, build_sub(b, chunks.start, first), LLVMIntULT, length));
  build_before(b, chunks.head);
  close_chunk(plan, &plan->rows->counted, &chunks,
              build_intrinsic(b, "llvm.smin", TYPES(b->size), VALUES(end, chunks.end)));
}

// The way to the plain loop, which starts the current iteration again.
static Block build_retreat(Plan *plan, const Chunks *chunks) {
  Builder *b = plan->context->builder;
  Block header = LLVMGetInstructionParent(chunks->start),
        retreat = build_block(b, "stream.retreat");
  Value plain = map_get(&plan->copies, LLVMBasicBlockAsValue(header));
  build_at_end(b, retreat);
  build_close(plan, chunks->counter);
  LLVMBuildBr(b->llvm, LLVMValueAsBasicBlock(plain));
  EACH_PHI (phi, header)
    ir_add_incoming(map_get(&plan->copies, phi), map_get(&chunks->phis, phi), retreat);
  return retreat;
}

static void build_guard(Plan *plan, const Pair *guard, Block retreat) {
  Builder *b = plan->context->builder;
  Value address = accessed_pointer(guard->other->sites.items[0].access);
  build_before(b, plan->root.entry);
  Value lowest = build_sub(b, guard->staged->lowest, ir_int(b->size, guard->other->high - 1));
  Value length = build_sub(b, guard->staged->beyond, lowest);
  Value after = LLVMGetNextInstruction(address);
  build_before(b, after);
  Value number = LLVMBuildFreeze(b->llvm, LLVMBuildPtrToInt(b->llvm, address, b->size, ""), "");
  build_requirement(b, after, build_compare(b, build_sub(b, number, lowest), LLVMIntUGE, length),
                    retreat);
}

static void cut_root(Plan *plan) {
  Builder *b = plan->context->builder;
  Chunks chunks = split_loop(plan, &plan->root);
  build_before(b, chunks.head);
  build_seek(plan, CURSOR_LOOP, &chunks);
  close_chunk(plan, &plan->root, &chunks,
              build_word(plan, b->size, CURSOR_WORD(CURSOR_LOOP, shown_end)));
  VEC_EACH (track, &plan->tracks) {
    if (!track->on_chip || track->course == COURSE_ROWS)
      continue;
    build_before(b, chunks.head);
    Value origin = build_word(plan, b->pointer, STREAM_WORD(track->stream, origin));
    if (track->is_object)
      redirect_pinned(b, track, origin);
    else
      redirect_stream(b, track, origin, chunks.counter);
  }
  build_before(b, plan->root.back);
  build_unless(b, plan->root.back, build_compare(b, chunks.next, LLVMIntNE, chunks.end));
  build_close(plan, chunks.end);
  Block retreat = plan->guards.count ? build_retreat(plan, &chunks) : NULL;
  VEC_EACH (guard, &plan->guards)
    build_guard(plan, guard, retreat);
}

void emit_chunks(Plan *plan) {
  Values locals = {0};
  if (plan->rows)
    cut_rows(plan, &locals);
  cut_root(plan);
  llvm_promote_locals(ir_function_of(plan->root.entry), locals.items, locals.count);
}
