// Emits one instance of a statement, or several side by side.
#include "passes/ir/utilities.h"
#include "passes/tile/emit.h"

#include <llvm-c/DebugInfo.h>

typedef struct Evaluation {
  Coder *c;
  const Instance *instance;
  Map values; // by term
  VEC(const Term *) computed;
  const Array *total; // that reads as `identity`; see sums.c
  Value identity;
} Evaluation;

Instance instance_of_call(Coder *c, isl_ast_expr *call, int copy) {
  Instance instance = {.copy = c->copy = copy};
  for (int i = 1; i < isl_ast_expr_op_get_n_arg(call); i++)
    instance.counters[i - 1] = emit_number(c, operand_of(c, call, i));
  c->copy = 0;
  return instance;
}

Value cell_of(Coder *c, const Array *variable) {
  Value cell = map_get(&c->cells, variable);
  if (cell)
    return cell;
  // The function with the loops that stay in order owns all but the results.
  if (c->caller && c->caller->caller)
    return coder_capture(c, cell_of(c->caller, variable));
  Builder at_entry = builder_create(c->b->module);
  build_at_end(&at_entry, LLVMGetEntryBasicBlock(c->function));
  cell = build_local(&at_entry, variable->type);
  builder_dispose(&at_entry);
  map_put(c->arena, &c->cells, variable, cell);
  return cell;
}

static Value local_of(Coder *c, const Array *variable, int copy) {
  Value *slots = map_get(&c->locals, variable);
  if (!slots)
    map_put(c->arena, &c->locals, variable, slots = ARENA_ARRAY(c->arena, Value, MAX_COPIES));
  if (!slots[copy])
    slots[copy] = build_local(c->b, variable->type);
  return slots[copy];
}

// A constant pitch becomes the size of a type, which LLVM and the model fold into the access.
static Value step_along(Builder *b, Value address, Value subscript, Value pitch) {
  int64_t bytes;
  if (ir_constant(pitch, &bytes))
    return LLVMBuildGEP2(b->llvm, LLVMArrayType2(b->i8, bytes), address, &subscript, 1, "");
  return build_offset(b, address, build_mul(b, subscript, pitch));
}

static Value address_in_view(Coder *c, const PartPlan *part, const Access *access,
                             const Element *element) {
  const KernelView *view = &c->views[part->index];
  Value address = view->origin;
  for (int i = part->skipped; i < access->array->rank; i++)
    if (i != part->unit)
      address = step_along(c->b, address, element->subscripts[i], view->pitches[i - part->skipped]);
  return step_along(c->b, address, element->subscripts[part->unit],
                    ir_int(c->b->i64, access->array->element_bytes));
}

Element emit_element(Coder *c, const Access *access, const Instance *instance) {
  Element element = {.copy = instance->copy};
  for (int i = 0; i < access->array->rank; i++)
    element.subscripts[i] = emit_poly(c, access->subscripts[i], instance);
  return element;
}

Value emit_address(Coder *c, const Access *access, const Element *element) {
  const Array *array = access->array;
  const PartPlan *part = c->tiling ? use_of(c->tiling, access)->part : NULL;
  if (part && part->index >= 0 && c->tiling->band.viewed[c->kind] >> part->index & 1)
    return address_in_view(c, part, access, element);
  if (array_is_variable(array))
    return part && part->is_local ? local_of(c, array, element->copy) : cell_of(c, array);
  Value address = emit_base(c, array);
  for (int i = 0; i < array->rank; i++) {
    address =
        step_along(c->b, address, element->subscripts[i], emit_poly(c, array->pitches[i], NULL));
    if (i >= array->tables)
      continue;
    // The run-time check has made sure that the nest writes to no table.
    address = LLVMBuildLoad2(c->b->llvm, c->b->pointer, address, "");
    LLVMSetMetadata(address, ir_metadata_kind(c->b->context, "invariant.load"),
                    LLVMMDNodeInContext(c->b->context, NULL, 0));
  }
  return address;
}

Value emit_load(Coder *c, const Access *access, Value address) {
  Value load = LLVMBuildLoad2(c->b->llvm, access->type, address, "");
  LLVMSetAlignment(load, access->alignment);
  return load;
}

void emit_store(Coder *c, const Access *access, Value address, Value value) {
  LLVMSetAlignment(LLVMBuildStore(c->b->llvm, value, address), access->alignment);
}

static Value place_of(Coder *c, const Access *access, const Instance *instance) {
  const Held *held = held_for(c, access);
  if (held)
    return held->slots[instance->copy];
  Value mirror = access->is_write ? NULL : trail_slot(c, access, instance->copy);
  if (mirror)
    return mirror;
  Element element = emit_element(c, access, instance);
  return emit_address(c, access, &element);
}

static Value evaluate(Evaluation *e, const Term *term);

static Value evaluate_count(Evaluation *e, const Term *term) {
  Coder *c = e->c;
  Poly offset;
  if (!ir_is_kind(term->type, LLVMPointerTypeKind))
    return LLVMBuildTrunc(c->b->llvm, emit_poly(c, term->poly, e->instance), term->type, "");
  const Symbol *base = poly_split_address(c->arena, term->poly, &offset);
  return build_offset(c->b, emit_invariant(c, base->value), emit_poly(c, offset, e->instance));
}

static Value evaluate_operation(Evaluation *e, const Term *term) {
  Builder *b = e->c->b;
  Value operands[term->operands.count + 1];
  for (int i = 0; i < term->operands.count; i++)
    operands[i] = evaluate(e, term->operands.items[i]);
  Value copy = LLVMInstructionClone(term->value);
  for (int i = 0; i < term->operands.count; i++)
    LLVMSetOperand(copy, i, operands[i]);
  LLVMInsertIntoBuilder(b->llvm, copy);
  LLVMInstructionSetDebugLoc(copy, LLVMGetCurrentDebugLocation2(b->llvm));
  // A part of a total may overflow where the whole does not.
  if (e->total)
    llvm_drop_assumptions(copy);
  return copy;
}

// What the program computes before a choice is computed once, and not again in each arm.
static void evaluate_earlier(Evaluation *e, const Term *term, int fork, Map *seen) {
  if (map_get(seen, term))
    return;
  map_put(e->c->arena, seen, term, e);
  if (term->position < fork)
    evaluate(e, term);
  else
    VEC_EACH (operand, &term->operands)
      evaluate_earlier(e, *operand, fork, seen);
}

static Value evaluate_arm(Evaluation *e, const Term *term) {
  int known = e->computed.count;
  Value value = evaluate(e, term);
  while (e->computed.count > known)
    map_put(e->c->arena, &e->values, VEC_POP(&e->computed), NULL);
  return value;
}

static Value evaluate_choice(Evaluation *e, const Term *term) {
  Builder *b = e->c->b;
  Map seen = {0};
  for (int i = 1; term->fork && i < term->operands.count; i++)
    evaluate_earlier(e, term->operands.items[i], term->fork, &seen);
  Value condition = evaluate(e, term->operands.items[0]);
  Block after = build_block(b, ""), arms[] = {build_block(b, ""), build_block(b, "")};
  LLVMBuildCondBr(b->llvm, condition, arms[0], arms[1]);
  build_at_end(b, after);
  Value chosen = LLVMBuildPhi(b->llvm, term->type, "");
  for (int i = 0; i < COUNT_OF(arms); i++) {
    build_at_end(b, arms[i]);
    Value value = evaluate_arm(e, term->operands.items[1 + i]);
    ir_add_incoming(chosen, value, build_current_block(b));
    end_if(b, after);
  }
  return chosen;
}

static Value evaluate_read(Evaluation *e, const Access *access) {
  Coder *c = e->c;
  if (access->array == e->total)
    return e->identity;
  if (!access->edges.count || (c->tiling && c->kind == KERNEL_REGULAR))
    return emit_load(c, access, place_of(c, access, e->instance));
  Instance instance = *e->instance;
  VEC_EACH (use, &access->edges)
    instance.counters[use->edge->range.depth - 1] =
        LLVMBuildSExt(c->b->llvm, evaluate(e, use->term), c->b->i64, "");
  Element element = {.copy = instance.copy};
  for (int i = 0; i < access->array->rank; i++)
    element.subscripts[i] = emit_poly(c, access->exact[i], &instance);
  return emit_load(c, access, emit_address(c, access, &element));
}

static Value evaluate_afresh(Evaluation *e, const Term *term) {
  switch (term->kind) {
  case TERM_INVARIANT:
    return emit_invariant(e->c, term->value);
  case TERM_COUNT:
    return evaluate_count(e, term);
  case TERM_READ:
    return evaluate_read(e, term->access);
  case TERM_OPERATION:
    return evaluate_operation(e, term);
  default:
    return evaluate_choice(e, term);
  }
}

static Value evaluate(Evaluation *e, const Term *term) {
  Value value = term ? map_get(&e->values, term) : NULL;
  if (value || !term)
    return value;
  value = evaluate_afresh(e, term);
  map_put(e->c->arena, &e->values, term, value);
  VEC_PUSH(e->c->arena, &e->computed, term);
  return value;
}

Value emit_term(Coder *c, const Term *term, const Instance *instance) {
  return evaluate(&(Evaluation){c, .instance = instance}, term);
}

static Evaluation begin_evaluation(Coder *c, const Statement *statement, const Instance *instance) {
  Evaluation e = {c, .instance = instance};
  VEC_EACH (table, &c->tables)
    if (table->factor->statement == statement)
      map_put(c->arena, &e.values, table->factor->term, load_factor(c, table, instance->copy));
  return e;
}

static void assign(Coder *c, const Access *write, const Instance *instance, Value value) {
  const Held *held = held_for(c, write);
  emit_store(c, write, place_of(c, write, instance), value);
  Value mirror = trail_slot(c, write, instance->copy);
  if (mirror)
    emit_store(c, write, mirror, value);
  if (held && held->changed[instance->copy])
    LLVMBuildStore(c->b->llvm, ir_int(c->b->i1, -1), held->changed[instance->copy]);
}

static void emit_in_turn(Coder *c, const Statement *statement, const Instance *instance) {
  Evaluation e = begin_evaluation(c, statement, instance);
  Block after = begin_if(c->b, evaluate(&e, statement->guard));
  assign(c, statement->write, instance, evaluate(&e, statement->value));
  end_if(c->b, after);
}

static Instance any_instance(const Coder *c) {
  Instance instance = {0};
  for (int i = 0; i < COUNT_OF(instance.counters); i++)
    instance.counters[i] = ir_int(c->b->i64, 0);
  return instance;
}

Value emit_term_from(Coder *c, const Term *term, Map given) {
  Instance instance = any_instance(c);
  return evaluate(&(Evaluation){c, &instance, .values = given}, term);
}

void emit_assignment_from(Coder *c, const Statement *statement, Map given) {
  Instance instance = any_instance(c);
  coder_locate(c, statement->place);
  assign(c, statement->write, &instance, emit_term_from(c, statement->value, given));
}

bool is_total(const Coder *c, const Statement *statement) {
  return c->piece && c->piece->shape.has_totals &&
         !part_moves_along(use_of(c->tiling, statement->write)->part, c->piece->shape.vector);
}

static void emit_fold(Coder *c, const Statement *statement, const Instance *instance) {
  Fold fold = statement_fold(statement);
  Evaluation e = {c, instance, .total = statement->write->array,
                  .identity = fold_identity(fold, statement->write->type)};
  Block after = begin_if(c->b, evaluate(&e, statement->guard));
  Value value = evaluate(&e, statement->value);
  fold_build_call(c->b, c->arena, fold, place_of(c, statement->write, instance), value,
                  ir_int(c->b->i1, -1));
  end_if(c->b, after);
}

static Value value_if(Evaluation *e, Value guard, const Term *term) {
  Builder *b = e->c->b;
  Block before = build_current_block(b), after = begin_if(b, guard);
  Value value = evaluate(e, term);
  if (!guard)
    return value;
  Block inside = build_current_block(b);
  end_if(b, after);
  Value either = LLVMBuildPhi(b->llvm, term->type, "");
  ir_add_incoming(either, value, inside);
  ir_add_incoming(either, LLVMGetPoison(term->type), before);
  return either;
}

// All copies read before any writes, so that two which run the same instance agree.
void emit_statement(Coder *c, const Statement *statement, const Instance *instances) {
  coder_locate(c, statement->place);
  if (emit_chain_inputs(c, statement, instances))
    return;
  if (is_total(c, statement) && statement_fold(statement) != FOLD_LAST)
    return emit_fold(c, statement, instances);
  if (c->copies == 1 || !c->piece->shape.is_jam_free) {
    for (int copy = 0; copy < c->copies; copy++)
      emit_in_turn(c, statement, &instances[copy]);
    return;
  }
  Value guards[MAX_COPIES], values[MAX_COPIES];
  for (int copy = 0; copy < c->copies; copy++) {
    Evaluation e = begin_evaluation(c, statement, &instances[copy]);
    guards[copy] = evaluate(&e, statement->guard);
    values[copy] = value_if(&e, guards[copy], statement->value);
  }
  for (int copy = 0; copy < c->copies; copy++) {
    Block after = begin_if(c->b, guards[copy]);
    assign(c, statement->write, &instances[copy], values[copy]);
    end_if(c->b, after);
  }
}
