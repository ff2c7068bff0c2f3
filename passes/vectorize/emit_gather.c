// Gathers as scalar loads. Where each lane's address is a few operations away from adjacent memory,
// as in `x[column[i]]`, computing it again beats both the gather instruction and taking a vector of
// addresses apart.
#include "passes/ir/utilities.h"
#include "passes/vectorize/emitter.h"

enum { MAX_OPERATIONS = 6, MAX_LANES = 16 };

static bool is_simple(Value instruction) {
  LLVMOpcode opcode = ir_opcode(instruction);
  return opcode == LLVMGetElementPtr || opcode == LLVMAdd || opcode == LLVMSub ||
         opcode == LLVMMul || opcode == LLVMShl || opcode == LLVMAnd || opcode == LLVMSExt ||
         opcode == LLVMZExt || opcode == LLVMTrunc || opcode == LLVMPtrToInt;
}

static bool is_unchanged_at(Value load, Value place) {
  for (Value between = load; between; between = LLVMGetNextInstruction(between))
    if (between == place || llvm_writes_memory(between))
      return between == place;
  return false;
}

// Whether one lane's `value` can be computed again at `place`, within a `budget` of operations.
static bool can_repeat(const Body *body, Value value, Value place, int *budget) {
  if (body_is_surely_linear(body, value))
    return true;
  if (--*budget < 0)
    return false;
  if (LLVMIsALoadInst(value))
    return is_plain_access(value) && body_is_surely_linear(body, accessed_pointer(value)) &&
           !map_get(&body->interleaved, accessed_pointer(value)) && is_unchanged_at(value, place);
  for (int i = 0; is_simple(value) && i < LLVMGetNumOperands(value); i++)
    if (!can_repeat(body, LLVMGetOperand(value, i), place, budget))
      return false;
  return is_simple(value);
}

Value repeat_in_lane(Emitter *e, Value value, int lane) {
  if (body_is_uniform(e->body, value))
    return scalar_of(e, value);
  if (body_is_surely_linear(e->body, value))
    return lane_of(e, value, ir_int(e->b->i64, lane));
  Value copy = scalar_copy(e, value);
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    LLVMSetOperand(copy, i, repeat_in_lane(e, LLVMGetOperand(value, i), lane));
  LLVMInsertIntoBuilder(e->b->llvm, copy);
  return copy;
}

bool can_repeat_address(const Emitter *e, Value load) {
  int budget = MAX_OPERATIONS;
  return lanes_all_active(e) && !e->plan->is_scalable && e->plan->lanes <= MAX_LANES &&
         can_repeat(e->body, accessed_pointer(load), load, &budget);
}

Value emit_scalar_gather(Emitter *e, Value load) {
  int lanes = e->plan->lanes;
  if (!can_repeat_address(e, load))
    return NULL;
  Value result = LLVMGetPoison(lanes_type(e, LLVMTypeOf(load)));
  for (int lane = 0; lane < lanes; lane++)
    result =
        LLVMBuildInsertElement(e->b->llvm, result, repeat_in_lane(e, load, e->part * lanes + lane),
                               ir_int(e->b->i32, lane), "");
  return result;
}

// Inactive lanes go to a spare variable, which saves a branch for each lane. The addresses pass
// through memory, where scalar loads take them faster than instructions that extract them.
Value emit_scalar_accesses(Emitter *e, Value access, Value pointers, Value stored) {
  Builder *b = e->b;
  Type type = accessed_type(access);
  Value spare = build_local(b, type), table = build_local(b, LLVMTypeOf(pointers));
  Value safe = lanes_blend(e, pointers, lanes_splat(e, spare));
  LLVMSetVolatile(LLVMBuildStore(b->llvm, safe, table), true);
  Value result = LLVMGetPoison(lanes_type(e, type));
  for (int i = 0; i < e->plan->lanes; i++) {
    Value lane = ir_int(b->i32, i), entry = LLVMBuildGEP2(b->llvm, b->pointer, table, &lane, 1, "");
    Value pointer = LLVMBuildLoad2(b->llvm, b->pointer, entry, "");
    LLVMSetVolatile(pointer, true);
    Value one = stored ? LLVMBuildStore(b->llvm, LLVMBuildExtractElement(b->llvm, stored, lane, ""),
                                        pointer)
                       : LLVMBuildLoad2(b->llvm, type, pointer, "");
    LLVMSetAlignment(one, 1);
    if (!stored)
      result = LLVMBuildInsertElement(b->llvm, result, one, lane, "");
  }
  return result;
}

// for (left = mask; left; left &= left - 1) copy element ctz(left), between memory and a buffer
Value emit_active_accesses(Emitter *e, Value access, Value stored) {
  Builder *b = e->b;
  Type type = accessed_type(access);
  Value buffer = build_local(b, lanes_type(e, type)), active = lane_set_of_mask(e);
  if (stored)
    LLVMBuildStore(b->llvm, stored, buffer);
  Block before = build_current_block(b), done = build_block(b, ""), copy = build_block(b, "copy");
  LLVMBuildCondBr(b->llvm, lane_set_has_any(e, active), copy, done);
  build_at_end(b, copy);
  Value left = LLVMBuildPhi(b->llvm, LLVMTypeOf(active), ""), rest = left;
  Value lane = LLVMBuildIntCast2(b->llvm, lane_set_take(e, &rest), b->i64, false, "");
  Value ends[] = {lane_of(e, accessed_pointer(access), build_add(b, lanes_in(e, e->part), lane)),
                  LLVMBuildGEP2(b->llvm, type, buffer, &lane, 1, "")};
  Value element = LLVMBuildLoad2(b->llvm, type, ends[stored != NULL], "");
  LLVMSetAlignment(element, 1);
  LLVMSetAlignment(LLVMBuildStore(b->llvm, element, ends[!stored]), 1);
  ir_add_incoming(left, active, before);
  ir_add_incoming(left, rest, copy);
  LLVMBuildCondBr(b->llvm, lane_set_has_any(e, rest), copy, done);
  build_at_end(b, done);
  return stored ? NULL : LLVMBuildLoad2(b->llvm, lanes_type(e, type), buffer, "");
}
