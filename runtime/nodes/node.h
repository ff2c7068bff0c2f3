// What the parts of the link know about this node.
#ifndef PAGELANE_RUNTIME_NODES_NODE_H
#define PAGELANE_RUNTIME_NODES_NODE_H

#include "runtime/nodes/wire.h"

#include <stdbool.h>

typedef struct Node {
  const Wire *wire;
  uint64_t history; // a hash of all marks so far
  const char *file; // of the last mark
  int line;
  const char *call; // the function of the program's that is running, if the link knows it
  int peer;         // whom it waits for, and where
  Channel channel;
  int64_t balance; // the program's own sends, less its receives
  int open_handles;
  int status;        // given to exit
  bool in_wire;      // so that the wire's own calls of the C library stay its own
  bool in_vps;       // between output_hold and output_release
  bool knows_itself; // serial code has called dpc_node or dpc_time, so it may go its own way
  bool is_ending, has_ended;
} Node;

extern Node pagelane_node;

// Starts the link if need be.
const Wire *node_wire(void) LONG_NAME(node_wire);

// Whether the link has started, with other nodes, and has not ended.
static inline bool node_has_company(void) {
  return pagelane_node.wire && pagelane_node.wire->nodes > 1 && !pagelane_node.has_ended;
}

// Whether this is the main thread, outside any team.
bool node_is_main_thread(void) LONG_NAME(node_is_main_thread);

// Whether the caller is serial code, which the other nodes are running too.
static inline bool node_is_serial(void) {
  return node_has_company() && node_is_main_thread() && !pagelane_node.in_wire &&
         !pagelane_node.in_vps && !pagelane_node.is_ending;
}

// Adds a call of `name`, a string literal, to the history, and says that the node is in it.
void node_mark_call(const char *name, size_t bytes) LONG_NAME(node_mark_call);

// Of the real clock, since the link started.
double node_seconds(void) LONG_NAME(node_seconds);

// Ends the job for a VP that has called exit while output is held.
_Noreturn void pagelane_output_exit(void) __attribute__((weak));

// These are in once/, which the linker's options for nodes bring in.
void pagelane_once_start(void) __attribute__((weak));
void pagelane_once_finish(void) __attribute__((weak));

#endif
