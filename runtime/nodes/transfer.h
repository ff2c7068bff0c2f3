// Single transfers, on which the link, the collectives and the program's own messages are built.
#ifndef PAGELANE_RUNTIME_NODES_TRANSFER_H
#define PAGELANE_RUNTIME_NODES_TRANSFER_H

#include "runtime/nodes/wire.h"

#include <stdbool.h>

typedef struct Transfer {
  WireRequest request;
  size_t bytes;
  int peer, stamp;
  Channel channel;
  bool is_receive;
} Transfer;

Transfer transfer_send(int to, Channel channel, const void *data, size_t bytes)
    LONG_NAME(transfer_send);
Transfer transfer_receive(int from, Channel channel, void *data, size_t bytes)
    LONG_NAME(transfer_receive);
// The size of the next message, once it is there.
size_t transfer_peek(int from, Channel channel) LONG_NAME(transfer_peek);

// Gives the size that was sent. On the link's and the collectives' channels, it ends the job unless
// the sender was in step.
size_t transfer_wait(Transfer transfer) LONG_NAME(transfer_wait);

#endif
