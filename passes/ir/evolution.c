#include "passes/ir/evolution.h"

// A value narrower than an int is a mask, which wraps on purpose.
Formula formula_without_wrapping(Evolution *evolution, Formula formula) {
  enum { INT_BITS = 32 };
  return formula_widen_leaves(evolution, formula, INT_BITS);
}

bool formula_is_number(Formula formula, int64_t *number) {
  return formula && formula_constant(formula) && ir_constant(formula_constant(formula), number);
}

bool address_range(Evolution *evolution, Formula address, int64_t *low, int64_t *high) {
  Formula base = formula_of(evolution, formula_base(evolution, address));
  formula_range(evolution, formula_difference(evolution, address, base), low, high);
  return *low > INT32_MIN / 2 && *high < INT32_MAX / 2;
}

bool nest_has_property(Evolution *evolution, FlowLoop *loop, const char *name) {
  EACH_LOOP_BLOCK (block, loop)
    if (loop_has_property(evolution_loop_of(evolution, block), name))
      return true;
  return false;
}

void evolution_unroll(Evolution *evolution, PassHost *host, FlowLoop *loop, int count) {
  evolution_close_loop(evolution, loop_outermost(loop));
  evolution_rotate(evolution, host, loop);
  evolution_unroll_rotated(evolution, host, loop, count);
}

static void share_exit(const Map *copies, Block from, Block exit) {
  Block copied_from = LLVMValueAsBasicBlock(map_get(copies, LLVMBasicBlockAsValue(from)));
  EACH_PHI (phi, exit) {
    Value value = ir_incoming(phi, from), copy = map_get(copies, value);
    ir_add_incoming(phi, copy ? copy : value, copied_from);
  }
}

void loop_copy(Arena *arena, FlowLoop *loop, Block preheader, Block entrance, Map *copies) {
  loop_clone_blocks(arena, loop, preheader, entrance, copies);
  EACH_LOOP_BLOCK (block, loop)
    for (int i = 0; i < ir_successor_count(block); i++)
      if (!loop_contains(loop, ir_successor(block, i)))
        share_exit(copies, block, ir_successor(block, i));
}

Values underlying_objects(Arena *arena, Value pointer) {
  Values objects = {0};
  llvm_add_underlying_objects(arena, &objects, pointer);
  return objects;
}

bool call_is_contained(Value call) {
  CallEffects effects = llvm_call_effects(call);
  return effects.will_return && !effects.writes_others && !effects.writes_hidden;
}
