// The flow graph that the µVP's code follows.
#include "passes/uvp/code.h"

static void visit(Code *code, Block block, Stretches *finished) {
  if (map_get(&code->stretch_of, block))
    return;
  Stretch *stretch = ARENA_NEW(code->arena, Stretch);
  *stretch = (Stretch){block, .loop = flow_loop_of(code->flow, block)};
  map_put(code->arena, &code->stretch_of, block, stretch);
  for (FlowLoop *loop = stretch->loop; loop; loop = loop_parent(loop))
    stretch->depth++;
  stretch->is_header = stretch->loop && loop_header(stretch->loop) == block;
  // What is visited first comes last.
  for (int stays = 0; stays < 2; stays++)
    for (int i = ir_successor_count(block); i--;)
      if (stays || (stretch->loop && !loop_contains(stretch->loop, ir_successor(block, i))))
        visit(code, ir_successor(block, i), finished);
  VEC_PUSH(code->arena, finished, stretch);
}

Code code_create(PassContext *context, Value function) {
  Code code = {context->arena, &context->machine->figures, .flow = flow_create(function)};
  Stretches finished = {0};
  visit(&code, LLVMGetEntryBasicBlock(function), &finished);
  while (finished.count) {
    Stretch *stretch = VEC_POP(&finished);
    stretch->index = code.stretches.count;
    VEC_PUSH(code.arena, &code.stretches, stretch);
    for (int i = 0; i < ir_successor_count(stretch->block); i++) {
      Stretch *next = map_get(&code.stretch_of, ir_successor(stretch->block, i));
      VEC_PUSH(code.arena, &stretch->successors, next);
      VEC_PUSH(code.arena, &next->predecessors, stretch);
    }
  }
  return code;
}

void code_dispose(Code *code) { flow_dispose(code->flow); }

Virtual *code_add_virtual(Code *code, UvpFile file, UvpType type, Stretch *home) {
  Virtual *added = ARENA_NEW(code->arena, Virtual);
  *added = (Virtual){file, type, code->virtuals.count, .home = home};
  VEC_PUSH(code->arena, &code->virtuals, added);
  return added;
}

Steps *code_empty_steps(const Code *code) {
  return ARENA_ARRAY(code->arena, Steps, code->stretches.count);
}

Step step_move(Virtual *to, Virtual *from) {
  static const UvpOpcode moves[] = {
      [FILE_VECTOR] = UVP_VMOV, [FILE_MASK] = UVP_MMOV, [FILE_SCALAR] = UVP_SMOV};
  return (Step){{moves[to->file], .type = to->type}, to, .uses = {from}};
}
