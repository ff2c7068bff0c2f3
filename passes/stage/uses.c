// Recognises the calls that take and free on-chip memory, once windows and staged nests are built.
#include "passes/stage/peak.h"

#include <string.h>

enum { WINDOW = 1, FIRST_BUFFER, SECOND_BUFFER, SHAPE_LIMIT = 4 }; // see runtime/window/window.h

static const struct {
  const char *name;
  UseKind kind;
  unsigned operands;
} calls[] = {
    {"__pagelane_scm_alloc", USE_TAKE, 1},        {"__pagelane_scm_free", USE_FREE, 1},
    {"__pagelane_window_begin", USE_TAKE, 4},     {"__pagelane_window_shape", USE_FREE, 5},
    {"__pagelane_window_end", USE_FREE, 2},       {"__pagelane_streams_open", USE_REST, 1},
    {"__pagelane_band_run_on_chip", USE_REST, 3}, {"__pagelane_band_run_on_port", USE_REST, 3},
};

static int64_t constant_or_unknown(Value bytes) {
  int64_t constant;
  return ir_constant(bytes, &constant) && constant >= 0 ? constant : -1;
}

// A window of constant size has that as its limit.
static int64_t window_buffer_bytes(Value buffer) {
  if (LLVMIsNull(buffer))
    return 0;
  if (!ir_calls_prefix(buffer, "__pagelane_onchip_alloc"))
    return -1;
  Value shape = LLVMGetOperand(buffer, 0);
  return ir_calls_prefix(shape, "__pagelane_window_shape")
             ? constant_or_unknown(LLVMGetOperand(shape, SHAPE_LIMIT))
             : -1;
}

static ChipUse runtime_use(Value call, UseKind kind) {
  ChipUse use = {kind, call, .is_window = ir_calls_prefix(call, "__pagelane_window_")};
  if (use.is_window)
    use.holder = LLVMGetOperand(call, WINDOW);
  else if (kind != USE_REST)
    use.holder = kind == USE_TAKE ? call : LLVMGetOperand(call, 0);
  if (kind != USE_TAKE)
    return use;
  use.bytes = use.is_window ? window_buffer_bytes(LLVMGetOperand(call, FIRST_BUFFER))
                            : constant_or_unknown(LLVMGetOperand(call, 0));
  use.bytes = use.bytes < INT64_C(1) << 40 ? use.bytes : INT64_C(1) << 40; // so that sums fit
  if (use.is_window && use.bytes > 0 && !LLVMIsNull(LLVMGetOperand(call, SECOND_BUFFER)))
    use.bytes *= 2;
  return use;
}

static bool frees_nothing_unseen(Value call) {
  return ir_calls_prefix(call, "__pagelane_") || ir_calls_prefix(call, "llvm.");
}

ChipUse chip_use_of(Value instruction) {
  if (!ir_is_call(instruction))
    return (ChipUse){.kind = USE_NONE};
  Value callee = ir_callee(instruction);
  for (int i = 0; callee && i < COUNT_OF(calls); i++)
    if (!strcmp(ir_name(callee), calls[i].name) &&
        LLVMGetNumArgOperands(instruction) == calls[i].operands)
      return runtime_use(instruction, calls[i].kind);
  if (frees_nothing_unseen(instruction))
    return (ChipUse){.kind = USE_NONE};
  return (ChipUse){callee && !LLVMIsDeclaration(callee) ? USE_CALL : USE_UNKNOWN, instruction,
                   .holder = instruction};
}

bool buffer_escapes(Value pointer) {
  EACH_USE (use, pointer) {
    Value user = LLVMGetUser(use);
    bool stays = LLVMIsALoadInst(user) || LLVMIsAICmpInst(user) || frees_nothing_unseen(user) ||
                 (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != pointer) ||
                 (LLVMIsAGetElementPtrInst(user) && user != pointer && !buffer_escapes(user));
    if (!stays)
      return true;
  }
  return false;
}

Map chip_users(Arena *arena, LLVMModuleRef module) {
  Map users = {0};
  Values found = {0};
  for (int i = 0; i < COUNT_OF(calls); i++)
    if (LLVMGetNamedFunction(module, calls[i].name))
      VEC_PUSH(arena, &found, LLVMGetNamedFunction(module, calls[i].name));
  for (int i = 0; i < found.count; i++)
    EACH_USE (use, found.items[i]) {
      Value call = LLVMGetUser(use);
      if (ir_callee(call) != found.items[i] || map_get(&users, ir_function_of(call)))
        continue;
      map_put(arena, &users, ir_function_of(call), call);
      VEC_PUSH(arena, &found, ir_function_of(call));
    }
  return users;
}
