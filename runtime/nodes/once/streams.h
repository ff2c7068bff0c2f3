#ifndef PAGELANE_RUNTIME_NODES_ONCE_STREAMS_H
#define PAGELANE_RUNTIME_NODES_ONCE_STREAMS_H

#include "runtime/nodes/names.h"

#include <stdbool.h>
#include <stdio.h>

bool stream_is_shared(const FILE *file) LONG_NAME(stream_is_shared);

// Replaces stdin with a shared stream.
void streams_start(void) LONG_NAME(streams_start);

// Ends the job if a write has failed and the program was never told.
void streams_finish(void) LONG_NAME(streams_finish);

#endif
