// Finds what is the same on all active VPs, whatever the language's mono and poly say.
#ifndef PAGELANE_FRONTEND_DPC_UNIFORM_H
#define PAGELANE_FRONTEND_DPC_UNIFORM_H

#include "frontend/dpc/program.h"

// Gives a loop such as `for (j = 0; …)` a counter of its own, if no other code reads its value.
void region_localize_counters(Program *program, Region *region);
// Sets `uniform` on the region's variables. A mono one that is uniform becomes `per_vp`.
void region_infer_uniform(Region *region);
// Takes `uniform` from the variables that were computed from one that has lost it.
void region_spread_varying(Region *region);

bool term_is_uniform(const Term *term);
// Whether code outside any VP can evaluate it as it stands.
bool term_is_shared(const Term *term);
// Whether evaluating it can neither trap nor load from anywhere but a variable.
bool term_is_safe(const Term *term);
// Whether VPs may leave the loop, or a round of it, at different times.
bool loop_diverges(const Term *loop);

#endif
