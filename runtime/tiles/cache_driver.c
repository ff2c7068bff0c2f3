// Runs a band on a machine that has only caches. Kernels write to the arrays themselves, and read
// some parts from packed copies, which last until other elements are needed or theirs are written.
#include "runtime/tiles/cache_plan.h"
#include "runtime/tiles/cut.h"
#include "runtime/tiles/drivers.h"
#include "runtime/tiles/memory.h"
#include "runtime/tiles/overheads.h"
#include "runtime/tiles/pack.h"
#include "runtime/tiles/walk.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { STACK_BYTES = 8 << 10 };

typedef struct Driver {
  const BandCall *call;
  CachePlan plan;
  TileWalk walk;
  char *memory;
  uint32_t mutable; // the packed parts whose arrays are written
  uint32_t filled;
  Elements contents[BAND_MAX_PARTS];
  View views[BAND_MAX_PARTS];
} Driver;

static Word second_level_bytes(void) {
  static atomic_long known;
  long bytes = atomic_load_explicit(&known, memory_order_relaxed);
  if (!bytes) {
    bytes = sysconf(_SC_LEVEL2_CACHE_SIZE);
    bytes = bytes > 0 ? bytes : USUAL_CACHE_BYTES;
    atomic_store_explicit(&known, bytes, memory_order_relaxed);
  }
  return bytes;
}

static void provide(Driver *d, int index, const Points *box) {
  const Part *part = &d->call->band->parts[index];
  charge_operations(OVERHEAD_ROW);
  Elements needed, *contents = &d->contents[index];
  if (!part_elements(d->call, part, box, &needed) ||
      (d->filled >> index & 1 && elements_contain(contents, &needed, part->rank)))
    return;
  *contents = needed;
  if (!(d->mutable >> index & 1))
    part_elements(d->call, part, &d->walk.boxes[d->plan.buffers[index].level], contents);
  view_place(&d->views[index], part->rank, contents->first,
             d->memory + d->plan.buffers[index].offset);
  if (!part->is_scratch)
    pagelane_pack(d->call->values, part, contents, &d->views[index]);
  d->filled |= 1U << index;
}

static bool overwrites(const Driver *d, const Points *box, int packed) {
  const Band *band = d->call->band;
  Elements written;
  for (const Part *part = band->parts; part < band->parts + band->part_count; part++)
    if (part->is_written && part->array == band->parts[packed].array &&
        part_elements(d->call, part, box, &written) &&
        elements_meet(&written, &d->contents[packed], part->rank))
      return true;
  return false;
}

static void run_box(void *driver, KernelKind kind, const Points *box) {
  Driver *d = driver;
  EACH_BIT (part, d->call->band->viewed[kind] & d->plan.buffered)
    provide(d, (int)part, box);
  d->call->kernels[kind](d->call->captures, box, d->views);
  EACH_BIT (part, d->mutable & d->filled)
    d->filled &= ~((uint32_t)overwrites(d, box, (int)part) << part);
}

static void prepare_view(Driver *d, int index) {
  const Band *band = d->call->band;
  const Part *part = &band->parts[index];
  if (!(d->plan.buffered >> index & 1)) {
    view_show_array(&d->views[index], d->call->values, part);
    return;
  }
  d->views[index].origin = d->memory;
  for (int i = 0; i < part->rank; i++)
    d->views[index].pitches[i] = d->plan.buffers[index].pitches[i];
  for (const Part *other = band->parts; other < band->parts + band->part_count; other++)
    if (other->is_written && other->array == part->array && !part->is_scratch)
      d->mutable |= 1U << index;
}

static void run_tiles(Driver *d, char *memory) {
  const Band *band = d->call->band;
  d->memory = memory;
  d->mutable = d->filled = 0;
  EACH_BIT (part, band->viewed[KERNEL_GENERAL] | band->viewed[KERNEL_REGULAR])
    prepare_view(d, (int)part);
  for (bool more = pagelane_walk_start(&d->walk, d->call, &d->plan.grid); more;
       more = pagelane_walk_advance(&d->walk)) {
    // Scratch must move all at once, and not when a later box finds that it lacks some elements.
    EACH_BIT (part, d->filled)
      if (band->parts[part].is_scratch && d->plan.buffers[part].level >= d->walk.kept)
        d->filled ^= 1U << part;
    pagelane_cut_tile(d->call, walk_tile(&d->walk), &d->walk.settled, run_box, d);
  }
}

static bool try_run(const BandCall *call, Word cache_bytes) {
  _Alignas(CACHE_LINE) char nearby[STACK_BYTES];
  Driver d;
  d.call = call;
  pagelane_plan_for_cache(&d.plan, call->band, call->values, cache_bytes);
  charge_operations(OVERHEAD_RUN + (Word)OVERHEAD_PART * call->band->part_count);
  char *memory = d.plan.bytes <= STACK_BYTES ? nearby : aligned_alloc(CACHE_LINE, d.plan.bytes);
  if (!memory)
    return false;
  run_tiles(&d, memory);
  if (memory != nearby)
    free(memory);
  return true;
}

void __pagelane_band_run_in_cache(const BandCall *call, Word cache_bytes) {
  if (try_run(call, cache_bytes ? cache_bytes : second_level_bytes()) ||
      try_run(call, STACK_BYTES / 2))
    return;
  (void)fputs("pagelane: out of memory for the buffers of a staged nest\n", stderr);
  abort();
}
