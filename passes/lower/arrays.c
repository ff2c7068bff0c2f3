// The user's names for arrays do not survive optimization, but source lines do. So the arrays that
// each line uses are noted beforehand, and looked up by line afterwards.
#include "passes/lower/lowering.h"

#include "passes/ir/names.h"

static const char list_name[] = "pagelane.arrays";
enum { PLACE, NAME };

// A buffer goes by the variable that first holds it.
static void label_buffer(Arena *arena, const Namer *namer, Value call) {
  Value user = ir_only_user(call);
  const char *name = namer_variable(namer, LLVMIsAStoreInst(user) ? LLVMGetOperand(user, 1) : call);
  if (!*name && LLVMIsAStoreInst(user))
    name = namer_array(namer, user);
  notes_label_call(arena, call, (Texts){&name, 1, 1});
}

void arrays_record(Lowering *lowering, Value function) {
  Arena *arena = lowering->arena;
  Namer namer = namer_create(arena, function);
  EACH_FUNCTION_INSTRUCTION (instruction, function) {
    const char *name = access_address(instruction) ? namer_array(&namer, instruction) : "";
    if (*name)
      notes_add(lowering->b->module, list_name, TEXTS(ir_place(arena, instruction), name));
    if (ir_calls_prefix(instruction, "__pagelane_scm_alloc"))
      label_buffer(arena, &namer, instruction);
  }
}

void arrays_recall(Lowering *lowering) {
  Arena *arena = lowering->arena;
  Notes notes = notes_read(arena, lowering->b->module, list_name);
  VEC_EACH (note, &notes) {
    Texts *names = map_get_text(&lowering->arrays, note->items[PLACE]);
    if (!names)
      map_put_text(arena, &lowering->arrays, note->items[PLACE], names = ARENA_NEW(arena, Texts));
    VEC_PUSH(arena, names, note->items[NAME]);
  }
}
