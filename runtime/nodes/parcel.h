#ifndef PAGELANE_RUNTIME_NODES_PARCEL_H
#define PAGELANE_RUNTIME_NODES_PARCEL_H

#include "runtime/nodes/names.h"

#include <stddef.h>

// Bytes from malloc, which pass to whoever is given the parcel. Empty is {0}.
typedef struct Parcel {
  char *data;
  size_t bytes;
  size_t room; // at most what `data` can hold
} Parcel;

// These end the job if memory runs out.
Parcel parcel_new(size_t bytes) LONG_NAME(parcel_new);
void parcel_append(Parcel *parcel, const void *data, size_t bytes) LONG_NAME(parcel_append);
void parcel_make_room(Parcel *parcel, size_t bytes) LONG_NAME(parcel_make_room);

// Lengthens the parcel, and gives the first new byte.
static inline char *parcel_extend(Parcel *parcel, size_t bytes) {
  if (parcel->bytes + bytes > parcel->room)
    parcel_make_room(parcel, bytes);
  parcel->bytes += bytes;
  return parcel->data + parcel->bytes - bytes;
}

// The merge that lays the two end to end.
Parcel parcels_join(Parcel low, Parcel high, void *context) LONG_NAME(parcels_join);

// A parcel may serve as an array that grows by parcel_append.
#define PARCEL_EACH(Type, item, parcel)                                                            \
  for (Type *item = (Type *)(parcel).data; item && (char *)item < (parcel).data + (parcel).bytes;  \
       item++)

#endif
