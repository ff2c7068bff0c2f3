// What the parts that turn a plan into IR share. The nest itself stays as it is, beside new code:
//
//   f:          if (it is large, and the context holds, and f.staged(captures, arrays)) skip the
//   nest f.staged:   if (the arrays overlap) return false; the loops that stay in order; each band
//   f.kernel:   the points of one box
#ifndef PAGELANE_PASSES_TILE_EMIT_H
#define PAGELANE_PASSES_TILE_EMIT_H

#include "passes/tile/plan.h"

// The counters of a statement's instance, for one copy.
typedef struct Instance {
  Value counters[NEST_MAX_DEPTH + NEST_MAX_EDGES];
  int copy;
} Instance;

typedef struct Element {
  Value subscripts[NEST_MAX_DEPTH];
  int copy;
} Element;

// An element that stays in a register throughout a loop, for each copy of the body.
typedef struct Held {
  const Access *access;
  Element elements[MAX_COPIES];
  Value slots[MAX_COPIES];
  Value changed[MAX_COPIES]; // flags; NULL if it is written whenever it is read
  Value is_used;             // the loop touches it
  bool is_written;
  int copies;
} Held;

typedef VEC(isl_ast_node *) TreeNodes;

// A call of a statement within a loop.
typedef struct Occurrence {
  const Placement *placement;
  isl_ast_expr *call;
  TreeNodes around; // the loops and tests on the way to it
  bool is_foreseen; // those can be evaluated before the loop
} Occurrence;

// The values of a factor while the inner loop's iterator runs from `first` on.
typedef struct FactorTable {
  const Factor *factor;
  Value entries, first;
  isl_id *iterator;
} FactorTable;

typedef struct KernelView {
  Value origin, pitches[BAND_MAX_RANK];
} KernelView;

// A loop whose iterator differs between the copies of the body.
typedef struct Jam {
  isl_id *iterator;
  Value values[MAX_COPIES]; // for each copy
  Value last;
  const struct Jam *outer;
} Jam;

typedef struct Trails Trails;
typedef struct Chains Chains;

typedef struct Coder {
  Plan *plan;
  Builder *b;
  Arena *arena;
  Value function;
  // The function that calls this one, and what it must hand over.
  struct Coder *caller;
  Values captures;
  Map captured;
  Map hoisted;        // the copies of the nest's instructions
  Map names;          // by isl_id
  Map constants;      // by their bytes' address
  Map cells;          // the addresses of arrays, and of variables that have one element at a time
  bool is_rehearsing; // steps only ask whether their bands can run
  bool is_testing;    // values may be poison here, and arithmetic may wrap

  const Tiling *tiling;
  KernelKind kind;
  KernelView views[BAND_MAX_PARTS];
  const Piece *piece;
  const Jam *jam; // the innermost
  int copies, copy;
  Map locals; // for each local variable, a slot for each copy
  VEC(Held *) held;
  Trails *trails;
  Chains *chains;
  VEC(FactorTable) tables;
} Coder;

// emit_functions.c
// Starts a function that is called with its captures, and `more` other pointers.
Coder *coder_begin(Coder *caller, const char *suffix, Type result, int more);
// Goes back to the end of `block` in the caller, and gives the captures to pass.
Value coder_end(Coder *c, Block block);
// A value of the calling function.
Value coder_capture(Coder *c, Value value);
void coder_locate(Coder *c, Value instruction);

// emit_values.c: numbers have 64 bits.
Value emit_invariant(Coder *c, Value value);
Value emit_base(Coder *c, const Array *array);
Value emit_symbol(Coder *c, const Symbol *symbol);
// Without an instance, the counters are those of the loops that stay in order.
Value emit_poly(Coder *c, Poly poly, const Instance *instance);
Value emit_number(Coder *c, isl_ast_expr *expression);
// NULL for no expression.
Value emit_condition(Coder *c, isl_ast_expr *expression);
Value emit_quantity(Coder *c, const Quantity *quantity);
void coder_name(Coder *c, isl_id *name, Value value);

// emit_statements.c
Instance instance_of_call(Coder *c, isl_ast_expr *call, int copy);
Element emit_element(Coder *c, const Access *access, const Instance *instance);
Value emit_address(Coder *c, const Access *access, const Element *element);
Value emit_load(Coder *c, const Access *access, Value address);
void emit_store(Coder *c, const Access *access, Value address, Value value);
Value cell_of(Coder *c, const Array *variable);
// For a term that needs no counter once those in `given` are known.
Value emit_term_from(Coder *c, const Term *term, Map given);
Value emit_term(Coder *c, const Term *term, const Instance *instance);
// Whether all lanes of the present piece write one element.
bool is_total(const Coder *c, const Statement *statement);
// For a statement that writes a variable, and needs no counter once the terms in `given` are known.
void emit_assignment_from(Coder *c, const Statement *statement, Map given);
// One instance for each copy.
void emit_statement(Coder *c, const Statement *statement, const Instance *instances);

// emit_registers.c
// Loads what the loop at `node` leaves in place. Gives the mark that release_registers takes.
int hold_registers(Coder *c, isl_ast_node *node, int depth);
void release_registers(Coder *c, int mark);
Held *held_for(const Coder *c, const Access *access);
// If the loop at `node` calls the statement in one place, which is foreseen and lies in one further
// loop with steps of 1, gives that loop. Else NULL.
isl_ast_node *sole_inner_loop(Coder *c, isl_ast_node *node, int depth, const Statement *statement,
                              Occurrence *found);
// For an occurrence that is foreseen.
Value emit_reached(Coder *c, const Occurrence *occurrence);

// emit_factors.c
// Fills `c->tables` for the VP loop at `node`.
void tabulate_factors(Coder *c, isl_ast_node *node, int depth);
Value load_factor(Coder *c, const FactorTable *table, int copy);

// choice.c
Value emit_prefers_second(Coder *c);

// emit_checks.c
#define EXTENTS_CHECK "__pagelane_extents_are_apart"
// Addresses, as numbers.
typedef struct Span {
  Value start, end;
  const Array *array; // NULL for a lookup
} Span;
// Both return false from the staged function where a test fails.
void give_up_unless(Builder *b, Value condition);
void emit_checks(Coder *c);

// emit_lookups.c
Span measure_lookup(Coder *c, const Lookup *lookup);

// emit_chains.c
typedef enum ChainOutcome { CHAINS_NONE, CHAINS_EMITTED, CHAINS_FORBID_LANES } ChainOutcome;
// For the VP loop of a shape with totals.
ChainOutcome emit_with_chains(Coder *c, isl_ast_node *body, int depth, Value first, Value end);
// Gives false, and does nothing, unless the statement is a chain of the present loop.
bool emit_chain_inputs(Coder *c, const Statement *statement, const Instance *instance);

// emit_trails.c: called before a loop with a step of 1, and at the start and the end of its body.
void trails_begin(Coder *c, isl_ast_node *body, int depth, Value first, Value end);
void trails_enter(Coder *c, Value counter);
void trails_leave(Coder *c);
// The variable that mirrors the element, or NULL.
Value trail_slot(const Coder *c, const Access *access, int copy);

// emit_prefetches.c: before the VP loop at `node`.
void prefetch_next_block(Coder *c, isl_ast_node *node, int depth);

// trees.c: questions about isl's syntax trees. What they give lives as long as the plan.
isl_ast_expr *operand_of(Coder *c, isl_ast_expr *expression, int index);
isl_id *id_in(isl_ast_expr *expression);
TreeNodes children_of(Coder *c, isl_ast_node *node);
const Placement *placement_called(Coder *c, isl_ast_expr *call);
const Piece *piece_marked(isl_ast_node *mark);
int depth_of_loop(Coder *c, isl_ast_node *loop);
// Whether the bounds or the test of `node` itself use an iterator from `first` to `last`.
bool control_uses(Coder *c, isl_ast_node *node, int first, int last);

// emit_loops.c
// The first value of a loop's counter, and the one after its last.
void emit_loop_bounds(Coder *c, isl_ast_node *loop, Value *first, Value *end);
// Both stand at the start of its body. `role` is the value of STAGED_ATTRIBUTE.
Value build_vp_marker_of_nest(Builder *b, const char *role);
void mark_vp_loop(Coder *c, Value place);
void emit_tree(Coder *c, isl_ast_node *node);

// emit_arguments.c
// Says that `function` keeps no copy of a pointer.
void borrow_parameter(Value function, int index, bool is_written);
// Starts the staged function. `arguments` is set to those of its call, the first of which is left
// for the captures.
Coder *begin_staged_function(Coder *caller, Values *arguments);

// emit_steps.c
// Gives a call that runs the nest, and says whether it could.
Value emit_staged_call(Coder *caller);

// emit_constants.c
Value build_is_constant(Builder *b, Value value);
bool is_power(Value call);
// Why the nest's bits may depend on constants that only the link finds, or NULL.
const char *link_time_obstacle(LLVMModuleRef module, const Nest *nest);
// Changes some terms. Gives a test of whether kernels then round as the nest does, or NULL.
Value emit_settled_constants(Coder *c);

// emit_entry.c
Value build_checked_product(Builder *b, Value left, Value right, Value *overflows);
void emit_plan(PassContext *context, Plan *plan);

#endif
