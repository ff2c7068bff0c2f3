// The cache: set-associative, LRU, write-back and write-allocate.
//
// An access is the model's hottest path, so its usual course stands here to be inlined: a recent
// page, one line, and that line already first in its set.
#ifndef PAGELANE_RUNTIME_MODEL_CACHE_H
#define PAGELANE_RUNTIME_MODEL_CACHE_H

#include "runtime/model/model.h"

// A line's address with flags in its low bits; 0 for an empty way.
typedef uintptr_t Tag;
enum { TAG_DIRTY = 1, TAG_VALID = 2 };

enum { RECENT_PAGES = 4096 };

// A page whose lines fall in consecutive sets.
typedef struct RecentPage {
  uintptr_t last_byte; // never 0, so that an unused entry matches no page
  Tag *first_set;
} RecentPage;

typedef struct Cache {
  Tag *tags; // set by set, the most recently used first
  uint64_t sets, ways;
  uintptr_t line_mask;
  int line_shift;
  int64_t line_cycles;
  RecentPage recent[RECENT_PAGES];
} Cache;

extern Cache pagelane_cache;

void pagelane_cache_start(void);

// An access of any size to any page.
void pagelane_cache_access_lines(uintptr_t address, size_t size, bool write);

// Brings a line to the front of its set, from further back or from memory.
void pagelane_cache_promote(Tag *set, Tag wanted, bool write);

// Makes main memory current before a page transfer reads these bytes or, with `overwrite`,
// replaces them.
void pagelane_cache_snoop(uintptr_t address, size_t size, bool overwrite);

// Counts the dirty lines that remain as traffic.
void pagelane_cache_finish(void);

static inline RecentPage *cache_recent_page(uintptr_t address) {
  return &pagelane_cache.recent[(address >> FRAME_SHIFT) % RECENT_PAGES];
}

// Whether these bytes are part of one line of a recent page.
static inline bool cache_is_near(uintptr_t address, size_t size) {
  uintptr_t mask = pagelane_cache.line_mask;
  return cache_recent_page(address)->last_byte == (address | (FRAME_BYTES - 1)) &&
         (address & mask) + size - 1 <= mask;
}

static inline Tag *cache_near_set(uintptr_t address) {
  const Cache *cache = &pagelane_cache;
  return cache_recent_page(address)->first_set +
         (address % FRAME_BYTES >> cache->line_shift) * cache->ways;
}

static inline Tag cache_clean_tag(uintptr_t address) {
  return (address & ~pagelane_cache.line_mask) | TAG_VALID;
}

static inline bool tag_matches(Tag tag, Tag clean) { return (tag & ~(Tag)TAG_DIRTY) == clean; }

static inline void cache_use_line(Tag *set, uintptr_t address, bool write) {
  Tag wanted = cache_clean_tag(address);
  pagelane_model.counts.of[CACHE_ACCESSES]++;
  if (__builtin_expect(!tag_matches(*set, wanted), false))
    pagelane_cache_promote(set, wanted, write);
  else if (write)
    *set = wanted | TAG_DIRTY;
}

#endif
