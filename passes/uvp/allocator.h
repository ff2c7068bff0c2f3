// What the parts of register allocation share.
#ifndef PAGELANE_PASSES_UVP_ALLOCATOR_H
#define PAGELANE_PASSES_UVP_ALLOCATOR_H

#include "passes/uvp/liveness.h"

enum { NOWHERE = -1 };
static const int64_t NEVER = INT64_MAX;

typedef struct Whereabouts {
  int64_t next;     // its next use, from the start of the present stretch
  bool is_reloaded; // so it goes to the stack where it is defined
  bool is_on_stack; // for a join that has no register: edges store it
  int web_register; // one more than the register that its web prefers
} Whereabouts;

typedef struct Allocator {
  const Code *code;
  UvpFile file;
  int count;
  Liveness liveness;
  Whereabouts *of;                // by a virtual's number
  Virtual ***at_start, ***at_end; // for each stretch, what each register holds
  Map *banned;                    // for each header, what is to stay out of registers there
  Virtual **held;                 // now
  int64_t *last_used, clock;
  int64_t position;
  Steps *output; // of the present stretch
  Step place;    // gives added steps their line and position
} Allocator;

// allocate.c
int register_holding(const Allocator *a, Virtual *const *held, const Virtual *value);
void add_load(Allocator *a, Virtual *value, int to);
void add_move(Allocator *a, Virtual *value, int to, int from);
Step spill_step(const Allocator *a, Virtual *slot, int from);

// allocate_edges.c
void choose_start(Allocator *a, const Stretch *stretch);
// Adds to a stretch what makes its registers those that its only successor starts with.
void cross_edge(Allocator *a, const Stretch *from, const Stretch *to);
// Says whether a loop turned out to have no room for something that it started with.
bool ban_displaced(Allocator *a, const Stretch *header);

#endif
