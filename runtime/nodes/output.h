// While each node runs its own VPs' calls of unseen functions (one thread, in rising order of ID,
// with no link call in between), what they write to stdio is kept.
#ifndef PAGELANE_RUNTIME_NODES_OUTPUT_H
#define PAGELANE_RUNTIME_NODES_OUTPUT_H

#include "runtime/nodes/names.h"

void output_hold(void) LONG_NAME(output_hold);
// What is written from now on belongs at this place in the order.
void output_at(long id) LONG_NAME(output_at);
// Collective: node 0 writes all that was held, in the order of the ids.
void output_release(void) LONG_NAME(output_release);

#endif
