#include "runtime/nodes/parcel.h"

#include "runtime/nodes/link.h"

#include <stdlib.h>
#include <string.h>

static char *resize(char *data, size_t bytes) {
  char *resized = realloc(data, bytes);
  if (!resized)
    link_fail("pagelane: error: node %d has no memory for a message of %zu bytes", link_node(),
              bytes);
  return resized;
}

Parcel parcel_new(size_t bytes) {
  return (Parcel){bytes ? resize(NULL, bytes) : NULL, bytes, bytes};
}

void parcel_make_room(Parcel *parcel, size_t bytes) {
  parcel->room = parcel->bytes + bytes + parcel->bytes / 2;
  parcel->data = resize(parcel->data, parcel->room);
}

void parcel_append(Parcel *parcel, const void *data, size_t bytes) {
  if (bytes)
    memcpy(parcel_extend(parcel, bytes), data, bytes);
}

Parcel parcels_join(Parcel low, Parcel high, void *context) {
  (void)context;
  if (!low.data)
    return high;
  parcel_append(&low, high.data, high.bytes);
  free(high.data);
  return low;
}
