// The link and each collective, against what every node can work out for itself.
// RUN: pagelane-cc --mpi -O1 -I%root %s -o %t
// RUN: %t | grep -x '1 nodes agree'
// RUN: timeout 60 mpirun -n 2 %t | grep -x '2 nodes agree'
// RUN: for n in 1 3 5; do \
// RUN:   timeout 60 pagelane run --nodes=$n %t | grep -x "$n nodes agree" || exit 1; done
#include "runtime/nodes/collectives.h"
#include "runtime/nodes/link.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NODES = 64, SIZES = 8 };

static const size_t sizes[SIZES] = {0, 1, 0, 256, 257, 9000, 0, 300000};
static int self, nodes;

static Parcel parcel_for(int from, int to, int round) {
  unsigned seed = from * 31 + to * 13 + round * 5;
  Parcel parcel = parcel_new(sizes[seed % SIZES]);
  for (size_t at = 0; at < parcel.bytes; at++)
    parcel.data[at] = (char)((seed = seed * 1103515245 + 12345) >> 16);
  return parcel;
}

static void expect(Parcel got, Parcel wanted) {
  assert(got.bytes == wanted.bytes && (!got.bytes || !memcmp(got.data, wanted.data, got.bytes)));
  free(got.data);
  free(wanted.data);
}

// Two messages are under way to the next node, and a collective passes between them.
static void pass_round_ring(int round) {
  int next = (self + 1) % nodes, previous = (self + nodes - 1) % nodes;
  Parcel out[2], in[2];
  for (int turn = 0; turn < 2; turn++) {
    out[turn] = parcel_for(self, turn, round);
    in[turn] = parcel_for(previous, turn, round + SIZES);
    link_send(next, out[turn].data, out[turn].bytes);
    nodes_broadcast(0, &(int){0}, sizeof(int));
    link_receive(previous, in[turn].data, in[turn].bytes);
    link_progress();
  }
  link_wait();
  for (int turn = 0; turn < 2; turn++) {
    expect(in[turn], parcel_for(previous, turn, round));
    free(out[turn].data);
  }
}

static void broadcast(int root, int round) {
  Parcel parcel = parcel_for(root, 0, self == root ? round : round + SIZES);
  nodes_broadcast(root, parcel.data, parcel.bytes);
  expect(parcel, parcel_for(root, 0, round));
  parcel = self == root ? parcel_for(root, 1, round) : (Parcel){0};
  expect(nodes_publish(root, parcel), parcel_for(root, 1, round));
}

static Parcel join_up_to(int count, int round) {
  Parcel all = {0};
  for (int node = 0; node < count; node++)
    all = parcels_join(all, parcel_for(node, 0, round), NULL);
  return all;
}

static void combine(int round) {
  expect(nodes_combine(parcel_for(self, 0, round), parcels_join, NULL), join_up_to(nodes, round));
  expect(nodes_collect(parcel_for(self, 0, round), parcels_join, NULL),
         join_up_to(self == 0 ? nodes : 0, round));
}

static void deal(int round) {
  Parcel parcels[MOST_NODES];
  for (int node = 0; node < nodes; node++)
    parcels[node] = parcel_for(self, node, round);
  nodes_deal(parcels);
  for (int node = 0; node < nodes; node++)
    expect(parcels[node], parcel_for(node, self, round));
}

__attribute__((constructor(101))) static void start(void) {
  self = link_node();
  nodes = link_nodes();
}

int main(void) {
  for (int round = 0; round < SIZES; round++) {
    link_mark(__FILE__, __LINE__);
    if (nodes > 1)
      pass_round_ring(round);
    broadcast(round % nodes, round);
    combine(round);
    deal(round);
  }
  printf("%d nodes agree\n", nodes);
}
