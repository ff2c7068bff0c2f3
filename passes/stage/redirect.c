// Sends each group's accesses to where the runtime says that their data is.
//
//                                   reference = {&x[lo], n - 1 steps of 8}
//   for (k = lo; k < lo + n; k++)   resolve(&reference)
//     x[k] = ...;               =>  for (k = lo; k < lo + n; k++)
//                                     reference.address[k - lo] = ...;
//                                   wrote(&reference, whether the store ran)
//
// A roaming access keeps the span of addresses that it used last, and asks again when it leaves it.
#include "passes/ir/utilities.h"
#include "passes/stage/staging.h"

#include <string.h>

#define FIELD(name) WORDS_IN(offsetof(Reference, name))

typedef struct Redirection {
  Staging *staging;
  Builder *b;
  Values locals; // to become registers
} Redirection;

// A roaming access and the variables that hold its span.
typedef struct Roamer {
  Access access;
  int alignment;
  Value reference, start, bytes, target;
} Roamer;
typedef VEC(Roamer) Roamers;

static Value new_local(Redirection *r, Value initial) {
  Value local = build_local(r->b, LLVMTypeOf(initial));
  VEC_PUSH(r->staging->context->arena, &r->locals, local);
  LLVMBuildStore(r->b->llvm, initial, local);
  return local;
}

static Value load(Builder *b, Type type, Value address) {
  return LLVMBuildLoad2(b->llvm, type, address, "");
}

static Value load_field(Builder *b, Type type, Value reference, int field) {
  return load(b, type, build_word_address(b, reference, field));
}

static int step_field(int level) { return FIELD(loops[0].step) + level * WORDS_IN(sizeof(Axis)); }

static void describe(Builder *b, const Path *path, Value reference) {
  const Access *access = path->accesses.items;
  Value own = LLVMGetOperand(access->instruction, access->operand);
  build_store_word(b, reference, FIELD(address), path->start_value ? path->start_value : own);
  build_store_word(b, reference, FIELD(size), path->size);
  build_store_word(b, reference, FIELD(alignment), ir_int(b->size, path->alignment));
  build_store_word(b, reference, FIELD(flags), ir_int(b->size, path->flags));
  build_store_word(b, reference, FIELD(depth), ir_int(b->size, path->depth));
  for (int level = 0; level < path->depth; level++) {
    build_store_word(b, reference, step_field(level) - 1, path->motions[level].last_value);
    build_store_word(b, reference, step_field(level), path->motions[level].step_value);
  }
}

// What was known of the old address does not hold on chip.
static void point_at(Builder *b, const Access *access, Value address, int alignment) {
  Value instruction = access->instruction;
  LLVMSetOperand(instruction, access->operand, address);
  if (LLVMIsACallInst(instruction)) {
    LLVMRemoveCallSiteEnumAttribute(instruction, access->operand + 1,
                                    LLVMGetEnumAttributeKindForName("align", strlen("align")));
    return;
  }
  LLVMSetAlignment(instruction, alignment);
  const char invariant[] = "invariant.load";
  LLVMSetMetadata(instruction, LLVMGetMDKindIDInContext(b->context, invariant, strlen(invariant)),
                  NULL);
}

// The address in each iteration. Indexing by the loop's own counter costs no operation.
static Value walk(Builder *b, const Motion *motion, Value start, Value step) {
  int64_t bytes;
  if (motion->counter && ir_constant(step, &bytes) && bytes > 0) {
    Type stride = LLVMArrayType2(b->i8, bytes);
    build_before(b, LLVMGetBasicBlockTerminator(motion->preheader));
    Value back = LLVMBuildNeg(b->llvm, ir_incoming(motion->counter, motion->preheader), "");
    Value origin = LLVMBuildGEP2(b->llvm, stride, start, &back, 1, "");
    build_before(b, llvm_first_insertion_point(motion->header));
    return LLVMBuildGEP2(b->llvm, stride, origin, (Value[]){motion->counter}, 1, "");
  }
  build_before(b, LLVMGetFirstInstruction(motion->header));
  Value address = LLVMBuildPhi(b->llvm, b->pointer, "");
  build_before(b, LLVMGetBasicBlockTerminator(motion->latch));
  ir_add_incoming(address, start, motion->preheader);
  ir_add_incoming(address, build_offset(b, address, step), motion->latch);
  return address;
}

// A nest and its copy share their exits, so what is used there is made before they part.
static Value shared_start(const Group *group) { return group->fork ? group->fork : group->before; }

// A store that never ran must not cause a write-back: the memory may be read-only.
static void track_writes(Redirection *r, const Group *group, const Path *path, Value reference) {
  Builder *b = r->b;
  build_before(b, shared_start(group));
  Value wrote = new_local(r, ir_int(b->i1, 0));
  VEC_EACH (access, &path->accesses)
    if (access->writes) {
      build_before(b, access->instruction);
      LLVMBuildStore(b->llvm, ir_int(b->i1, -1), wrote);
    }
  VEC_EACH (exit, &group->exits) {
    build_before(b, llvm_first_insertion_point(*exit));
    build_call(b, "__pagelane_window_wrote", b->void_type,
               VALUES(reference, LLVMBuildZExt(b->llvm, load(b, b->i1, wrote), b->size, "")));
  }
}

static void redirect_path(Redirection *r, const Group *group, const Path *path, Value reference) {
  Builder *b = r->b;
  Value address = load_field(b, b->pointer, reference, FIELD(address));
  Value steps[REFERENCE_MAX_DEPTH];
  for (int level = 0; level < path->depth; level++)
    steps[level] = !level && path->flags & REFERENCE_KEEPS_STEP
                       ? path->motions[0].step_value
                       : load_field(b, b->size, reference, step_field(level));
  for (int level = path->depth; level--;)
    address = walk(b, &path->motions[level], address, steps[level]);
  VEC_EACH (access, &path->accesses)
    point_at(b, access, address, path->alignment);
  if (group->nest && path->flags & REFERENCE_WRITES)
    track_writes(r, group, path, reference);
}

static void resolve(Redirection *r, const Group *group, Value references) {
  Builder *b = r->b;
  Value frame = r->staging->frame, count = ir_int(b->size, group->paths.count);
  if (group->before != group->fork) {
    build_call(b, "__pagelane_window_resolve", b->void_type, VALUES(frame, references, count));
    return;
  }
  Value where = build_place(r->staging->context, group->paths.items->accesses.items->instruction);
  Value resolved = build_call(b, "__pagelane_window_try_resolve", b->size,
                              VALUES(frame, references, count, where));
  LLVMSetCondition(group->fork, build_compare(b, resolved, LLVMIntNE, ir_int(b->size, 0)));
}

static void redirect_group(Redirection *r, const Group *group, Value references, Roamers *roamers) {
  Builder *b = r->b;
  Value *each = ARENA_ARRAY(r->staging->context->arena, Value, group->paths.count);
  build_before(b, shared_start(group));
  for (int i = 0; i < group->paths.count; i++)
    each[i] = build_word_address(b, references, i * WORDS_IN(sizeof(Reference)));
  build_before(b, group->before);
  for (int i = 0; i < group->paths.count; i++)
    describe(b, &group->paths.items[i], each[i]);
  resolve(r, group, references);
  for (int i = 0; i < group->paths.count; i++) {
    const Path *path = &group->paths.items[i];
    Value zero = ir_int(b->size, 0);
    build_before(b, group->before);
    if (path->flags & REFERENCE_ROAMS)
      VEC_PUSH(r->staging->context->arena, roamers,
               (Roamer){path->accesses.items[0], path->alignment, each[i], new_local(r, zero),
                        new_local(r, zero), new_local(r, LLVMConstNull(b->pointer))});
    else
      redirect_path(r, group, path, each[i]);
  }
}

static void redirect_roamer(Redirection *r, const Roamer *roamer) {
  Builder *b = r->b;
  Value instruction = roamer->access.instruction;
  Block test = LLVMGetInstructionParent(instruction), rest = llvm_split_block(instruction);
  Value jump = LLVMGetBasicBlockTerminator(test);
  build_before(b, jump);
  Value address =
      LLVMBuildPtrToInt(b->llvm, LLVMGetOperand(instruction, roamer->access.operand), b->size, "");
  Value distance = build_sub(b, address, load(b, b->size, roamer->start));
  Value offset = new_local(r, distance);
  Value inside = build_compare(b, distance, LLVMIntULT, load(b, b->size, roamer->bytes));
  Block miss = build_block(b, "window.miss");
  LLVMBuildCondBr(b->llvm, inside, rest, miss);
  LLVMInstructionEraseFromParent(jump);

  build_at_end(b, miss);
  Value call = build_call(b, "__pagelane_window_miss", b->void_type,
                          VALUES(r->staging->frame, roamer->reference, address));
  ir_add_attribute(ir_callee(call), "cold", 0);
  Value start = load_field(b, b->size, roamer->reference, FIELD(span_start));
  LLVMBuildStore(b->llvm, start, roamer->start);
  LLVMBuildStore(b->llvm, build_sub(b, address, start), offset);
  LLVMBuildStore(b->llvm, load_field(b, b->size, roamer->reference, FIELD(span_bytes)),
                 roamer->bytes);
  LLVMBuildStore(b->llvm, load_field(b, b->pointer, roamer->reference, FIELD(address)),
                 roamer->target);
  LLVMBuildBr(b->llvm, rest);

  build_before(b, instruction);
  point_at(b, &roamer->access,
           build_offset(b, load(b, b->pointer, roamer->target), load(b, b->size, offset)),
           roamer->alignment);
}

void redirect_references(Staging *staging) {
  Redirection r = {.staging = staging, .b = staging->context->builder};
  int most = 0;
  VEC_EACH (group, &staging->groups)
    most = group->paths.count > most ? group->paths.count : most;
  if (!most)
    return;
  build_before(r.b, staging->groups.items->before);
  Value references = build_words(r.b, most * WORDS_IN(sizeof(Reference)));
  // Splitting blocks comes last, since it outdates the latches of the plan.
  Roamers roamers = {0};
  VEC_EACH (group, &staging->groups)
    redirect_group(&r, group, references, &roamers);
  VEC_EACH (roamer, &roamers)
    redirect_roamer(&r, roamer);
  llvm_promote_locals(staging->function, r.locals.items, r.locals.count);
}
