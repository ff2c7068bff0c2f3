// A lookup is a load whose address depends on data, such as x[column[i]]. It counts as an operation
// on that address, which is right if it never reads what the nest writes. Either it reads another
// object, or its addresses are measured before the nest and join the run-time check.
#include "passes/ir/utilities.h"
#include "passes/nest/reader.h"

static bool is_own_object(Value object) {
  if (!LLVMIsAArgument(object))
    return LLVMIsAGlobalVariable(object) || LLVMIsAAllocaInst(object) || llvm_is_allocation(object);
  return ir_is_restricted(object);
}

bool are_other_objects(Value left, Value right) {
  left = without_offsets(left);
  right = without_offsets(right);
  return left != right && is_own_object(left) && is_own_object(right);
}

static bool is_apart_from_writes(const Nest *nest, const Lookup *lookup) {
  Value read = without_offsets(accessed_pointer(lookup->load->value));
  if (LLVMIsAGlobalVariable(read) && LLVMIsGlobalConstant(read))
    return true;
  VEC_EACH (entry, &nest->arrays) {
    const Array *array = *entry;
    if (!array->is_written || array_is_variable(array))
      continue;
    if (array->tables || !are_other_objects(array->base, read))
      return false;
  }
  return true;
}

// Whether `term` has the same value before the nest, and may be computed there.
static bool is_foreseeable(const Term *term, Lookup *lookup, int *budget) {
  const Access *access = term->access;
  if (--*budget < 0 || (term->kind == TERM_OPERATION &&
                        (LLVMIsALoadInst(term->value) || !llvm_is_speculatable(term->value))))
    return false;
  if (term->kind == TERM_READ &&
      (array_is_variable(access->array) || access->array->is_written || access->array->tables ||
       !access->is_certain || access->domain != lookup->statement->domain))
    return false;
  for (const Loop *loop = lookup->statement->loop; loop->depth; loop = loop->parent) {
    bool moves = term->kind == TERM_COUNT && poly_has_counter(term->poly, loop);
    for (int i = 0; term->kind == TERM_READ && i < access->array->rank; i++)
      moves |= poly_has_counter(access->subscripts[i], loop);
    lookup->loops |= (unsigned)moves << loop->depth;
  }
  VEC_EACH (operand, &term->operands)
    if (!is_foreseeable(*operand, lookup, budget))
      return false;
  return true;
}

bool read_lookups(Reader *r) {
  enum { MAX_ADDRESS_TERMS = 64 };
  Nest *nest = r->nest;
  VEC_EACH (lookup, &nest->lookups) {
    int budget = MAX_ADDRESS_TERMS;
    if (!lookup->statement->domain || is_apart_from_writes(nest, lookup))
      continue;
    lookup->is_measured = true;
    if (!lookup->statement->is_rectangular ||
        !is_foreseeable(lookup->load->operands.items[0], lookup, &budget))
      return reader_refuse(r, lookup->load->value,
                           "an indexed read might meet what the nest writes; declare the pointers "
                           "restrict");
  }
  return true;
}
