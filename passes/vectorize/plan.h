// How one loop uses the vector unit.
#ifndef PAGELANE_PASSES_VECTORIZE_PLAN_H
#define PAGELANE_PASSES_VECTORIZE_PLAN_H

#include "passes/vectorize/body.h"
#include "passes/vectorize/unit.h"

enum { MAX_PARTS = 8, GATHER_CHAIN = 32 }; // the latter: the cycles until a gather's result
enum { MAX_FIELDS = 8 };                   // of records that vectors and shuffles still cover

// A step runs `parts` vectors of `lanes` iterations, their instructions side by side.
typedef struct Plan {
  VectorUnit unit;
  int lanes, parts;
  bool is_scalable; // a vector has vscale times `lanes` lanes
  int strip;        // for the µVP, the most lanes of a strip; else 0
  int masked_parts; // of a step that is not full; 0 leaves such iterations to the scalar loop
  int scalar_limit; // runs up to this long go to the scalar loop
  bool aligns;      // a long run starts with a masked step up to a multiple of `lanes`
  int64_t far;      // a run that ends beyond this index has outgrown the cache; 0 if none does
} Plan;

// Whether the unit can do a load or store like `access` under a mask.
bool unit_masks(const VectorUnit *unit, const Body *body, Value access);
// Whether `instruction` is a load that walks up through memory, once in each iteration.
bool is_stream(const Body *body, Value instruction);
// INT64_MAX if it is not known.
int64_t known_trip_count(const Body *body);
// How many elements apart lanes may lie, for vectors and shuffles to cover them.
int64_t plan_step_limit(const Plan *plan);
// The most iterations that one step can hold, up to `most` or to MAX_WIDTH.
int64_t plan_lanes_limit(const Body *body, int64_t most);
int64_t plan_width_limit(const Body *body);
// The most iterations that a step of this plan holds on any machine.
int64_t plan_most_lanes(const Plan *plan, int parts);
// NULL, or why the loop is better left scalar.
const char *plan_loop(PassContext *context, const Body *body, Plan *plan);
// Whether the subtree of `node` must be, or is worth being, jumped over when it has no lane.
bool plan_skips(const Body *body, const Plan *plan, const Node *node);
// Whether a loop is so short of registers that its mask, and what lanes take along, had better stay
// in memory, and change only behind a branch that is taken when some lane leaves.
bool plan_branches_on_exit(const Body *body, const Plan *plan, const Node *header);

enum { LONG_CHAIN = 24 }; // cycles, which hide a few spills

// chains.c: for one vector in one iteration of the loop at `header`.
int chain_cycles(const Body *body, const Node *header);
double busy_cycles(const Body *body, const Node *header);
// The same for a whole body without inner loops: its longest chain, and its work.
int path_cycles(const Body *body);
double path_busy_cycles(const Body *body);

#endif
