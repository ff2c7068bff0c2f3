#include "runtime/nodes/collectives.h"

#include "runtime/nodes/link.h"
#include "runtime/nodes/transfer.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static Transfer start_send(int to, Parcel parcel) {
  return transfer_send(to, CHANNEL_COLLECTIVE, parcel.data, parcel.bytes);
}

static Transfer start_receive(int from, Parcel parcel) {
  return transfer_receive(from, CHANNEL_COLLECTIVE, parcel.data, parcel.bytes);
}

static void give(int to, Parcel parcel) {
  transfer_wait(start_send(to, parcel));
  free(parcel.data);
}

static Parcel take(int from) {
  Parcel parcel = parcel_new(transfer_peek(from, CHANNEL_COLLECTIVE));
  transfer_wait(start_receive(from, parcel));
  return parcel;
}

// Leaves `mine` with the caller.
static Parcel exchange(int to, Parcel mine, int from) {
  Transfer sending = start_send(to, mine);
  Parcel theirs = take(from);
  transfer_wait(sending);
  return theirs;
}

// A binomial tree. Counted from the root, a node's parent is its number without the lowest bit.
static int place_in_tree(int root) { return (link_node() - root + link_nodes()) % link_nodes(); }

static int parent(int root) {
  int place = place_in_tree(root);
  return (root + (place & (place - 1))) % link_nodes();
}

static void send_to_children(int root, Parcel parcel) {
  int place = place_in_tree(root), nodes = link_nodes(), children = 0;
  while (!(place >> children & 1) && 1 << children < nodes - place)
    children++;
  Transfer sending[sizeof(int) * CHAR_BIT];
  for (int child = children - 1; child >= 0; child--)
    sending[child] = start_send((root + place + (1 << child)) % nodes, parcel);
  for (int child = children - 1; child >= 0; child--)
    transfer_wait(sending[child]);
}

void nodes_broadcast(int root, void *data, size_t bytes) {
  if (link_node() != root)
    transfer_wait(start_receive(parent(root), (Parcel){data, bytes, bytes}));
  send_to_children(root, (Parcel){data, bytes, bytes});
}

Parcel nodes_publish(int root, Parcel parcel) {
  if (link_node() != root)
    parcel = take(parent(root));
  send_to_children(root, parcel);
  return parcel;
}

Parcel nodes_collect(Parcel mine, ParcelMerge *merge, void *context) {
  int node = link_node();
  for (int step = 1; !(node & step) && step < link_nodes() - node; step *= 2)
    mine = merge(mine, take(node + step), context);
  if (node == 0)
    return mine;
  give(parent(0), mine);
  return (Parcel){0};
}

// Recursive doubling among a power of two of seats. The first `pairs` seats stand for two nodes
// each, of which the even one plays.
static Parcel combine_seats(Parcel mine, int seats, int pairs, ParcelMerge *merge, void *context) {
  int node = link_node(), seat = node < 2 * pairs ? node / 2 : node - pairs;
  for (int step = 1; step < seats; step *= 2) {
    int other = seat ^ step, peer = other < pairs ? 2 * other : other + pairs;
    Parcel theirs = exchange(peer, mine, peer);
    mine = seat < other ? merge(mine, theirs, context) : merge(theirs, mine, context);
  }
  return mine;
}

Parcel nodes_combine(Parcel mine, ParcelMerge *merge, void *context) {
  int node = link_node(), seats = 1;
  while (seats <= link_nodes() / 2)
    seats *= 2;
  int pairs = link_nodes() - seats;
  if (node >= 2 * pairs)
    return combine_seats(mine, seats, pairs, merge, context);
  if (node % 2) {
    give(node - 1, mine);
    return take(node - 1);
  }
  Parcel all = combine_seats(merge(mine, take(node + 1), context), seats, pairs, merge, context);
  transfer_wait(start_send(node + 1, all));
  return all;
}

// In a deal each parcel has a label, which hops a power of two of nodes in each round. A small
// parcel rides behind its label; a large one goes straight, once its receiver knows of it.
enum { MOST_RIDING_BYTES = 256 };

typedef struct Label {
  int from, to;
  size_t bytes;
} Label;

static bool rides(size_t bytes) { return bytes <= MOST_RIDING_BYTES; }

// The bytes of the label at `entry`, with what rides behind it.
static size_t read_label(const char *entry, Label *label) {
  memcpy(label, entry, sizeof *label);
  return sizeof *label + (rides(label->bytes) ? label->bytes : 0);
}

static Parcel label_all(const Parcel *parcels) {
  Parcel bag = {0};
  for (int to = 0, node = link_node(), nodes = link_nodes(); to < nodes; to++) {
    if (to == node || !parcels[to].bytes)
      continue;
    parcel_append(&bag, &(Label){node, to, parcels[to].bytes}, sizeof(Label));
    if (rides(parcels[to].bytes))
      parcel_append(&bag, parcels[to].data, parcels[to].bytes);
  }
  return bag;
}

static Parcel hop(Parcel bag, int step) {
  int node = link_node(), nodes = link_nodes();
  Parcel staying = {0}, leaving = {0};
  Label label;
  for (size_t at = 0, length; at < bag.bytes; at += length) {
    length = read_label(bag.data + at, &label);
    int distance = (label.to - node + nodes) % nodes;
    parcel_append(distance & step ? &leaving : &staying, bag.data + at, length);
  }
  Parcel arriving = exchange((node + step) % nodes, leaving, (node - step + nodes) % nodes);
  free(bag.data);
  free(leaving.data);
  return parcels_join(staying, arriving, NULL);
}

static void keep(Parcel *transfers, Transfer transfer) {
  parcel_append(transfers, &transfer, sizeof transfer);
}

// Empties `parcels`, and gives a list of those that are still on their way.
static Parcel send_large(Parcel *parcels, Parcel *transfers) {
  Parcel sent = {0};
  for (int step = 1, node = link_node(), nodes = link_nodes(); step < nodes; step++) {
    int to = (node + step) % nodes;
    if (!rides(parcels[to].bytes))
      keep(transfers, start_send(to, parcels[to]));
    if (parcels[to].data)
      parcel_append(&sent, &parcels[to], sizeof(Parcel));
    parcels[to] = (Parcel){0};
  }
  return sent;
}

static void unpack(Parcel bag, Parcel *parcels, Parcel *transfers) {
  Label label;
  for (size_t at = 0, length; at < bag.bytes; at += length) {
    length = read_label(bag.data + at, &label);
    parcels[label.from] = parcel_new(label.bytes);
    if (rides(label.bytes))
      memcpy(parcels[label.from].data, bag.data + at + sizeof label, label.bytes);
    else
      keep(transfers, start_receive(label.from, parcels[label.from]));
  }
  free(bag.data);
}

void nodes_deal(Parcel *parcels) {
  Parcel bag = label_all(parcels), transfers = {0};
  for (int step = 1; step < link_nodes(); step *= 2)
    bag = hop(bag, step);
  Parcel sent = send_large(parcels, &transfers);
  unpack(bag, parcels, &transfers);
  PARCEL_EACH (Transfer, transfer, transfers)
    transfer_wait(*transfer);
  PARCEL_EACH (Parcel, parcel, sent)
    free(parcel->data);
  free(transfers.data);
  free(sent.data);
}
