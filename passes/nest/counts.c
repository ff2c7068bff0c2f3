// Reads integers and addresses as polynomials. Arithmetic that may wrap is right modulo the size of
// its type, so only a widening or a comparison needs the value to be in range.
#include "passes/nest/reader.h"

enum { MAX_NEEDS = 64, MAX_OUTSIDE_DEPTH = 6 };

static int bits_of(const Reader *r, Type type) {
  return (int)LLVMSizeOfTypeInBits(r->b->layout, type);
}

static void needs_add(Reader *r, Needs *needs, Need need) {
  VEC_EACH (known, needs)
    if (known->low == need.low && known->high == need.high && poly_equal(known->poly, need.poly))
      return;
  // The list may be shared with the counts that this one comes from.
  needs->capacity = needs->count;
  VEC_PUSH(r->arena, needs, need);
}

void needs_append(Reader *r, Needs *needs, const Needs *more) {
  VEC_EACH (need, more)
    needs_add(r, needs, *need);
}

Count count_interpreted(Reader *r, Count count, Type type, bool is_signed) {
  int bits = bits_of(r, type);
  Need need = {count.poly, is_signed ? INT64_MIN : 0, INT64_MAX};
  if (!count.is_exact && bits < 64) {
    need.low = is_signed ? -(1LL << (bits - 1)) : 0;
    need.high = (1LL << (bits - is_signed)) - 1;
  }
  if (count.poly && need.low != INT64_MIN)
    needs_add(r, &count.needs, need);
  count.is_exact = true;
  return count;
}

static void assume_nonnegative(Reader *r, Poly poly, isl_set *domain) {
  Nest *nest = r->nest;
  int64_t constant;
  if (poly_is_constant(poly, &constant) && constant >= 0)
    return;
  isl_set *wraps = isl_set_copy(domain);
  if (poly_is_affine(poly))
    wraps = set_where_nonnegative(r->sets, wraps,
                                  poly_shift(r->arena, poly_scale(r->arena, poly, -1), -1));
  wraps = isl_set_remove_divs(isl_set_params(wraps));
  nest->context =
      keep_set(r->sets, isl_set_coalesce(isl_set_subtract(isl_set_copy(nest->context), wraps)));
}

static void assume_at_least(Reader *r, Poly poly, int64_t low, isl_set *domain) {
  for (int i = 0; poly && i < poly->addends.count; i++) {
    const Addend *addend = &poly->addends.items[i];
    if (addend->counter && addend->counter->depth > NEST_MAX_DEPTH && addend->monomial.degree)
      assume_nonnegative(r, poly_of_addend(r->arena, (Addend){1, NULL, addend->monomial}), domain);
  }
  poly = poly_bound(r->arena, poly, NEST_MAX_DEPTH, false);
  if (poly && !poly_is_affine(poly)) {
    VEC_EACH (addend, &poly->addends)
      if (addend->counter && addend->monomial.degree)
        assume_nonnegative(r, poly_of_addend(r->arena, (Addend){1, NULL, addend->monomial}),
                           domain);
    poly = poly_bound(r->arena, poly, 0, false);
  }
  assume_nonnegative(r, poly_shift(r->arena, poly, -low), domain);
}

void needs_assume(Reader *r, const Needs *needs, isl_set *domain) {
  VEC_EACH (need, needs) {
    assume_at_least(r, need->poly, need->low, domain);
    if (need->high != INT64_MAX)
      assume_at_least(r, poly_scale(r->arena, need->poly, -1), -need->high, domain);
  }
}

static Count count_sum(Reader *r, Count left, int64_t factor, Count right) {
  left.poly = poly_add(r->arena, left.poly, factor, right.poly);
  left.is_exact &= right.is_exact;
  needs_append(r, &left.needs, &right.needs);
  return left;
}

static Count count_product(Reader *r, Count left, Count right) {
  Poly product = poly_multiply(r->arena, left.poly, right.poly);
  left = count_sum(r, left, 0, right);
  left.poly = product;
  return left;
}

static Count count_of_constant(Reader *r, int64_t constant) {
  return (Count){poly_of_constant(r->arena, constant), .is_exact = true};
}

static Count operand_count(Reader *r, Value value, int index, int depth);

static Count count_of_element(Reader *r, Value element, int depth) {
  Count address = operand_count(r, element, 0, depth);
  Type type = LLVMGetGEPSourceElementType(element);
  for (int i = 1; address.poly && i < LLVMGetNumOperands(element); i++) {
    Value index = LLVMGetOperand(element, i);
    if (i > 1 && ir_is_kind(type, LLVMStructTypeKind)) {
      unsigned field = LLVMConstIntGetZExtValue(index);
      address.poly = poly_shift(r->arena, address.poly,
                                (int64_t)LLVMOffsetOfElement(r->b->layout, type, field));
      type = LLVMStructGetTypeAtIndex(type, field);
      continue;
    }
    type = i > 1 ? LLVMGetElementType(type) : type;
    if (ir_is_kind(type, LLVMScalableVectorTypeKind))
      return (Count){0};
    Count steps =
        count_interpreted(r, operand_count(r, element, i, depth), LLVMTypeOf(index), true);
    address = count_sum(r, address, (int64_t)LLVMABISizeOfType(r->b->layout, type), steps);
  }
  return address;
}

static Count count_of_arithmetic(Reader *r, Value value, int depth) {
  LLVMOpcode opcode = ir_opcode(value);
  int64_t shift;
  if ((opcode == LLVMOr && !LLVMGetIsDisjoint(value)) ||
      (opcode == LLVMShl && (!ir_constant(LLVMGetOperand(value, 1), &shift) || shift >> 5)))
    return (Count){0};
  Count left = operand_count(r, value, 0, depth);
  Count right =
      opcode == LLVMShl ? count_of_constant(r, 1LL << shift) : operand_count(r, value, 1, depth);
  Count result = opcode == LLVMMul || opcode == LLVMShl
                     ? count_product(r, left, right)
                     : count_sum(r, left, opcode == LLVMSub ? -1 : 1, right);
  result.is_exact &= opcode == LLVMOr || LLVMGetNSW(value);
  return result;
}

static Count count_of_cast(Reader *r, Value value, int depth) {
  Type from = LLVMTypeOf(LLVMGetOperand(value, 0));
  // A flag or a byte may well have its top bit set.
  if (ir_opcode(value) == LLVMZExt && bits_of(r, from) < 32 && is_invariant(r, value))
    return (Count){0};
  Count count = operand_count(r, value, 0, depth);
  if (ir_opcode(value) != LLVMTrunc)
    return count_interpreted(r, count, from, ir_opcode(value) == LLVMSExt);
  count.is_exact &= LLVMGetNSW(value);
  return count;
}

// The nest is staged for the value that is expected.
static Count count_of_expected(Reader *r, Value call, int depth) {
  int64_t expected;
  if (!ir_is_intrinsic(call, "llvm.expect") || !ir_constant(LLVMGetOperand(call, 1), &expected))
    return (Count){0};
  Count count = operand_count(r, call, 0, depth);
  if (!count.poly || !count.is_exact)
    return (Count){0};
  needs_add(r, &count.needs, (Need){count.poly, expected, expected});
  count.poly = poly_of_constant(r->arena, expected);
  return count;
}

static Count count_of_instruction(Reader *r, Value value, int depth) {
  switch (ir_opcode(value)) {
  case LLVMAdd:
  case LLVMSub:
  case LLVMMul:
  case LLVMShl:
  case LLVMOr:
    return count_of_arithmetic(r, value, depth);
  case LLVMSExt:
  case LLVMZExt:
  case LLVMTrunc:
    return count_of_cast(r, value, depth);
  case LLVMGetElementPtr:
    return is_array_field(value) && is_invariant(r, value) ? (Count){0}
                                                           : count_of_element(r, value, depth);
  case LLVMCall:
    return count_of_expected(r, value, depth);
  case LLVMPHI:
    return is_header_phi(r, value) ? count_of_induction(r, value) : (Count){0};
  default:
    return (Count){0};
  }
}

static bool is_countable(const Reader *r, Type type) {
  if (ir_is_kind(type, LLVMPointerTypeKind))
    return !LLVMGetPointerAddressSpace(type);
  return ir_is_kind(type, LLVMIntegerTypeKind) && bits_of(r, type) > 1 && bits_of(r, type) <= 64;
}

// Each field of a global struct is an object of its own, although its address is folded.
static Count in_own_field(Reader *r, Count address) {
  Poly rest;
  int64_t offset;
  const Symbol *base = address.poly ? poly_split_address(r->arena, address.poly, &rest) : NULL;
  Type type =
      base && LLVMIsAGlobalVariable(base->value) ? LLVMGlobalGetValueType(base->value) : NULL;
  if (!type || !ir_is_kind(type, LLVMStructTypeKind) || !LLVMTypeIsSized(type) ||
      LLVMIsLiteralStruct(type) || !poly_is_constant(rest, &offset) || offset < 0 ||
      offset >= (int64_t)LLVMABISizeOfType(r->b->layout, type))
    return address;
  int64_t start = (int64_t)LLVMOffsetOfElement(r->b->layout, type,
                                               LLVMElementAtOffset(r->b->layout, type, offset));
  Value index = ir_int(r->b->size, start), field = LLVMConstGEP2(r->b->i8, base->value, &index, 1);
  address.poly =
      poly_shift(r->arena, poly_of_symbol(r->arena, symbol_of(r, field)), offset - start);
  return address;
}

static Count count_afresh(Reader *r, Value value, int depth) {
  int64_t constant;
  if (!is_countable(r, LLVMTypeOf(value)) || LLVMIsUndef(value))
    return (Count){0};
  if (ir_constant(value, &constant))
    return count_of_constant(r, constant);
  Count count = {0};
  if (LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMGetElementPtr)
    count = in_own_field(r, count_of_element(r, value, depth));
  else if (depth <= MAX_OUTSIDE_DEPTH)
    count = count_of_instruction(r, value, depth);
  bool is_pointer = ir_is_kind(LLVMTypeOf(value), LLVMPointerTypeKind);
  if (count.poly && count.needs.count <= MAX_NEEDS &&
      (is_pointer || poly_is_affine(count.poly) || !is_invariant(r, value) ||
       ir_opcode(value) == LLVMMul))
    return count;
  if (is_invariant(r, value) || (is_pointer && LLVMIsALoadInst(value)))
    return (Count){poly_of_symbol(r->arena, symbol_of(r, value)), .is_exact = true};
  return (Count){0};
}

static Count count_inside(Reader *r, Value value, int depth);

static Count count_with_edges(Reader *r, Value value, int depth) {
  r->allows_edges = false;
  Count plain = count_inside(r, value, depth);
  r->allows_edges = true;
  if (plain.poly || !reader_has(r, value) || LLVMIsAPHINode(value) ||
      !is_countable(r, LLVMTypeOf(value)))
    return plain;
  Count *known = map_get(&r->counts_with_edges, value);
  if (!known) {
    known = ARENA_NEW(r->arena, Count);
    *known = count_of_instruction(r, value, 0);
    *known = known->poly ? *known : count_of_edge(r, value);
    map_put(r->arena, &r->counts_with_edges, value, known);
  }
  return *known;
}

// `depth` counts the steps taken outside the nest.
static Count count_inside(Reader *r, Value value, int depth) {
  if (r->allows_edges)
    return count_with_edges(r, value, depth);
  Count *known = map_get(&r->counts, value);
  if (!known) {
    known = ARENA_NEW(r->arena, Count);
    map_put(r->arena, &r->counts, value, known); // a cycle finds no polynomial
    *known = count_afresh(r, value, reader_has(r, value) ? 0 : depth + 1);
  }
  return *known;
}

// The count once `loop` has ended.
static Count count_after(Reader *r, Count count, ReadLoop *loop) {
  bool depends = count.poly && poly_has_counter(count.poly, &loop->loop);
  VEC_EACH (need, &count.needs)
    depends |= poly_has_counter(need->poly, &loop->loop);
  for (int i = 0; count.poly && i < count.poly->addends.count; i++) {
    const Monomial *monomial = &count.poly->addends.items[i].monomial;
    if (monomial->degree && monomial->symbols[0]->is_row &&
        loop_contains(loop->natural, LLVMGetInstructionParent(monomial->symbols[0]->value)))
      return (Count){0};
  }
  if (!depends)
    return count;
  loop_count(r, loop);
  Poly last = poly_shift(r->arena, loop->loop.end, -loop->tests_last);
  Poly trips = poly_add(r->arena, last, -1, loop->loop.start);
  if (!trips)
    return (Count){0};
  Count after = {poly_substitute(r->arena, count.poly, &loop->loop, last), count.is_exact,
                 loop->needs};
  needs_add(r, &after.needs, (Need){trips, 0, INT64_MAX});
  VEC_EACH (need, &count.needs) {
    Poly poly = poly_substitute(r->arena, need->poly, &loop->loop, last);
    if (!poly)
      return (Count){0};
    needs_add(r, &after.needs, (Need){poly, need->low, need->high});
  }
  return after;
}

static Count count_seen_from(Reader *r, Value value, const Loop *user, int depth) {
  Count count = count_inside(r, value, depth);
  for (ReadLoop *loop = reader_loop_of(r, value); !loop_encloses(&loop->loop, user);
       loop = (ReadLoop *)loop->loop.parent)
    count = count_after(r, count, loop);
  return count;
}

static Count operand_count(Reader *r, Value value, int index, int depth) {
  return count_seen_from(r, LLVMGetOperand(value, index), &reader_loop_of(r, value)->loop, depth);
}

Count count_of(Reader *r, Value value, const Loop *user) {
  return count_seen_from(r, value, user, 0);
}
