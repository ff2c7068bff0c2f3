// Measures the addresses that a lookup will read, in a pass of its own before the nest. An address
// mostly rises with one narrow index, whose extremes are cheaper to find than its own.
#include "passes/tile/emit.h"

typedef struct Survey {
  Coder *c;
  const Lookup *lookup;
  const Term *key; // the index, or else the address
  Type type;       // of the key, as a number
  Fold folds[2];   // for the least and the greatest
  Value extremes[2];
  Instance instance;
} Survey;

static bool is_fixed(const Term *term) {
  for (int i = 0; term->kind == TERM_READ && i < term->access->array->rank; i++)
    if (poly_has_counters(term->access->subscripts[i]))
      return false;
  return term->kind == TERM_INVARIANT || term->kind == TERM_READ;
}

// NULL if there is none, or more than one.
static const Term *moving_operand(const Term *term) {
  const Term *moving = NULL;
  VEC_EACH (operand, &term->operands) {
    if (moving && !is_fixed(*operand))
      return NULL;
    moving = is_fixed(*operand) ? moving : *operand;
  }
  return moving;
}

// Gives whether the key is signed.
static bool find_key(Survey *s) {
  bool is_signed = true;
  for (s->key = s->lookup->load->operands.items[0]; s->key->kind == TERM_OPERATION;) {
    LLVMOpcode opcode = ir_opcode(s->key->value);
    bool rises =
        opcode == LLVMGetElementPtr || opcode == LLVMZExt || (opcode == LLVMSExt && is_signed);
    if (!rises || !moving_operand(s->key))
      break;
    is_signed &= opcode != LLVMZExt;
    s->key = moving_operand(s->key);
  }
  bool is_address = ir_is_kind(s->key->type, LLVMPointerTypeKind);
  s->type = is_address ? s->c->b->size : s->key->type;
  return is_signed && !is_address;
}

static Value as_number(Builder *b, Value value, Type type) {
  if (ir_is_kind(LLVMTypeOf(value), LLVMPointerTypeKind))
    value = LLVMBuildPtrToInt(b->llvm, value, type, "");
  return value;
}

static void note_key(Survey *s) {
  Builder *b = s->c->b;
  Value key = as_number(b, emit_term(s->c, s->key, &s->instance), s->type);
  for (int i = 0; i < COUNT_OF(s->folds); i++)
    fold_build_call(b, s->c->arena, s->folds[i], s->extremes[i], key, ir_int(b->i1, -1));
}

static void survey_from(Survey *s, int depth) {
  Coder *c = s->c;
  unsigned loops = s->lookup->loops >> depth;
  if (!loops)
    return note_key(s);
  if (!(loops & 1))
    return survey_from(s, depth + 1);
  const Loop *loop = loop_at_depth(s->lookup->statement->loop, depth);
  Value first = emit_poly(c, loop->start, NULL);
  CountedLoop counted = begin_loop(c->b, first, emit_poly(c, loop->end, NULL));
  if (loops == 1)
    mark_vp_loop(c, loop->place);
  s->instance.counters[depth - 1] = counted.counter;
  survey_from(s, depth + 1);
  end_loop(c->b, counted, ir_int(c->b->i64, 1));
}

// An index that the nest would overwrite first may give poison here, but fails the check anyway.
static Value address_at(Survey *s, Value extreme) {
  Builder *b = s->c->b;
  Map given = {0};
  map_put(s->c->arena, &given, s->key, LLVMBuildLoad2(b->llvm, s->key->type, extreme, ""));
  Value address = emit_term_from(s->c, s->lookup->load->operands.items[0], given);
  return LLVMBuildFreeze(b->llvm, as_number(b, address, b->i64), "");
}

Span measure_lookup(Coder *c, const Lookup *lookup) {
  Builder *b = c->b;
  Survey s = {c, .lookup = lookup};
  bool is_signed = find_key(&s);
  s.folds[0] = is_signed ? FOLD_SMIN : FOLD_UMIN;
  s.folds[1] = is_signed ? FOLD_SMAX : FOLD_UMAX;
  for (int i = 0; i < COUNT_OF(s.folds); i++) {
    s.extremes[i] = build_local(b, s.type);
    LLVMBuildStore(b->llvm, fold_identity(s.folds[i], s.type), s.extremes[i]);
  }
  survey_from(&s, 1);
  Value bytes = ir_int(b->i64, (int64_t)LLVMStoreSizeOfType(b->layout, lookup->load->type));
  Value start = address_at(&s, s.extremes[0]);
  return (Span){start, .end = build_add(b, address_at(&s, s.extremes[1]), bytes)};
}
