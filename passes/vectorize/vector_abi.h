// The x86-64 vector function ABI, which names and types the variants of a `declare simd` function.
// Clang only lists the names, as attributes: _ZGVdM8ulv_f is f for AVX2, masked, with 8 lanes and a
// uniform, a linear and a vector parameter.
#ifndef PAGELANE_PASSES_VECTORIZE_VECTOR_ABI_H
#define PAGELANE_PASSES_VECTORIZE_VECTOR_ABI_H

#include "passes/ir/builder.h"

typedef struct VectorIsa {
  char letter;
  const char *feature;
  int integer_bits, floating_bits;
  bool masks_are_bits;
} VectorIsa;

// How a value for all lanes travels: in `count` pieces of `lanes` lanes each.
typedef struct Pieces {
  Type type;
  int lanes, count;
} Pieces;

typedef struct VariantParameter {
  bool is_vector;
  int64_t step;   // of one that is no vector: 0 if it is uniform, in bytes for a pointer
  int stepped_by; // the parameter that holds the step, or -1
  int position;   // of its first piece, among the variant's arguments
  Pieces pieces;
} VariantParameter;

typedef struct VectorVariant {
  const char *name;
  const VectorIsa *isa;
  int lanes;
  VEC(VariantParameter) parameters;
  Type characteristic; // decides the lanes, and the type of a mask
  Type mask_lane;      // an integer of its size
  // No pieces where there is none. A result of several goes through a leading pointer.
  Pieces result, mask;
  Type type;
} VectorVariant;
typedef VEC(VectorVariant) VectorVariants;

typedef VEC(const char *) Names;

Names vector_variant_names(Arena *arena, Value function);
bool calls_declared_simd(Arena *arena, Value value);
// Those that the function's directives name, and whose parameters are plain numbers and pointers.
VectorVariants vector_variants_of(Arena *arena, Value function);
// Adds the variant to the module, with no body.
Value vector_variant_declare(const VectorVariant *variant, Value function);

#endif
