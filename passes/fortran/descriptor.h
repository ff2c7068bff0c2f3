// Flang's descriptor of an array, which is the standard's CFI_cdesc_t.
#ifndef PAGELANE_PASSES_FORTRAN_DESCRIPTOR_H
#define PAGELANE_PASSES_FORTRAN_DESCRIPTOR_H

#include "passes/ir/builder.h"

enum { DESCRIPTOR_MOST_RANK = 15 };
enum { DESCRIPTOR_BASE, DESCRIPTOR_ELEMENT_BYTES, DESCRIPTOR_DIMENSIONS = 7 };
// Dimensions come fastest first. A stride is in bytes, and an assumed size is -1.
typedef enum DescriptorFigure {
  FIGURE_LOWER,
  FIGURE_EXTENT,
  FIGURE_STRIDE,
  FIGURES
} DescriptorFigure;

bool is_descriptor_type(Type type);
// `address` lies in `root`, which is null if it is an absent argument. Zeroes are then read
// instead.
Value build_present_or_empty(Builder *b, Value root, Value address);
Value build_descriptor_field(Builder *b, Value descriptor, int field);
Value build_descriptor_figure(Builder *b, Value descriptor, int dimension, DescriptorFigure figure);
// The constant fields of a descriptor that flang has made for one call, or NULL.
Value descriptor_constants(Value descriptor);
// Flang copies the descriptor of a pointer or an allocatable before it reads a field. This has it
// read the field itself.
void read_original_descriptors(Arena *arena, Builder *b, Value function);
// The constant offsets that lead from `root` to `address`, taken from `new_root`.
Value build_rerooted(Builder *b, Value address, Value root, Value new_root);

#define DESCRIPTOR_TAG "descriptor member"
// Whether flang's type tag for the access is `kind`, or lies below it.
bool is_tagged(Value access, const char *kind);

#endif
