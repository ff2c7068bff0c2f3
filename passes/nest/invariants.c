// Values that a nest leaves unchanged, and the order in which they can be computed ahead of it.
//
// A size or pointer that the nest loads from a fixed address counts as unchanged. Its address joins
// the arrays, so the run-time check sees to it that nothing writes there.
#include "passes/ir/utilities.h"
#include "passes/nest/reader.h"

enum { MAX_ALIKE_DEPTH = 6 };

static bool is_field(Value address) {
  return LLVMIsAGetElementPtrInst(address) && LLVMGetNumOperands(address) == 3 &&
         ir_is_kind(LLVMGetGEPSourceElementType(address), LLVMStructTypeKind);
}

bool is_array_field(Value address) {
  int64_t field;
  return is_field(address) && ir_constant(LLVMGetOperand(address, 2), &field) &&
         ir_is_kind(LLVMStructGetTypeAtIndex(LLVMGetGEPSourceElementType(address), field),
                    LLVMArrayTypeKind);
}

static Value object_of(Value address) {
  while (LLVMIsAGetElementPtrInst(address) && !is_field(address))
    address = LLVMGetOperand(address, 0);
  return address;
}

// Clang loads a field again wherever the source names it.
static bool are_alike(const Reader *r, Value left, Value right, int budget) {
  if (left == right)
    return true;
  bool alike = budget && reader_has(r, left) && reader_has(r, right) && !LLVMIsAPHINode(left) &&
               llvm_is_same_operation(left, right);
  for (int i = 0; alike && i < LLVMGetNumOperands(left); i++)
    alike = are_alike(r, LLVMGetOperand(left, i), LLVMGetOperand(right, i), budget - 1);
  return alike;
}

// Whether `load` seems to read one element of an array that the nest writes, or walks as a table.
static bool reads_element(Reader *r, Value load) {
  Type type = LLVMTypeOf(load);
  VEC_EACH (other, &r->accesses) {
    Value address = accessed_pointer(*other);
    if (*other == load || accessed_type(*other) != type ||
        !are_alike(r, object_of(address), object_of(accessed_pointer(load)), MAX_ALIKE_DEPTH))
      continue;
    if (LLVMIsAStoreInst(*other) ||
        (ir_is_kind(type, LLVMPointerTypeKind) && !is_invariant(r, address)))
      return true;
  }
  return false;
}

static bool can_run_first(Reader *r, Value instruction) {
  if (ir_is_floating(LLVMTypeOf(instruction)) ||
      (LLVMIsALoadInst(instruction) && reads_element(r, instruction)))
    return false;
  // A block that the walk has not yet reached is asked again by read_hoisted.
  const Node *node = reader_node_of(r, instruction);
  return llvm_is_speculatable(instruction) ||
         (!LLVMIsACallInst(instruction) && (!node || !node->domain || node->is_certain));
}

bool is_invariant(Reader *r, Value value) {
  static bool answers[] = {false, true};
  if (!reader_has(r, value))
    return true;
  const bool *known = map_get(&r->invariance, value);
  if (known)
    return *known;
  map_put(r->arena, &r->invariance, value, &answers[false]); // for a cycle
  bool invariant = !LLVMIsAPHINode(value);
  for (int i = 0; invariant && i < LLVMGetNumOperands(value); i++)
    invariant = is_invariant(r, LLVMGetOperand(value, i));
  invariant = invariant && can_run_first(r, value);
  map_put(r->arena, &r->invariance, value, &answers[invariant]);
  return invariant;
}

const Symbol *symbol_of(Reader *r, Value value) {
  bool is_row = !is_invariant(r, value);
  VEC_EACH (known, &r->symbols)
    if (!is_row && are_alike(r, (*known)->value, value, MAX_ALIKE_DEPTH))
      return *known;
  Symbol *symbol = ARENA_NEW(r->arena, Symbol);
  *symbol = (Symbol){value, r->symbols.count, is_row};
  if (!is_row)
    VEC_PUSH(r->arena, &r->symbols, symbol);
  return symbol;
}

typedef struct Hoisting {
  Map started, finished;
} Hoisting;

static bool hoist(Reader *r, Hoisting *hoisting, Value value);

static bool hoist_monomial(Reader *r, Hoisting *hoisting, const Monomial *monomial) {
  for (int i = 0; i < monomial->degree; i++)
    if (!hoist(r, hoisting, monomial->symbols[i]->value))
      return false;
  return true;
}

static bool hoist_parameters(Reader *r, Hoisting *hoisting, isl_set *set) {
  VEC_EACH (parameter, &r->sets->parameters) {
    int position = isl_set_find_dim_by_id(set, isl_dim_param, (*parameter)->id);
    if (position >= 0 && isl_set_involves_dims(set, isl_dim_param, position, 1) &&
        !hoist_monomial(r, hoisting, &(*parameter)->monomial))
      return false;
  }
  return true;
}

static bool hoist(Reader *r, Hoisting *hoisting, Value value) {
  static const char uncertain[] = "a size or pointer is loaded or divided under a condition; "
                                  "do that before the loops";
  if (!reader_has(r, value) || map_get(&hoisting->finished, value))
    return true;
  if (map_get(&hoisting->started, value))
    return reader_refuse(r, value, uncertain);
  map_put(r->arena, &hoisting->started, value, value);
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    if (!hoist(r, hoisting, LLVMGetOperand(value, i)))
      return false;
  Hoisted hoisted = {.instruction = value};
  const Node *node = reader_node_of(r, value);
  if (!llvm_is_speculatable(value)) {
    hoisted.condition =
        keep_set(r->sets, isl_set_intersect(isl_set_params(isl_set_copy(node->entered)),
                                            isl_set_copy(node->context)));
    if (!node->is_certain || !hoist_parameters(r, hoisting, hoisted.condition))
      return reader_refuse(r, value, uncertain);
  }
  if (LLVMIsALoadInst(value))
    reader_add_array(
        r, (Array){.base = LLVMGetOperand(value, 0),
                   .element_bytes = (int)LLVMStoreSizeOfType(r->b->layout, LLVMTypeOf(value))});
  VEC_PUSH(r->arena, &r->nest->hoisted, hoisted);
  map_put(r->arena, &hoisting->finished, value, value);
  return true;
}

bool read_hoisted(Reader *r) {
  Hoisting hoisting = {0};
  VEC_EACH (symbol, &r->symbols)
    if (!hoist(r, &hoisting, (*symbol)->value))
      return false;
  return true;
}
