// Finds simd loops in clang's IR. Whatever the user wrote, clang counts them in a variable of its
// own, from which the body first computes the user's counters:
//
//   header: if (!(iv < bound)) goto exit;
//   body:   i = first + iv * step; ...
//   latch:  iv = iv + 1; goto header;    !llvm.loop { vectorize.enable, parallel_accesses, width }
#include "passes/fortran/lanes.h"
#include "passes/simd/simd_loop.h"

#include <string.h>

typedef struct Hints {
  bool enabled, parallel;
  bool is_plain_loop; // it has a property that no OpenMP loop has
  bool is_fortran, is_concurrent;
  int64_t width;
} Hints;

static void read_hint(Value node, Hints *hints) {
  unsigned length = 0;
  Value key = LLVMIsAMDNode(node) && LLVMGetNumOperands(node) ? LLVMGetOperand(node, 0) : NULL;
  const char *name = key ? LLVMGetMDString(key, &length) : NULL;
  int64_t value = 0;
  if (!name)
    return;
  if (LLVMGetNumOperands(node) == 2 && LLVMGetOperand(node, 1))
    ir_constant(LLVMGetOperand(node, 1), &value);
#define IS(text) (length == strlen(text) && !memcmp(name, text, length))
  hints->enabled |= IS("llvm.loop.vectorize.enable") && value;
  hints->parallel |= IS("llvm.loop.parallel_accesses");
  hints->is_plain_loop |= IS("llvm.loop.mustprogress") || IS("llvm.loop.vectorize.scalable.enable");
  hints->width = IS("llvm.loop.vectorize.width") ? value : hints->width;
  hints->is_fortran |= IS(FORTRAN_SIMD_PROPERTY);
  hints->is_concurrent |= IS(CONCURRENT_PROPERTY) && value == CONCURRENT_READY;
#undef IS
}

static Hints hints_of(Value identity) {
  Hints hints = {0};
  for (int i = 1; identity && i < LLVMGetNumOperands(identity); i++)
    if (LLVMGetOperand(identity, i))
      read_hint(LLVMGetOperand(identity, i), &hints);
  return hints;
}

static Value local_read_by(Value value) {
  return LLVMIsALoadInst(value) ? LLVMIsAAllocaInst(LLVMGetOperand(value, 0)) : NULL;
}

static Value tested_variable(Block header) {
  Value branch = LLVMGetBasicBlockTerminator(header);
  if (ir_opcode(branch) != LLVMBr || !LLVMIsConditional(branch))
    return NULL;
  Value test = LLVMIsAICmpInst(LLVMGetCondition(branch));
  return test ? local_read_by(LLVMGetOperand(test, 0)) : NULL;
}

static bool derives_counters(Block start, Value variable) {
  EACH_INSTRUCTION (instruction, start) {
    LLVMOpcode opcode = ir_opcode(instruction);
    if (opcode != LLVMMul && opcode != LLVMSDiv && opcode != LLVMUDiv)
      continue;
    Value operand = LLVMGetOperand(instruction, 0);
    if (local_read_by(LLVMIsACastInst(operand) ? LLVMGetOperand(operand, 0) : operand) == variable)
      return true;
  }
  return false;
}

static bool recognize(Arena *arena, Block latch, Hints hints, SimdLoop *loop) {
  if (hints.is_concurrent)
    hints = (Hints){.enabled = true, .parallel = true, .is_fortran = true, .is_concurrent = true};
  if (!hints.enabled || hints.is_plain_loop || ir_successor_count(latch) != 1)
    return false;
  *loop = (SimdLoop){
      .header = ir_successor(latch, 0), .latch = latch, .is_concurrent = hints.is_concurrent};
  Blocks entries = ir_predecessors(arena, loop->header);
  loop->variable = tested_variable(loop->header);
  if (entries.count != 2 || !loop->variable ||
      (!hints.is_fortran && !derives_counters(ir_successor(loop->header, 0), loop->variable)))
    return false;
  loop->preheader = entries.items[entries.items[0] == latch];
  // With both clauses the width is simdlen, which is at most safelen.
  *(hints.parallel ? &loop->simdlen : &loop->safelen) = hints.width;
  loop->is_ordered = !hints.parallel && !hints.width;
  return ir_successor_count(loop->preheader) == 1;
}

SimdLoops simd_loops_of(Arena *arena, Value function, bool are_concurrent) {
  unsigned kind = ir_metadata_kind(LLVMGetValueContext(function), "llvm.loop");
  SimdLoops loops = {0};
  SimdLoop loop;
  for (Block block = LLVMGetLastBasicBlock(function); block;
       block = LLVMGetPreviousBasicBlock(block))
    if (recognize(arena, block, hints_of(LLVMGetMetadata(LLVMGetBasicBlockTerminator(block), kind)),
                  &loop) &&
        loop.is_concurrent == are_concurrent)
      VEC_PUSH(arena, &loops, loop);
  return loops;
}
