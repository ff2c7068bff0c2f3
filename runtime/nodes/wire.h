// What carries the link's messages: MPI, a modelled network, or nothing if there is one node.
// Each node is a process of its own, and only its main thread calls the wire.
#ifndef PAGELANE_RUNTIME_NODES_WIRE_H
#define PAGELANE_RUNTIME_NODES_WIRE_H

#include "runtime/nodes/names.h"

#include <stddef.h>
#include <stdint.h>

// On each channel, the nth send from one node to another meets the nth receive.
typedef enum Channel {
  CHANNEL_LINK,       // link_send
  CHANNEL_COLLECTIVE, // collectives.h, and the results of calls that act once
  CHANNEL_PROGRAM,    // dpc_pwrite
  CHANNEL_END,        // the nodes compare how they ended; no part of the program's time
  CHANNEL_ASTRAY,     // nothing is sent: a node waits here for one that it found out of step
  CHANNELS
} Channel;

// A stamp travels with each message, beside its bytes. MPI promises tags of this width.
enum { STAMP_BITS = 15 };

typedef intptr_t WireRequest;

typedef struct Arrival {
  size_t bytes; // as sent; any number above the receive's, if the message did not fit
  int stamp;
} Arrival;

// No node names itself. A wait that can never end does not return: the wire ends the job, and says
// where the nodes stand with link_whereabouts.
typedef struct Wire {
  int node, nodes;
  WireRequest (*send)(int to, Channel channel, int stamp, const void *data, size_t bytes);
  WireRequest (*receive)(int from, Channel channel, void *data, size_t bytes);
  // Once for each request. The result means nothing for a send.
  Arrival (*wait)(WireRequest request);
  // Waits for the message that the next receive would take, and gives its size.
  size_t (*peek)(int from, Channel channel);
  // Lets started transfers advance, without waiting. May be NULL.
  void (*progress)(void);
  // All nodes have ended in step.
  void (*close)(void);
  // Waits until this failing node is the one to speak, or else for at least `milliseconds`. A
  // signal handler may call it. May be NULL.
  void (*await_turn)(int milliseconds);
  // Ends all nodes, and adds no message. A signal handler may call it.
  void (*abort)(int status);
} Wire;

// The link takes the first of these that is linked and does not give NULL; else there is one node.
const Wire *pagelane_modelled_wire(void) __attribute__((weak));
const Wire *pagelane_mpi_wire(void) __attribute__((weak));

// For dpc_time, in a program that has the model.
double pagelane_modelled_seconds(void) __attribute__((weak));

// Such as "node 1 waits for node 0 at heat.dpc:12". Valid until the next call.
const char *link_whereabouts(void) LONG_NAME(link_whereabouts);

// Compares how the nodes ended and closes the wire, the first time. A destructor of priority 101
// calls it; another that must follow it calls it too.
void link_finish(void) LONG_NAME(link_finish);

#endif
