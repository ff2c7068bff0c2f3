// Writes the things of a plan as C, under the user's names where those are known.
#include "passes/tile/print.h"

#include <ctype.h>
#include <inttypes.h>
#include <llvm-c/DebugInfo.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_OPERATIONS = 60 }; // that are written out for a statement

const char *text_joined(Writer *w, const char *list, const char *separator, const char *item) {
  return list ? arena_format(w->arena, "%s%s%s", list, separator, item) : item;
}

static const char *enclosed(Writer *w, const char *text) {
  int depth = 0;
  for (const char *c = text; *c; c++) {
    depth += (*c == '(' || *c == '[') - (*c == ')' || *c == ']');
    if (!depth && (*c == ' ' || (*c == '-' && c == text)))
      return arena_format(w->arena, "(%s)", text);
  }
  return text;
}

const char *symbol_text(Writer *w, Value value) {
  int64_t integer;
  LLVMBool is_rounded;
  if (ir_constant(value, &integer))
    return arena_format(w->arena, "%" PRId64,
                        LLVMTypeOf(value) == w->coder.b->i1 ? -integer : integer);
  if (LLVMIsAConstantFP(value))
    return arena_format(w->arena, "%g", LLVMConstRealGetDouble(value, &is_rounded));
  const char *name = namer_variable(&w->namer, value);
  if (!*name && LLVMIsALoadInst(value))
    name = namer_scalar(&w->namer, value);
  if (!*name && LLVMIsACastInst(value))
    return symbol_text(w, LLVMGetOperand(value, 0));
  if (!*name && !(name = map_get(&w->unnamed, value))) {
    name = arena_format(w->arena, "value%zu", w->unnamed.count + 1);
    map_put(w->arena, &w->unnamed, value, (char *)name);
  }
  return name;
}

// It would be named after a helper's parameter.
static bool is_inlined(Value instruction) {
  LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
  return location && LLVMDILocationGetInlinedAt(location);
}

const char *array_text(Writer *w, const Array *array) {
  const char *name = array->first_value ? namer_variable(&w->namer, array->first_value) : "";
  VEC_EACH (statement, &w->coder.plan->nest->statements)
    VEC_EACH (access, &(*statement)->accesses)
      if (!*name && (*access)->array == array && (*access)->instruction &&
          !is_inlined((*access)->instruction))
        name = namer_array(&w->namer, (*access)->instruction);
  if (*name)
    return name;
  return array->base ? symbol_text(w, array->base)
                     : arena_format(w->arena, "temporary%d", array->number);
}

const char *loop_text(Writer *w, const Loop *loop) {
  const char *name = loop->user_counter ? namer_variable(&w->namer, loop->user_counter) : "";
  if (!*name)
    return arena_format(w->arena, "step%d", loop->depth);
  return loop->counts_down ? arena_format(w->arena, "minus_%s", name) : name;
}

const char *axis_text(Writer *w, const Tiling *tiling, int axis) {
  const char *name = loop_text(w, tiling->main->leads[axis]);
  return tiling->band.axes[axis].is_skewed ? arena_format(w->arena, "skewed_%s", name) : name;
}

static const char *addend_text(Writer *w, const Addend *addend) {
  const char *text = addend->counter ? enclosed(w, w->counters[addend->counter->depth - 1]) : NULL;
  for (int i = 0; i < addend->monomial.degree; i++)
    text = text_joined(w, text, " * ", symbol_text(w, addend->monomial.symbols[i]->value));
  const char *factor = arena_format(w->arena, "%lld", llabs(addend->factor));
  return !text ? factor : llabs(addend->factor) == 1 ? text : text_joined(w, factor, " * ", text);
}

static const char *poly_text(Writer *w, Poly poly) {
  if (poly->addends.count == 1 && poly->addends.items->counter &&
      poly->addends.items->factor == 1 && !poly_degree(poly))
    return w->counters[poly->addends.items->counter->depth - 1];
  const char *text = NULL;
  for (int round = 0; round < 2; round++)
    VEC_EACH (addend, &poly->addends) {
      if (round != (!addend->counter && !addend->monomial.degree))
        continue;
      const char *sign = addend->factor < 0 ? text ? " - " : "-" : text ? " + " : "";
      text = text_joined(w, text ? text : "", sign, addend_text(w, addend));
    }
  return text ? text : "0";
}

void writer_name(Writer *w, isl_id *id, const char *text) {
  map_put_text(w->arena, &w->words, isl_id_get_name(id), (char *)text);
}

const char *expression_text(Writer *w, isl_ast_expr *expression) {
  char *printed = isl_ast_expr_to_C_str(expression);
  const char *text = "";
  for (const char *c = printed; *c;) {
    size_t length = 1;
    while (isalpha(*c) && isalnum(c[length]))
      length++;
    const char *word = arena_copy_text(w->arena, c, length),
               *meaning = map_get_text(&w->words, word);
    text = text_joined(w, text, "", meaning ? enclosed(w, meaning) : word);
    c += length;
  }
  free(printed);
  // isl encloses a comparison.
  size_t length = strlen(text);
  const char *inside = *text == '(' ? arena_copy_text(w->arena, text + 1, length - 2) : NULL;
  return inside && text[length - 1] == ')' && !strpbrk(inside, "()") ? inside : text;
}

const char *quantity_text(Writer *w, const Quantity *quantity) {
  if (quantity->kind == QUANTITY_POLY)
    return poly_text(w, quantity->poly);
  if (quantity->kind == QUANTITY_EXPRESSION)
    return expression_text(w, quantity->expression);
  const char *list = NULL;
  VEC_EACH (operand, &quantity->operands)
    list = text_joined(w, list, ", ", quantity_text(w, *operand));
  return arena_format(w->arena, "%s(%s)", quantity->kind == QUANTITY_MAX ? "max" : "min", list);
}

const char *part_text(Writer *w, const PartPlan *part) {
  int earlier = 0;
  for (PartPlan *const *other = w->coder.tiling->parts.items; *other != part; other++)
    earlier += (*other)->array == part->array && (*other)->unit >= 0;
  const char *name = array_text(w, part->array);
  return earlier && part->unit >= 0 ? arena_format(w->arena, "%s_%d", name, earlier + 1) : name;
}

static const char *access_text(Writer *w, const Access *access) {
  const Tiling *tiling = w->coder.tiling;
  const PartPlan *part = tiling ? use_of(tiling, access)->part : NULL;
  const char *text = part ? part_text(w, part) : array_text(w, access->array);
  if (array_is_variable(access->array) && (!part || !part->is_scratch))
    return text;
  for (int i = part ? part->skipped : 0; i < access->array->rank; i++)
    text = arena_format(w->arena, "%s[%s]", text, poly_text(w, access->subscripts[i]));
  return text;
}

static const char *operator_of(Value instruction) {
  static const char *const arithmetic[] = {"+", "+", "-", "-",  "*",  "*",  "/", "/", "/",
                                           "%", "%", "%", "<<", ">>", ">>", "&", "|", "^"};
  static const char *const integers[] = {"==", "!=", ">", ">=", "<", "<=", ">", ">=", "<", "<="};
  static const char *const reals[] = {NULL, "==", ">", ">=", "<", "<=", "!=", NULL};
  LLVMOpcode opcode = ir_opcode(instruction);
  if (opcode == LLVMICmp)
    return integers[LLVMGetICmpPredicate(instruction) - LLVMIntEQ];
  if (opcode == LLVMFCmp)
    return reals[LLVMGetFCmpPredicate(instruction) % COUNT_OF(reals)];
  return opcode >= LLVMAdd && opcode <= LLVMXor ? arithmetic[opcode - LLVMAdd] : NULL;
}

static const char *operation_text(Writer *w, const Term *term, const char *const *operands) {
  Value instruction = term->value;
  if (term->kind == TERM_CHOICE || LLVMIsASelectInst(instruction))
    return arena_format(w->arena, "%s ? %s : %s", operands[0], operands[1], operands[2]);
  if (operator_of(instruction))
    return arena_format(w->arena, "%s %s %s", operands[0], operator_of(instruction), operands[1]);
  if (ir_is_intrinsic(instruction, "llvm.fmuladd"))
    return arena_format(w->arena, "%s * %s + %s", operands[0], operands[1], operands[2]);
  if (LLVMIsAGetElementPtrInst(instruction))
    return arena_format(w->arena, "%s + %s", operands[0], operands[term->operands.count - 1]);
  if (LLVMIsALoadInst(instruction))
    return arena_format(w->arena, "*%s", operands[0]);
  if (term->operands.count == 1)
    return text_joined(w, ir_opcode(instruction) == LLVMFNeg ? "-" : "", "", operands[0]);
  const char *name = ir_callee(instruction) ? ir_name(ir_callee(instruction)) : "operation",
             *list = NULL;
  name += strncmp(name, "llvm.", strlen("llvm.")) ? 0 : strlen("llvm.");
  for (int i = 0; i < term->operands.count - (ir_callee(instruction) != NULL); i++)
    list = text_joined(w, list, ", ", operands[i]);
  return arena_format(w->arena, "%.*s(%s)", (int)strcspn(name, "."), name, list ? list : "");
}

static const char *term_text(Writer *w, const Term *term, int *budget) {
  if (term->kind == TERM_INVARIANT)
    return LLVMIsAFunction(term->value) ? "" : symbol_text(w, term->value);
  if (term->kind == TERM_COUNT)
    return poly_text(w, term->poly);
  if (term->kind == TERM_READ)
    return access_text(w, term->access);
  if (--*budget < 0)
    return "...";
  const char *operands[term->operands.count];
  for (int i = 0; i < term->operands.count; i++)
    operands[i] = enclosed(w, term_text(w, term->operands.items[i], budget));
  return operation_text(w, term, operands);
}

const char *statement_text(Writer *w, const Statement *statement) {
  int budget = MAX_OPERATIONS;
  const char *guard =
      statement->guard ? arena_format(w->arena, "if (%s) ", term_text(w, statement->guard, &budget))
                       : "";
  return arena_format(w->arena, "%s%s = %s;", guard, access_text(w, statement->write),
                      term_text(w, statement->value, &budget));
}

Writer writer_create(Plan *plan, Builder *b) {
  Value function = LLVMGetBasicBlockParent(plan->nest->preheader);
  Writer w = {{plan, b, plan->arena, .function = function},
              plan->arena,
              .namer = namer_create(plan->arena, function)};
  VEC_EACH (parameter, &plan->sets->parameters)
    writer_name(&w, (*parameter)->id, addend_text(&w, &(Addend){1, NULL, (*parameter)->monomial}));
  return w;
}
