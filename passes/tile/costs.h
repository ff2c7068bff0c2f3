// The estimates by which the planner chooses between ways of running a nest.
#ifndef PAGELANE_PASSES_TILE_COSTS_H
#define PAGELANE_PASSES_TILE_COSTS_H

#include "passes/tile/plan.h"

enum { STREAMED_ROWS = 8 }; // that the processor prefetches at once

// operations.c
bool is_division(const Term *term); // or a square root
bool is_library_call(const Term *term);
// `lanes` is 0 on a scalar machine.
double arithmetic_cycles(const Statement *statement, double lanes);
// The cycles from one iteration to the next along a dependence; 0 if it is no recurrence.
double recurrence_cycles(const Dependence *dependence);
bool is_reorderable_sum(const Dependence *dependence);

// views.c
typedef enum Stride { STRIDE_NONE, STRIDE_UNIT, STRIDE_SHORT, STRIDE_FAR } Stride;
// The one dimension that `loop` moves; -1 for none, and -2 for several.
int dimension_moved(const Access *access, const Motion *motion, const Loop *loop);
// `unit` is the contiguous dimension of a view, or -1 for main memory.
Stride stride_along(const Access *access, const Motion *motion, const Loop *loop, int unit);
// The dimension that a view for `access` would make contiguous; -1 if it needs none.
int wanted_unit(const Plan *plan, const Access *access, const Motion *motion);
bool is_held_in_register(const Access *access, const Motion *motion);
bool is_copied_once(const Tiling *tiling, const PartPlan *part);
bool streams_across_rows(const Access *access, const Motion *motion);

// costs.c
double usual_trips(const Loop *loop);
double instances_of(const Statement *statement, int outer);
int statement_lanes(const Plan *plan, const Statement *statement);
// The share of a statement's instances that really go to memory for `access`, if what is held in a
// register stays there for `trips` iterations.
double access_share(const Plan *plan, const Access *access, const Motion *motion, double trips);
// The cycles of one instance, if nothing makes it wait.
double statement_cycles(const Plan *plan, const Statement *statement, const Motion *motion);
double original_cycles(const Plan *plan, const Statement *statement, bool is_near);

// unit_costs.c
double unit_statement_cycles(const Plan *plan, const Statement *statement, const Motion *motion);
// The length at which a usual loop reaches half its speed.
double unit_half_length(const Plan *plan);
// The length from which a loop that gains so much with long vectors gains at all.
double unit_least_length(const Plan *plan, double gain);
// The vector registers that may hold sums.
int unit_room_for_sums(const Plan *plan);
// The instances that pay for the tests before a nest, given the cycles of both forms for each.
double unit_crossover(const Plan *plan, double written, double staged);

// crossover.c: the instances in a run of the main band from which the staged nest is the faster,
// given the cycles of both forms for each instance.
double crossover_instances(const Plan *plan, double written, double staged, int64_t cache_bytes);

#endif
