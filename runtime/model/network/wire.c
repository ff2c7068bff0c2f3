// The link's wire on a modelled network. Each call goes to the simulator with the node's clock,
// and a wait's reply says how far that clock has moved. Where the processor does the copying, it
// pays for each transfer as that starts, so nothing can overlap with that.
#include "runtime/nodes/wire.h"

#include "runtime/model/network/node.h"
#include "runtime/model/timeline.h"

#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#pragma weak link_whereabouts

typedef struct Transfer {
  bool is_receive;
  Channel channel;
  void *data;
  size_t bytes;
} Transfer;

void pagelane_tell_simulator(Request request, const void *data) {
  Port *port = &pagelane_modelled_node.port;
  request.cycles = __pagelane_model_cycles();
  port_put(port, &request, sizeof request);
  port_put(port, data, data ? request.bytes : 0);
}

void pagelane_read_from_simulator(void *data, size_t bytes) {
  if (!port_get(&pagelane_modelled_node.port, data, bytes))
    _exit(EXIT_FAILURE);
}

static void tell_whereabouts(void) {
  Whereabouts whereabouts = {0};
  snprintf(whereabouts.text, sizeof whereabouts.text, "%s", link_whereabouts());
  fflush(stdout);
  port_put(&pagelane_modelled_node.port, &whereabouts, sizeof whereabouts);
}

Reply pagelane_await_simulator(void) {
  for (Reply reply;; tell_whereabouts()) {
    port_flush(&pagelane_modelled_node.port);
    pagelane_read_from_simulator(&reply, sizeof reply);
    if (!reply.is_deadlock)
      return reply;
  }
}

static void communicate_for(int64_t cycles) {
  int64_t *count = pagelane_model.counts.of, now = clock_now().real;
  pagelane_timeline_add(TRACK_STALL, now, now + cycles);
  pagelane_timeline_add(TRACK_MESSAGE, now, now + cycles);
  count[STALLS] += cycles;
  count[IDEAL_STALLS] += cycles;
  count[COMMUNICATION] += cycles;
}

static Reply wait_for(Request request, Channel channel) {
  pagelane_tell_simulator(request, NULL);
  Reply reply = pagelane_await_simulator();
  if (channel != CHANNEL_END)
    communicate_for(MAX(reply.cycles - clock_now().real, 0));
  return reply;
}

static void charge(const Transfer *transfer) {
  const Figures *figures = &pagelane_model.machine.figures;
  int64_t bytes = (int64_t)transfer->bytes;
  if (!transfer->is_receive) {
    pagelane_model.counts.of[MESSAGES]++;
    pagelane_model.counts.of[MESSAGE_BYTES] += bytes;
  }
  if (!figures->network.overlap)
    communicate_for(
        (int64_t)(timing_message_seconds(&figures->network, bytes) * (double)figures->clock));
}

static WireRequest start(Transfer transfer, Request request, const void *data) {
  Transfer *kept = malloc(sizeof *kept);
  if (!kept)
    pagelane_stop("pagelane", "no memory is left for a message");
  *kept = transfer;
  request.transfer = (intptr_t)kept;
  request.channel = transfer.channel;
  request.bytes = (int64_t)transfer.bytes;
  pagelane_tell_simulator(request, data);
  if (transfer.channel != CHANNEL_END)
    charge(kept);
  return request.transfer;
}

static WireRequest start_send(int to, Channel channel, int stamp, const void *data, size_t bytes) {
  return start((Transfer){.channel = channel, .bytes = bytes},
               (Request){.verb = SEND, .peer = to, .stamp = stamp}, data);
}

static WireRequest start_receive(int from, Channel channel, void *data, size_t bytes) {
  return start((Transfer){true, channel, data, bytes}, (Request){.verb = RECEIVE, .peer = from},
               NULL);
}

static Arrival wait_for_transfer(WireRequest request) {
  Transfer *transfer = (Transfer *)request; // NOLINT(performance-no-int-to-ptr)
  Reply reply = wait_for((Request){.verb = WAIT, .transfer = request}, transfer->channel);
  if (transfer->is_receive)
    pagelane_read_from_simulator(transfer->data, MIN(transfer->bytes, (size_t)reply.bytes));
  free(transfer);
  return (Arrival){reply.bytes, reply.stamp};
}

static size_t peek(int from, Channel channel) {
  return wait_for((Request){.verb = PEEK, .peer = from, .channel = channel}, channel).bytes;
}

static void close_wire(void) {
  if (pagelane_model.nodes > 1)
    wait_for((Request){.verb = CLOSE}, CHANNEL_END);
}

// The simulator runs the other nodes as far as they can go, and then wakes the lowest that failed.
static void await_turn(int milliseconds) {
  struct pollfd turn = {pagelane_modelled_node.port.socket, .events = POLLIN};
  shutdown(turn.fd, SHUT_WR);
  poll(&turn, 1, 1000 * GRACE_SECONDS + milliseconds);
}

static void abort_job(int status) {
  sigqueue(pagelane_modelled_node.simulator, SIGNAL_ABORT, (union sigval){.sival_int = status});
  for (;;)
    pause();
}

const Wire *pagelane_modelled_wire(void) {
  static Wire wire = {.send = start_send,
                      .receive = start_receive,
                      .wait = wait_for_transfer,
                      .peek = peek,
                      .close = close_wire,
                      .await_turn = await_turn,
                      .abort = abort_job};
  wire.node = pagelane_modelled_node.number;
  wire.nodes = pagelane_model.nodes;
  return &wire;
}

double pagelane_modelled_seconds(void) {
  return (double)__pagelane_model_cycles() / (double)pagelane_model.machine.figures.clock;
}
