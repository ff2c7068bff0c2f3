// The plan of a region: lockstep code cut into sweeps, with the mono code between them.
//
//   for (int t = 0; t < n; t++)            t = 0
//     if (u > 0)                           loop { if (!(t < n)) break
//       next()->u = v;              ->            sweep { mask = u > 0 }
//                                                 barrier
//                                                 sweep { if (mask) next()->u = v }
//                                                 barrier; t++ }
//
// Every thread runs all the steps, and takes its share of the VPs in each sweep.
#ifndef PAGELANE_FRONTEND_DPC_PLAN_H
#define PAGELANE_FRONTEND_DPC_PLAN_H

#include "frontend/dpc/effects.h"

typedef struct Step Step;
typedef VEC(Step *) Steps;

// Local code, which the VPs in `mask` run; all VPs if that is NULL.
typedef struct Fragment {
  Term *term;
  Variable *mask;
  Variable *defined; // starts its life here
  int label;         // its end, if a jump goes there
} Fragment;

// Each VP gathers into its own `part`; after the sweep `result` holds the reduction of those.
typedef struct Combination {
  const char *op;
  Variable *part, *result;
  bool stops_before_thread; // the result leaves out this thread and the later ones
  bool searches;            // the first VP that contributes anything decides the result
} Combination;

typedef enum StepKind {
  STEP_SWEEP,
  STEP_MONO, // evaluates `term`
  STEP_IF,   // on `term`: `first`, else `second`
  STEP_LOOP, // `first`, then `second`, for ever; a STEP_CONTINUE goes to `second`
  STEP_BREAK,
  STEP_CONTINUE,
  STEP_SHIFT,   // `member` takes its value from the neighbour `term`, or gives it, by an index
  STEP_UNSHIFT, // a sweep that moves the data of `member` to where the index says
  STEP_CALL,    // `term` calls a member function for the whole team; its arguments are variables
  STEP_BARRIER,
} StepKind;

enum { LOGGED_SWEEPS = 64 };

// How the rounds of a loop are tiled in time.
typedef struct Tiling {
  Steps sweeps;
  Variables changed; // by its mono steps
  Members swapped;
  long reach, ring_reach; // from sweep to sweep: in the first dimension, and in ID
  long bytes;             // that one VP uses
} Tiling;

struct Step {
  StepKind kind;
  Term *term;
  Effects effects;
  Steps first, second;
  int label; // of the loop
  int at;
  Tiling *tiling; // of a loop, and of the sweeps in it
  Member *member;
  bool gives;
  Variable *mask, *result; // of a call

  VEC(Fragment) fragments;
  VEC(Combination) combinations;
  bool ordered;    // the leading thread runs it, in the order of ID; only for VP `term`, if given
  bool in_shares;  // ordered, yet each thread takes its own VPs
  Term *total;     // of a scan in which each node takes its own VPs
  Variables used;  // the hoisted variables that it mentions
  Variables fresh; // those whose earlier value it does not need
  Variables written;

  // On nodes; see nodes.h.
  bool everywhere, calls_unseen;
  VEC(const Function *) doubted; // callees in other files, which may change mono data
  bool posts;                    // it is one store to other VPs, which goes to their nodes
  bool scatters;                 // and no two VPs store to one place
  const Step *next_shift;        // whose messages can travel during this sweep
};

// As `__pagelane_remark` takes them.
typedef enum RemarkKind { REMARK_CUT, REMARK_SERIAL, REMARK_DONE } RemarkKind;

typedef struct Remark {
  RemarkKind kind;
  int at;
  const char *text;
} Remark;

typedef struct Plan {
  Scope scope;
  Region *region;
  Steps steps;
  Terms declarations; // of types and statics, whose scope holds a cut
  Members shifted, renamed;
  Members viewed;     // member functions reach these
  Variables replicas; // variables from outside of which each thread keeps a copy
  Variables changed_replicas;
  Variable *result; // of a member function
  VEC(Remark) remarks;
  bool caches_planes; // no callee reaches a member but through its view
  bool single_thread, scans_in_shares;
  bool is_whole;            // every node runs all of it
  bool is_whole_if_exposed; // likewise, if functions of other files touch members
  int turns;                // pieces for each thread where VPs differ much in their work; else 0
  const char *weight;       // of a VP's work between two barriers, in C
} Plan;

// Before any region is planned: finds its own counters, and summarizes what it calls.
void region_prepare(Program *program, Region *region);
Plan *plan_region(Program *program, Region *region);
// Decides where each variable lives.
void plan_storage(Plan *plan);
void plan_tiles(Plan *plan);
void plan_barriers(Plan *plan);
// Whether only the leading thread runs the step.
bool step_is_led(const Plan *plan, const Step *step);
// Whether every thread has its own copy of a variable that is the same for all VPs.
bool plan_replicates(const Plan *plan, const Variable *variable);
// Whether `test` holds for any term in the sweep.
bool sweep_any(const Step *step, bool (*test)(const Term *));
// The steps and all in them.
Steps steps_list(Arena *arena, const Steps *steps);

#endif
