// Emits the check that the arrays of a nest are apart. The runtime makes it, except beside a vector
// unit: there a call would take as long as a short nest, so plain arrays are compared in line.
#include "passes/tile/emit.h"
#include "runtime/tiles/extents.h"

#include <stddef.h>

#define WORD_AT(field) WORDS_IN(offsetof(Extent, field))

enum { EXTENT_WORDS = WORDS_IN(sizeof(Extent)), MAX_SAFE_PITCH = 1 << 20 };

// Gives the bytes in its box.
static Value store_extent(Coder *c, Value words, const ExtentPlan *extent) {
  Builder *b = c->b;
  const Array *array = extent->array;
  Type real = LLVMDoubleTypeInContext(b->context);
  Value bytes = LLVMConstReal(real, array->element_bytes);
  build_store_word(b, words, WORD_AT(base), emit_base(c, array));
  build_store_word(b, words, WORD_AT(element_bytes), ir_int(b->size, array->element_bytes));
  build_store_word(b, words, WORD_AT(rank), ir_int(b->size, array->rank));
  build_store_word(b, words, WORD_AT(tables), ir_int(b->size, array->tables));
  build_store_word(b, words, WORD_AT(is_written), ir_int(b->size, array->is_written));
  build_store_word(b, words, WORD_AT(must_nest), ir_int(b->size, extent->must_nest));
  for (int i = 0; i < array->rank; i++) {
    Value fields[] = {emit_quantity(c, extent->first[i]), emit_quantity(c, extent->last[i]),
                      emit_poly(c, array->pitches[i], NULL)};
    for (int k = 0; k < COUNT_OF(fields); k++)
      build_store_word(b, words, WORD_AT(dimensions) + i * COUNT_OF(fields) + k, fields[k]);
    Value count = build_add(b, build_sub(b, fields[1], fields[0]), ir_int(b->i64, 1));
    bytes = LLVMBuildFMul(b->llvm, bytes, LLVMBuildSIToFP(b->llvm, count, real, ""), "");
  }
  return bytes;
}

// As one element that spans all of its addresses.
static void store_lookup(Coder *c, Value words, const Lookup *lookup) {
  Builder *b = c->b;
  Span span = measure_lookup(c, lookup);
  for (int word = 0; word < WORD_AT(dimensions); word++)
    build_store_word(b, words, word,
                     word == WORD_AT(base)            ? span.start
                     : word == WORD_AT(element_bytes) ? build_sub(b, span.end, span.start)
                                                      : ir_int(b->size, 0));
}

void give_up_unless(Builder *b, Value condition) {
  Block go_on = begin_if(b, build_not(b, condition));
  LLVMBuildRet(b->llvm, ir_int(b->i1, 0));
  build_at_end(b, go_on);
}

static void check_by_runtime(Coder *c) {
  Builder *b = c->b;
  const Plan *plan = c->plan;
  Type real = LLVMDoubleTypeInContext(b->context);
  int count = plan->extents.count;
  Value extents = build_words(b, (count + plan->nest->lookups.count) * EXTENT_WORDS),
        bytes = LLVMConstNull(real);
  for (int i = 0; i < plan->extents.count; i++) {
    Value words = build_word_address(b, extents, i * EXTENT_WORDS);
    bytes = LLVMBuildFAdd(b->llvm, bytes, store_extent(c, words, &plan->extents.items[i]), "");
  }
  if (plan->least_bytes)
    give_up_unless(b, LLVMBuildFCmp(b->llvm, LLVMRealOGT, bytes,
                                    LLVMConstReal(real, (double)plan->least_bytes), ""));
  VEC_EACH (lookup, &plan->nest->lookups)
    if (lookup->is_measured)
      store_lookup(c, build_word_address(b, extents, count++ * EXTENT_WORDS), lookup);
  Value are_apart = build_call(b, EXTENTS_CHECK, b->i8, VALUES(extents, ir_int(b->size, count)));
  give_up_unless(b, LLVMBuildTrunc(b->llvm, are_apart, b->i1, ""));
}

static Value build_bytes(Builder *b, Value count, Value pitch, Value *is_sound) {
  int64_t bytes;
  if (ir_constant(pitch, &bytes) && bytes < MAX_SAFE_PITCH)
    return build_mul(b, count, pitch);
  Value overflows = ir_int(b->i1, 0), product = build_checked_product(b, count, pitch, &overflows);
  *is_sound = build_and(b, *is_sound, build_not(b, overflows));
  return product;
}

// Clears `*is_sound` unless the array is empty, or laid out as runtime/tiles/extents.h demands.
static Span span_of_extent(Coder *c, const ExtentPlan *extent, Value *is_sound) {
  Builder *b = c->b;
  const Array *array = extent->array;
  Value zero = ir_int(b->i64, 0), bytes = ir_int(b->i64, array->element_bytes);
  Value start = LLVMBuildPtrToInt(b->llvm, emit_base(c, array), b->i64, "");
  Value fits = ir_int(b->i1, -1), is_empty = ir_int(b->i1, 0);
  for (int i = array->rank - 1; i >= 0; i--) {
    Value first = emit_quantity(c, extent->first[i]), pitch = emit_poly(c, array->pitches[i], NULL);
    Value reach = build_sub(b, emit_quantity(c, extent->last[i]), first);
    is_empty = build_or(b, is_empty, build_compare(b, reach, LLVMIntSLT, zero));
    fits = build_and(b, fits, build_compare(b, pitch, LLVMIntSGT, zero));
    if (extent->must_nest)
      fits = build_and(b, fits,
                       build_or(b, build_compare(b, reach, LLVMIntEQ, zero),
                                build_compare(b, pitch, LLVMIntSGE, bytes)));
    bytes = build_add(b, bytes, build_bytes(b, reach, pitch, &fits));
    fits = build_and(b, fits, build_compare(b, bytes, LLVMIntSGT, zero));
    start = build_add(b, start, build_mul(b, first, pitch));
  }
  Value end = build_add(b, start, bytes);
  fits = build_and(b, fits, build_compare(b, start, LLVMIntULT, end));
  *is_sound = build_and(b, *is_sound, build_or(b, fits, is_empty));
  return (Span){start, build_select(b, is_empty, zero, end), array};
}

static bool must_compare(const Span *left, const Span *right) {
  bool is_written =
      (left->array && left->array->is_written) || (right->array && right->array->is_written);
  return is_written &&
         !(left->array && right->array && are_other_objects(left->array->base, right->array->base));
}

static void check_in_line(Coder *c) {
  Builder *b = c->b;
  VEC(Span) spans = {0};
  Value is_sound = ir_int(b->i1, -1);
  VEC_EACH (lookup, &c->plan->nest->lookups)
    if (lookup->is_measured)
      VEC_PUSH(c->arena, &spans, measure_lookup(c, lookup));
  VEC_EACH (extent, &c->plan->extents)
    VEC_PUSH(c->arena, &spans, span_of_extent(c, extent, &is_sound));
  give_up_unless(b, is_sound);
  VEC_EACH (span, &spans)
    for (const Span *other = spans.items; other < span; other++)
      if (must_compare(span, other))
        give_up_unless(b, build_or(b, build_compare(b, span->end, LLVMIntULE, other->start),
                                   build_compare(b, other->end, LLVMIntULE, span->start)));
}

void emit_checks(Coder *c) {
  if (is_checked_in_line(c->plan))
    check_in_line(c);
  else
    check_by_runtime(c);
}
