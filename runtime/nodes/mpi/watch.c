// Deadlocks are found by chasing edges, after Chandy, Misra and Haas. A node that has waited long
// sends a probe to its peer, saying which half of a transfer it needs. A peer that has not started
// that half, and waits itself, adds its whereabouts and passes the probe on. A probe that comes
// home has gone round a cycle. A busy node passes nothing on, so slowness is never taken for one.
#include "runtime/nodes/mpi/watch.h"

#include "runtime/nodes/failure.h"
#include "runtime/nodes/link.h"
#include "runtime/nodes/node.h"
#include "runtime/nodes/parcel.h"

#include <mpi.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

// In seconds.
static const double first_probe = 0.05, most_between_probes = 1, longest_nap = 1e-3;
static const double yield_after = 50e-6, nap_after = 20e-3, crowded_nap_after = 1e-3;
static const double patience = 5; // with a job that is known to fail, for the sake of its report

enum { MOST_LISTED = 8, POLLS_PER_LOOK = 64, WAITS_PER_SWEEP = 1024 };

typedef struct Probe {
  int origin, hops;
  uint64_t origins_wait;
  uint64_t lap; // a hash of the waits that it has passed
  Half half;    // the sender's
  bool is_verdict;
  char text[4096];
} Probe;

typedef struct Peer {
  uint64_t started[CHANNELS][2];
} Peer;

static MPI_Comm probes;
static int self, nodes;
static bool is_crowded;
static Peer *peers;
static int *probes_sent, probes_taken;
static uint64_t waits, last_lap;

static void *zeroes(size_t bytes) { return memset(parcel_new(bytes).data, 0, bytes); }

void watch_start(bool crowded) {
  static char outbox[32 * sizeof(Probe)];
  is_crowded = crowded;
  MPI_Comm_dup(MPI_COMM_WORLD, &probes);
  MPI_Comm_set_errhandler(probes, MPI_ERRORS_RETURN);
  MPI_Comm_rank(probes, &self);
  MPI_Comm_size(probes, &nodes);
  MPI_Buffer_attach(outbox, sizeof outbox);
  peers = zeroes(nodes * sizeof *peers);
  probes_sent = zeroes(nodes * sizeof *probes_sent);
}

Half watch_next(int peer, Channel channel, bool is_receive) {
  return (Half){peer, channel, is_receive, peers[peer].started[channel][is_receive] + 1};
}

Half watch_count(int peer, Channel channel, bool is_receive) {
  return (Half){peer, channel, is_receive, ++peers[peer].started[channel][is_receive]};
}

// With a full outbox the probe is lost, and a later one does its work.
static void send_probe(const Probe *probe, int to) {
  int bytes = (int)(offsetof(Probe, text) + strlen(probe->text) + 1);
  probes_sent[to] += MPI_Bsend(probe, bytes, MPI_BYTE, to, 0, probes) == MPI_SUCCESS;
}

static int take_probe(Probe *probe) {
  MPI_Status status;
  MPI_Recv(probe, sizeof *probe, MPI_BYTE, MPI_ANY_SOURCE, 0, probes, &status);
  probes_taken++;
  return status.MPI_SOURCE;
}

static void sign(Probe *probe) {
  size_t length = strlen(probe->text);
  if (probe->hops < MOST_LISTED || pagelane_node.is_ending)
    snprintf(probe->text + length, sizeof probe->text - length, "\n  %s", link_whereabouts());
}

static void pass_on(Probe *probe, const Vigil *vigil) {
  sign(probe);
  probe->hops++;
  probe->lap = (probe->lap + waits) * 0x9e3779b97f4a7c15 + self;
  probe->half = vigil->half;
  send_probe(probe, vigil->half.peer);
}

// Node 0 is the quickest to speak, and has output to flush.
static _Noreturn void give_verdict(Probe *probe) {
  probe->is_verdict = true;
  if (self != 0)
    send_probe(probe, 0);
  link_fail(OUT_OF_STEP "%s", probe->text);
}

// A send may finish without its receive, so one lap could have seen waits that never coincided.
static void come_home(Probe *probe) {
  if (probe->origins_wait != waits)
    return;
  if (probe->lap == last_lap)
    give_verdict(probe);
  last_lap = probe->lap;
}

static bool is_hopeless(Half theirs) {
  return theirs.channel == CHANNEL_ASTRAY ||
         (pagelane_node.is_ending && theirs.is_receive && theirs.channel != CHANNEL_END);
}

static void answer(Probe *probe, int from, const Vigil *vigil) {
  if (probe->is_verdict)
    give_verdict(probe);
  Half theirs = probe->half;
  if (peers[from].started[theirs.channel][!theirs.is_receive] >= theirs.ordinal)
    return;
  if (is_hopeless(theirs)) {
    if (probe->origin != self || probe->origins_wait != waits)
      sign(probe);
    give_verdict(probe);
  }
  if (probe->origin == self)
    come_home(probe);
  else if (vigil->polls && probe->hops < nodes)
    pass_on(probe, vigil);
}

static void answer_all(const Vigil *vigil) {
  for (int found;;) {
    MPI_Iprobe(MPI_ANY_SOURCE, 0, probes, &found, MPI_STATUS_IGNORE);
    if (!found)
      return;
    Probe probe;
    int from = take_probe(&probe);
    answer(&probe, from, vigil);
  }
}

Vigil watch_begin(Half half) {
  Vigil vigil = {.half = half, .next_probe = first_probe};
  // The slowest node never waits long, and its probes would pile up.
  if (++waits % WAITS_PER_SWEEP == 0)
    answer_all(&vigil);
  return vigil;
}

static bool is_doomed(const Vigil *vigil) {
  const Node *node = &pagelane_node;
  return vigil->half.channel == CHANNEL_ASTRAY ||
         (node->is_ending && node->status && node->knows_itself);
}

static void send_own_probe(Vigil *vigil, double waited) {
  // Another node may end the job at any time now.
  if (self == 0 && !pagelane_node.in_vps)
    fflush(stdout);
  if (waited > patience && is_doomed(vigil))
    link_fail(OUT_OF_STEP "\n  %s\n  node %d goes on", link_whereabouts(), vigil->half.peer);
  pass_on(&(Probe){.origin = self, .origins_wait = waits}, vigil);
  vigil->next_probe = waited + MIN(waited, most_between_probes);
}

void watch_idle(Vigil *vigil) {
  if (++vigil->polls < POLLS_PER_LOOK && !is_crowded)
    return;
  double now = MPI_Wtime();
  if (!vigil->start)
    vigil->start = now;
  double waited = now - vigil->start;
  if (waited > vigil->next_probe)
    send_own_probe(vigil, waited);
  if (waited > first_probe)
    answer_all(vigil);
  if (waited > (is_crowded ? crowded_nap_after : nap_after))
    usleep((useconds_t)(1e6 * MIN(waited / 32, longest_nap)));
  else if (is_crowded || waited > yield_after)
    sched_yield();
}

// MPI must not end with messages under way.
void watch_finish(void) {
  int expected;
  Probe probe;
  MPI_Reduce_scatter_block(probes_sent, &expected, 1, MPI_INT, MPI_SUM, probes);
  while (probes_taken < expected)
    take_probe(&probe);
}
