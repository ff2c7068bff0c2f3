// Hands the staged function its arrays as arguments, with attributes that say what it does to them.
// Had their addresses escaped, LLVM would forget what they hold, and round the code around the nest
// otherwise than it does without us.
#include "passes/tile/emit.h"

#include <string.h>

// LLVM's MemoryEffects: two bits each for arguments, inaccessible memory, errno and all else.
enum { WITHOUT_OTHER_MEMORY = 0x3f };

static void add_parameter_attribute(Value function, int index, const char *name) {
  unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
  LLVMAddAttributeAtIndex(function, index + 1,
                          LLVMCreateEnumAttribute(LLVMGetValueContext(function), kind, 0));
}

void borrow_parameter(Value function, int index, bool is_written) {
  add_parameter_attribute(function, index, "captures"); // none
  if (!is_written)
    add_parameter_attribute(function, index, "readonly");
}

Coder *begin_staged_function(Coder *caller, Values *arguments) {
  const Plan *plan = caller->plan;
  VEC(const Array *) arrays = {0};
  bool touches_others = plan->nest->lookups.count;
  *arguments = (Values){0};
  VEC_PUSH(caller->arena, arguments, NULL);
  VEC_EACH (extent, &plan->extents) {
    const Array *array = extent->array;
    touches_others |= array->tables || LLVMIsConstant(array->base);
    if (LLVMIsConstant(array->base))
      continue;
    VEC_PUSH(caller->arena, &arrays, array);
    VEC_PUSH(caller->arena, arguments, emit_base(caller, array));
  }
  VEC_EACH (result, &plan->nest->results) {
    VEC_PUSH(caller->arena, &arrays, result->variable);
    VEC_PUSH(caller->arena, arguments, cell_of(caller, result->variable));
  }
  Coder *c = coder_begin(caller, "staged", caller->b->i1, arrays.count);
  for (int i = 0; i < arrays.count; i++) {
    const Array *array = arrays.items[i];
    map_put(c->arena, &c->cells, array, LLVMGetParam(c->function, 1 + i));
    borrow_parameter(c->function, 1 + i, array_is_variable(array) || array->is_written);
  }
  if (!touches_others)
    ir_add_attribute(c->function, "memory", WITHOUT_OTHER_MEMORY);
  return c;
}
