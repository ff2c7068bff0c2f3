// Which nodes run a step, where domains are spread over them.
//
// A sweep is normally run by the owners of its VPs. But every node holds the mono data, so a sweep
// that changes any is run *everywhere*: by each node for all VPs, after it has gathered what they
// read. A plain pointer means something only on its own node, so members that hold one count as
// mono data here. If variables would have to carry one into such a sweep, the *whole* region runs
// everywhere.
#ifndef PAGELANE_FRONTEND_DPC_NODES_H
#define PAGELANE_FRONTEND_DPC_NODES_H

#include "frontend/dpc/plan.h"

// Reads the layout pragmas, and finds whether other files could reach members through this one.
void program_prepare_nodes(Program *program);
bool type_has_plain_pointer(const Program *program, CXType type);
// Why local code with these effects must run everywhere; no term if it need not.
Cause cause_to_run_everywhere(const Scope *scope, const Term *term, const Effects *effects);
void plan_nodes(Plan *plan);
// The factors, if the store's value is a product that the compiler may fuse with it; else the
// value.
Terms posted_operands(const Scope *scope, const Term *store);

// What a step reads of one member.
typedef enum WantKind { WANT_OWN, WANT_ALL, WANT_VP, WANT_NEIGHBOURS, WANT_NAMED } WantKind;
typedef struct Want {
  WantKind kind;
  Member *member;
  int at;
  Term *vp; // as it can be evaluated before the step
  // Of a neighbour, each offset is either known or bounded.
  Term *offsets[MOST_DIMENSIONS], *reaches[MOST_DIMENSIONS];
  // A named VP may depend on these variables, and on `__dpc_k`, which counts up to `rounds`.
  Variables used;
  long rounds;
} Want;
typedef VEC(Want) Wants;

// wants.c
Wants wants_of(const Scope *scope, const Step *step);

#endif
