// Cuts a page transfer into pieces that the port's engine can take.
#ifndef PAGELANE_RUNTIME_PORT_SPLIT_H
#define PAGELANE_RUNTIME_PORT_SPLIT_H

#include "runtime/port/engine.h"

// `size` bytes, in blocks of which the last may be short. Neither is 0. The gap may be negative.
typedef struct Request {
  char *onchip, *memory;
  size_t size, block, gap;
  size_t page;
  bool is_put;
} Request;

void pagelane_split(const Request *request);

#endif
