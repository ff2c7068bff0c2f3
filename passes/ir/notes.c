// Lists are named metadata. Labels are an attribute of their call, which every copy of it keeps.
#include "passes/ir/notes.h"

#include "support/map.h"

#include <string.h>

static const char labels_attribute[] = "pagelane-labels";

void notes_open(LLVMModuleRef module) {
  LLVMGetOrInsertNamedMetadata(module, REMARK_NOTES, strlen(REMARK_NOTES));
}

bool notes_are_kept(LLVMModuleRef module) {
  return LLVMGetNamedMetadata(module, REMARK_NOTES, strlen(REMARK_NOTES));
}

void notes_add(LLVMModuleRef module, const char *list, const char *const *texts) {
  LLVMContextRef context = LLVMGetModuleContext(module);
  Arena arena = {0};
  VEC(LLVMMetadataRef) row = {0};
  for (; *texts; texts++)
    VEC_PUSH(&arena, &row, LLVMMDStringInContext2(context, *texts, strlen(*texts)));
  LLVMAddNamedMetadataOperand(
      module, list,
      LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, row.items, row.count)));
  arena_free(&arena);
}

static Texts read_row(Arena *arena, Value node) {
  unsigned count = LLVMGetMDNodeNumOperands(node);
  Value *operands = ARENA_ARRAY(arena, Value, count + 1);
  LLVMGetMDNodeOperands(node, operands);
  Texts row = {0};
  for (unsigned i = 0; i < count; i++) {
    unsigned length = 0;
    const char *text = operands[i] ? LLVMGetMDString(operands[i], &length) : NULL;
    VEC_PUSH(arena, &row, length ? arena_copy_text(arena, text, length) : "");
  }
  return row;
}

// LLVM makes equal rows one node.
Notes notes_read(Arena *arena, LLVMModuleRef module, const char *list) {
  unsigned count = LLVMGetNamedMetadataNumOperands(module, list);
  Value *nodes = ARENA_ARRAY(arena, Value, count + 1);
  LLVMGetNamedMetadataOperands(module, list, nodes);
  Notes notes = {0};
  Map seen = {0};
  for (unsigned i = 0; i < count; i++) {
    if (!map_get(&seen, nodes[i]))
      VEC_PUSH(arena, &notes, read_row(arena, nodes[i]));
    map_put(arena, &seen, nodes[i], nodes[i]);
  }
  return notes;
}

// Each name ends a line.
void notes_label_call(Arena *arena, Value call, Texts names) {
  if (!names.count || !notes_are_kept(LLVMGetGlobalParent(ir_function_of(call))))
    return;
  const char *text = "";
  VEC_EACH (name, &names)
    text = arena_format(arena, "%s%.*s\n", text, (int)strcspn(*name, "\n"), *name);
  LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex,
                           LLVMCreateStringAttribute(LLVMGetValueContext(call), labels_attribute,
                                                     strlen(labels_attribute), text, strlen(text)));
}

Texts notes_labels_of(Arena *arena, Value call) {
  LLVMAttributeRef attribute = LLVMGetCallSiteStringAttribute(
      call, LLVMAttributeFunctionIndex, labels_attribute, strlen(labels_attribute));
  Texts names = {0};
  unsigned length = 0;
  const char *text = attribute ? LLVMGetStringAttributeValue(attribute, &length) : NULL;
  for (char *rest = length ? arena_copy_text(arena, text, length - 1) : NULL; rest;)
    VEC_PUSH(arena, &names, strsep(&rest, "\n"));
  return names;
}
