// What the nodes of a modelled job and their simulator (tools/network/) say to each other. Each
// node has a socket to it. A first reply lets it start. Then only a request that may have to wait
// gets one.
#ifndef PAGELANE_RUNTIME_MODEL_NETWORK_PROTOCOL_H
#define PAGELANE_RUNTIME_MODEL_NETWORK_PROTOCOL_H

#include "config/figures.h"

#include <signal.h>
#include <sys/types.h>

enum { MOST_NODES = 4096 };

// After a node has failed, the others may run this long, to write what they have or to fail too.
enum { GRACE_SECONDS = 2 };

// A node that has said why it fails sends this signal, with the job's exit status as its value.
#define SIGNAL_ABORT SIGUSR1

// The simulator's arguments are Pagelane's version, and a descriptor of a file that holds this.
typedef struct Job {
  int64_t clock;
  Network network;
  int nodes;
  pid_t processes[MOST_NODES];
  int sockets[MOST_NODES];
} Job;

typedef enum Verb {
  SEND, // the message follows
  RECEIVE,
  WAIT,   // for a receive, the message follows the reply
  PEEK,   // the reply gives only the message's size
  CLOSE,  // all nodes have ended in step; only one that ends by _exit says no more
  FINISH, // the node's counts follow; those of all others follow the slowest node's reply
} Verb;

typedef struct Request {
  int64_t cycles; // the node's clock
  int64_t bytes;
  intptr_t transfer; // the node's name for it
  int32_t verb, peer, channel, stamp;
} Request;

typedef struct Reply {
  int64_t cycles; // when the wait ends
  int64_t bytes;
  int32_t stamp;
  int32_t is_deadlock; // then the node answers with its Whereabouts
} Reply;

typedef struct Whereabouts {
  char text[1024];
} Whereabouts;

#endif
