// Between held output and the streams that the nodes share, which are in once/streams.c.
#ifndef PAGELANE_RUNTIME_NODES_PIECES_H
#define PAGELANE_RUNTIME_NODES_PIECES_H

#include "runtime/nodes/names.h"

#include <stddef.h>

// Streams have the same number on all nodes: stdout, stderr, and then those that the program opens.
enum { STANDARD_STREAMS = 2 };

// Holds what the current VP has written.
void pieces_keep(long stream, const void *data, size_t bytes) LONG_NAME(pieces_keep);

// A program that runs on several nodes has these.
void pagelane_streams_hold(void) __attribute__((weak));
void pagelane_streams_gather(void) __attribute__((weak)); // gives pieces_keep what is in buffers
void pagelane_streams_release(void) __attribute__((weak));
void pagelane_streams_write(long number, const char *data, size_t bytes) __attribute__((weak));

#endif
