// The port's engine: its tags, the caches around it, and the order of its transfers.
#ifndef PAGELANE_RUNTIME_PORT_ENGINE_H
#define PAGELANE_RUNTIME_PORT_ENGINE_H

#include "runtime/include/pagelane/port.h"

#include <stdint.h>

// A transfer that is within the port's limits, and writes only whole lines of a cache.
typedef struct Piece {
  PagelaneTransfer transfer;
  bool is_put;
} Piece;

static inline size_t lesser(size_t a, size_t b) { return a < b ? a : b; }
static inline size_t greater(size_t a, size_t b) { return a > b ? a : b; }

static inline size_t onchip_offset(const void *address) {
  return (uintptr_t)address - (uintptr_t)pagelane_port.onchip;
}

static inline bool is_on_chip(const void *address) {
  return onchip_offset(address) < pagelane_port.onchip_bytes;
}

// What the address and length of a destination must be multiples of.
static inline size_t written_grain(bool is_put) {
  return greater(pagelane_port.alignment,
                 is_put ? pagelane_port.memory_line : pagelane_port.onchip_line);
}

// What is wrong with the port's description, or NULL.
const char *pagelane_port_flaw(void);
_Noreturn void pagelane_port_stop(const char *why);

// Checks and starts the port at the first call.
void pagelane_engine_open(void);

// Gives the tag, for which it waits if none is free.
unsigned pagelane_engine_start(Piece piece);
void pagelane_engine_wait(unsigned tag);
// Waits for those that start on chip between `start` and `end`.
void pagelane_engine_finish(const char *start, const char *end);

// Whether the order of the two may matter to main memory. Their limits do not matter.
bool pagelane_pieces_clash(const Piece *a, const Piece *b);
// Waits for those that must come before `piece`.
void pagelane_engine_make_way(const Piece *piece);

#endif
