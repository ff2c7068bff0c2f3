// A loop nest as statements on arrays, with bounds and subscripts that are affine in the counters.
//
//   for (i = 0; i < n; i++) {            [i]     0 <= i < n              s[i] = 0
//     double s = 0;                      [i, k]  0 <= i < n, 0 <= k < i  s[i] = s[i] + a[i][k]
//     for (k = 0; k < i; k++)      =>    [i]     0 <= i < n              y[i] = y[i] / s[i]
//       s += a[i * n + k];
//     y[i] /= s;                         if n >= 2, and a and y are apart
//   }
//
// A scalar becomes an array with an element for each iteration, so it orders nothing needlessly.
// Reading changes no IR.
#ifndef PAGELANE_PASSES_NEST_NEST_H
#define PAGELANE_PASSES_NEST_NEST_H

#include "passes/ir/evolution.h"
#include "passes/nest/sets.h"

enum {
  NEST_MAX_DEPTH = 10,
  NEST_MAX_RANK = 6, // of an array in memory
  NEST_MAX_INSTRUCTIONS = 1500,
  NEST_MAX_STATEMENTS = 64,
  NEST_MAX_EDGES = 16,
  NEST_MAX_VALUE_BYTES = 16,
};

// The root stands for the code around the outermost loop. It has depth 0 and no counter.
struct Loop {
  const Loop *parent;
  int depth;
  Value place; // an instruction at its line
  // The counter rises by one from `start` to just below `end`; each is NULL if it is no polynomial.
  // A loop that counts down has the negative of the user's counter.
  Poly start, end;
  int64_t most_trips; // 0 unless a constant bounds them
  Value user_counter; // the phi, if the counter is that or its negative
  bool counts_down;
  bool is_vp;    // it is marked as a VP loop
  bool is_block; // its counter is unused, and follows from those of the loops within it
  int tile_size; // that a directive asks for, or 0
};

typedef struct Array {
  int number;
  Value base;        // unchanged by the nest; NULL for a variable
  const Loop *home;  // a variable has an element for each iteration of this loop
  Type type;         // of a variable
  Value first_value; // that it stands for
  int element_bytes, rank;
  int tables; // as in runtime/tiles/band.h
  Poly pitches[NEST_MAX_RANK];
  bool is_written;
} Array;

typedef struct Statement Statement;

// A subscript that is clamped or wraps around. It counts as the counter of `range`, which lies
// deeper than any loop, and equals `usual` where all of `inside` are at least 0.
typedef struct Edge {
  Loop range;
  Value value;
  Poly usual;
  Polys inside;
} Edge;

typedef struct EdgeUse {
  const Edge *edge;
  const struct Term *term;
} EdgeUse;

typedef struct Access {
  Array *array;
  Poly subscripts[NEST_MAX_DEPTH];
  // Only a read of an array that the nest does not write has edges. Then `subscripts` are the usual
  // ones, and these the true ones.
  VEC(EdgeUse) edges;
  Poly exact[NEST_MAX_RANK];
  Statement *statement;
  isl_set *domain;   // the statement's instances in which it may happen
  Value instruction; // the load or store; NULL if it was a variable's
  Type type;
  unsigned alignment;
  bool is_write;
  bool is_certain; // the original loop makes this access throughout the domain
} Access;
typedef VEC(Access *) Accesses;

typedef enum TermKind {
  TERM_INVARIANT, // `value`, which is a constant, or outside the nest, or hoisted
  TERM_COUNT,     // `poly`
  TERM_READ,      // `access`
  TERM_OPERATION, // what the instruction `value` does to the operands
  TERM_CHOICE,    // the second operand if the first holds, else the third; only one is computed
} TermKind;

typedef struct Term {
  TermKind kind;
  Type type;
  Value value;
  Poly poly;
  Access *access;
  VEC(const struct Term *) operands;
  // Where the program computes it, and where a choice begins. What lies before that is always
  // computed.
  int position, fork;
} Term;

// if (guard) write = value
struct Statement {
  int number; // in the order of the program
  const Loop *loop;
  isl_set *domain;
  bool is_rectangular;       // it runs in every iteration of loops whose bounds have no counters
  const Term *guard, *value; // the guard may be NULL
  Access *write;
  Accesses accesses; // the write among them
  Value place;
};
typedef VEC(Statement *) Statements;

// An instruction of the nest whose value never changes, and which may run first if `condition`
// holds.
typedef struct Hoisted {
  Value instruction;
  isl_set *condition; // on the parameters; NULL if it always may
} Hoisted;

// A value that is used after the nest, and the variable that holds it then.
typedef struct Result {
  Value value;
  Array *variable;
} Result;

// A load whose address depends on data; see lookups.c.
typedef struct Lookup {
  const Statement *statement;
  const Term *load; // an operation on the address
  bool is_measured; // since it may read any object
  unsigned loops;   // a bit for the depth of each loop that then moves it
} Lookup;

typedef struct Nest {
  Arena *arena;
  Sets *sets;
  FlowLoop *natural;
  Block preheader, exiting, exit;
  const Loop *root, *outermost;
  VEC(Array *) arrays;
  Statements statements;
  VEC(Hoisted) hoisted; // each after what it and its condition use
  VEC(Result) results;
  VEC(Lookup) lookups;
  isl_set *context; // the parameters for which all this is true, and each statement has an instance
  isl_set *loose_context; // one polyhedron around that, which is cheaper to work with
} Nest;

typedef struct Obstacle {
  const char *reason; // NULL if there is none
  Value at;
} Obstacle;

// Whether `function` has a nest of `least_depth` loops that might be read once it is prepared.
bool nest_may_be_in(Arena *arena, Value function, int least_depth);
// Brings `function` into the form that nest_read expects, keeping its meaning.
void nest_prepare_function(PassContext *context, Value function);
bool nest_surrounds_vp_loop(Arena *arena, Value function);
// Makes a constant of `object` if it is a static variable that is only loaded, or used as
// `is_reader` allows. That may be NULL.
void mark_if_unchanged(Value object, bool (*is_reader)(Value user, Value pointer));
void mark_unchanged_statics(Value function);
// Whether a nest may keep the call.
bool is_pure_call(Value call);
// A memset of 0, or a memcpy.
bool is_fill(Value call);
void nest_expand_fills(PassContext *context, Value function);
bool nest_unroll_swaps(PassContext *context, Value function);
// If that has made `nest`, the entry of the loop as it was, which may run instead; else NULL.
Block nest_before_unrolling(const Nest *nest);
// Ends the staging of a module.
void nest_settle_swaps(PassContext *context);
// Whether the nest at `loop` could be read, as far as a glance at its instructions shows.
Obstacle nest_glance(FlowLoop *loop);
Obstacle nest_read(Nest *nest, Sets *sets, const Builder *b, Evolution *evolution, FlowLoop *loop,
                   bool allows_lookups);

// Turns work arrays into variables with more subscripts than their loops.
void nest_privatize(Nest *nest);
Accesses nest_accesses_to(const Nest *nest, const Array *array);

bool loop_encloses(const Loop *outer, const Loop *inner);
// `loop` or its ancestor at `depth`.
const Loop *loop_at_depth(const Loop *loop, int depth);
const Loop *loop_in_common(const Loop *left, const Loop *right);
// A bound on `poly` with no counters deeper than `depth`, given that no symbol is negative; or
// NULL.
Poly poly_bound(Arena *arena, Poly poly, int depth, bool is_upper);
// The one pointer in `address`, or NULL; `offset` is set to the rest.
const Symbol *poly_split_address(Arena *arena, Poly address, Poly *offset);
bool access_same_element(const Access *left, const Access *right);
// Whether the pointers are sure to lead into different objects.
bool are_other_objects(Value left, Value right);
bool array_is_variable(const Array *array);

#endif
