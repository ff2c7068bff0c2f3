// How a nest is to run: loops that stay in order, and within them bands that the runtime tiles.
#ifndef PAGELANE_PASSES_TILE_PLAN_H
#define PAGELANE_PASSES_TILE_PLAN_H

#include "passes/ir/notes.h"
#include "passes/nest/nest.h"
#include "passes/vectorize/folds.h"
#include "runtime/tiles/band.h"
#include "support/map.h"

enum { MAX_ITERATORS = BAND_MAX_DEPTH + NEST_MAX_DEPTH, MAX_COPIES = 16, BREADTH = 4 };

// Pairs of instances that touch one element, the source first, and not both to read it.
typedef struct Dependence {
  const Access *source, *target;
  int level;       // the two agree in this many counters
  bool is_carried; // the next loop is around both, and the target is in a later iteration
  bool commutes;   // the order does not matter, but the two must not run at once
  isl_set *pairs;  // the source's counters, then the target's
  Poly
      targets[NEST_MAX_DEPTH]; // each of the target's counters in the source's, where that is plain
} Dependence;
typedef VEC(const Dependence *) Dependences;

// A word that is computed at run time, from the parameters and the loops that stay in order.
typedef struct Quantity {
  enum { QUANTITY_POLY, QUANTITY_EXPRESSION, QUANTITY_MIN, QUANTITY_MAX, QUANTITY_ADDRESS } kind;
  Poly poly;
  isl_ast_expr *expression;
  const Array *array; // an address is that of the element at the operands, or else the base
  VEC(const struct Quantity *) operands;
} Quantity;

typedef unsigned Axes; // a bit for each axis of a band
#define EACH_AXIS(axis, axes)                                                                      \
  for (int axis = 0; (axes) >> axis; axis++)                                                       \
    if ((axes) >> axis & 1)

// Where the instances of a statement lie in a band's space.
typedef struct Placement {
  const Statement *statement;
  isl_set *instances; // its domain, with the counters of the user's own blocks set to 0
  Poly rows[BAND_MAX_DEPTH];
  // The counter that a row is the first to use. Counters that lead no row are loops within a point.
  const Loop *leads[BAND_MAX_DEPTH];
  Polys constraints; // on the axes and those loops
  Polys inside;      // on the axes: where its subscripts are the usual ones
  Polys hole; // if there are any, it has all points within its constraints that fail one of these
  bool is_convex; // the constraints are all there is
  int domain;     // in the Band
} Placement;
typedef VEC(Placement *) Placements;

// A dependence within a band.
typedef struct Link {
  const Dependence *dependence;
  Axes may_stay, may_cross; // along which its length may be 0, and above 0
  bool is_clash;            // between different parts, so the regular kernel need not mind it
} Link;

typedef struct PartPlan {
  const Array *array;
  int index;   // in the Band; -1 for a part that the runtime need not know
  int skipped; // leading subscripts of a variable that are the loops around the band
  Accesses accesses;
  int16_t factors[NEST_MAX_DEPTH][BAND_MAX_DEPTH];
  bool is_written, is_local, is_scratch; // a local variable lives within one point
  bool can_copy;
  Polys owned; // constraints on the elements that it writes, with axes for subscripts
  int unit;    // of its view; -1 until some kernel views it
} PartPlan;

// An access as its band sees it.
typedef struct Use {
  PartPlan *part;
  Poly subscripts[NEST_MAX_DEPTH]; // in the axes and the loops within a point
} Use;

// The innermost loops of a kernel, from the outside in. Each is an axis, or -1.
typedef struct Shape {
  int jam, vector, inner;
  int copies;        // of the body, side by side along `jam`
  bool is_jam_free;  // no dependence crosses `jam`
  bool is_reduction; // LLVM may vectorize `inner`
  bool has_totals;   // what does not move along `vector` is a total of all lanes; see sums.c
  // On a machine without vectors, `vector` is jammed too, with BREADTH copies of all the others.
  bool is_broad;
} Shape;

// Statements that share their loops in a kernel: one loop around further pieces, or else a shape.
typedef struct Piece {
  Placements members;
  Axes outside;               // the loops around it
  int axis;                   // of that loop; -1 if there is none
  VEC(struct Piece *) pieces; // none for a shape
  Shape shape;
  double cycles;
  KernelKind kernel;
  Map iterated; // for each member's statement, the Loop at each depth of the kernel
} Piece;

// A part of a statement's value that is computed ahead of its piece's VP loop.
typedef struct Factor {
  const Piece *piece;
  const Statement *statement;
  const Term *term;
} Factor;
enum { MAX_FACTOR_RUN = 384 }; // along the inner axis

typedef struct Tiling {
  int outer, depth; // loops around the band, and its axes
  Loop axes[BAND_MAX_DEPTH];
  Placements placements; // in the order of the program
  const Placement *main; // the deepest
  VEC(Link) links;
  VEC(PartPlan *) parts;
  Map uses; // by access
  Piece *pieces[KERNEL_KINDS];
  isl_ast_node *kernels[KERNEL_KINDS];

  bool keeps_work_arrays_whole;
  VEC(Factor) factors;
  bool is_direct; // its general kernel runs the whole space, without the runtime
  bool is_shared; // among threads
  Band band;
  int constraint_count;
  VEC(const Quantity *) values;
  Texts labels; // see remarks.c
} Tiling;

typedef struct Step {
  Statements statements;
  isl_ast_expr *condition; // under which it has instances
  // With neither a loop nor a tiling, it is one statement.
  const Loop *loop;
  const Quantity *first, *last;
  VEC(struct Step *) steps;
  Tiling *tiling;
} Step;

// What the nest touches of an array; see runtime/tiles/extents.h.
typedef struct ExtentPlan {
  const Array *array;
  const Quantity *first[NEST_MAX_RANK], *last[NEST_MAX_RANK];
  bool must_nest;
} ExtentPlan;

typedef struct Target {
  const Figures *figures;
  bool has_chip;   // on-chip memory
  int vector_bits; // 0 on a scalar machine
  bool has_threads;
  bool has_unit;  // a modelled vector unit, which goes past the cache
  bool is_direct; // with a unit and no chip, so that tiles would only shorten vectors
  bool is_ported; // see __pagelane_band_suits_port
  bool is_first;  // what it leaves to the original nest is staged again
} Target;

// The names by which isl's expressions know values.
typedef struct Names {
  isl_id *counters[NEST_MAX_DEPTH], *iterators[MAX_ITERATORS];
  isl_id *first[BAND_MAX_DEPTH], *last[BAND_MAX_DEPTH], *present[BAND_MAX_DOMAINS];
} Names;

// Other steps for the same nest, with another loop in lanes; see choice.c.
typedef struct SecondChoice {
  Step *root;    // NULL if there is none
  Poly spans[2]; // of the loops that the first and the second choice run in lanes
  double ratio;  // of its cycles to the first's, with long vectors
} SecondChoice;

typedef struct Plan {
  Nest *nest;
  Arena *arena;
  Sets *sets;
  Target target;
  Names names;
  Dependences dependences;
  Step root;
  bool has_crowded_band; // which lost loops, since it had too many parts
  SecondChoice choice;
  const Loop *shunned; // that may not run in lanes
  VEC(Tiling *) tilings;
  const Tiling *main; // that takes longest
  VEC(ExtentPlan) extents;
  Map must_nest;       // arrays
  isl_ast_expr *valid; // the nest's context
  VEC(isl_ast_expr *) hoisting_conditions;
  // The staged nest runs only if the product of `spans` reaches `least_points`, `jam_span` is not
  // tiny, and its arrays take `least_bytes`.
  Polys spans;
  Poly jam_span;
  double least_points;
  int64_t least_lanes; // for a unit, in the longer of `choice.spans`
  int64_t least_bytes;
  double gain; // the estimated speed-up
} Plan;

// How the loops around a statement run.
typedef struct Motion {
  const Loop *vector, *jam, *innermost; // each may be NULL; the last lies inside `vector`
  int copies;
  const Tiling *tiling; // NULL for the original nest
  KernelKind kernel;
  const Loop *broad;        // jammed BREADTH times, or NULL
  bool is_near;             // the arrays of the original nest fit the cache
  bool has_unit_increments; // see pitch_of in views.c
} Motion;

// plan.c: NULL, or why the nest is better left as it is.
const char *plan_nest(Plan *plan, Nest *nest, Target target);
// The one reason that is no loss.
extern const char plan_gains_nothing[];

// Chooses the kernels of the bands in `step`, if that is yet to do. False if one is too complex.
bool arrange_bands(Plan *plan, const Step *step);
// Whether its arrays are compared without the runtime.
bool is_checked_in_line(const Plan *plan);

// gains.c, once the bands are arranged: NULL, or why the nest would not gain.
const char *plan_judge(Plan *plan);
double cycles_staged(const Plan *plan, const Step *step);
// The one with most instances, or NULL.
const Tiling *main_band_in_lanes(const Step *step);
// A bound on its trips, or NULL.
Poly loop_span(Plan *plan, const Loop *loop);
const Piece *faster_kernel(const Tiling *tiling);

// dependences.c
void find_dependences(Plan *plan);
// A lower bound on `target - source` over the dependence's pairs; INT64_MIN if there is none.
int64_t dependence_least(Plan *plan, const Dependence *dependence, Poly source, Poly target);

// updates.c
bool accesses_commute(Arena *arena, const Access *source, const Access *target);

// FOLD_LAST unless `term` is the minimum or maximum of two integers, which are then given.
Fold integer_extreme_in(const Term *term, const Term **left, const Term **right);

// sums.c
// The operator by which the statement changes its element in any order, or FOLD_LAST.
Fold statement_fold(const Statement *statement);
typedef VEC(const Term *) Terms;
// Whether it is a chain: it gives a variable a new value, from the old one and from inputs that do
// not depend on that, and so may be computed ahead.
bool find_chain_inputs(Arena *arena, const Statement *statement, Terms *inputs);

// components.c
typedef struct Graph {
  uint64_t successors[NEST_MAX_STATEMENTS]; // by the statements' numbers
} Graph;
typedef VEC(uint64_t) Components;
void graph_add(Graph *graph, const Dependence *dependence, bool both_ways);
// The strongly connected components among `members`, each after those that lead to it.
Components graph_components(Arena *arena, Graph *graph, uint64_t members);
uint64_t statement_bit(const Statement *statement);

// bands.c
// The deepest band for `members`, inside `outer` loops; NULL if there is none.
Tiling *find_band(Plan *plan, uint64_t members, int outer);

// placements.c
Poly placement_express(Plan *plan, const Tiling *tiling, const Placement *placement, Poly poly);
Placement *tiling_placement(const Tiling *tiling, const Statement *statement);
bool placement_leads_with(const Placement *placement, const Loop *loop);
// Whether a constant makes `loop` so short that it is best unrolled.
bool loop_is_tiny(const Loop *loop);
// The loops within a point of the band that are not tiny.
int placement_inner_loops(const Tiling *tiling, const Placement *placement);

// steps.c
void find_steps(Plan *plan, Step *root);

// choice.c
void find_second_choice(Plan *plan, double most_cycles);

// parts.c: false if a variable cannot be kept in this band.
bool find_parts(Plan *plan, Tiling *tiling);
Use *use_of(const Tiling *tiling, const Access *access);
// Whether the array's own memory could serve as a view.
bool array_can_stay(const Array *array);
bool is_kept_whole(const Tiling *tiling, const Array *array, int dimension);
bool part_moves_along(const PartPlan *part, int axis);

// domains.c: false if the band has more domains or constraints than the runtime takes.
bool find_domains(Plan *plan, Tiling *tiling);
Axes axes_in(const Tiling *tiling, Poly poly);
bool has_inner_counter(const Tiling *tiling, Poly poly);
// Whether a kernel of this kind has the statement at all, and whether it tests the constraint.
bool kernel_has(const Tiling *tiling, KernelKind kind, const Placement *placement);
bool is_convex_for(KernelKind kind, const Placement *placement);
bool kernel_tests(const Tiling *tiling, KernelKind kind, const Placement *placement,
                  Poly constraint);
// `constraint` has no counters but the axes and the loops around the band.
bool tiling_add_constraint(Plan *plan, Tiling *tiling, Constraints *list, Poly constraint);

// quantities.c
typedef struct Sample {
  isl_set *domain;
  bool is_rectangular;
  Poly poly;
} Sample;
typedef VEC(Sample) Samples;
Sample sample_of_access(const Access *access, Poly poly);
// For a bound that may be loose in iterations of the `outer` loops that lack the access.
Sample sample_of_offset(const Access *access, Poly offset, int outer);
Quantity *quantity_of_poly(Plan *plan, Poly poly);
// The least or greatest value of any sample, in one iteration of the `outer` loops. Where there
// is none, the two make an empty range.
const Quantity *quantity_extreme(Plan *plan, int outer, const Samples *samples, bool is_upper);
// The address of the first or last of `elements`, a set from set_image; without a set, the base.
const Quantity *quantity_end_address(Plan *plan, int outer, const Array *array, isl_set *elements,
                                     bool is_upper);
// Turns the first `outer` dimensions into parameters.
__isl_give isl_set *set_within_loops(Plan *plan, __isl_take isl_set *set, int outer);
// NULL if it always holds. `known` may be NULL.
isl_ast_expr *expression_of_condition(Plan *plan, __isl_take isl_set *parameters, isl_set *known);
Slot tiling_slot(Plan *plan, Tiling *tiling, const Quantity *quantity);

// shapes.c
Piece *arrange_kernel(Plan *plan, Tiling *tiling, KernelKind kind);
// Whether its statements run far less often than the band's main one.
bool piece_is_minor(const Tiling *tiling, const Piece *piece);
Axes shape_axes(const Shape *shape);
bool link_is_live(const Link *link, KernelKind kind, Axes outside);
Motion piece_motion(const Tiling *tiling, const Piece *piece, const Placement *member);
// The components of `members` inside the loops `outside`.
Components kernel_components(Plan *plan, const Tiling *tiling, KernelKind kind,
                             const Placements *members, Axes outside);
Placements placements_among(Arena *arena, const Placements *all, uint64_t members);

// kernels.c
void choose_kernels(Plan *plan, Tiling *tiling);
const Piece *piece_with(const Piece *piece, const Placement *member);

// factors.c
void find_factors(Plan *plan, Tiling *tiling);

// schedule.c
isl_ast_node *build_kernel(Plan *plan, const Tiling *tiling, KernelKind kind);

// descriptor.c
void find_copyable_parts(Plan *plan, Tiling *tiling);
bool describe_band(Plan *plan, Tiling *tiling);
// Whether the accesses, to one array, use every row in a box.
bool tables_are_whole(Plan *plan, const Accesses *accesses);

// room.c
void check_directed_tiles(const Plan *plan, const Machine *machine);

#endif
