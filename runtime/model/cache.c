// Misses, replacement and coherence. A line's set comes from the order in which its page was first
// touched, not from its address, which changes from run to run.
#include "runtime/model/cache.h"

#define NO_LINE UINTPTR_MAX

enum { LEAF_BITS = 18, LEAF_SIZE = 1 << LEAF_BITS, LEAF_COUNT = 1 << 18, LEAST_HINTS = 4096 };

// Code can run before the model starts (ifunc resolvers do). It finds no hint and no sets.
static Way no_way = {.line = NO_LINE};
static Way *no_hints[] = {&no_way};
Cache pagelane_cache = {.hints = no_hints};

// A two-level table from page to frame number. Frames count from 1; 0 is an untouched page.
static uint32_t **frames;
static uint32_t frame_count;

static int64_t way_count(void) {
  const Figures *figures = &pagelane_model.machine.figures;
  return figures->cache.size / figures->cache.line;
}

void pagelane_cache_start(void) {
  const Figures *figures = &pagelane_model.machine.figures;
  int64_t hint_count = LEAST_HINTS;
  while (hint_count < way_count())
    hint_count *= 2;
  Cache cache = {.hints = pagelane_reserve(hint_count * sizeof(Way *)),
                 .hint_mask = hint_count - 1,
                 .line_shift = __builtin_ctzll(figures->cache.line),
                 .ways = pagelane_reserve(way_count() * sizeof(Way)),
                 .sets = way_count() / figures->cache.ways,
                 .line_cycles = timing_bus_cycles(figures, figures->cache.line)};
  for (int64_t i = 0; i < hint_count; i++)
    cache.hints[i] = &no_way;
  for (int64_t i = 0; i < way_count(); i++)
    cache.ways[i] = no_way;
  frames = pagelane_reserve(LEAF_COUNT * sizeof *frames);
  pagelane_cache = cache;
}

static inline Way *find_set(uintptr_t line) {
  const Cache *cache = &pagelane_cache;
  uintptr_t address = line << cache->line_shift, page = address >> FRAME_SHIFT;
  uint32_t **leaf = &frames[(page >> LEAF_BITS) % LEAF_COUNT];
  if (!*leaf)
    *leaf = pagelane_reserve(LEAF_SIZE * sizeof **leaf);
  uint32_t *frame = &(*leaf)[page % LEAF_SIZE];
  if (!*frame)
    *frame = ++frame_count;
  uint64_t number =
      ((uint64_t)(*frame - 1) * FRAME_BYTES + address % FRAME_BYTES) >> cache->line_shift;
  uint64_t set =
      cache->sets & (cache->sets - 1) ? number % cache->sets : number & (cache->sets - 1);
  return cache->ways + set * pagelane_model.machine.figures.cache.ways;
}

// The way that holds `line`, or else the least recently used of its set.
static inline Way *find_way(uintptr_t line) {
  Way *set = find_set(line), *oldest = set;
  for (Way *way = set; way < set + pagelane_model.machine.figures.cache.ways; way++) {
    if (way->line == line)
      return way;
    oldest = way->last_use < oldest->last_use ? way : oldest;
  }
  return oldest;
}

static inline void write_back(Way *way) {
  if (way->dirty)
    bus_post(pagelane_model.machine.figures.cache.line, pagelane_cache.line_cycles);
  way->dirty = false;
}

static inline void use_line(uintptr_t line, bool write) {
  Model *model = &pagelane_model;
  Way *way = find_way(line);
  if (way->line != line) {
    model->counts.of[CACHE_MISSES]++;
    write_back(way);
    way->line = line;
    clock_stall_until(bus_request(model->machine.figures.cache.line, pagelane_cache.line_cycles));
  }
  way->last_use = ++model->counts.of[CACHE_ACCESSES];
  way->dirty |= write;
  pagelane_cache.hints[line & pagelane_cache.hint_mask] = way;
}

void pagelane_cache_search(uintptr_t address, size_t size, bool write) {
  if (!pagelane_cache.sets)
    return;
  int shift = pagelane_cache.line_shift;
  for (uintptr_t line = address >> shift; line <= (address + size - 1) >> shift; line++)
    use_line(line, write);
}

void pagelane_cache_snoop(uintptr_t address, size_t size, bool overwrite) {
  int shift = pagelane_cache.line_shift;
  for (uintptr_t line = address >> shift; line <= (address + size - 1) >> shift; line++) {
    Way *way = find_way(line);
    if (way->line != line)
      continue;
    bool covered = line << shift >= address && (line + 1) << shift <= address + size;
    if (!(overwrite && covered))
      write_back(way);
    if (overwrite)
      *way = no_way;
  }
}

void pagelane_cache_finish(void) {
  for (int64_t i = 0; i < way_count(); i++)
    write_back(&pagelane_cache.ways[i]);
}
