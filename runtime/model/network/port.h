// One end of a socket, buffered in both directions. A node cannot use stdio for this, since the
// program and the link share its streams. It is all in this header for the simulator's sake.
#ifndef PAGELANE_RUNTIME_MODEL_NETWORK_PORT_H
#define PAGELANE_RUNTIME_MODEL_NETWORK_PORT_H

#include <errno.h>
#include <stdbool.h>
#include <string.h>
#include <sys/param.h>
#include <sys/socket.h>

enum { PORT_BUFFER_BYTES = 48 << 10 };

// All bytes pass through the buffers, so that a program's bad pointer crashes it as it should.
typedef struct Port {
  int socket;
  size_t queued, taken, filled;
  char out[PORT_BUFFER_BYTES], in[PORT_BUFFER_BYTES];
} Port;

// If the other end has gone, the next port_get says so.
static inline void port_flush(Port *port) {
  for (size_t done = 0; done < port->queued;) {
    ssize_t sent = send(port->socket, port->out + done, port->queued - done, MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR)
      break;
    done += MAX(sent, 0);
  }
  port->queued = 0;
}

static inline void port_put(Port *port, const void *data, size_t bytes) {
  for (size_t done = 0, part; done < bytes; done += part) {
    if (port->queued == sizeof port->out)
      port_flush(port);
    part = MIN(bytes - done, sizeof port->out - port->queued);
    memcpy(port->out + port->queued, (const char *)data + done, part);
    port->queued += part;
  }
}

static inline bool port_fill(Port *port) {
  ssize_t got;
  while ((got = recv(port->socket, port->in, sizeof port->in, 0)) < 0 && errno == EINTR)
    continue;
  port->taken = 0;
  port->filled = MAX(got, 0);
  return port->filled;
}

// Gives false if the other end has gone.
static inline bool port_get(Port *port, void *data, size_t bytes) {
  for (size_t done = 0, part; done < bytes; done += part) {
    if (port->taken == port->filled && !port_fill(port))
      return false;
    part = MIN(bytes - done, port->filled - port->taken);
    memcpy((char *)data + done, port->in + port->taken, part);
    port->taken += part;
  }
  return true;
}

#endif
