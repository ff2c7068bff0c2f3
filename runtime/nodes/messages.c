// The program's own messages: dpc_pwrite and its kin.
#include "runtime/nodes/link.h"
#include "runtime/nodes/node.h"
#include "runtime/nodes/parcel.h"
#include "runtime/nodes/transfer.h"

#include <limits.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

#define ERROR "pagelane: error: node %d: "

typedef struct Message {
  int handle; // these count up, so that an old one is known for what it is
  Transfer transfer;
  // The rest is for a node that is its own peer.
  void *buffer;
  bool has_arrived;
  size_t arrived_bytes;
  STAILQ_ENTRY(Message) next;
} Message;

// What a node has sent to itself before it asked for it.
typedef struct Letter {
  Parcel parcel;
  STAILQ_ENTRY(Letter) next;
} Letter;

static void *open_messages;
static STAILQ_HEAD(, Message) readers = STAILQ_HEAD_INITIALIZER(readers);
static STAILQ_HEAD(, Letter) letters = STAILQ_HEAD_INITIALIZER(letters);

static void note_own_way(void) {
  node_wire();
  if (node_is_serial())
    pagelane_node.knows_itself = true;
}

int dpc_nodes(void) { return link_nodes(); }

int dpc_node(void) {
  note_own_way();
  return link_node();
}

double dpc_time(void) {
  note_own_way();
  return pagelane_modelled_seconds ? pagelane_modelled_seconds() : node_seconds();
}

static int compare_handles(const void *left, const void *right) {
  const Message *a = left, *b = right;
  return (a->handle > b->handle) - (a->handle < b->handle);
}

static void check_thread(const char *call) {
  node_wire();
  if (!node_is_main_thread())
    link_fail(ERROR "only the main thread may call %s", link_node(), call);
}

static void check_arguments(const char *call, int node, const void *buffer, long bytes) {
  check_thread(call);
  if (node < 0 || node >= link_nodes())
    link_fail(ERROR "%s names node %d, which is outside 0 to %d", link_node(), call, node,
              link_nodes() - 1);
  if (bytes < 0)
    link_fail(ERROR "%s is given a size of %ld bytes", link_node(), call, bytes);
  if (bytes && !buffer)
    link_fail(ERROR "%s is given a null buffer", link_node(), call);
}

static Message *open_message(Transfer transfer) {
  static int last_handle;
  last_handle = last_handle % INT_MAX + 1;
  Message *message = (Message *)parcel_new(sizeof *message).data;
  *message = (Message){.handle = last_handle, .transfer = transfer};
  if (!tsearch(message, &open_messages, compare_handles))
    link_fail(ERROR "out of memory", link_node());
  pagelane_node.open_handles++;
  pagelane_node.balance += transfer.is_receive ? -1 : 1;
  return message;
}

static void deliver_to_self(void) {
  Message *reader = STAILQ_FIRST(&readers);
  Letter *letter = STAILQ_FIRST(&letters);
  if (!reader || !letter)
    return;
  STAILQ_REMOVE_HEAD(&readers, next);
  STAILQ_REMOVE_HEAD(&letters, next);
  reader->has_arrived = true;
  reader->arrived_bytes = letter->parcel.bytes;
  if (letter->parcel.bytes && letter->parcel.bytes == reader->transfer.bytes)
    memcpy(reader->buffer, letter->parcel.data, letter->parcel.bytes);
  free(letter->parcel.data);
  free(letter);
}

int dpc_pwrite(int node, const void *buffer, long bytes) {
  check_arguments("dpc_pwrite", node, buffer, bytes);
  if (node != link_node())
    return open_message(transfer_send(node, CHANNEL_PROGRAM, buffer, bytes))->handle;
  Letter *letter = (Letter *)parcel_new(sizeof *letter).data;
  *letter = (Letter){0};
  parcel_append(&letter->parcel, buffer, bytes);
  STAILQ_INSERT_TAIL(&letters, letter, next);
  deliver_to_self();
  return open_message((Transfer){.peer = node, .bytes = bytes})->handle;
}

int dpc_pread(int node, void *buffer, long bytes) {
  check_arguments("dpc_pread", node, buffer, bytes);
  if (node != link_node())
    return open_message(transfer_receive(node, CHANNEL_PROGRAM, buffer, bytes))->handle;
  Message *reader = open_message((Transfer){.peer = node, .bytes = bytes, .is_receive = true});
  reader->buffer = buffer;
  STAILQ_INSERT_TAIL(&readers, reader, next);
  deliver_to_self();
  return reader->handle;
}

// Gives the size that was sent.
static size_t wait_for(const Message *message) {
  const Transfer *transfer = &message->transfer;
  if (transfer->peer != link_node()) {
    pagelane_node.call = transfer->is_receive ? "dpc_pread" : "dpc_pwrite";
    size_t bytes = transfer_wait(*transfer);
    pagelane_node.call = NULL;
    return bytes;
  }
  if (transfer->is_receive && !message->has_arrived)
    link_fail(ERROR "dpc_pwait would wait for ever for a message from this node to itself",
              link_node());
  return transfer->is_receive ? message->arrived_bytes : transfer->bytes;
}

void dpc_pwait(int handle) {
  check_thread("dpc_pwait");
  Message **found = tfind(&(Message){.handle = handle}, &open_messages, compare_handles);
  if (!found)
    link_fail(ERROR "dpc_pwait is given %d, which is not the handle of an unfinished transfer",
              link_node(), handle);
  Message *message = *found;
  size_t sent = wait_for(message);
  if (sent != message->transfer.bytes)
    link_fail(ERROR "dpc_pread asks for %zu bytes, but node %d sent %s", link_node(),
              message->transfer.bytes, message->transfer.peer,
              sent > message->transfer.bytes ? "more" : "fewer");
  tdelete(message, &open_messages, compare_handles);
  free(message);
  pagelane_node.open_handles--;
}
