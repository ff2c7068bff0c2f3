// Finds whether LLVM may know elements of an array. What a pointer leads to shows only after
// inlining, so until then a marker stands for the answer.
#include "passes/tile/emit.h"
#include "passes/tile/tile.h"

#include <string.h>

static const char marker[] = "__pagelane_is_table";

Value build_is_table(Builder *b, Value base) {
  Value call = build_call(b, marker, b->i1, VALUES(base)), function = ir_callee(call);
  ir_add_attribute(function, "memory", 0); // none
  ir_add_attribute(function, "nounwind", 0);
  ir_add_attribute(function, "willreturn", 0);
  borrow_parameter(function, 0, false);
  return call;
}

// Without staging, this use would not exist.
static bool is_our_reader(Value user, Value pointer) {
  Value callee = ir_callee(user);
  if (!callee || (!ir_calls_prefix(user, marker) &&
                  !LLVMGetStringAttributeAtIndex(callee, LLVMAttributeFunctionIndex,
                                                 STAGED_ATTRIBUTE, strlen(STAGED_ATTRIBUTE))))
    return false;
  unsigned readonly = LLVMGetEnumAttributeKindForName("readonly", strlen("readonly"));
  for (unsigned i = 0; i < LLVMGetNumArgOperands(user); i++)
    if (LLVMGetOperand(user, i) == pointer && !LLVMGetEnumAttributeAtIndex(callee, i + 1, readonly))
      return false;
  return true;
}

static void mark_arguments(Arena *arena, Value callee) {
  Values objects = {0};
  EACH_USE (use, callee) {
    Value call = LLVMGetUser(use);
    for (unsigned i = 0; ir_callee(call) == callee && i < LLVMGetNumArgOperands(call); i++)
      llvm_add_underlying_objects(arena, &objects, LLVMGetOperand(call, i));
  }
  VEC_EACH (object, &objects)
    mark_if_unchanged(*object, is_our_reader);
}

typedef struct Question {
  Value function;
  bool is_table;
} Question;

static bool has_constant_indices(Value offset) {
  for (int i = 1; i < LLVMGetNumOperands(offset); i++)
    if (!LLVMIsConstant(LLVMGetOperand(offset, i)))
      return false;
  return true;
}

// Zeros do not count, since their products are exact. A pointer may lead to a row of constants.
static void ask_writer(Question *question, Value user, Value pointer) {
  if (LLVMIsAStoreInst(user) && accessed_pointer(user) == pointer) {
    Value stored = LLVMGetOperand(user, 0);
    question->is_table |= LLVMIsConstant(stored)
                              ? !LLVMIsNull(stored)
                              : LLVMIsAAllocaInst(ir_strip_constant_offsets(stored)) != NULL;
  } else if (LLVMIsAMemCpyInst(user) && LLVMGetOperand(user, 0) == pointer) {
    question->is_table |= LLVMIsConstant(LLVMGetOperand(user, 1));
  }
}

// LLVM forwards a constant that the same function puts at a fixed place.
static void ask_users(Question *question, Value pointer) {
  EACH_USE (use, pointer) {
    Value user = LLVMGetUser(use);
    if (is_offset(user) && has_constant_indices(user))
      ask_users(question, user);
    else if (LLVMIsAInstruction(user) && ir_function_of(user) == question->function)
      ask_writer(question, user, pointer);
  }
}

static void ask_object(Question *question, Value object) {
  if (LLVMIsAGlobalVariable(object) && LLVMIsGlobalConstant(object))
    question->is_table = true;
  else if (LLVMIsAGlobalVariable(object) || !LLVMIsConstant(object))
    ask_users(question, object);
}

bool settle_tables(PassContext *context) {
  bool is_staged = false;
  EACH_FUNCTION (function, context->module)
    if (ir_text_attribute(context->arena, function, STAGED_ATTRIBUTE)) {
      mark_arguments(context->arena, function);
      is_staged = true;
    }
  Values calls = ir_calls_of(context->arena, context->module, marker);
  VEC_EACH (call, &calls) {
    Question question = {.function = ir_function_of(*call)};
    Values objects = underlying_objects(context->arena, LLVMGetOperand(*call, 0));
    VEC_EACH (object, &objects)
      ask_object(&question, *object);
    ir_replace(*call, ir_int(context->builder->i1, -question.is_table));
  }
  ir_drop_unused_declaration(context->module, marker);
  return is_staged || calls.count;
}
