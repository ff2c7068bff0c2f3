// Kernels reach some parts through packed copies. A copy that they only read lasts until other
// elements are needed or its own are written. One that they write goes back after each box.
#include "runtime/tiles/cache_driver.h"

#include "runtime/native/pages.h"
#include "runtime/tiles/cut.h"
#include "runtime/tiles/drivers.h"
#include "runtime/tiles/memory.h"
#include "runtime/tiles/overheads.h"
#include "runtime/tiles/pack.h"
#include "runtime/tiles/tell.h"

#include <stdatomic.h>
#include <unistd.h>

enum { STACK_BYTES = 8 << 10 };

Word pagelane_cache_bytes(Word cache_bytes) {
  static atomic_long known;
  long bytes = cache_bytes ? cache_bytes : atomic_load_explicit(&known, memory_order_relaxed);
  if (!bytes) {
    bytes = sysconf(_SC_LEVEL2_CACHE_SIZE);
    bytes = bytes > 0 ? bytes : USUAL_CACHE_BYTES;
    atomic_store_explicit(&known, bytes, memory_order_relaxed);
  }
  return bytes;
}

static bool needs_loading(const Band *band, const Part *part) {
  return !part->is_scratch &&
         !(part->is_fresh && part_axes(part, band->depth) == (1U << band->depth) - 1);
}

static void provide(CacheDriver *d, int index, const Points *box) {
  const Part *part = &d->call->band->parts[index];
  charge_operations(OVERHEAD_ROW);
  Elements needed, *contents = &d->contents[index];
  if (!part_elements(d->call, part, box, &needed) ||
      (d->filled >> index & 1 && elements_contain(contents, &needed, part->rank)))
    return;
  *contents = needed;
  if (!((d->mutable | d->returned) >> index & 1))
    part_elements(d->call, part, &d->walk.boxes[d->plan->buffers[index].level], contents);
  view_place(&d->views[index], part->rank, contents->first,
             d->memory + d->plan->buffers[index].offset);
  if (needs_loading(d->call->band, part))
    pagelane_pack(d->call, part, contents, &d->views[index], TO_BUFFER);
  d->filled |= 1U << index;
}

static bool overwrites(const CacheDriver *d, const Points *box, int packed) {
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
  CacheDriver *d = driver;
  EACH_BIT (part, d->call->band->viewed[kind] & d->plan->buffered)
    provide(d, (int)part, box);
  d->call->kernels[kind](d->call->captures, box, d->views);
  EACH_BIT (part, d->returned & d->filled)
    pagelane_pack(d->call, &d->call->band->parts[part], &d->contents[part], &d->views[part],
                  TO_ARRAY);
  d->filled &= ~d->returned;
  EACH_BIT (part, d->mutable & d->filled)
    d->filled &= ~((uint32_t)overwrites(d, box, (int)part) << part);
}

static void prepare_view(CacheDriver *d, int index) {
  const Band *band = d->call->band;
  const Part *part = &band->parts[index];
  if (!(d->plan->buffered >> index & 1)) {
    view_show_array(&d->views[index], d->call->values, part);
    return;
  }
  d->views[index].origin = d->memory;
  for (int i = 0; i < part->rank; i++)
    d->views[index].pitches[i] = d->plan->buffers[index].pitches[i];
  d->returned |= (uint32_t)(part->is_written && !part->is_scratch) << index;
  for (const Part *other = band->parts; other < band->parts + band->part_count; other++)
    if (other->is_written && other->array == part->array && other != part)
      d->mutable |= 1U << index;
}

void pagelane_cache_driver_start(CacheDriver *d, const BandCall *call, const CachePlan *plan,
                                 char *memory) {
  d->call = call;
  d->plan = plan;
  d->grid = plan->grid;
  d->memory = memory;
  d->mutable = d->returned = d->filled = 0;
  EACH_BIT (part, call->band->viewed[KERNEL_GENERAL] | call->band->viewed[KERNEL_REGULAR])
    prepare_view(d, (int)part);
}

void pagelane_cache_driver_run(CacheDriver *d, const Points *box) {
  const Band *band = d->call->band;
  d->filled &= ~d->mutable;
  __builtin_memcpy(d->grid.anchors, box->first, sizeof box->first);
  for (bool more = pagelane_walk_within(&d->walk, d->call, &d->grid, box); more;
       more = pagelane_walk_advance(&d->walk)) {
    // Scratch must move all at once, and not when a later box finds that it lacks some elements.
    EACH_BIT (part, d->filled)
      if (band->parts[part].is_scratch && d->plan->buffers[part].level >= d->walk.kept)
        d->filled ^= 1U << part;
    pagelane_cut_tile(d->call, walk_tile(&d->walk), &d->walk.settled, run_box, d);
  }
}

static bool try_run(const BandCall *call, Word cache_bytes) {
  _Alignas(CACHE_LINE) char nearby[STACK_BYTES];
  Job job;
  CachePlan plan;
  pagelane_job_start(&job, call->band, call->values);
  pagelane_plan_for_cache(&plan, &job, cache_bytes);
  charge_operations(OVERHEAD_RUN + (Word)OVERHEAD_PART * call->band->part_count);
  char *memory = plan.bytes <= STACK_BYTES ? nearby : __pagelane_native_alloc(plan.bytes);
  if (!memory)
    return false;
  tell_grid(call, &plan.grid);
  CacheDriver driver;
  Points space = band_space(call);
  pagelane_cache_driver_start(&driver, call, &plan, memory);
  pagelane_cache_driver_run(&driver, &space);
  if (memory != nearby)
    __pagelane_native_free(memory);
  return true;
}

void __pagelane_band_run_in_cache(const BandCall *call, Word cache_bytes) {
  if (!try_run(call, pagelane_cache_bytes(cache_bytes)) && !try_run(call, STACK_BYTES / 2))
    pagelane_out_of_memory(BAND_BUFFERS);
}
