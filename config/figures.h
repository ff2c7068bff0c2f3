// The figures of a machine, which every cost decision and the model read.
#ifndef PAGELANE_CONFIG_FIGURES_H
#define PAGELANE_CONFIG_FIGURES_H

#include <stdint.h>

enum { MOST_PORTS = 8, MOST_REGISTERS = 256, MOST_QUEUED = 256 }; // of a vector unit

typedef enum Topology { NO_NETWORK, TORUS, HYPERCUBE } Topology;

// Its times are in seconds, since a faster processor does not make a faster wire.
typedef struct Network {
  int64_t topology;
  double startup, latency; // for each message, and for each link on its way
  double bandwidth;        // bytes a second, on each link and in each direction
  int64_t packet;
  int64_t overlap; // 1 if transfers run beside the processor, 0 if it copies their bytes
} Network;

// Sizes are in bytes and times in cycles. On a machine that is not modelled, 0 means: ask the
// compile target.
typedef struct Figures {
  int64_t clock; // hertz
  struct {
    int64_t operation, floating; // for an operation, and for each flop of one
  } processor;
  struct {
    int64_t size, page;      // `size` is what programs may use
    int64_t whole, reserved; // and the difference of these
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
  Network network;
} Figures;

#endif
