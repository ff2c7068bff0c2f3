// The cache: set-associative, LRU, write-back and write-allocate.
//
// A hit is the model's hottest path. A table of hints leads from an address straight to the way
// that last held it, and time stamps keep the LRU order, so a hit searches and moves nothing.
#ifndef PAGELANE_RUNTIME_MODEL_CACHE_H
#define PAGELANE_RUNTIME_MODEL_CACHE_H

#include "runtime/model/model.h"

typedef struct Way {
  uintptr_t line;   // address divided by the line size
  int64_t last_use; // 0 while empty
  bool dirty;
} Way;

typedef struct Cache {
  Way **hints;
  uintptr_t hint_mask;
  int line_shift;
  Way *ways;
  uint64_t sets;
  int64_t line_cycles;
} Cache;

extern Cache pagelane_cache;

void pagelane_cache_start(void);

// Uses each line of an access that the hints do not settle.
void pagelane_cache_search(uintptr_t address, size_t size, bool write);

// Makes main memory current before a page transfer reads these bytes or, with `overwrite`,
// replaces them.
void pagelane_cache_snoop(uintptr_t address, size_t size, bool overwrite);

// Counts the dirty lines that remain as traffic.
void pagelane_cache_finish(void);

static inline void cache_access(uintptr_t address, size_t size, bool write) {
  const Cache *cache = &pagelane_cache;
  uintptr_t line = address >> cache->line_shift;
  Way *way = cache->hints[line & cache->hint_mask];
  if (way->line != line || (address + size - 1) >> cache->line_shift != line) {
    pagelane_cache_search(address, size, write);
    return;
  }
  way->last_use = ++pagelane_model.counts.of[CACHE_ACCESSES];
  way->dirty |= write;
}

#endif
