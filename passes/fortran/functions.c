// The module `scm` takes descriptors, so that one interface serves every type and kind. Its calls
// become those of <scm.h>.
#include "passes/fortran/calls.h"

#include "passes/fortran/descriptor.h"
#include "passes/ir/report.h"

#include <string.h>

enum { MOST_ARGUMENTS = 5 };

typedef struct ScmFunction {
  const char *name;
  int places; // the arguments after these are sizes
} ScmFunction;

static const ScmFunction functions[] = {
    {"alloc", 0}, {"free", 1}, {"load", 2}, {"store", 2}, {"wait", 1}};

static bool describes_c_pointer(Value descriptor) {
  Value constants = descriptor_constants(descriptor);
  Value type = constants ? LLVMGetAggregateElement(constants, DESCRIPTOR_DIMENSIONS) : NULL;
  return type && LLVMIsAGlobalVariable(type) && strstr(ir_name(type), "__builtin_c_ptr");
}

static Value place_in(Builder *b, Value descriptor) {
  Value address = build_descriptor_field(b, descriptor, DESCRIPTOR_BASE);
  return describes_c_pointer(descriptor) ? LLVMBuildLoad2(b->llvm, b->pointer, address, "")
                                         : address;
}

static Value size_in(Builder *b, Value call, Value descriptor) {
  Value constants = descriptor_constants(descriptor);
  int64_t bytes;
  if (!constants ||
      !ir_constant(LLVMGetAggregateElement(constants, DESCRIPTOR_ELEMENT_BYTES), &bytes)) {
    report(REPORT_ERROR, "pagelane-fortran", "Size", call, "a size must be a plain integer");
    return ir_int(b->size, 0);
  }
  Value size = LLVMBuildLoad2(b->llvm, LLVMIntTypeInContext(b->context, 8 * bytes),
                              build_descriptor_field(b, descriptor, DESCRIPTOR_BASE), "");
  return LLVMBuildIntCast2(b->llvm, size, b->size, true, "");
}

static void lower_call(PassContext *context, const ScmFunction *function, Value call) {
  Builder *b = context->builder;
  build_before(b, call);
  Value arguments[MOST_ARGUMENTS];
  int count = 0;
  for (; count < MOST_ARGUMENTS && count < (int)LLVMGetNumArgOperands(call); count++)
    arguments[count] = count < function->places ? place_in(b, LLVMGetOperand(call, count))
                                                : size_in(b, call, LLVMGetOperand(call, count));
  Value lowered = build_call(b, arena_format(context->arena, "__pagelane_scm_%s", function->name),
                             LLVMTypeOf(call), arguments, count);
  ir_add_attribute(ir_callee(lowered), "nomerge", 0); // each keeps its line for the model's errors
  ir_replace(call, lowered);
}

void lower_scm_functions(PassContext *context) {
  for (const ScmFunction *each = functions; each < functions + COUNT_OF(functions); each++) {
    const char *name = arena_format(context->arena, FORTRAN_PREFIX "scm_%s", each->name);
    Values calls = ir_calls_of(context->arena, context->module, name);
    VEC_EACH (call, &calls)
      lower_call(context, each, *call);
    ir_drop_unused_declaration(context->module, name);
  }
}
