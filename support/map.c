#include "support/map.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

struct MapEntry {
  const void *key;
  void *value;
};

static size_t hash(const void *key, bool is_text) {
  uint64_t bits = is_text ? 0 : (uintptr_t)key;
  for (const unsigned char *c = key; is_text && *c; c++)
    bits = bits * 131 + *c;
  return (size_t)((bits * 0x9e3779b97f4a7c15U) >> 32);
}

// The entry that holds `key`, or the empty one where it belongs.
static struct MapEntry *find(const Map *map, const void *key, bool is_text) {
  for (size_t slot = hash(key, is_text);; slot++) {
    struct MapEntry *entry = &map->entries[slot & (map->capacity - 1)];
    if (!entry->key || entry->key == key || (is_text && strcmp(entry->key, key) == 0))
      return entry;
  }
}

static void grow(Arena *arena, Map *map, bool is_text) {
  Map old = *map;
  map->capacity = old.capacity ? 2 * old.capacity : 16;
  map->entries = ARENA_ARRAY(arena, struct MapEntry, map->capacity);
  for (size_t slot = 0; slot < old.capacity; slot++)
    if (old.entries[slot].key)
      *find(map, old.entries[slot].key, is_text) = old.entries[slot];
}

static void put(Arena *arena, Map *map, const void *key, void *value, bool is_text) {
  if (2 * map->count >= map->capacity)
    grow(arena, map, is_text);
  struct MapEntry *entry = find(map, key, is_text);
  map->count += !entry->key;
  *entry = (struct MapEntry){key, value};
}

void *map_get(const Map *map, const void *key) {
  return map->capacity ? find(map, key, false)->value : NULL;
}

void map_put(Arena *arena, Map *map, const void *key, void *value) {
  put(arena, map, key, value, false);
}

void *map_get_text(const Map *map, const char *key) {
  return map->capacity ? find(map, key, true)->value : NULL;
}

void map_put_text(Arena *arena, Map *map, const char *key, void *value) {
  put(arena, map, key, value, true);
}
