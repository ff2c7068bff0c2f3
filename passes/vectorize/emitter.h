// Emits one step of a VP loop: the body for `parts` vectors of iterations at once.
#ifndef PAGELANE_PASSES_VECTORIZE_EMITTER_H
#define PAGELANE_PASSES_VECTORIZE_EMITTER_H

#include "passes/vectorize/folds.h"
#include "passes/vectorize/plan.h"

// The active lanes. It is never poison, as values in the other lanes may be.
typedef struct Mask {
  Value parts[MAX_PARTS];
  bool occupied; // some lane is known to be active
} Mask;

typedef struct Emitter Emitter;

// Code that stands in for one inner loop.
typedef struct Detour {
  const Node *header;
  void (*emit)(Emitter *e);
  void *context;
  bool is_last;      // the step ends with it
  bool leaves_often; // some lane does in most trips, so a branch on that would be mispredicted
} Detour;

struct Emitter {
  Builder *b;
  Arena *arena;
  const Body *body;
  const Plan *plan;
  const Map *invariants; // values computed once, before all steps
  Map *accumulators;     // for a fold, a variable for each part
  Value is_far;          // whether streams are fetched ahead; NULL if never
  const Detour *detour;  // or NULL
  Value length;          // the lanes of a strip, as an i32; NULL on other units than the µVP
  int parts;
  int part; // the vector being emitted
  Mask mask;
  Map scalars;            // linear values, in the step's first lane
  Map assurances;         // for doubtful linear values, whether they are linear in this step
  Map vectors[MAX_PARTS]; // varying values
  Map variables;          // what edges pass to phis and nodes
  Map records;            // from accesses to the records or look-ups that they are part of
  Map counters;           // from phis after a loop to the nodes whose edges count them
};

#define EACH_PART(e) for ((e)->part = 0; (e)->part < (e)->parts; (e)->part++)

// emit_lanes.c: the vocabulary, all for the current part.
Type lanes_type(const Emitter *e, Type element);
// The lanes of so many vectors, as an i64; a constant unless vectors are scalable.
Value lanes_in(Emitter *e, int vectors);
Value lanes_splat(Emitter *e, Value scalar);
// `stride` times each lane's place in the step.
Value lanes_ramp(Emitter *e, Type element, int64_t stride);
// `count` elements chosen from two vectors; -1 chooses none.
Value lanes_shuffle(Emitter *e, Value first, Value second, const int *choices, int count);
// `count` elements of `vector` from `first` on, starting over at its end.
Value lanes_cycle(Emitter *e, Value vector, int first, int count);
// `count` consecutive elements of two vectors, laid end to end.
Value lanes_slice(Emitter *e, Value first, Value second, int start, int count);
// The first `left` lanes of the step.
Value leading_lanes(Emitter *e, Value left);
Value lanes_mask(const Emitter *e);
bool lanes_all_active(const Emitter *e);
// `value` in the active lanes, `otherwise` in the rest.
Value lanes_blend(Emitter *e, Value value, Value otherwise);
Value mask_any(Emitter *e, const Mask *mask);
Value lanes_reduce(Emitter *e, Fold fold, Value vector);
// The active lanes, as a set from which a loop takes them one by one, lowest first.
Value lane_set_of_mask(Emitter *e);
Value lane_set_has_any(Emitter *e, Value set);
Value lane_set_take(Emitter *e, Value *set);

// A branch between two ways to one result, which is NULL or void if there is none:
//   Choice choice = choice_begin(e, likely); choice_otherwise(e, &choice, usual(e));
//   return choice_end(e, &choice, rare(e));
typedef struct Choice {
  Block other, done, usual_end;
  Value usual;
} Choice;
Choice choice_begin(Emitter *e, Value likely);
void choice_otherwise(Emitter *e, Choice *choice, Value usual);
Value choice_end(Emitter *e, const Choice *choice, Value rare);

// emit_values.c
Value scalar_of(const Emitter *e, Value value);
Value vector_of(Emitter *e, Value value);
// A linear value in one lane of the step.
Value lane_of(Emitter *e, Value value, Value lane);
Value last_lane_of(Emitter *e, Value value);
// An operand as a scalar if it is uniform, else as a vector.
Value compact_operand(Emitter *e, Value instruction, int index);
// NULL for a value that is linear beyond doubt.
Value assurance_of(const Emitter *e, Value value);
// A copy of `instruction`, not yet inserted, on the first lane of its linear operands.
Value scalar_copy(Emitter *e, Value instruction);
void emit_instruction(Emitter *e, Value instruction);

// emit_division.c, emit_gather.c, emit_memory.c and emit_calls.c give the result, if any, for the
// current part.
Value emit_division(Emitter *e, Value division);
// Whether each lane can compute the address of `load` by itself, with repeat_in_lane.
bool can_repeat_address(const Emitter *e, Value load);
Value repeat_in_lane(Emitter *e, Value value, int lane);
// NULL where a gather instruction is needed.
Value emit_scalar_gather(Emitter *e, Value load);
// Loads through `pointers`, or stores `stored`, with one scalar access for each lane.
Value emit_scalar_accesses(Emitter *e, Value access, Value pointers, Value stored);
// The same for a linear address, in a loop over the active lanes.
Value emit_active_accesses(Emitter *e, Value access, Value stored);
void emit_privates(Emitter *e);
Value emit_access(Emitter *e, Value access);
bool has_vector_form(const Body *body, const Plan *plan, Value call);
Value emit_call(Emitter *e, Value call);
Value emit_lane_by_lane(Emitter *e, Value instruction);

// emit_variants.c: for functions of other files that are declared `simd`.
bool has_vector_variant(const Body *body, const Plan *plan, Value call);
Value emit_variant_call(Emitter *e, Value call);

// overlaps.c
// Whether the address of `access` is linear, and can be computed exactly before the loop.
bool is_known_ahead(const Body *body, Value access);
// Most likely the address of `access` in the iteration `index`, as an integer; or NULL.
Value build_sampled_address(Builder *b, const Body *body, Value access, Value index);
// Why the following test cannot guard a simd loop, or NULL.
const char *overlap_obstacle(PassContext *context, const Body *body, Value *at);
// Whether a loop from `lo` to `hi` must run in order; NULL if it never must.
Value build_overlap_test(Builder *b, const Body *body, const Plan *plan, Value lo, Value hi);
// Whether an iteration may store what a later one loads before or in the loop at `header`.
Value build_chunk_overlap_test(Builder *b, const Body *body, const Node *header, Value lo,
                               Value hi);

// emit_extremes.c: NULL unless `call` is a minimum or maximum that needs care.
Value emit_extreme(Emitter *e, Value call);
// Makes the body, which becomes the scalar loop, choose as the vectors do.
void spell_scalar_extremes(Emitter *e);

// emit_folds.c
bool is_own_fold(Value instruction);
bool folds_one_element(const Body *body, Value call);
// Before and after all steps.
void emit_accumulators(Emitter *e);
void emit_totals(Emitter *e);
void emit_fold(Emitter *e, Value call);

// emit_records.c: false unless `access` is one of those to adjacent records of so many fields.
bool emit_record_access(Emitter *e, Value access, int fields, Value *result);
// The stores of the record that `first` starts are done together, and so after these loads.
typedef struct Crossing {
  Value store, load;
} Crossing;
typedef VEC(Crossing) Crossings;
Crossings record_crossings(const Body *body, Value first);
// A record for each lane. `load` gives `count` elements, from `first` on, of all laid end to end.
typedef struct Records {
  Type element;
  int fields;
  Value (*load)(Emitter *e, void *data, int first, int count);
  void *data;
} Records;
void emit_fields(Emitter *e, Records records, Value *fields);

// emit_lookups.c: NULL unless `load` reads a table that lanes share, at so many adjacent elements.
Value emit_lookup(Emitter *e, Value load, int least_fields);

// emit_prefetch.c: for the streams of a block that has been emitted.
void emit_prefetches(Emitter *e, Block block);

// emit_control.c
void emit_body(Emitter *e);
// For detours. Runs a loop while it has lanes and `goes_on`, if given, holds after a trip. Gives
// whether it still has lanes, which have then arrived at its header.
Value emit_trips(Emitter *e, const Node *header, Value (*goes_on)(Emitter *e));
// Nobody has arrived at `nodes` yet.
void expect_all(Emitter *e, const Nodes *nodes);
// Who has taken an edge to a node that lanes reach apart, and what edges have passed to a phi.
Mask arrived_lanes(Emitter *e, const Node *node);
void lanes_arrive(Emitter *e, const Node *node, Value lanes);
Value phi_passed(Emitter *e, Value phi);
void phi_pass(Emitter *e, Value phi, Value value);

// driver.c: makes the body's function run all iterations; in the scalar loop, without a plan.
// Gives the function that it has made for refilled chunks, or NULL.
Value drive_loop(PassContext *context, const Body *body, const Plan *plan);

#endif
