#include "passes/ir/versions.h"

Block copy_loop(Arena *arena, Builder *b, Evolution *evolution, FlowLoop *loop, Map *copies) {
  evolution_close_loop(evolution, loop);
  build_before(b, LLVMGetBasicBlockTerminator(loop_preheader(loop)));
  Block entrance = build_block(b, "loop.other");
  loop_copy(arena, loop, loop_preheader(loop), entrance, copies);
  build_at_end(b, entrance);
  LLVMBuildBr(b->llvm,
              LLVMValueAsBasicBlock(map_get(copies, LLVMBasicBlockAsValue(loop_header(loop)))));
  return entrance;
}
