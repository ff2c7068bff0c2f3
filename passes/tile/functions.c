// Chooses the functions to stage. With a vector unit even single loops are staged, which must not
// spoil a better use of them: inlined into a caller's nest, or run by the lanes of a VP loop.
#include "passes/ir/evolution.h"
#include "passes/tile/tile.h"
#include "passes/vectorize/outline.h"
#include "passes/vectorize/vectorize.h"

static Value defined_callee(Value instruction) {
  Value callee = ir_callee(instruction);
  return callee && !LLVMIsDeclaration(callee) ? callee : NULL;
}

static void note_in_lanes(Arena *arena, Map *in_lanes, Value function) {
  if (map_get(in_lanes, function))
    return;
  map_put(arena, in_lanes, function, function);
  EACH_FUNCTION_INSTRUCTION (call, function)
    if (defined_callee(call))
      note_in_lanes(arena, in_lanes, ir_callee(call));
}

static void note_callees_in_loop(Arena *arena, Map *in_lanes, Value marker) {
  Flow *flow = flow_create(ir_function_of(marker));
  FlowLoop *loop = flow_loop_of(flow, LLVMGetInstructionParent(marker));
  if (loop)
    EACH_LOOP_BLOCK (block, loop)
      EACH_INSTRUCTION (call, block)
        if (defined_callee(call))
          note_in_lanes(arena, in_lanes, ir_callee(call));
  flow_dispose(flow);
}

static Map functions_in_lanes(PassContext *context) {
  Map in_lanes = {0};
  Values indices = ir_calls_of(context->arena, context->module, VP_INDEX);
  VEC_EACH (index, &indices)
    note_in_lanes(context->arena, &in_lanes, ir_function_of(*index));
  Values markers = ir_calls_of(context->arena, context->module, VP_LOOP_MARKER);
  VEC_EACH (marker, &markers)
    note_callees_in_loop(context->arena, &in_lanes, *marker);
  return in_lanes;
}

static bool is_leaf(Value function) {
  EACH_FUNCTION_INSTRUCTION (call, function)
    if (defined_callee(call))
      return false;
  return true;
}

Values functions_to_stage(PassContext *context, bool has_unit) {
  Map in_lanes = has_unit ? functions_in_lanes(context) : (Map){0};
  Values functions = {0}, leaves = {0};
  EACH_FUNCTION (function, context->module) {
    if (LLVMIsDeclaration(function) || map_get(&in_lanes, function) ||
        ir_text_attribute(context->arena, function, STAGED_ATTRIBUTE))
      continue;
    Values *list = has_unit && is_leaf(function) ? &leaves : &functions;
    VEC_PUSH(context->arena, list, function);
  }
  VEC_EACH (leaf, &leaves)
    VEC_PUSH(context->arena, &functions, *leaf);
  return functions;
}
