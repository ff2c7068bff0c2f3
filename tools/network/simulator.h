// pagelane-network: times the messages of a modelled job on SimGrid's SMPI. The nodes are its child
// processes, and an actor stands for each of them on the simulated platform.
#ifndef PAGELANE_TOOLS_NETWORK_SIMULATOR_H
#define PAGELANE_TOOLS_NETWORK_SIMULATOR_H

#include "runtime/model/network/port.h"
#include "runtime/model/network/protocol.h"

#include <simgrid/forward.h>
#include <sys/queue.h>

typedef TAILQ_HEAD(Messages, Message) Messages;
typedef TAILQ_HEAD(Transfers, Transfer) Transfers;

typedef struct Node {
  int number;
  Messages unmatched; // to this node, with a send or a receive but not both
  Transfers open;
  const struct Message *peeked; // that it waits for
  sg_sem_t peek_ends;
  int awaited;   // the other node of its last wait
  Request last;  // the last that it made,
  char *counts;  // and what followed a FINISH
  bool has_gone; // without finishing
  Port port;
} Node;

extern Job job;
extern Node *nodes;

static inline bool node_has_finished(const Node *node) {
  return node->last.verb == CLOSE || node->last.verb == FINISH;
}

static inline void node_wake(Node *node, Reply reply) {
  port_put(&node->port, &reply, sizeof reply);
  port_flush(&node->port);
}

// No node's clock comes near this time. Simulated time jumps when nothing else can happen, so an
// actor that sleeps until a multiple of it wakes after all that the program does.
static inline double end_of_time(void) { return 0x1p62 / (double)job.clock; }

// platform.c: starts SimGrid with the job's network, and `actor` as each MPI rank.
void platform_start(void (*actor)(int, char **));

// relay.c: serves the node's requests until it finishes or has gone.
void relay(Node *node);

// ending.c
void watch_nodes(void);
// Call it when nothing more can happen. It has the report written, or says what went wrong.
_Noreturn void end_job(void);
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
void *allocate(size_t bytes);

#endif
