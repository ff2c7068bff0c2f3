// The timing formulas that the model and the compiler's cost decisions share.
#ifndef PAGELANE_CONFIG_TIMING_H
#define PAGELANE_CONFIG_TIMING_H

#include "config/figures.h"

// How long `bytes` occupy the bus, in whole cycles.
static inline int64_t timing_bus_cycles(const Figures *figures, int64_t bytes) {
  double exact = (double)bytes / figures->memory.bandwidth;
  int64_t whole = (int64_t)exact;
  return whole + ((double)whole < exact);
}

// When a transfer that is requested at `now` ends, the bus being taken until `bus_free`. Its
// latency passes while earlier transfers still use the bus.
static inline int64_t timing_transfer_end(const Figures *figures, int64_t now, int64_t bus_free,
                                          int64_t bus_cycles) {
  int64_t ready = now + figures->memory.latency;
  return (ready > bus_free ? ready : bus_free) + bus_cycles;
}

// How long a message holds each link of its route, if no other message shares that link.
static inline double timing_message_seconds(const Network *network, int64_t bytes) {
  int64_t packets = (bytes + network->packet - 1) / network->packet;
  return network->startup + (double)(packets * network->packet) / network->bandwidth;
}

#endif
