// The figures of a machine, which every cost decision and the model read.
#ifndef PAGELANE_CONFIG_FIGURES_H
#define PAGELANE_CONFIG_FIGURES_H

#include <stdint.h>

// Sizes are in bytes and times in cycles. On a machine that is not modelled, 0 means: ask the
// compile target.
typedef struct Figures {
  int64_t clock; // hertz
  struct {
    int64_t size, page;
  } onchip;
  struct {
    int64_t size, line, ways;
  } cache;
  struct {
    int64_t latency;
    double bandwidth; // bytes a cycle
  } memory;
  struct {
    int64_t length; // lanes; 1 on a scalar machine
    int64_t registers, pipes, startup;
  } vector;
} Figures;

#endif
