// The start and the end of a node.
#include "runtime/nodes/collectives.h"
#include "runtime/nodes/failure.h"
#include "runtime/nodes/link.h"
#include "runtime/nodes/node.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

int omp_get_level(void) __attribute__((weak));

Node pagelane_node;
static pthread_t main_thread;
static struct timespec birth;

bool node_is_main_thread(void) {
  return pthread_equal(pthread_self(), main_thread) && !(omp_get_level && omp_get_level() > 0);
}

// The program's own calls of this clock act once.
static struct timespec own_clock(void) {
  struct timespec now;
  bool is_serial = node_is_serial();
  if (is_serial)
    pagelane_node.in_wire = true;
  clock_gettime(CLOCK_MONOTONIC, &now);
  if (is_serial)
    pagelane_node.in_wire = false;
  return now;
}

double node_seconds(void) {
  struct timespec now = own_clock();
  return (double)(now.tv_sec - birth.tv_sec) + 1e-9 * (double)(now.tv_nsec - birth.tv_nsec);
}

static void note_status(int status, void *unused) {
  (void)unused;
  pagelane_node.status = status & 0xff;
}

static void leave_to_parent(void) { pagelane_node.has_ended = true; }

static const Wire *choose_wire(void) {
  static const Wire alone = {.nodes = 1};
  const Wire *wire = pagelane_modelled_wire ? pagelane_modelled_wire() : NULL;
  if (!wire && pagelane_mpi_wire)
    wire = pagelane_mpi_wire();
  return wire ? wire : &alone;
}

static void start(void) {
  int programs_errno = errno;
  main_thread = pthread_self();
  const Wire *wire = choose_wire();
  birth = own_clock();
  on_exit(note_status, NULL);
  pthread_atfork(NULL, NULL, leave_to_parent);
  if (wire->nodes > 1)
    failure_start(wire->node);
  pagelane_node.wire = wire;
  if (wire->nodes > 1 && !pagelane_once_start)
    link_fail("pagelane: error: this program was not linked for several nodes; give pagelane-cc "
              "the same --machine or --mpi when it links as when it compiles");
  if (wire->nodes > 1)
    pagelane_once_start();
  errno = programs_errno;
}

const Wire *node_wire(void) {
  if (!pagelane_node.wire)
    start();
  return pagelane_node.wire;
}

// How a run of consecutive nodes has ended.
typedef struct Ending {
  uint64_t history; // these two of its first node
  int status;
  int first, deviant; // the first that ended otherwise, or 0
  int64_t balance;
} Ending;

static Parcel merge_endings(Parcel low, Parcel high, void *context) {
  (void)context;
  Ending *ours = (Ending *)low.data, *theirs = (Ending *)high.data;
  if (!ours->deviant)
    ours->deviant = ours->history != theirs->history || ours->status != theirs->status
                        ? theirs->first
                        : theirs->deviant;
  ours->balance += theirs->balance;
  free(high.data);
  return low;
}

static const char *whereabouts_of(int node) {
  Parcel text = {0};
  if (link_node() == node)
    parcel_append(&text, link_whereabouts(), strlen(link_whereabouts()) + 1);
  return nodes_publish(node, text).data;
}

static void compare_endings(void) {
  const Node *self = &pagelane_node;
  Ending ending = {self->history, self->status, link_node(), 0, self->balance};
  Parcel mine = {0};
  parcel_append(&mine, &ending, sizeof ending);
  Parcel all = nodes_combine(mine, merge_endings, NULL);
  ending = *(Ending *)all.data;
  free(all.data);
  if (ending.deviant) {
    const char *first = whereabouts_of(0), *other = whereabouts_of(ending.deviant);
    link_fail(OUT_OF_STEP "\n  %s\n  %s", first, other);
  }
  if (ending.balance && !ending.status)
    link_fail("pagelane: error: the program ended with a %s that no %s matches",
              ending.balance > 0 ? "dpc_pwrite" : "dpc_pread",
              ending.balance > 0 ? "dpc_pread" : "dpc_pwrite");
}

// The lowest priority that programs may use, so this follows their own destructors.
__attribute__((destructor(101))) void link_finish(void) {
  Node *self = &pagelane_node;
  if (!self->wire || self->is_ending || self->has_ended)
    return;
  self->is_ending = true;
  fflush(NULL);
  if (self->in_vps && pthread_equal(pthread_self(), main_thread))
    pagelane_output_exit();
  if (node_has_company() && (!node_is_main_thread() || self->in_wire))
    link_fail("pagelane: error: %s", link_whereabouts());
  if (self->open_handles && !self->status)
    link_fail("pagelane: error: node %d ended with a transfer that no dpc_pwait has waited for",
              link_node());
  if (node_has_company())
    pagelane_once_finish();
  compare_endings();
  self->has_ended = true;
  if (self->wire->close)
    self->wire->close();
}
