// What pagelane-stage tells the runtime about a band: loops that may run in any order.
//
// A statement instance lies at a point of the band's space, and no dependence leads backwards in
// any dimension. So a box of points may be cut in two along any dimension, the lower half running
// first. The compiler supplies kernels that run one box; the runtime cuts the space into tiles, and
// moves the parts of the arrays that each tile needs.
//
// A Band is constant and holds no pointers, so its bytes are the same on every target. What is
// known only at run time stands in an array of words, which Slots index. All ranges include both
// ends.
#ifndef PAGELANE_RUNTIME_TILES_BAND_H
#define PAGELANE_RUNTIME_TILES_BAND_H

#include <stdbool.h>
#include <stdint.h>

enum {
  BAND_MAX_DEPTH = 6,
  BAND_MAX_RANK = 6,
  BAND_MAX_PARTS = 24,
  BAND_MAX_DOMAINS = 16,
  BAND_MAX_CONSTRAINTS = 96,
};

typedef intptr_t Word;
typedef int16_t Slot;

// factors . x + values[constant] >= 0, where x is a point, or else an element's subscripts.
typedef struct Constraint {
  int16_t factors[BAND_MAX_DEPTH];
  Slot constant;
} Constraint;

// Some of a band's constraints.
typedef struct Constraints {
  int16_t first, count;
} Constraints;

// Where statements have instances. Statements with the same points share a domain.
typedef struct Domain {
  Constraints bounds;  // they have none in a box that wholly fails one of these
  Constraints assumed; // the regular kernel takes these to hold throughout its box
  bool is_irregular;   // the regular kernel lacks these statements
} Domain;

// One dimension of a part. At the point x, its subscripts lie from factors . x + values[low] to
// factors . x + values[high], and never outside values[first] to values[last].
typedef struct Subscript {
  int16_t factors[BAND_MAX_DEPTH];
  Slot low, high, first, last;
  Slot pitch; // bytes, above 0
} Subscript;

// The accesses to one array that move alike. A box of points touches a box of its elements.
typedef struct Part {
  // Parts of one array may share elements, and have the same base and pitches. A written array
  // shares no byte with another, and its different subscripts mean different elements.
  int16_t array;
  int16_t element_bytes, rank;
  // An element lies at base + the sum of subscript * pitch, except that each of the first `tables`
  // subscripts leads to a pointer, from which the rest go on.
  int16_t tables;
  Slot base;
  Subscript subscripts[BAND_MAX_RANK];
  uint16_t domains; // a bit for each domain whose statements use it
  bool is_written;

  // The rest matters only to a part that some kernel views.
  int16_t unit; // the dimension in which a view's pitch must be element_bytes; on chip, the last
  // Unless the part has tables, the array's own memory is known to exist only from the address
  // values[lowest] to the element at values[highest]; the corners of a box may lie outside that.
  // Both slots are -1 if the whole box from `first` to `last` exists.
  Slot lowest, highest;
  Constraints owned; // on subscripts: within `first` to `last`, only these may be written back
  // Its old contents are never read, and tiles that differ in a dimension which moves it share no
  // element. So it needs loading only if an earlier tile may have written the same elements.
  bool is_fresh;
  // A scalar of the program with one element for each iteration. It has no base and no pitches, is
  // written and fresh, and its view must last until all tiles that use the same elements have run.
  bool is_scratch;
} Part;

typedef struct Axis {
  Slot first, last;
  int16_t grain;      // kernels run best on multiples of this
  int16_t fine_grain; // unless 0, a box on a diagonal is still worth cutting down to this
  int16_t limit;      // unless 0, the kernels can run no box that is longer
  int16_t most;       // unless 0, tiles of large arrays had better be no longer
  int32_t size;       // that a `tile` directive asks for; 0 if none does
  // A kernel spends this many cycles on each run along the axis, whatever its length. So each point
  // costs `start_cycles / length` more than `point_cycles`.
  float start_cycles;
  bool is_parallel;  // no dependence crosses it
  bool is_outermost; // in the faster kernel, of one loop around nearly all the work
  bool is_skewed;    // its bounds move with those of earlier axes
} Axis;

// The general kernel runs any box. The regular one, if there is one, runs a box in which
//  - each domain is either absent, or not irregular and true to what is `assumed` of it, and
//  - no two parts that are present and `clash` share an element.
typedef enum KernelKind { KERNEL_GENERAL, KERNEL_REGULAR, KERNEL_KINDS } KernelKind;

typedef struct Band {
  int16_t depth, part_count, domain_count;
  bool has_regular;
  float point_cycles;   // the work at one point, by the faster kernel
  float general_cycles; // the same by the general kernel
  // For each kernel, a bit for each part that it reaches through a view. It reaches all others in
  // main memory. A view may show a copy, or the array itself if that has no tables and a pitch of
  // element_bytes in the dimension `unit`. Two things hold for the parts of a written array:
  //  - With on-chip memory, both kernels view all of them or none. If there are several, the array
  //    itself can serve as their view.
  //  - Without it, only the regular kernel views any, and those are not written; or else the array
  //    has one part, which both kernels view.
  uint32_t viewed[KERNEL_KINDS];
  uint32_t clashes[BAND_MAX_PARTS]; // for each written part, a bit for each part it depends on
  Axis axes[BAND_MAX_DEPTH];
  Domain domains[BAND_MAX_DOMAINS];
  Part parts[BAND_MAX_PARTS];
  Constraint constraints[BAND_MAX_CONSTRAINTS];
} Band;

// Never empty.
typedef struct Points {
  Word first[BAND_MAX_DEPTH], last[BAND_MAX_DEPTH];
  Word domains; // for the regular kernel, a bit for each domain that is present
} Points;

// An element lies at origin + the sum of subscript * pitch.
typedef struct View {
  char *origin;
  Word pitches[BAND_MAX_RANK];
} View;

// `views` has an entry for each part. `captures` is the kernel's own.
typedef void Kernel(const void *captures, const Points *points, const View *views);

// One run of a band, all in words. Its space is not empty.
typedef struct BandCall {
  const Band *band;
  const Word *values;
  Kernel *kernels[KERNEL_KINDS];
  const void *captures;
} BandCall;

#endif
