// Attributes of functions, parameters and calls, by their names in IR.
#include "passes/ir/ir.h"

#include <string.h>

static unsigned attribute_kind(const char *name) {
  return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

bool ir_has_attribute(Value function, const char *name) {
  return LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind(name));
}

void ir_add_attribute(Value function, const char *name, uint64_t value) {
  LLVMAddAttributeAtIndex(
      function, LLVMAttributeFunctionIndex,
      LLVMCreateEnumAttribute(LLVMGetValueContext(function), attribute_kind(name), value));
}

void ir_remove_attribute(Value function, const char *name) {
  LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind(name));
}

const char *ir_text_attribute(Arena *arena, Value function, const char *name) {
  LLVMAttributeRef attribute =
      LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name, strlen(name));
  if (!attribute)
    return NULL;
  unsigned length;
  const char *text = LLVMGetStringAttributeValue(attribute, &length);
  return length ? arena_copy_text(arena, text, length) : "";
}

void ir_set_text_attribute(Value function, const char *name, const char *text) {
  LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                          LLVMCreateStringAttribute(LLVMGetValueContext(function), name,
                                                    strlen(name), text, strlen(text)));
}

LLVMAttributeRef *ir_attributes(Arena *arena, Value function, unsigned *count) {
  *count = LLVMGetAttributeCountAtIndex(function, LLVMAttributeFunctionIndex);
  LLVMAttributeRef *attributes = ARENA_ARRAY(arena, LLVMAttributeRef, *count);
  LLVMGetAttributesAtIndex(function, LLVMAttributeFunctionIndex, attributes);
  return attributes;
}

LLVMAttributeIndex ir_attribute_index(Value parameter) {
  LLVMAttributeIndex index = 1;
  while ((parameter = LLVMGetPreviousParam(parameter)))
    index++;
  return index;
}

bool ir_is_restricted(Value parameter) {
  return LLVMGetEnumAttributeAtIndex(LLVMGetParamParent(parameter), ir_attribute_index(parameter),
                                     attribute_kind("noalias"));
}

void ir_set_restricted(Value parameter) {
  LLVMAddAttributeAtIndex(
      LLVMGetParamParent(parameter), ir_attribute_index(parameter),
      LLVMCreateEnumAttribute(LLVMGetValueContext(parameter), attribute_kind("noalias"), 0));
}

bool ir_call_has_attribute(Value call, const char *name) {
  return LLVMGetCallSiteEnumAttribute(call, LLVMAttributeFunctionIndex, attribute_kind(name));
}

void ir_call_add_attribute(Value call, const char *name) {
  LLVMAddCallSiteAttribute(
      call, LLVMAttributeFunctionIndex,
      LLVMCreateEnumAttribute(LLVMGetValueContext(call), attribute_kind(name), 0));
}
