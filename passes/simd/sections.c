// Reductions into arrays. Clang gives all lanes one copy of the array, so each update of that
// becomes a fold, which loses none where lanes meet at one element:
//
//   copy[k] += x;    =>    fold_add(&copy[k], x, true);
#include "passes/ir/evolution.h"
#include "passes/ir/utilities.h"
#include "passes/simd/simd_loop.h"
#include "passes/vectorize/body.h"
#include "passes/vectorize/folds.h"

enum { WORK_PER_UPDATE = 40 }; // instructions in lanes that pay for one update lane by lane

typedef struct Update {
  Value store, load;
  Fold fold;
  Values steps; // from the load to the stored value
} Update;
typedef VEC(Update) Updates;

static Value copy_behind(Arena *arena, const SimdLoop *loop, Value pointer) {
  if (!ir_is_kind(LLVMTypeOf(pointer), LLVMPointerTypeKind))
    return NULL;
  Values objects = underlying_objects(arena, pointer);
  while (objects.count && !is_shared_copy(loop, VEC_LAST(&objects)))
    objects.count--;
  return objects.count ? VEC_LAST(&objects) : NULL;
}

static Fold operator_of(Value step, Value own) {
  LLVMOpcode opcode = ir_opcode(step);
  if (ir_is_intrinsic(step, "llvm.fmuladd"))
    return LLVMGetOperand(step, 2) == own ? FOLD_FADD : FOLD_LAST;
  if ((opcode == LLVMSub || opcode == LLVMFSub) && LLVMGetOperand(step, 0) == own)
    return opcode == LLVMSub ? FOLD_ADD : FOLD_FADD;
  return fold_of_opcode(opcode);
}

// Arithmetic may be wider than the element.
static bool keeps_element(Value cast, Value load) {
  LLVMOpcode opcode = ir_opcode(cast);
  return opcode == LLVMSExt || opcode == LLVMZExt || opcode == LLVMFPExt ||
         ((opcode == LLVMTrunc || opcode == LLVMFPTrunc) && LLVMTypeOf(cast) == LLVMTypeOf(load));
}

// Whether one operator leads from `load` to a store of the same element, and nowhere else.
static bool trace_update(Arena *arena, Value load, Update *update) {
  *update = (Update){.load = load, .fold = FOLD_LAST};
  for (Value own = load, user; (user = ir_only_user(own)); own = user) {
    if (LLVMIsAStoreInst(user)) {
      update->store = user;
      return accessed_pointer(user) == accessed_pointer(load) && update->fold != FOLD_LAST &&
             LLVMTypeOf(own) == LLVMTypeOf(load) &&
             LLVMGetInstructionParent(user) == LLVMGetInstructionParent(load);
    }
    VEC_PUSH(arena, &update->steps, user);
    if (keeps_element(user, load))
      continue;
    Fold fold = operator_of(user, own);
    if (fold == FOLD_LAST || (update->fold != FOLD_LAST && fold != update->fold))
      return false;
    update->fold = fold;
  }
  return false;
}

// Whether the body does nothing else with the copies that it writes.
static bool find_updates(Arena *arena, const SimdLoop *loop, Updates *updates) {
  Map members = {0}, first_updates = {0};
  EACH_LOOP_INSTRUCTION (load, loop) {
    Value copy = LLVMIsALoadInst(load) ? copy_behind(arena, loop, accessed_pointer(load)) : NULL;
    Update *update = copy ? ARENA_NEW(arena, Update) : NULL;
    if (!copy || !is_plain_access(load) || !trace_update(arena, load, update))
      continue;
    const Update *first = map_get(&first_updates, copy);
    if (first && first->fold != update->fold)
      return false;
    map_put(arena, &first_updates, copy, update);
    map_put(arena, &members, update->store, update);
    map_put(arena, &members, load, update);
    VEC_PUSH(arena, updates, *update);
  }
  EACH_LOOP_INSTRUCTION (other, loop)
    for (int i = 0; i < LLVMGetNumOperands(other); i++) {
      Value copy = copy_behind(arena, loop, LLVMGetOperand(other, i));
      if (copy && map_get(&first_updates, copy) && !map_get(&members, other) &&
          !LLVMIsAGetElementPtrInst(other))
        return false;
    }
  return true;
}

static void fold_update(PassContext *context, const Update *update) {
  Builder *b = context->builder;
  build_before(b, update->store);
  fold_build_element_call(b, context->arena, update->fold, accessed_pointer(update->store),
                          LLVMGetOperand(update->store, 0));
  VEC_EACH (step, &update->steps)
    llvm_drop_assumptions(*step);
  LLVMInstructionEraseFromParent(update->store);
  ir_replace(update->load, fold_identity(update->fold, LLVMTypeOf(update->load)));
}

static bool has_work_for(Flow *flow, const SimdLoop *loop, int updates) {
  int work = 0;
  bool has_loops = false;
  EACH_LOOP_INSTRUCTION (instruction, loop) {
    work++;
    FlowLoop *around = flow_loop_of(flow, *instruction_block);
    has_loops |= around && around != flow_loop_of(flow, loop->blocks.header);
  }
  return has_loops || work >= updates * WORK_PER_UPDATE;
}

const char *fold_array_updates(PassContext *context, Flow *flow, SimdLoop *loop) {
  Updates updates = {0};
  if (!find_updates(context->arena, loop, &updates) || !updates.count)
    return NULL;
  int scattered = 0; // other elements get accumulators, like variables
  VEC_EACH (update, &updates)
    scattered += marked_loop_body_has(&loop->blocks,
                                      ir_strip_constant_offsets(accessed_pointer(update->store)));
  if (!has_work_for(flow, loop, scattered))
    return "it does little but update an array, which scalar code does faster; give it more work";
  VEC_EACH (update, &updates)
    fold_update(context, update);
  return NULL;
}

bool writes_shared_copy(Arena *arena, const SimdLoop *loop) {
  EACH_LOOP_INSTRUCTION (store, loop)
    if (LLVMIsAStoreInst(store) && copy_behind(arena, loop, accessed_pointer(store)))
      return true;
  return false;
}
