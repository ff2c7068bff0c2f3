// An actor's work. It sleeps for as long as its node has computed, and then makes the MPI call that
// the node asks for. Simulated time stands still while it awaits a request, so the order of events
// never depends on how fast the real processes are.
#include "tools/network/simulator.h"

#include "config/timing.h"
#include "runtime/nodes/wire.h"

#include <math.h>
#include <simgrid/actor.h>
#include <simgrid/engine.h>
#include <simgrid/semaphore.h>
#include <smpi/smpi.h>

// SMPI adds an envelope to each message, and counts in ints, so long ones go in wide elements.
enum { ENVELOPE_BYTES = 16, WIDE_BYTES = sizeof(long double _Complex) };
#define MPI_WIDE MPI_C_LONG_DOUBLE_COMPLEX

typedef struct Message {
  TAILQ_ENTRY(Message) entry;
  int from, channel, stamp;
  bool is_sent, is_asked_for;
  int64_t bytes;
  char *data;
} Message;

typedef struct Transfer {
  TAILQ_ENTRY(Transfer) entry;
  Request start;
  Message *message; // of a receive, which frees it
  MPI_Request request;
} Transfer;

static char no_data;

// The first message on a channel that still lacks its send, or its receive.
static Message *next_message(Node *to, int from, int channel, bool to_send) {
  Message *message;
  TAILQ_FOREACH (message, &to->unmatched, entry)
    if (message->from == from && message->channel == channel &&
        !(to_send ? message->is_sent : message->is_asked_for))
      return message;
  message = allocate(sizeof *message);
  *message = (Message){.from = from, .channel = channel};
  TAILQ_INSERT_TAIL(&to->unmatched, message, entry);
  return message;
}

static Transfer *open_transfer(Node *node, const Request *request, Message *message) {
  Transfer *transfer = allocate(sizeof *transfer);
  *transfer = (Transfer){.start = *request, .message = message};
  TAILQ_INSERT_TAIL(&node->open, transfer, entry);
  return transfer;
}

// A message's start-up and the rest of its last packet hold the links as more bytes would.
static void put_on_links(const Request *request, MPI_Request *started) {
  double seconds = timing_message_seconds(&job.network, request->bytes);
  double bytes = fmax(round(seconds * job.network.bandwidth) - ENVELOPE_BYTES, 0);
  bool is_long = bytes > INT_MAX;
  if (bytes / WIDE_BYTES > INT_MAX)
    fail("a message and its start-up may hold a link for the time of 64 GiB, but no longer");
  MPI_Issend(&no_data, (int)(is_long ? bytes / WIDE_BYTES : bytes), is_long ? MPI_WIDE : MPI_BYTE,
             request->peer, request->channel, MPI_COMM_WORLD, started);
}

static void start_send(Node *node, const Request *request, char *data) {
  Node *to = &nodes[request->peer];
  Message *message = next_message(to, node->number, request->channel, true);
  message->is_sent = true;
  message->stamp = request->stamp;
  message->bytes = request->bytes;
  message->data = data;
  if (message->is_asked_for)
    TAILQ_REMOVE(&to->unmatched, message, entry);
  if (to->peeked == message)
    sg_sem_release(to->peek_ends);
  put_on_links(request, &open_transfer(node, request, NULL)->request);
}

static void start_receive(Node *node, const Request *request) {
  Message *message = next_message(node, request->peer, request->channel, false);
  message->is_asked_for = true;
  if (message->is_sent)
    TAILQ_REMOVE(&node->unmatched, message, entry);
  MPI_Irecv(&no_data, INT_MAX, MPI_WIDE, request->peer, request->channel, MPI_COMM_WORLD,
            &open_transfer(node, request, message)->request);
}

// Yielding lets all the nodes whose waits end now compute at once, on the real processors.
static void reply(Node *node, const Message *message, int64_t bytes_to_deliver) {
  Reply reply = {.cycles = llround(simgrid_get_clock() * (double)job.clock),
                 .bytes = message->bytes,
                 .stamp = message->stamp};
  port_put(&node->port, &reply, sizeof reply);
  port_put(&node->port, message->data, bytes_to_deliver);
  port_flush(&node->port);
  sg_actor_yield();
}

static void wait_for_transfer(Node *node, const Request *request) {
  Transfer *transfer = TAILQ_FIRST(&node->open);
  while (transfer->start.transfer != request->transfer)
    transfer = TAILQ_NEXT(transfer, entry);
  TAILQ_REMOVE(&node->open, transfer, entry);
  node->awaited = transfer->start.peer;
  MPI_Wait(&transfer->request, MPI_STATUS_IGNORE);
  Message *message = transfer->message;
  if (message) {
    reply(node, message, MIN(message->bytes, transfer->start.bytes));
    free(message->data);
    free(message);
  } else {
    reply(node, &(Message){0}, 0);
  }
  free(transfer);
}

// SMPI's own probe polls, which would cost time and hide a deadlock.
static void peek(Node *node, const Request *request) {
  const Message *message = next_message(node, request->peer, request->channel, false);
  node->awaited = request->peer;
  if (!message->is_sent) {
    node->peeked = message;
    sg_sem_acquire(node->peek_ends);
    node->peeked = NULL;
  }
  reply(node, message, 0);
}

// The nodes compare their endings after all else, where that can delay no other message.
static void catch_up(const Request *request) {
  double time =
      request->channel == CHANNEL_END ? end_of_time() : (double)request->cycles / (double)job.clock;
  if ((time - simgrid_get_clock()) * (double)job.clock > 0.5)
    sg_actor_sleep_until(time);
}

static bool read_request(Node *node, Request *request, char **data) {
  if (!port_get(&node->port, request, sizeof *request))
    return false;
  if (request->verb != SEND && request->verb != FINISH)
    return true;
  *data = allocate(request->bytes);
  return port_get(&node->port, *data, request->bytes);
}

void relay(Node *node) {
  Request *request = &node->last;
  char *data = NULL;
  while (read_request(node, request, &data)) {
    catch_up(request);
    switch ((Verb)request->verb) {
    case SEND:
      start_send(node, request, data);
      break;
    case RECEIVE:
      start_receive(node, request);
      break;
    case WAIT:
      wait_for_transfer(node, request);
      break;
    case PEEK:
      peek(node, request);
      break;
    case CLOSE:
      reply(node, &(Message){0}, 0);
      break;
    case FINISH:
      node->counts = data;
      return;
    }
  }
  node->has_gone = !node_has_finished(node);
}
