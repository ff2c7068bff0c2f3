// Computes symbols, polynomials, isl's expressions and quantities.
#include "passes/tile/emit.h"

Value emit_invariant(Coder *c, Value value) {
  if (c->caller)
    return coder_capture(c, emit_invariant(c->caller, value));
  Value hoisted = map_get(&c->hoisted, value);
  return hoisted ? hoisted : value;
}

Value emit_base(Coder *c, const Array *array) {
  if (!c->caller || LLVMIsConstant(array->base))
    return emit_invariant(c, array->base);
  Value parameter = map_get(&c->cells, array);
  return parameter ? parameter : coder_capture(c, emit_base(c->caller, array));
}

Value emit_symbol(Coder *c, const Symbol *symbol) {
  Builder *b = c->b;
  Value value = emit_invariant(c, symbol->value);
  if (c->is_testing)
    value = LLVMBuildFreeze(b->llvm, value, "");
  return ir_is_kind(LLVMTypeOf(value), LLVMPointerTypeKind)
             ? LLVMBuildPtrToInt(b->llvm, value, b->i64, "")
             : LLVMBuildSExt(b->llvm, value, b->i64, "");
}

static Value arithmetic(Coder *c, LLVMOpcode opcode, Value left, Value right) {
  Value result = LLVMBuildBinOp(c->b->llvm, opcode, left, right, "");
  if (!c->is_testing && ir_opcode(result) == opcode)
    LLVMSetNSW(result, true);
  return result;
}

static Value times(Coder *c, Value left, Value right) {
  return left == ir_int(c->b->i64, 1) ? right : build_mul(c->b, left, right);
}

static Value emit_monomial(Coder *c, const Monomial *monomial, Value factor) {
  for (int i = 0; i < monomial->degree; i++)
    factor = times(c, factor, emit_symbol(c, monomial->symbols[i]));
  return factor;
}

void coder_name(Coder *c, isl_id *name, Value value) { map_put(c->arena, &c->names, name, value); }

static Value emit_name(Coder *c, isl_id *name) {
  for (const Jam *jam = c->jam; jam; jam = jam->outer)
    if (name == jam->iterator) // computed in the VP loop, it shows which loads the copies share
      return c->plan->target.has_unit ? build_add(c->b, jam->values[0], ir_int(c->b->i64, c->copy))
                                      : jam->values[c->copy];
  if (parameter_of(name))
    return emit_monomial(c, &parameter_of(name)->monomial, ir_int(c->b->i64, 1));
  Value value = map_get(&c->names, name);
  return value ? value : coder_capture(c, emit_name(c->caller, name));
}

// Addends without counters come last, so that neighbouring elements share the rest.
Value emit_poly(Coder *c, Poly poly, const Instance *instance) {
  Value sum = NULL;
  for (int round = 0; round < 3; round++)
    VEC_EACH (addend, &poly->addends) {
      if (round != (addend->counter ? 0 : addend->monomial.degree ? 1 : 2))
        continue;
      Value term = emit_monomial(c, &addend->monomial, ir_int(c->b->i64, addend->factor));
      int depth = addend->counter ? addend->counter->depth : 0;
      if (depth)
        term = times(c, term,
                     instance ? instance->counters[depth - 1]
                              : emit_name(c, c->plan->names.counters[depth - 1]));
      sum = sum ? build_add(c->b, sum, term) : term;
    }
  return sum ? sum : ir_int(c->b->i64, 0);
}

static Value extreme(Builder *b, bool is_max, Value left, Value right) {
  int64_t l, r;
  if (ir_constant(left, &l) && ir_constant(right, &r))
    return (l > r) == is_max ? left : right;
  return build_intrinsic(b, is_max ? "llvm.smax" : "llvm.smin", TYPES(b->i64), VALUES(left, right));
}

// Divisors are positive constants.
static Value floor_quotient(Builder *b, Value dividend, Value divisor) {
  Value lowered = build_sub(b, dividend, build_sub(b, divisor, ir_int(b->i64, 1)));
  Value is_negative = build_compare(b, dividend, LLVMIntSLT, ir_int(b->i64, 0));
  return LLVMBuildSDiv(b->llvm, build_select(b, is_negative, lowered, dividend), divisor, "");
}

static Value emit_binary(Coder *c, enum isl_ast_expr_op_type operation, Value left, Value right) {
  static const LLVMIntPredicate comparisons[] = {LLVMIntEQ, LLVMIntSLE, LLVMIntSLT, LLVMIntSGE,
                                                 LLVMIntSGT};
  Builder *b = c->b;
  switch (operation) {
  case isl_ast_expr_op_max:
  case isl_ast_expr_op_min:
    return extreme(b, operation == isl_ast_expr_op_max, left, right);
  case isl_ast_expr_op_add:
    return arithmetic(c, LLVMAdd, left, right);
  case isl_ast_expr_op_sub:
    return arithmetic(c, LLVMSub, left, right);
  case isl_ast_expr_op_mul:
    return arithmetic(c, LLVMMul, left, right);
  case isl_ast_expr_op_fdiv_q:
    return floor_quotient(b, left, right);
  case isl_ast_expr_op_div:
  case isl_ast_expr_op_pdiv_q:
    return LLVMBuildSDiv(b->llvm, left, right, "");
  case isl_ast_expr_op_pdiv_r:
  case isl_ast_expr_op_zdiv_r:
    return LLVMBuildSRem(b->llvm, left, right, "");
  default:
    return build_compare(b, left, comparisons[operation - isl_ast_expr_op_eq], right);
  }
}

static Value emit_operation(Coder *c, isl_ast_expr *expression) {
  Builder *b = c->b;
  enum isl_ast_expr_op_type operation = isl_ast_expr_op_get_type(expression);
  isl_ast_expr *first = operand_of(c, expression, 0);
  if (operation == isl_ast_expr_op_minus)
    return arithmetic(c, LLVMSub, ir_int(b->i64, 0), emit_number(c, first));
  if (operation == isl_ast_expr_op_cond || operation == isl_ast_expr_op_select) {
    Value condition = emit_condition(c, first), yes = emit_number(c, operand_of(c, expression, 1));
    return build_select(b, condition, yes, emit_number(c, operand_of(c, expression, 2)));
  }
  bool is_logical = operation <= isl_ast_expr_op_or_else;
  Value result = is_logical ? emit_condition(c, first) : emit_number(c, first);
  for (int i = 1; i < isl_ast_expr_op_get_n_arg(expression); i++) {
    isl_ast_expr *next = operand_of(c, expression, i);
    if (is_logical)
      result = (operation <= isl_ast_expr_op_and_then ? build_and : build_or)(
          b, result, emit_condition(c, next));
    else
      result = emit_binary(c, operation, result, emit_number(c, next));
  }
  return result;
}

static Value emit_expression(Coder *c, isl_ast_expr *expression) {
  if (isl_ast_expr_get_type(expression) == isl_ast_expr_id)
    return emit_name(c, id_in(expression));
  if (isl_ast_expr_get_type(expression) == isl_ast_expr_op)
    return emit_operation(c, expression);
  isl_val *value = isl_ast_expr_int_get_val(expression);
  Value constant = ir_int(c->b->i64, isl_val_get_num_si(value));
  isl_val_free(value);
  return constant;
}

Value emit_number(Coder *c, isl_ast_expr *expression) {
  return LLVMBuildZExt(c->b->llvm, emit_expression(c, expression), c->b->i64, "");
}

Value emit_condition(Coder *c, isl_ast_expr *expression) {
  Value value = expression ? emit_expression(c, expression) : NULL;
  return !value || LLVMTypeOf(value) == c->b->i1
             ? value
             : build_compare(c->b, value, LLVMIntNE, ir_int(c->b->i64, 0));
}

Value emit_quantity(Coder *c, const Quantity *quantity) {
  if (quantity->kind == QUANTITY_POLY)
    return emit_poly(c, quantity->poly, NULL);
  if (quantity->kind == QUANTITY_EXPRESSION)
    return emit_number(c, quantity->expression);
  const Array *array = quantity->array;
  Value result = array ? emit_base(c, array) : NULL;
  for (int i = 0; i < quantity->operands.count; i++) {
    Value operand = emit_quantity(c, quantity->operands.items[i]);
    if (array)
      result = build_offset(c->b, result,
                            build_mul(c->b, operand, emit_poly(c, array->pitches[i], NULL)));
    else
      result = i ? extreme(c->b, quantity->kind == QUANTITY_MAX, result, operand) : operand;
  }
  return result;
}
