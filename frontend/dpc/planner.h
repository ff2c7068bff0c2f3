// The state of planning, and the moves that statements and expressions are planned with.
#ifndef PAGELANE_FRONTEND_DPC_PLANNER_H
#define PAGELANE_FRONTEND_DPC_PLANNER_H

#include "frontend/dpc/plan.h"
#include "frontend/dpc/uniform.h"

// A construct that narrows the active set. A jump clears the masks up to its target's.
typedef struct Frame {
  Variable *mask;
  const Term *broken_by, *continued_by; // a loop or switch
  int label;                            // of a loop that VPs go round in step
  struct Frame *outer;
} Frame;

typedef struct Planner {
  Plan *plan;
  Program *program;
  Arena *arena;
  const Scope *scope;
  Steps *steps; // where the next one goes
  Frame *frame;
  Step *sweep;       // still open to more fragments, and not yet among the steps
  Terms stores_due;  // when it closes: of the reductions that it gathers
  Step *exit_due;    // and the end of a loop that no VP is left in
  Variable *voted;   // the mask last voted on
  Variable *verdict; // whether it has a VP; NULL if it surely has
  int loop_depth;
  Variables rooms; // that hold variable-length arrays
} Planner;

// Steps.
Step *planner_add_step(Planner *planner, StepKind kind, Term *term);
void planner_close_sweep(Planner *planner);
// Sends steps elsewhere; gives where they went before.
Steps *planner_redirect(Planner *planner, Steps *steps);
// Until the result is passed to planner_end_vote, steps run only if some VP is active.
Steps *planner_begin_vote(Planner *planner, const Term *at);
void planner_end_vote(Planner *planner, Steps *outer);
void planner_remark(Planner *planner, bool missed, Cause cause);

// Local code.
bool planner_is_local(const Planner *planner, const Term *term);
void planner_add_fragment(Planner *planner, Term *term, Variable *defined);
// Gives a mask that holds for the VPs of `within` for which `pattern` of the two terms is true.
Variable *planner_new_mask(Planner *planner, Variable *within, const char *pattern, Term *first,
                           Term *second);
// The same for a mask that no jump clears, and whose test gives the same answer at any time.
Variable *planner_new_formula(Planner *planner, Variable *within, const char *pattern, Term *test);
void planner_add_unmasked(Planner *planner, Term *term, Variable *defined);
// Runs `term` one VP at a time: all active ones, or just VP `only`.
void planner_add_ordered(Planner *planner, Term *term, Term *only);
void planner_add_mono(Planner *planner, Term *term);
// The reduction of a local value over the active VPs.
Term *planner_reduce(Planner *planner, const char *op, CXType type, Term *value);
// The same where the first VP to contribute more than the identity decides.
Term *planner_search(Planner *planner, const char *op, CXType type, Term *value);

Variable *planner_temporary(Planner *planner, CXType type, bool lifted);
Term *planner_mention(const Planner *planner, const Term *at, Variable *variable);
Term *planner_id(Planner *planner, const Term *at);
Term *planner_store(Planner *planner, Variable *variable, Term *value);
Term *planner_pattern(const Planner *planner, const Term *at, CXType type, const char *pattern,
                      Term *first, Term *second);

void plan_statement(Planner *planner, Term *statement);
// Turns a variable whose type has run-time sizes into a pointer, and gives its first value; NULL
// for any other, or if that cannot be done.
Term *plan_variable_length(Planner *planner, Term *definition);
void plan_release_of_rooms(Planner *planner);
// Gives the parameters of a member function the values that its caller left in planes.
void plan_parameters(Planner *planner);
// Puts a variable's value in the place of each mention, if that is as good.
bool plan_by_value(Planner *planner, Variable *variable);
bool planner_can_recompute_test(const Planner *planner, const Term *branch);
// Runs the branches, which may be NULL, as `if` does.
void plan_branches(Planner *planner, Term *condition, Term *yes, Term *no);
// Plans all that the expression does. What is left of it only reads.
void plan_expression(Planner *planner, Term *term);
// The same, and leaves only a variable or a constant.
void plan_value(Planner *planner, Term *term);
// Evaluates local code as it stands: into a temporary, or for its effects alone.
void planner_hold(Planner *planner, Term *term);
void plan_reduction(Planner *planner, Term *term);
// The operands of these must do no more than read.
void plan_store(Planner *planner, Term *term);
void plan_call(Planner *planner, Term *term);
bool plan_shift(Planner *planner, Term *store);
// Of all the VPs' stores to one place, only the last counts.
void plan_store_once(Planner *planner, Term *store);
// Makes the term a mention of the variable, and gives what it was.
Term *planner_substitute(Planner *planner, Term *term, Variable *variable);

#endif
