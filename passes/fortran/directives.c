// Turns what pagelane-fc wrote for a directive into the marker that C's frontend would write. The
// shape of the array comes from its descriptor, which is null if it is absent or not allocated.
//
//   directive('load a', id, ..., 4, j - 1, i - 1, 1, 512, ..., descriptor)
//     =>   __pagelane_directive_load(id, base, j - 1, 1, i - 1, 512)
#include "passes/fortran/calls.h"

#include "passes/fortran/descriptor.h"
#include "passes/stage/markers.h"
#include "runtime/window/box.h"

#include <string.h>

// The text is the directive's word and its array. `count` says how many operands follow it. They
// come slowest dimension first.
enum { TEXT, ID, BUFFERS, ELEMENT_BYTES, ARRAY_RANK, COUNT, OPERANDS };
enum { DESCRIPTOR = OPERANDS + 2 * BOX_MAX_RANK };

typedef struct Lowerer {
  Arena *arena;
  Builder *b;
  Map shapes;    // for each id, a local with the extents and strides that its `begin` saw
  Values copies; // of the texts
  Map seen;      // those, as a set
  Value call, descriptor;
  char *name;
  int array_rank, rank;
  Values operands; // of the marker
} Lowerer;

static Value argument(const Lowerer *l, int index) { return LLVMGetOperand(l->call, index); }

static int64_t constant_argument(const Lowerer *l, int index) {
  int64_t value = 0;
  ir_constant(argument(l, index), &value);
  return value;
}

// Flang passes a copy of a literal, paired with its length. The copy may serve several calls.
static char *take_text(Lowerer *l) {
  Value local = argument(l, TEXT);
  while (LLVMIsAExtractValueInst(local) || LLVMIsAInsertValueInst(local))
    local = LLVMGetOperand(local, LLVMIsAInsertValueInst(local) && !*LLVMGetIndices(local));
  size_t length = 0;
  const char *text = "";
  EACH_USE (use, local)
    if (LLVMIsAMemIntrinsic(LLVMGetUser(use))) {
      text = LLVMGetAsString(LLVMGetInitializer(LLVMGetOperand(LLVMGetUser(use), 1)), &length);
      if (!map_get(&l->seen, LLVMGetUser(use)))
        VEC_PUSH(l->arena, &l->copies, LLVMGetUser(use));
      map_put(l->arena, &l->seen, LLVMGetUser(use), local);
    }
  return arena_copy_text(l->arena, text, length);
}

static void add(Lowerer *l, Value operand) { VEC_PUSH(l->arena, &l->operands, operand); }

static Value figure(const Lowerer *l, int dimension, DescriptorFigure which) {
  return build_descriptor_figure(l->b, l->descriptor, dimension, which);
}

static Value noted_figure(Lowerer *l, int dimension, DescriptorFigure which) {
  Value shape = map_get(&l->shapes, argument(l, ID));
  if (!shape)
    map_put(l->arena, &l->shapes, argument(l, ID), shape = build_words(l->b, 2 * l->array_rank));
  return build_word_address(l->b, shape, 2 * dimension + (which == FIGURE_STRIDE));
}

static Value at_least(Builder *b, Value value, int64_t least) {
  Value bound = ir_int(b->i64, least);
  return build_select(b, build_compare(b, value, LLVMIntSLT, bound), bound, value);
}

// As behind a pointer in C: the gaps say how the window's dimensions lie in the array's one.
static void add_flat_dimensions(Lowerer *l, Value element) {
  Builder *b = l->b;
  Value extent = figure(l, 0, FIGURE_EXTENT), stride = figure(l, 0, FIGURE_STRIDE);
  Value unknown = ir_int(b->i64, -1), zero = ir_int(b->i64, 0);
  Value bytes = build_add(b, build_mul(b, build_add(b, extent, unknown), stride), element);
  add(l,
      build_select(b, build_compare(b, extent, LLVMIntSLT, zero), unknown, at_least(b, bytes, 0)));
  for (int i = 0; i < l->rank; i++) {
    Value gap = argument(l, OPERANDS + l->rank + i);
    add(l, argument(l, OPERANDS + i));
    add(l, LLVMIsNull(gap)
               ? gap
               : build_mul(b, gap, LLVMBuildSDiv(b->llvm, stride, at_least(b, element, 1), "")));
    add(l, i == l->rank - 1 ? stride : zero);
    add(l, unknown);
  }
}

static void add_own_dimensions(Lowerer *l) {
  add(l, ir_int(l->b->i64, -1));
  for (int i = 0; i < l->rank; i++) {
    add(l, argument(l, OPERANDS + i));
    add(l, ir_int(l->b->i64, 0));
    add(l, figure(l, l->rank - 1 - i, FIGURE_STRIDE));
    add(l, figure(l, l->rank - 1 - i, FIGURE_EXTENT));
  }
}

static void add_shape(Lowerer *l) {
  Builder *b = l->b;
  Value element = constant_argument(l, ELEMENT_BYTES)
                      ? argument(l, ELEMENT_BYTES)
                      : build_descriptor_field(b, l->descriptor, DESCRIPTOR_ELEMENT_BYTES);
  add(l, LLVMBuildGlobalString(b->llvm, l->name, "pagelane.name"));
  add(l, element);
  add(l, argument(l, BUFFERS));
  if (l->array_rank == 1)
    add_flat_dimensions(l, element);
  else
    add_own_dimensions(l);
  for (int i = 0; i < l->array_rank; i++)
    for (DescriptorFigure which = FIGURE_EXTENT; which <= FIGURE_STRIDE; which++)
      LLVMBuildStore(b->llvm, figure(l, i, which), noted_figure(l, i, which));
}

// The array may have been allocated anew, and a part cut to the old bounds could lie outside it.
static Value still_fits(Lowerer *l) {
  Builder *b = l->b;
  Value fits = ir_int(b->i1, -1);
  for (int i = 0; i < l->array_rank; i++)
    for (DescriptorFigure which = FIGURE_EXTENT; which <= FIGURE_STRIDE; which++) {
      Value noted = LLVMBuildLoad2(b->llvm, b->i64, noted_figure(l, i, which), "");
      LLVMIntPredicate is = which == FIGURE_STRIDE ? LLVMIntEQ : LLVMIntUGE;
      fits = build_and(b, fits, build_compare(b, figure(l, i, which), is, noted));
    }
  return fits;
}

static void add_part(Lowerer *l) {
  add(l, build_descriptor_field(l->b, l->descriptor, DESCRIPTOR_BASE));
  for (int i = 0; i < l->rank; i++) {
    Value size = argument(l, OPERANDS + l->rank + i);
    add(l, argument(l, OPERANDS + i));
    add(l, i ? size : build_select(l->b, still_fits(l), size, ir_int(l->b->i64, 0)));
  }
}

static void lower_directive(Lowerer *l) {
  l->name = take_text(l);
  const char *word = strsep(&l->name, " ");
  int count = (int)constant_argument(l, COUNT);
  bool is_for_nest = !strcmp(word, "tile") || !strcmp(word, "off");
  l->array_rank = (int)constant_argument(l, ARRAY_RANK);
  l->rank = is_for_nest ? 0 : count / 2;
  l->operands = (Values){0};
  if (!is_for_nest)
    add(l, LLVMConstTrunc(argument(l, ID), l->b->i32));
  if (l->rank) {
    l->descriptor = build_present_or_empty(l->b, argument(l, DESCRIPTOR), argument(l, DESCRIPTOR));
    (strcmp(word, "begin") ? add_part : add_shape)(l);
  }
  for (int i = 0; is_for_nest && i < count; i++)
    add(l, argument(l, OPERANDS + i));
  const char *name = arena_format(l->arena, MARKER_PREFIX "%s", word);
  build_call(l->b, count ? arena_format(l->arena, "%s%d", name, count) : name, l->b->void_type,
             l->operands.items, l->operands.count);
}

bool lower_directives(PassContext *context, Value function) {
  Builder *b = context->builder;
  Lowerer l = {context->arena, .b = b};
  EACH_FUNCTION_INSTRUCTION (call, function)
    if (ir_calls_prefix(call, FORTRAN_PREFIX "exists")) {
      build_before(b, call);
      Value exists = LLVMBuildIsNotNull(b->llvm, LLVMGetOperand(call, 0), "");
      ir_replace(call, LLVMBuildZExt(b->llvm, exists, LLVMTypeOf(call), ""));
    } else if (ir_calls_prefix(call, FORTRAN_PREFIX "directive")) {
      build_before(b, l.call = call);
      lower_directive(&l);
      LLVMInstructionEraseFromParent(call);
    }
  VEC_EACH (copy, &l.copies)
    LLVMInstructionEraseFromParent(*copy);
  return l.call;
}
