// Messages between the nodes that run one program. Only a node's main thread calls these. The first
// call starts the link, even from a constructor of priority 101.
#ifndef PAGELANE_RUNTIME_NODES_LINK_H
#define PAGELANE_RUNTIME_NODES_LINK_H

#include "runtime/nodes/names.h"

#include <stddef.h>

int link_node(void) LONG_NAME(link_node);
int link_nodes(void) LONG_NAME(link_nodes);

// The program has reached this place, as all nodes must in the same order. It sends nothing; later
// messages show whether the nodes agree. `file` is a string literal.
void link_mark(const char *file, int line) LONG_NAME(link_mark);

// These start a transfer, which owns its bytes until link_wait. Messages between two nodes keep
// their order, and may have any size. A send and its receive have the same size, and start after
// the same mark. No node names itself.
void link_send(int to, const void *data, size_t bytes) LONG_NAME(link_send);
void link_receive(int from, void *data, size_t bytes) LONG_NAME(link_receive);
// Lets them advance. Long work between their start and link_wait calls it now and then.
void link_progress(void) LONG_NAME(link_progress);
// Waits for all that those two have started.
void link_wait(void) LONG_NAME(link_wait);

// Ends the whole job with one message, if one node calls it or all do. Any thread may. The message
// is printed as it is, with a newline after it.
_Noreturn void link_fail(const char *format, ...) LONG_NAME(link_fail)
    __attribute__((format(printf, 1, 2)));

#endif
