// How a job ends when something goes wrong. link_fail and link_whereabouts are here too.
#ifndef PAGELANE_RUNTIME_NODES_FAILURE_H
#define PAGELANE_RUNTIME_NODES_FAILURE_H

#include "runtime/nodes/names.h"

// The first line of a report. The nodes' whereabouts follow it.
#define OUT_OF_STEP "pagelane: error: the nodes are out of step:"

// Catches crashes. On a node other than 0, it drops the standard output and keeps the standard
// error for a report.
void failure_start(int node) LONG_NAME(failure_start);

// Now and then, frees all but the end of what was kept.
void failure_forget_old_words(void) LONG_NAME(failure_forget_old_words);

#endif
