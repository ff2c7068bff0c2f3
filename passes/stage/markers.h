// The marker calls that every language's directives become. Each name follows the prefix
// __pagelane_directive_ and may have any suffix, so that a language without variadic calls can
// declare one for each rank. Integers have any width, and dimensions come slowest first.
//
//   begin(id, name, element bytes, buffers, array bytes or -1, {size, gap, pitch, extent}...)
//   load(id, array, {index, size}...)      prefetch(id, array, {index, size}...)
//   store(id)      end(id)      tile(size...)      off()
//
// `id` is a constant that the markers of one region share, and `name` a C string. `pitch` is the
// bytes from one index to the next, or 0 if it follows from the gap; `extent` is the declared
// number of indices, or -1. Indices start at 0.
//
// A marker means nothing to the program, and windows keep the meaning of whatever IR they are built
// in. So optimization may copy, move or delete markers at a cost in speed only.
#ifndef PAGELANE_PASSES_STAGE_MARKERS_H
#define PAGELANE_PASSES_STAGE_MARKERS_H

#include "passes/ir/flow.h"
#include "support/map.h"

#define MARKER_PREFIX "__pagelane_directive_"

typedef enum MarkerKind {
  MARKER_NONE,
  MARKER_BEGIN,
  MARKER_LOAD,
  MARKER_PREFETCH,
  MARKER_STORE,
  MARKER_END,
  MARKER_TILE,
  MARKER_OFF,
} MarkerKind;

// A set of kinds.
#define KIND(kind) (1U << MARKER_##kind)
#define KIND_TRANSFER_IN (KIND(LOAD) | KIND(PREFETCH))

enum { BEGIN_NAME = 1, BEGIN_ELEMENT, BEGIN_BUFFERS, BEGIN_ARRAY_BYTES, BEGIN_DIMENSIONS };
enum { DIMENSION_SIZE, DIMENSION_GAP, DIMENSION_PITCH, DIMENSION_EXTENT, DIMENSION_OPERANDS };
enum { LOAD_ARRAY = 1, LOAD_RANGES };

MarkerKind marker_kind(Value value);
const char *marker_word(Value marker);
// The dimensions of a begin, load or prefetch; 0 if its operands are malformed.
int marker_rank(Value marker);
Value marker_dimension(Value begin, int dimension, int operand);

// The markers of one function that share an id.
typedef struct Region {
  Value function;
  Values markers;
  Value begin; // the first; any other is a copy of it
  const char *name;
  Map members;
} Region;
typedef VEC(Region *) Regions;

// Also lists in `strays` the markers that belong to no region with a `begin`, or do not match it.
Regions regions_of(Arena *arena, Value function, Values *strays);
bool region_has(const Region *region, Value instruction, unsigned kinds);
int region_count(const Region *region, unsigned kinds);
bool region_is_double_buffered(const Region *region);

// The instructions that can run after a marker of the kinds `from`, or after the function's entry
// if that set is empty, up to and including the next marker of the kinds `to`.
Map region_span(Arena *arena, const Region *region, unsigned from, unsigned to);
// The blocks at whose start a marker of the kinds `to` is still to come, with no `begin` before it.
Map region_approaches(Arena *arena, const Region *region, unsigned to);

// Where code that must run before `exit`, a return, can stand: nothing may follow a musttail call.
Value before_return(Value exit);

bool loop_has_marker(FlowLoop *loop);
// A nest that LLVM unrolled away could not be checked once for all its references. So the nests
// between directives are held until the windows are built.
void region_hold_nests(Arena *arena, Flow *flow, const Region *region);
void release_nest(FlowLoop *loop);

// The defined functions that call markers.
Values functions_with_markers(Arena *arena, LLVMModuleRef module);
void markers_drop_declarations(LLVMModuleRef module);

#endif
