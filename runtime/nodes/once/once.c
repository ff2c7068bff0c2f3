#include "runtime/nodes/once/once.h"

#include "runtime/nodes/collectives.h"
#include "runtime/nodes/once/descriptors.h"
#include "runtime/nodes/once/streams.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Data of up to this size follow the outcome in one message. More would cost a second copy.
enum { MOST_RIDING_BYTES = 1 << 16 };

typedef struct Outcome {
  long result, error;
  size_t bytes;
} Outcome;

bool once_begin(const char *name, size_t room) {
  node_mark_call(name, room);
  return link_node() == 0;
}

long once_end(long result, void *data, size_t bytes) {
  Outcome outcome = {result, errno, data ? bytes : 0};
  Parcel news = {0};
  if (link_node() == 0) {
    parcel_append(&news, &outcome, sizeof outcome);
    parcel_append(&news, data, outcome.bytes <= MOST_RIDING_BYTES ? outcome.bytes : 0);
  }
  news = nodes_publish(0, news);
  memcpy(&outcome, news.data, sizeof outcome);
  if (outcome.bytes > MOST_RIDING_BYTES)
    nodes_broadcast(0, data, outcome.bytes);
  else if (outcome.bytes && data && link_node() != 0) // whose data may be read-only
    memcpy(data, news.data + sizeof outcome, outcome.bytes);
  free(news.data);
  pagelane_node.call = NULL;
  errno = (int)outcome.error;
  return outcome.result;
}

void pagelane_once_start(void) {
  descriptor_share(STDIN_FILENO, true);
  streams_start();
}

void pagelane_once_finish(void) { streams_finish(); }

__attribute__((constructor(101))) static void start_link(void) { node_wire(); }

// These run no destructor.
WRAP(_exit, _Noreturn void, (int status)) {
  if (node_has_company() && !pagelane_node.in_wire) {
    pagelane_node.status = status & 0xff;
    link_finish();
  }
  __real__exit(status);
}
ALIAS(_Exit, _exit);
