// This process as one node of a modelled network.
#ifndef PAGELANE_RUNTIME_MODEL_NETWORK_NODE_H
#define PAGELANE_RUNTIME_MODEL_NETWORK_NODE_H

#include "runtime/model/model.h"
#include "runtime/model/network/port.h"
#include "runtime/model/network/protocol.h"

typedef struct ModelledNode {
  int number;
  int errors; // the job's standard error, which the link takes from all but node 0
  pid_t simulator;
  Port port;
} ModelledNode;

extern ModelledNode pagelane_modelled_node;

// If `pagelane run` asks for several nodes, this returns once in each of them.
void pagelane_start_nodes(void);

// These pass a request, and what follows it or its reply.
void pagelane_tell_simulator(Request request, const void *data);
Reply pagelane_await_simulator(void);
void pagelane_read_from_simulator(void *data, size_t bytes);

// Waits for all nodes to end. Gives true on the slowest, which is to report: the others' counts
// have then joined `total` and its nests.
bool pagelane_join_nodes(Counts *total);

#endif
