// What a statement's arithmetic costs, and how long its chains of dependent operations are.
#include "passes/tile/costs.h"

#include <sys/param.h>

typedef struct OperationCost {
  double scalar, vector, latency; // a vector's is 0 if it runs lane by lane
} OperationCost;

static bool is_library_intrinsic(Value call) {
  static const char *const prefixes[] = {"llvm.exp",  "llvm.log",  "llvm.pow",
                                         "llvm.sin",  "llvm.cos",  "llvm.tan",
                                         "llvm.asin", "llvm.acos", "llvm.atan"};
  for (int i = 0; i < COUNT_OF(prefixes); i++)
    if (ir_calls_prefix(call, prefixes[i]))
      return true;
  return false;
}

static bool is_root(Value call) {
  return ir_calls_prefix(call, "llvm.sqrt") || ir_calls_prefix(call, "sqrt");
}

bool is_division(const Term *term) {
  LLVMOpcode opcode = term->kind == TERM_OPERATION ? ir_opcode(term->value) : 0;
  return (opcode >= LLVMUDiv && opcode <= LLVMSRem) || (opcode && is_root(term->value));
}

bool is_library_call(const Term *term) {
  if (term->kind != TERM_OPERATION || is_root(term->value) || ir_calls_prefix(term->value, "__mul"))
    return false;
  Value callee = ir_callee(term->value);
  return ir_opcode(term->value) == LLVMFRem ||
         (callee && (!LLVMGetIntrinsicID(callee) || is_library_intrinsic(term->value)));
}

static OperationCost operation_cost(const Term *term) {
  LLVMOpcode opcode = term->kind == TERM_OPERATION ? ir_opcode(term->value) : LLVMSelect;
  Value callee = opcode == LLVMCall ? ir_callee(term->value) : NULL;
  if (term->kind < TERM_OPERATION || (callee && ir_calls_prefix(term->value, "__mul")) ||
      (opcode == LLVMFMul && is_fused_product(term->value)))
    return (OperationCost){0, 0.01, 0};
  if (is_division(term))
    return ir_is_floating(term->type) ? (OperationCost){4.5, 9, 14} : (OperationCost){4, 6, 12};
  if (is_library_call(term))
    return (OperationCost){25, 0, 40};
  bool is_slow = ir_is_floating(term->type) || opcode == LLVMMul || opcode == LLVMFCmp;
  return is_slow ? (OperationCost){0.5, 0.5, 3.5} : (OperationCost){0.3, 0.4, 1};
}

typedef struct Walk {
  Arena arena;
  Map seen;
} Walk;

static double operation_cycles(Walk *walk, const Term *term, double lanes) {
  if (!term || map_get(&walk->seen, term))
    return 0;
  map_put(&walk->arena, &walk->seen, term, walk);
  OperationCost cost = operation_cost(term);
  double cycles = !lanes                     ? term->kind >= TERM_OPERATION
                  : lanes > 1 && cost.vector ? cost.vector / lanes
                                             : cost.scalar;
  VEC_EACH (operand, &term->operands)
    cycles += operation_cycles(walk, *operand, lanes);
  return cycles;
}

// The longest chain from `start`, or from any read if that is NULL; below 0 if there is none.
static double chain_cycles(Walk *walk, const Term *term, const Access *start) {
  double *longest = map_get(&walk->seen, term);
  if (longest)
    return *longest;
  longest = ARENA_NEW(&walk->arena, double);
  *longest = term->kind == TERM_READ && (!start || term->access == start) ? 0 : -1;
  VEC_EACH (operand, &term->operands) {
    double before = chain_cycles(walk, *operand, start);
    if (before >= 0)
      *longest = MAX(*longest, before + operation_cost(term).latency);
  }
  map_put(&walk->arena, &walk->seen, term, longest);
  return *longest;
}

static double statement_chain(const Statement *statement, const Access *start) {
  Walk walk = {0};
  double cycles = chain_cycles(&walk, statement->value, start);
  arena_free(&walk.arena);
  return MAX(cycles, 0);
}

double recurrence_cycles(const Dependence *dependence) {
  const Statement *source = dependence->source->statement, *target = dependence->target->statement;
  if (dependence->target->is_write || source->number < target->number)
    return 0;
  return MAX(1, statement_chain(target, dependence->target) +
                    (source == target ? 0 : statement_chain(source, NULL)));
}

bool is_reorderable_sum(const Dependence *dependence) {
  const Statement *statement = dependence->source->statement;
  const Term *sum = statement->value;
  if (statement != dependence->target->statement || statement->guard ||
      sum->kind != TERM_OPERATION || !access_same_element(dependence->source, dependence->target))
    return false;
  while (ir_opcode(sum->value) == LLVMTrunc && sum->operands.items[0]->kind == TERM_OPERATION)
    sum = sum->operands.items[0];
  if (ir_is_floating(sum->type))
    return LLVMCanValueUseFastMathFlags(sum->value) &&
           LLVMGetFastMathFlags(sum->value) & LLVMFastMathAllowReassoc;
  LLVMOpcode opcode = ir_opcode(sum->value);
  return opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMSelect || opcode == LLVMCall ||
         (opcode >= LLVMAnd && opcode <= LLVMXor);
}

double arithmetic_cycles(const Statement *statement, double lanes) {
  Walk walk = {0};
  double cycles = operation_cycles(&walk, statement->value, lanes) +
                  operation_cycles(&walk, statement->guard, lanes);
  arena_free(&walk.arena);
  return cycles;
}
