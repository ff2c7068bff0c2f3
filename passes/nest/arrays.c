// Splits an address into an array, the rows that it looks up in tables, and an offset.
#include "passes/nest/reader.h"

#include <string.h>

enum { MAX_TABLES = 2 };

typedef struct Path {
  const Symbol *base;
  int tables;
  Poly rows[MAX_TABLES], offset;
  Needs needs;
} Path;

static bool is_address(const Symbol *symbol) {
  return ir_is_kind(LLVMTypeOf(symbol->value), LLVMPointerTypeKind);
}

const Symbol *poly_split_address(Arena *arena, Poly address, Poly *offset) {
  const Symbol *base = NULL;
  VEC_EACH (addend, &address->addends)
    for (int i = 0; i < addend->monomial.degree; i++) {
      if (!is_address(addend->monomial.symbols[i]))
        continue;
      if (base || addend->factor != 1 || addend->counter || addend->monomial.degree != 1)
        return NULL;
      base = addend->monomial.symbols[i];
    }
  if (base)
    *offset = poly_add(arena, address, -1, poly_of_symbol(arena, base));
  return base;
}

static Poly poly_divide_exactly(Arena *arena, Poly poly, int64_t divisor) {
  Poly quotient = poly_of_constant(arena, 0);
  VEC_EACH (addend, &poly->addends) {
    Addend share = {addend->factor / divisor, addend->counter, addend->monomial};
    quotient = addend->factor % divisor
                   ? NULL
                   : poly_add(arena, quotient, 1, poly_of_addend(arena, share));
  }
  return quotient;
}

static bool trace(Reader *r, Value address, const Loop *user, Path *path) {
  Count count = count_of(r, address, user);
  Poly offset;
  const Symbol *base = count.poly ? poly_split_address(r->arena, count.poly, &offset) : NULL;
  if (!base)
    return false;
  *path = (Path){.base = base};
  if (base->is_row) {
    // The run-time check reads the table, which it may do only where the nest does.
    if (!reader_node_of(r, base->value)->is_certain ||
        !trace(r, LLVMGetOperand(base->value, 0), user, path) || path->tables == MAX_TABLES)
      return false;
    Poly row = poly_divide_exactly(r->arena, path->offset, LLVMPointerSize(r->b->layout));
    if (!poly_is_affine(row) || poly_bound(r->arena, row, NEST_MAX_DEPTH, false) != row)
      return false;
    path->rows[path->tables++] = row;
  }
  path->offset = offset;
  needs_append(r, &path->needs, &count.needs);
  return true;
}

static Array *array_at(Reader *r, const Path *path, Value instruction) {
  Type type = accessed_type(instruction);
  int bytes = (int)LLVMABISizeOfType(r->b->layout, type);
  if (bytes != (int)LLVMStoreSizeOfType(r->b->layout, type)) {
    reader_refuse(r, instruction, "its elements have padding, as long doubles do");
    return NULL;
  }
  VEC_EACH (entry, &r->nest->arrays) {
    Array *array = *entry;
    if (array->base != path->base->value || array->tables != path->tables)
      continue;
    if (array->element_bytes == bytes)
      return array;
    reader_refuse(r, instruction, "one array has fields of different sizes; give each an array");
    return NULL;
  }
  return reader_add_array(
      r, (Array){.base = path->base->value, .element_bytes = bytes, .tables = path->tables});
}

static bool trace_access(Reader *r, Value instruction, const Loop *user, Path *path) {
  bool is_traced = trace(r, accessed_pointer(instruction), user, path);
  if (!is_traced && LLVMIsALoadInst(instruction)) {
    r->allows_edges = true;
    is_traced = trace(r, accessed_pointer(instruction), user, path);
    r->allows_edges = false;
  }
  return is_traced;
}

bool is_lookup(Reader *r, Value instruction) {
  return r->allows_lookups && LLVMIsALoadInst(instruction) &&
         !trace_access(r, instruction, &reader_loop_of(r, instruction)->loop, &(Path){0});
}

static Array *traced_array(Reader *r, Value instruction, const Loop *user, Path *path) {
  if (trace_access(r, instruction, user, path))
    return array_at(r, path, instruction);
  reader_refuse(r, instruction, "a subscript depends on data, or is not linear in the counters");
  return NULL;
}

Array *address_array(Reader *r, Value instruction) {
  return traced_array(r, instruction, &reader_loop_of(r, instruction)->loop, &(Path){0});
}

bool address_read(Reader *r, Access *access, const Loop *user) {
  Path path;
  access->array = traced_array(r, access->instruction, user, &path);
  if (!access->array)
    return false;
  memcpy(access->subscripts, path.rows, sizeof path.rows);
  needs_assume(r, &path.needs, access->domain);
  VEC_EACH (edge, &r->edges)
    if (poly_has_counter(path.offset, &(*edge)->range))
      VEC_PUSH(r->arena, &access->edges, (EdgeUse){.edge = *edge});
  access->is_certain &= !access->edges.count;
  VEC_PUSH(r->arena, &r->addresses, (Address){access, path.offset});
  return true;
}
