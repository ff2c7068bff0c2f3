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
  bool knows_itself; // it has called dpc_node, so it may go its own way
  bool is_ending, has_ended;
} Node;

extern Node pagelane_node;

// Starts the link if need be.
const Wire *node_wire(void) LONG_NAME(node_wire);

// Whether this is the main thread of a node among others, which have not ended.
bool node_can_talk(void) LONG_NAME(node_can_talk);

// Adds a call of `name`, a string literal, to the history.
void node_mark_call(const char *name) LONG_NAME(node_mark_call);

// Makes the standard streams and the C library's calls act once. The linker's options for nodes
// bring it in.
void pagelane_once_start(void) __attribute__((weak));

#endif
