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

typedef struct Origins {
  Arena *arena;
  Values objects;
} Origins;

static void add_origin(void *data, Value object) {
  Origins *origins = data;
  VEC_PUSH(origins->arena, &origins->objects, object);
}

static int times_found(const Origins *origins, Value object) {
  int count = 0;
  VEC_EACH (other, &origins->objects)
    count += *other == object;
  return count;
}

// Since the parameter's address is stored nowhere, only an argument can lead the body to its array.
void pass_on_restricted(Arena *arena, const Map *restricted, Value body) {
  Value call = ir_only_user(body);
  unsigned count = LLVMCountParams(body);
  Value *sole = ARENA_ARRAY(arena, Value, count + 1);
  Origins all = {.arena = arena};
  for (unsigned i = 0; i < count; i++) {
    int before = all.objects.count;
    if (ir_is_kind(LLVMTypeOf(LLVMGetOperand(call, i)), LLVMPointerTypeKind))
      llvm_underlying_objects(LLVMGetOperand(call, i), add_origin, &all);
    sole[i] = all.objects.count == before + 1 ? VEC_LAST(&all.objects) : NULL;
  }
  for (unsigned i = 0; i < count; i++)
    if (sole[i] && map_get(restricted, sole[i]) && times_found(&all, sole[i]) == 1)
      ir_set_restricted(LLVMGetParam(body, i));
}
