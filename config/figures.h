// The figures of a machine, which every cost decision and the model read.
#ifndef PAGELANE_CONFIG_FIGURES_H
#define PAGELANE_CONFIG_FIGURES_H

#include <stdint.h>

enum { MOST_PORTS = 8, MOST_REGISTERS = 256, MOST_QUEUED = 256 }; // of a vector unit

// Sizes are in bytes and times in cycles. On a machine that is not modelled, 0 means: ask the
// compile target.
typedef struct Figures {
  int64_t clock; // hertz
  struct {
    int64_t operation, floating; // for an operation, and for each flop of one
  } processor;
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
    int64_t sum_startup, divide;   // the latter: beats for each quotient or square root
    int64_t ports;                 // loads and stores that run at once
    int64_t scalars, masks, queue; // registers, and instructions that may wait to start
    int64_t in_place;              // 1 if a result may go to the register of an operand
  } vector;
} Figures;

#endif
