// Brings a function's vector code into the form that selection takes: all of it inside the strip,
// nothing that the unit lacks, and a block on each edge that may need moves.
#include "passes/ir/report.h"
#include "passes/ir/utilities.h"
#include "passes/uvp/code.h"
#include "passes/uvp/repertoire.h"
#include "passes/uvp/uvp.h"
#include "passes/vectorize/strips.h"

#include <string.h>

static bool has_lanes(Type type) {
  for (unsigned i = 0;
       ir_is_kind(type, LLVMStructTypeKind) && i < LLVMCountStructElementTypes(type); i++)
    if (has_lanes(LLVMStructGetTypeAtIndex(type, i)))
      return true;
  return ir_is_kind(type, LLVMScalableVectorTypeKind);
}

// Of the result, for -1, or of an operand.
static Type type_at(Value instruction, int index) {
  return LLVMTypeOf(index < 0 ? instruction : LLVMGetOperand(instruction, index));
}

static bool is_vector_code(Value instruction) {
  for (int i = -1; i < LLVMGetNumOperands(instruction); i++)
    if (has_lanes(type_at(instruction, i)))
      return true;
  return false;
}

// Selection knows the constants that are splats or addresses.
static bool is_obscure(Value value) {
  return LLVMIsAConstantExpr(value) && has_lanes(LLVMTypeOf(value)) && !llvm_splat_of(value) &&
         LLVMGetConstOpcode(value) != LLVMGetElementPtr;
}

static bool has_unit_values(Value instruction) {
  for (int i = -1; i < LLVMGetNumOperands(instruction); i++)
    if (has_lanes(type_at(instruction, i)) &&
        (!uvp_type_of(type_at(instruction, i)) ||
         (i >= 0 && is_obscure(LLVMGetOperand(instruction, i)))))
      return false;
  return true;
}

// The unit tells only whether any lane of a mask is true.
static bool is_odd_vote(Value call) {
  if (!uvp_reduction_of(call) || uvp_type_of(LLVMTypeOf(call)) != UVP_MASK_BIT)
    return false;
  return uvp_reduction_of(call) != UVP_VOR || !LLVMIsNull(LLVMGetOperand(call, 0)) ||
         LLVMGetOperand(call, 2) != LLVMConstAllOnes(type_at(call, 2));
}

static bool is_selectable(Value instruction) {
  switch (ir_opcode(instruction)) {
  case LLVMExtractElement:
  case LLVMInsertElement:
    return true;
  case LLVMShuffleVector:
    return llvm_splat_of(instruction);
  case LLVMLoad:
  case LLVMStore:
    return false;
  default:
    return uvp_opcode_of(instruction) && !is_odd_vote(instruction);
  }
}

static bool has_scalar_form(Value instruction) {
  Value callee = ir_callee(instruction);
  return ir_opcode(instruction) == LLVMFRem ||
         (callee && LLVMGetIntrinsicID(callee) &&
          llvm_intrinsic_is_lanewise(LLVMGetIntrinsicID(callee)));
}

static Value build_in_lane(Builder *b, Value instruction, Value lane) {
  Value callee = ir_callee(instruction);
  int count = LLVMGetNumOperands(instruction) - (callee != NULL), overload_count = 0;
  Value operands[count + 1];
  for (int i = 0; i < count; i++) {
    operands[i] = LLVMGetOperand(instruction, i);
    if (has_lanes(LLVMTypeOf(operands[i])))
      operands[i] = LLVMBuildExtractElement(b->llvm, operands[i], lane, "");
  }
  if (!callee) // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): it has two operands
    return build_like(b, instruction, operands[0], operands[1]);
  unsigned id = LLVMGetIntrinsicID(callee);
  Type overloads[count + 1];
  for (int i = -1; i < count; i++)
    if (llvm_intrinsic_is_overloaded_on(id, i))
      overloads[overload_count++] =
          i < 0 ? LLVMGetElementType(LLVMTypeOf(instruction)) : LLVMTypeOf(operands[i]);
  callee = LLVMGetIntrinsicDeclaration(b->module, id, overloads, overload_count);
  return LLVMBuildCall2(b->llvm, LLVMGlobalGetValueType(callee), callee, operands, count, "");
}

static void run_lane_by_lane(Builder *b, Value instruction, Value marker) {
  const char *name = ir_callee(instruction) ? ir_name(ir_callee(instruction)) : "llvm.fmod";
  name += strlen("llvm.");
  report(REPORT_MISSED, UVP_PASS, "OnScalarProcessor", instruction,
         "the vector unit has no %.*s, so the scalar processor does it lane by lane; write it with "
         "arithmetic and comparisons for speed",
         (int)strcspn(name, "."), name);
  Block after = build_gap_before(b, instruction);
  build_located_at(b, instruction);
  LaneLoop lanes = begin_lanes(b, marker, NULL);
  Value results = end_lanes(b, &lanes, build_in_lane(b, instruction, lanes.loop.counter),
                            LLVMTypeOf(instruction));
  LLVMBuildBr(b->llvm, after);
  ir_replace(instruction, results);
}

static Value build_first_lane(Builder *b, Value vector, int depth) {
  enum { MAX_DEPTH = 8 };
  Value splat = llvm_splat_of(vector);
  if (splat)
    return splat;
  if (LLVMIsAInsertElementInst(vector) && LLVMIsNull(LLVMGetOperand(vector, 2)))
    return LLVMGetOperand(vector, 1);
  if (depth == MAX_DEPTH || !(LLVMIsABinaryOperator(vector) || LLVMIsACmpInst(vector)))
    return LLVMBuildExtractElement(b->llvm, vector, ir_int(b->i64, 0), "");
  Value left = build_first_lane(b, LLVMGetOperand(vector, 0), depth + 1);
  return build_like(b, vector, left, build_first_lane(b, LLVMGetOperand(vector, 1), depth + 1));
}

// LLVM turns an operation on splats into a splat of a vector operation's first lane.
static void expose_splats(Builder *b, Value function) {
  EACH_FUNCTION_INSTRUCTION (shuffle, function) {
    if (!LLVMIsAShuffleVectorInst(shuffle) || !uvp_type_of(LLVMTypeOf(shuffle)) ||
        llvm_splat_of(shuffle) || LLVMGetMaskValue(shuffle, 0) != 0)
      continue;
    build_before(b, shuffle);
    Value source = LLVMGetOperand(shuffle, 0), first = build_first_lane(b, source, 0);
    LLVMSetOperand(shuffle, 0,
                   LLVMBuildInsertElement(b->llvm, LLVMGetPoison(LLVMTypeOf(source)), first,
                                          ir_int(b->i64, 0), ""));
  }
}

// NULL if it cannot be told.
static Value constant_first_lane(Builder *b, Value constant) {
  if (!is_obscure(constant))
    return llvm_splat_of(constant);
  LLVMOpcode opcode = LLVMGetConstOpcode(constant);
  if (opcode == LLVMInsertElement && LLVMIsNull(LLVMGetOperand(constant, 2)))
    return LLVMGetOperand(constant, 1);
  Value left = constant_first_lane(b, LLVMGetOperand(constant, 0));
  if (opcode == LLVMShuffleVector)
    return left;
  bool is_binary = opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMXor;
  Value right = is_binary ? constant_first_lane(b, LLVMGetOperand(constant, 1)) : NULL;
  return left && right ? LLVMBuildBinOp(b->llvm, opcode, left, right, "") : NULL;
}

// If the scalar of such a splat then proves constant, LLVM cannot fold what is left.
static void fold_splats(Builder *b, Value function) {
  EACH_FUNCTION_INSTRUCTION (user, function)
    for (int i = 0; i < LLVMGetNumOperands(user); i++) {
      Value shuffle = LLVMGetOperand(user, i);
      if (!is_obscure(shuffle) || LLVMGetConstOpcode(shuffle) != LLVMShuffleVector)
        continue;
      Value first = constant_first_lane(b, shuffle);
      if (first)
        LLVMSetOperand(user, i, llvm_constant_splat(LLVMTypeOf(shuffle), first));
    }
}

// LLVM hoists vectors that are the same in each strip, but only a strip has a length.
static void sink_into_strip(PassContext *context, Value function, Value marker) {
  Code code = code_create(context, function);
  Block strip = LLVMGetInstructionParent(marker);
  Values early = {0};
  bool is_past = false;
  VEC_EACH (stretch, &code.stretches)
    EACH_INSTRUCTION (instruction, (*stretch)->block) {
      is_past |= instruction == marker;
      if (has_lanes(LLVMTypeOf(instruction)) &&
          !(is_past && flow_dominates(code.flow, strip, (*stretch)->block)))
        VEC_PUSH(context->arena, &early, instruction);
    }
  Value position = LLVMGetNextInstruction(marker);
  VEC_EACH (instruction, &early)
    llvm_move_before(*instruction, position);
  code_dispose(&code);
}

static bool is_outside_strip(Flow *flow, Value instruction, Value marker) {
  Block strip = LLVMGetInstructionParent(marker), block = LLVMGetInstructionParent(instruction);
  return !flow_dominates(flow, strip, block) || (block == strip && LLVMIsAPHINode(instruction));
}

static Value find_obstacle(Value function, Value marker) {
  Flow *flow = flow_create(function);
  Value obstacle = NULL;
  EACH_FUNCTION_INSTRUCTION (instruction, function) {
    if (!is_vector_code(instruction))
      continue;
    bool can_sink = has_lanes(LLVMTypeOf(instruction)) && !LLVMIsAPHINode(instruction);
    if (!has_unit_values(instruction) ||
        !(is_selectable(instruction) || has_scalar_form(instruction)) ||
        (!can_sink && is_outside_strip(flow, instruction, marker)))
      obstacle = instruction;
  }
  flow_dispose(flow);
  return obstacle;
}

Value prepare_strips(PassContext *context, Value function, Value marker) {
  llvm_remove_unreachable_blocks(function);
  expose_splats(context->builder, function);
  fold_splats(context->builder, function);
  Value obstacle = find_obstacle(function, marker);
  if (obstacle)
    return obstacle;
  sink_into_strip(context, function, marker);
  Values lacking = {0};
  EACH_FUNCTION_INSTRUCTION (instruction, function)
    if (is_vector_code(instruction) && !is_selectable(instruction))
      VEC_PUSH(context->arena, &lacking, instruction);
  VEC_EACH (instruction, &lacking)
    run_lane_by_lane(context->builder, *instruction, marker);
  llvm_run_neutral_passes(context->host, function, "loop-simplify,break-crit-edges");
  EACH_BLOCK (block, function)
    EACH_PHI (phi, block)
      if (LLVMCountIncoming(phi) == 1)
        ir_replace(phi, LLVMGetIncomingValue(phi, 0));
  return NULL;
}

static void make_resident(Arena *arena, Map *resident, Values *all, Value value) {
  if (map_get(resident, value))
    return;
  map_put(arena, resident, value, value);
  VEC_PUSH(arena, all, value);
  EACH_USE (use, value)
    if (LLVMIsAPHINode(LLVMGetUser(use)))
      make_resident(arena, resident, all, LLVMGetUser(use));
}

Map find_resident_sums(PassContext *context, Value function) {
  Builder *b = context->builder;
  Map resident = {0};
  Values all = {0};
  EACH_FUNCTION_INSTRUCTION (call, function)
    if (uvp_reduction_of(call) && LLVMTypeOf(call) != b->i1)
      make_resident(context->arena, &resident, &all, call);
  VEC_EACH (sum, &all) {
    Values users = {0};
    EACH_USE (use, *sum)
      if (!map_get(&resident, LLVMGetUser(use)))
        VEC_PUSH(context->arena, &users, LLVMGetUser(use));
    VEC_EACH (user, &users) {
      build_before(b, *user);
      ir_replace_operand(*user, *sum, LLVMBuildFreeze(b->llvm, *sum, ""));
    }
  }
  return resident;
}
