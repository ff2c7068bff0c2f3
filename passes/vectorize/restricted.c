// Carries `restrict` from a function's parameters to those of the bodies outlined from it, so that
// an element can stay in a register while other arrays are read.
#include "passes/ir/evolution.h"
#include "passes/vectorize/outline.h"

Map find_restricted(Arena *arena, Value function) {
  Map restricted = {0};
  for (Value parameter = LLVMGetFirstParam(function); parameter;
       parameter = LLVMGetNextParam(parameter))
    if (ir_is_restricted(parameter) && !llvm_may_be_captured(parameter))
      map_put(arena, &restricted, parameter, parameter);
  return restricted;
}

static int times_found(const Values *objects, Value object) {
  int count = 0;
  VEC_EACH (other, objects)
    count += *other == object;
  return count;
}

// Since the parameter's address is stored nowhere, only an argument can lead the body to its array.
void pass_on_restricted(Arena *arena, const Map *restricted, Value body) {
  Value call = ir_only_user(body);
  unsigned count = LLVMCountParams(body);
  Value *sole = ARENA_ARRAY(arena, Value, count + 1);
  Values all = {0};
  for (unsigned i = 0; i < count; i++) {
    int before = all.count;
    if (ir_is_kind(LLVMTypeOf(LLVMGetOperand(call, i)), LLVMPointerTypeKind))
      llvm_add_underlying_objects(arena, &all, LLVMGetOperand(call, i));
    sole[i] = all.count == before + 1 ? VEC_LAST(&all) : NULL;
  }
  for (unsigned i = 0; i < count; i++)
    if (sole[i] && map_get(restricted, sole[i]) && times_found(&all, sole[i]) == 1)
      ir_set_restricted(LLVMGetParam(body, i));
}
