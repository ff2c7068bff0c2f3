// Makes one report of all nodes' counts. Amounts are summed. Times are those of the slowest node,
// and for a nest those of the node that spent longest in it.
#include "runtime/model/nests.h"
#include "runtime/model/network/node.h"

#include <unistd.h>

// The nodes are forks of one process, so a Nest has the same address in all.
typedef struct Share {
  const Nest *nest; // NULL for the whole program
  Counts counts;
} Share;

static bool is_time(Count kind) {
  return kind == OPERATIONS || kind == STALLS || kind == IDEAL_STALLS || kind == COMMUNICATION ||
         kind == VECTOR_CYCLES || kind == REPLACED_CYCLES;
}

static void add_counts(Counts *sum, const Counts *more) {
  bool is_slower = counts_cycles(more) > counts_cycles(sum);
  for (Count kind = 0; kind < COUNT_KINDS; kind++)
    if (!is_time(kind))
      sum->of[kind] += more->of[kind];
    else if (is_slower)
      sum->of[kind] = more->of[kind];
  sum->onchip_peak = MAX(sum->onchip_peak, more->onchip_peak);
}

static void send_shares(const Counts *total) {
  Port *port = &pagelane_modelled_node.port;
  int64_t bytes = sizeof(Share);
  for (const NestRecord *record = pagelane_nest_records(); record; record = record->next)
    bytes += sizeof(Share);
  pagelane_tell_simulator((Request){.verb = FINISH, .bytes = bytes}, NULL);
  port_put(port, &(Share){NULL, *total}, sizeof(Share));
  for (const NestRecord *record = pagelane_nest_records(); record; record = record->next)
    port_put(port, &(Share){record->nest, record->counts}, sizeof(Share));
}

bool pagelane_join_nodes(Counts *total) {
  if (pagelane_model.nodes == 1)
    return true;
  send_shares(total);
  size_t count = pagelane_await_simulator().bytes / sizeof(Share);
  for (size_t i = 0; i < count; i++) {
    Share share;
    pagelane_read_from_simulator(&share, sizeof share);
    add_counts(share.nest ? &pagelane_record_of(share.nest)->counts : total, &share.counts);
  }
  dup2(pagelane_modelled_node.errors, STDERR_FILENO);
  return count;
}
