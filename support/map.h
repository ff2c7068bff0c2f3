// A hash map in an arena, keyed by pointers or by strings (one kind to a map). Starts as {0}.
// It cannot be iterated, so that output never depends on addresses.
#ifndef PAGELANE_SUPPORT_MAP_H
#define PAGELANE_SUPPORT_MAP_H

#include "support/arena.h"

typedef struct Map {
  struct MapEntry *entries;
  size_t count, capacity;
} Map;

// A missing key gives NULL. Keys are never NULL, and text keys are kept, not copied.
void *map_get(const Map *map, const void *key);
void map_put(Arena *arena, Map *map, const void *key, void *value);
void *map_get_text(const Map *map, const char *key);
void map_put_text(Arena *arena, Map *map, const char *key, void *value);

#endif
