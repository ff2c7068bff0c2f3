// Plans for SVE and RISC-V V, whose vectors are as long as the CPU has them. A vector then holds
// vscale times the plan's lanes, where vscale is a power of two that is known only at run time.
// LLVM cannot take such a vector apart, so it must have an instruction for all that is done to one.
#include "passes/vectorize/scalable.h"

#include "passes/ir/report.h"
#include "passes/vectorize/folds.h"
#include "passes/vectorize/vectorize.h"

#include <sys/param.h>

enum { GRANULE_BITS = 128 }; // one register of SVE, or two of RISC-V, for each unit of vscale

// LLVM 22 fails on llvm.minimumnum and llvm.maximumnum for SVE.
bool scalable_has_intrinsic(Value call) {
  static const char *const names[] = {
      "llvm.abs",       "llvm.smin",     "llvm.smax",       "llvm.umin",       "llvm.umax",
      "llvm.sadd.sat",  "llvm.ssub.sat", "llvm.uadd.sat",   "llvm.usub.sat",   "llvm.ctpop",
      "llvm.ctlz",      "llvm.cttz",     "llvm.bswap",      "llvm.bitreverse", "llvm.fshl",
      "llvm.fshr",      "llvm.sqrt",     "llvm.fabs",       "llvm.copysign",   "llvm.fma",
      "llvm.fmuladd",   "llvm.floor",    "llvm.ceil",       "llvm.trunc",      "llvm.round",
      "llvm.roundeven", "llvm.rint",     "llvm.nearbyint",  "llvm.minnum",     "llvm.maxnum",
      "llvm.minimum",   "llvm.maximum",  "llvm.is.fpclass", "llvm.scmp",       "llvm.ucmp"};
  return ir_is_any_intrinsic(call, names, COUNT_OF(names));
}

static bool is_element(Type type) {
  switch (LLVMGetTypeKind(type)) {
  case LLVMIntegerTypeKind:
    return LLVMGetIntTypeWidth(type) <= 64;
  case LLVMStructTypeKind:
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
      if (!is_element(LLVMStructGetTypeAtIndex(type, i)))
        return false;
    return true;
  default:
    return !ir_is_floating(type) || ir_is_kind(type, LLVMFloatTypeKind) ||
           ir_is_kind(type, LLVMDoubleTypeKind);
  }
}

static bool has_element_types(Value instruction) {
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
    if (!is_element(LLVMTypeOf(LLVMGetOperand(instruction, i))))
      return false;
  return is_element(LLVMTypeOf(instruction));
}

static bool is_whole_element(const Body *body, Value access) {
  Type type = accessed_type(access);
  return is_dense(body, type) && LLVMGetAlignment(access) >= LLVMABISizeOfType(body->layout, type);
}

static const char *instruction_obstacle(const Body *body, Value instruction) {
  if (body_is_uniform(body, instruction) || is_hint(instruction))
    return NULL;
  if (!has_element_types(instruction))
    return "scalable vectors lack this type; use float, double or integers of up to 64 bits";
  if (is_plain_access(instruction) && !is_whole_element(body, instruction))
    return "this access may be misaligned; give the data its natural alignment";
  if (is_fold(instruction) &&
      (fold_called(instruction) == FOLD_MUL || fold_called(instruction) == FOLD_FMUL))
    return "scalable vectors cannot multiply their lanes; move the product to a loop of its own";
  if (ir_opcode(instruction) == LLVMFRem)
    return "scalable vectors have no fmod; move it to a loop of its own";
  return NULL;
}

static const char *body_obstacle(const Body *body, int lanes, Value *at) {
  *at = body->index;
  if (plan_width_limit(body) < (int64_t)lanes * MAX_VSCALE)
    return "its private arrays are too large for the longest vectors; make them smaller";
  EACH_BODY_INSTRUCTION (instruction, body, 0, body->nodes.count) {
    const char *obstacle = instruction_obstacle(body, *at = instruction);
    if (obstacle)
      return obstacle;
  }
  return NULL;
}

const Plan *plan_scalable(PassContext *context, const Body *body, Plan *plan) {
  if (context->machine->figures.vector.length || body_term(body, SAFELEN_ATTRIBUTE) ||
      body_term(body, SIMDLEN_ATTRIBUTE) ||
      !(llvm_target_has(body->function, "+sve") || llvm_target_has(body->function, "+v")))
    return plan;
  plan->unit.divides = true;
  int lanes = MAX(2, plan->lanes * GRANULE_BITS / plan->unit.bits);
  Value cause;
  const char *obstacle = body_obstacle(body, lanes, &cause);
  if (obstacle) {
    report(REPORT_MISSED, VECTORIZE_PASS, "FixedLength", cause,
           "loop uses only the shortest vector length: %s", obstacle);
    return plan;
  }
  int parts = plan->parts;
  while ((int64_t)parts * lanes * MAX_VSCALE > plan_width_limit(body))
    parts /= 2;
  *plan = (Plan){.unit = {GRANULE_BITS, plan->unit.registers, .masked_bits = 8, .divides = true},
                 .is_scalable = true,
                 .lanes = lanes,
                 .parts = parts,
                 .masked_parts = 1,
                 .scalar_limit = MIN(plan->scalar_limit, 1)};
  return plan;
}
