#ifndef PAGELANE_RUNTIME_NODES_ONCE_STREAMS_H
#define PAGELANE_RUNTIME_NODES_ONCE_STREAMS_H

#include "runtime/nodes/names.h"

#include <stdbool.h>
#include <stdio.h>

bool stream_is_shared(const FILE *file) LONG_NAME(stream_is_shared);

// Between the two, this node's stdio uses the file by itself. The first gives false, and does
// nothing, unless the stream is shared and can be written.
bool stream_begin_alone(FILE *file, const char *call) LONG_NAME(stream_begin_alone);
void stream_end_alone(FILE *file) LONG_NAME(stream_end_alone);

// Replaces stdin with a shared stream.
void streams_start(void) LONG_NAME(streams_start);

// Ends the job if a write has failed and the program was never told.
void streams_finish(void) LONG_NAME(streams_finish);

#endif
