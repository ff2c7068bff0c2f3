// New functions, and the values that they take from their callers.
#include "passes/ir/utilities.h"
#include "passes/tile/emit.h"
#include "passes/tile/tile.h"

#include <llvm-c/DebugInfo.h>

enum { CAPTURE_BYTES = NEST_MAX_VALUE_BYTES };

void coder_locate(Coder *c, Value instruction) {
  LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction),
                  scope = LLVMGetSubprogram(c->function);
  if (location && c->caller) {
    while (LLVMDILocationGetInlinedAt(location))
      location = LLVMDILocationGetInlinedAt(location);
    location = LLVMDIBuilderCreateDebugLocation(c->b->context, LLVMDILocationGetLine(location),
                                                LLVMDILocationGetColumn(location), scope, NULL);
  }
  if (!location && scope)
    location = LLVMDIBuilderCreateDebugLocation(c->b->context, 0, 0, scope, NULL);
  LLVMSetCurrentDebugLocation2(c->b->llvm, location);
}

static void inherit_target(Arena *arena, Value from, Value to) {
  static const char *const kept[] = {"uwtable", "vscale_range", "noimplicitfloat", "noredzone",
                                     "null_pointer_is_valid"};
  unsigned count = LLVMGetAttributeCountAtIndex(from, LLVMAttributeFunctionIndex);
  LLVMAttributeRef *attributes = ARENA_ARRAY(arena, LLVMAttributeRef, count + 1);
  LLVMGetAttributesAtIndex(from, LLVMAttributeFunctionIndex, attributes);
  for (unsigned i = 0; i < count; i++) {
    bool is_kept = LLVMIsStringAttribute(attributes[i]);
    for (int k = 0; k < COUNT_OF(kept) && !is_kept; k++)
      is_kept = LLVMGetEnumAttributeKind(attributes[i]) ==
                LLVMGetEnumAttributeKindForName(kept[k], __builtin_strlen(kept[k]));
    if (is_kept)
      LLVMAddAttributeAtIndex(to, LLVMAttributeFunctionIndex, attributes[i]);
  }
}

Coder *coder_begin(Coder *caller, const char *suffix, Type result, int more) {
  Builder *b = caller->b;
  Value original = LLVMGetBasicBlockParent(caller->plan->nest->preheader);
  Type parameters[1 + more];
  for (int i = 0; i <= more; i++)
    parameters[i] = b->pointer;
  Value function =
      LLVMAddFunction(b->module, arena_format(caller->arena, "%s.%s", ir_name(original), suffix),
                      LLVMFunctionType(result, parameters, 1 + more, false));
  LLVMSetLinkage(function, LLVMInternalLinkage);
  inherit_target(caller->arena, original, function);
  ir_add_attribute(function, "noinline", 0);
  ir_add_attribute(function, "nounwind", 0);
  ir_set_text_attribute(function, STAGED_ATTRIBUTE, "");
  // Lanes would make such a call one by one.
  if (caller->plan->target.has_unit) {
    ir_set_text_attribute(function, "no-builtin-memset", "");
    ir_set_text_attribute(function, "no-builtin-memcpy", "");
  }
  if (LLVMGetSubprogram(original))
    llvm_describe_like(function, original);
  Coder *c = ARENA_NEW(caller->arena, Coder);
  *c = (Coder){caller->plan, b, caller->arena, function, caller, .copies = 1};
  Block entry = LLVMAppendBasicBlockInContext(b->context, function, "");
  build_at_end(b, entry);
  coder_locate(c, caller->plan->nest->outermost->place);
  Block start = build_block(b, "");
  LLVMBuildBr(b->llvm, start);
  build_at_end(b, start);
  return c;
}

static Value capture_address(Builder *b, Value captures, int index) {
  return build_offset(b, captures, ir_int(b->size, index * CAPTURE_BYTES));
}

Value coder_capture(Coder *c, Value value) {
  Value captured =
      LLVMIsAInstruction(value) || LLVMIsAArgument(value) ? map_get(&c->captured, value) : value;
  if (captured)
    return captured;
  Builder at_entry = builder_create(c->b->module);
  build_before(&at_entry, LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(c->function)));
  captured = LLVMBuildLoad2(
      at_entry.llvm, LLVMTypeOf(value),
      capture_address(&at_entry, LLVMGetParam(c->function, 0), c->captures.count), "");
  LLVMSetAlignment(captured, 1);
  builder_dispose(&at_entry);
  VEC_PUSH(c->arena, &c->captures, value);
  map_put(c->arena, &c->captured, value, captured);
  return captured;
}

Value coder_end(Coder *c, Block block) {
  Builder *b = c->b;
  build_at_end(b, block);
  coder_locate(c->caller, c->plan->nest->outermost->place);
  Value captures =
      build_local(b, LLVMArrayType2(b->i8, (uint64_t)c->captures.count * CAPTURE_BYTES));
  LLVMSetAlignment(captures, CAPTURE_BYTES);
  for (int i = 0; i < c->captures.count; i++)
    LLVMSetAlignment(LLVMBuildStore(b->llvm, c->captures.items[i], capture_address(b, captures, i)),
                     1);
  return captures;
}
