// What keeps a body scalar.
#include "passes/ir/evolution.h"
#include "passes/ir/utilities.h"
#include "passes/tile/tile.h"
#include "passes/vectorize/body.h"
#include "passes/vectorize/vector_abi.h"
#include "passes/vectorize/vectorize.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_BLOCKS = 2000, MAX_INSTRUCTIONS = 20000 };

int64_t body_term(const Body *body, const char *attribute) {
  const char *text = ir_text_attribute(body->arena, body->function, attribute);
  return text ? strtol(text, NULL, 10) : 0;
}

bool body_is_staged(const Body *body) {
  return ir_text_attribute(body->arena, body->function, STAGED_ATTRIBUTE);
}

bool body_is_minor(const Body *body) {
  const char *role = ir_text_attribute(body->arena, body->function, STAGED_ATTRIBUTE);
  return role && !strcmp(role, STAGED_MINOR);
}

bool body_is_plain_c(const Body *body) { return body_is_simd(body) || body_is_staged(body); }

bool body_is_simd(const Body *body) {
  return ir_text_attribute(body->arena, body->function, SIMD_ATTRIBUTE);
}

// A pointer may be loaded again after a store that might have changed it.
bool is_same_object(Value first, Value second) {
  return first == second || (LLVMIsALoadInst(first) && LLVMIsALoadInst(second) &&
                             LLVMGetOperand(first, 0) == LLVMGetOperand(second, 0));
}

bool is_ordered(Value instruction) {
  if (is_hint(instruction) || is_plain_access(instruction) || !llvm_has_side_effects(instruction))
    return false;
  return !LLVMIsACallInst(instruction) || !call_is_contained(instruction);
}

static bool fits_lane(Type type) {
  return ir_is_kind(type, LLVMIntegerTypeKind) || ir_is_kind(type, LLVMPointerTypeKind) ||
         ir_is_floating(type);
}

// A call may return several values, which are then taken apart.
static bool is_tuple(Value value) {
  Type type = LLVMTypeOf(value);
  if (!ir_is_kind(type, LLVMStructTypeKind) ||
      !(LLVMIsACallInst(value) || LLVMIsAAtomicCmpXchgInst(value)))
    return false;
  for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
    if (!fits_lane(LLVMStructGetTypeAtIndex(type, i)))
      return false;
  return true;
}

static bool has_lane_types(Value instruction) {
  Type type = LLVMTypeOf(instruction);
  if (LLVMIsAExtractValueInst(instruction))
    return is_tuple(LLVMGetOperand(instruction, 0));
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
    Value operand = LLVMGetOperand(instruction, i);
    if (!LLVMValueIsBasicBlock(operand) && !fits_lane(LLVMTypeOf(operand)))
      return false;
  }
  return ir_is_kind(type, LLVMVoidTypeKind) || fits_lane(type) || is_tuple(instruction);
}

static const char *instruction_obstacle(Value instruction) {
  LLVMOpcode opcode = ir_opcode(instruction);
  if (is_hint(instruction))
    return NULL;
  if (opcode == LLVMAlloca && !ir_is_fixed_local(instruction))
    return "it has an array of variable length; give the array a constant size";
  if (LLVMIsATerminatorInst(instruction) && opcode != LLVMBr && opcode != LLVMRet &&
      opcode != LLVMUnreachable)
    return "it has a computed goto or handles exceptions; use a switch, or move that out";
  if (!has_lane_types(instruction))
    return "it computes with vectors or whole structs; compute with their elements";
  return NULL;
}

// Lanes keep the scalar loop's order of effects only at one place that each passes once. A function
// that is declared `simd` promises not to depend on that order.
static Value second_ordered_effect(const Body *body) {
  int seen = 0;
  VEC_EACH (node, &body->nodes) {
    if (ir_opcode(LLVMGetBasicBlockTerminator((*node)->block)) == LLVMUnreachable)
      continue;
    EACH_INSTRUCTION (instruction, (*node)->block)
      if (instruction != body->index && is_ordered(instruction) &&
          !(body_is_simd(body) && calls_declared_simd(body->arena, instruction)) &&
          (seen++ || is_in_inner_loop(*node)))
        return instruction;
  }
  return NULL;
}

const char *function_obstacle(Value function) {
  if (ir_has_attribute(function, "strictfp"))
    return "it may read the floating-point environment; compile without strict floating point";
  if (LLVMCountBasicBlocks(function) > MAX_BLOCKS ||
      ir_instruction_count(function) > MAX_INSTRUCTIONS)
    return "its body is too large; split it into several loops";
  return NULL;
}

const char *instructions_obstacle(Value function, Value *at) {
  EACH_FUNCTION_INSTRUCTION (instruction, function) {
    const char *obstacle = instruction_obstacle(*at = instruction);
    if (obstacle)
      return obstacle;
  }
  return NULL;
}

const char *order_obstacle(const Body *body, Value *at) {
  *at = second_ordered_effect(body);
  return *at ? "lanes would reorder its calls or volatile accesses; make the callee visible, "
               "declare "
               "it const, or move it to a loop of its own"
             : NULL;
}

// The callee of a simd loop may leave its result in a global variable that no clause names.
static Value global_read_after_call(const Body *body) {
  bool has_called = false;
  EACH_BODY_INSTRUCTION (instruction, body, 0, body->nodes.count) {
    has_called |= instruction != body->index && is_ordered(instruction) &&
                  ir_opcode(LLVMGetNextInstruction(instruction)) != LLVMUnreachable;
    if (has_called && LLVMIsALoadInst(instruction) && LLVMIsConstant(accessed_pointer(instruction)))
      return instruction;
  }
  return NULL;
}

// Such iterations are not independent, but coverage counters and callees with state look like this,
// and the scalar loop is right for them.
const char *sharing_obstacle(const Body *body, Value *at) {
  if (body_is_simd(body) && (*at = global_read_after_call(body)))
    return "it reads a global variable that a call may have set; read that before the loop";
  Map loaded = {0};
  EACH_BODY_INSTRUCTION (access, body, 0, body->nodes.count) {
    Value pointer = is_plain_access(access) ? accessed_pointer(access) : NULL;
    if (!pointer || !body_is_uniform(body, pointer) || map_get(&body->interleaved, pointer))
      continue;
    if (LLVMIsALoadInst(access)) {
      map_put(body->arena, &loaded, pointer, access);
    } else if (map_get(&loaded, pointer)) {
      *at = access;
      return "it updates a variable that all iterations share; give each iteration its own";
    }
  }
  return NULL;
}
