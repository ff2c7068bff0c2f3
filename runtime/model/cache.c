// Page numbering, replacement and coherence. A line's set comes from the order in which its page
// was first touched, not from its address, which changes from run to run.
#include "runtime/model/cache.h"

#include "runtime/model/timeline.h"

#include <string.h>

enum { LEAF_SIZE = 1 << 18, LEAF_COUNT = 1 << 18 };

// This makes the linker start a page with the program's own zeroed variables, so that their lines
// and sets do not depend on how much code and description comes before them.
_Alignas(FRAME_BYTES) Cache pagelane_cache;

// A two-level table from page to frame number. Frames count from 1; 0 is an untouched page.
static uint32_t **frames;
static uint32_t frame_count;

// Constructors run on the system's stack, which starts at a random place in its page. The cache
// sees it at this fixed address instead, where no program has memory.
enum { CALLERS_BYTES = 1 << 16 }; // above the frame that starts the cache
static const uintptr_t steady_stack = (uintptr_t)1 << 47;
static uintptr_t system_stack, system_stack_bytes;

static uintptr_t steady_address(uintptr_t address) {
  uintptr_t offset = address - system_stack;
  return offset < system_stack_bytes ? steady_stack + offset : address;
}

// What an access costs while the bus is idle. A miss is dirty if the line that it displaces is.
typedef enum Outcome { HIT, CLEAN_MISS, DIRTY_MISS, OUTCOMES } Outcome;
static struct {
  int64_t stalls, ideal_stalls, bytes, bus_cycles;
} idle_costs[OUTCOMES];

static void price_miss(Outcome outcome, int lines_written) {
  const Figures *figures = &pagelane_model.machine.figures;
  int64_t cycles = pagelane_cache.line_cycles;
  idle_costs[outcome].stalls = timing_transfer_end(figures, 0, lines_written * cycles, cycles);
  idle_costs[outcome].ideal_stalls = timing_transfer_end(figures, 0, 0, 0);
  idle_costs[outcome].bytes = (1 + lines_written) * figures->cache.line;
  idle_costs[outcome].bus_cycles = (1 + lines_written) * cycles;
}

void pagelane_cache_start(void) {
  const Figures *figures = &pagelane_model.machine.figures;
  Cache *cache = &pagelane_cache;
  cache->ways = figures->cache.ways;
  cache->sets = figures->cache.size / figures->cache.line / figures->cache.ways;
  cache->tags = pagelane_reserve(cache->sets * cache->ways * sizeof(Tag));
  cache->line_mask = figures->cache.line - 1;
  cache->line_shift = __builtin_ctzll(figures->cache.line);
  cache->line_cycles = timing_bus_cycles(figures, figures->cache.line);
  price_miss(CLEAN_MISS, 0);
  price_miss(DIRTY_MISS, 1);
  system_stack_bytes = pagelane_stack_limit() + CALLERS_BYTES;
  system_stack = (uintptr_t)__builtin_frame_address(0) + CALLERS_BYTES - system_stack_bytes;
  frames = pagelane_reserve(LEAF_COUNT * sizeof *frames);
}

static uint64_t frame_of(uintptr_t address) {
  uintptr_t page = address >> FRAME_SHIFT;
  uint32_t **leaf = &frames[page / LEAF_SIZE % LEAF_COUNT];
  if (!*leaf)
    *leaf = pagelane_reserve(LEAF_SIZE * sizeof **leaf);
  uint32_t *frame = &(*leaf)[page % LEAF_SIZE];
  if (!*frame)
    *frame = ++frame_count;
  return *frame - 1;
}

static Tag *find_set(uintptr_t address) {
  const Cache *cache = &pagelane_cache;
  if (cache_is_near(address, 1))
    return cache_near_set(address);
  uint64_t page_lines = FRAME_BYTES >> cache->line_shift;
  uint64_t first = frame_of(address) * page_lines % cache->sets;
  if (first + page_lines <= cache->sets)
    *cache_recent_page(address) =
        (RecentPage){address | (FRAME_BYTES - 1), cache->tags + first * cache->ways};
  return cache->tags +
         (first + (address % FRAME_BYTES >> cache->line_shift)) % cache->sets * cache->ways;
}

static void note_line_on_bus(void) {
  int64_t end = pagelane_model.bus_free;
  pagelane_timeline_add(TRACK_LINE, end - pagelane_cache.line_cycles, end);
}

static void write_back(Tag tag) {
  if (!(tag & TAG_DIRTY))
    return;
  bus_post(pagelane_model.machine.figures.cache.line, pagelane_cache.line_cycles);
  note_line_on_bus();
}

static __attribute__((noinline)) void charge_any_miss(Tag displaced) {
  write_back(displaced);
  Moment end = bus_request(pagelane_model.machine.figures.cache.line, pagelane_cache.line_cycles);
  note_line_on_bus();
  pagelane_timeline_add(TRACK_STALL, clock_now().real, end.real);
  clock_stall_until(end);
  pagelane_timeline_open(end.real, idle_costs[DIRTY_MISS].stalls);
}

// The usual miss finds the bus idle, and ends in the same slice of the timeline as the last.
static void charge(bool missed, Tag displaced) {
  Model *model = &pagelane_model;
  int64_t *count = model->counts.of, now = clock_now().real;
  count[CACHE_MISSES] += missed;
  if (model->bus_free <= now && now < pagelane_timeline.open_until) {
    Outcome outcome = (Outcome)(missed << (displaced & TAG_DIRTY));
    count[STALLS] += idle_costs[outcome].stalls;
    count[IDEAL_STALLS] += idle_costs[outcome].ideal_stalls;
    count[OFFCHIP_BYTES] += idle_costs[outcome].bytes;
    pagelane_timeline.open->cycles[TRACK_STALL] += idle_costs[outcome].stalls;
    pagelane_timeline.open->cycles[TRACK_LINE] += idle_costs[outcome].bus_cycles;
  } else if (missed) {
    charge_any_miss(displaced);
  }
}

// Moves the ways back by one until the wanted line comes out. Two streams often take turns in a
// set; past that, nothing branches on where the line is, which irregular programs make random.
static inline __attribute__((always_inline)) void promote(Tag *set, Tag wanted, bool write,
                                                          uint64_t ways) {
  Tag displaced = *set;
  if (ways > 1 && tag_matches(set[1], wanted)) {
    set[0] = set[1] | write;
    set[1] = displaced;
    return;
  }
  for (Tag *way = set + 1; way < set + ways; way++) {
    Tag older = *way;
    bool found = tag_matches(displaced, wanted);
    *way = __builtin_unpredictable(found) ? older : displaced;
    displaced = __builtin_unpredictable(found) ? displaced : older;
  }
  bool found = tag_matches(displaced, wanted);
  *set = wanted | (found ? displaced & TAG_DIRTY : 0) | write;
  charge(!found, displaced);
}

// The commonest associativities get unrolled code.
void pagelane_cache_promote(Tag *set, Tag wanted, bool write) {
  if (pagelane_cache.ways == 4)
    promote(set, wanted, write, 4);
  else if (pagelane_cache.ways == 8)
    promote(set, wanted, write, 8);
  else
    promote(set, wanted, write, pagelane_cache.ways);
}

#define EACH_LINE(line, address, size)                                                             \
  for (uintptr_t line = (address) & ~pagelane_cache.line_mask; line < (address) + (size);          \
       line += pagelane_cache.line_mask + 1)

void pagelane_cache_access_lines(uintptr_t address, size_t size, bool write) {
  // An ifunc resolver runs before the model starts.
  if (!frames)
    return;
  address = steady_address(address);
  EACH_LINE (line, address, size)
    cache_use_line(find_set(line), line, write);
}

static void snoop_line(uintptr_t line, bool overwrite, bool wholly) {
  Tag *way = find_set(line), *end = way + pagelane_cache.ways, clean = cache_clean_tag(line);
  while (way < end && !tag_matches(*way, clean))
    way++;
  if (way == end)
    return;
  if (!(overwrite && wholly))
    write_back(*way);
  *way = clean;
  if (overwrite) {
    memmove(way, way + 1, (end - way - 1) * sizeof *way);
    end[-1] = 0;
  }
}

void pagelane_cache_snoop(uintptr_t address, size_t size, bool overwrite) {
  address = steady_address(address);
  EACH_LINE (line, address, size)
    snoop_line(line, overwrite,
               line >= address && line + pagelane_cache.line_mask < address + size);
}

void pagelane_cache_finish(void) {
  for (uint64_t i = 0; i < pagelane_cache.sets * pagelane_cache.ways; i++)
    if (pagelane_cache.tags[i] & TAG_DIRTY)
      pagelane_model.counts.of[OFFCHIP_BYTES] += pagelane_model.machine.figures.cache.line;
}
