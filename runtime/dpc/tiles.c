// Orders a log of sweeps so that several pass over each part of a domain while it is in the cache.
//
// A sweep needs the one before it only within `reach` slices. So each thread first works through a
// trapezoid over its share, as a slanted wavefront. After a barrier it fills the triangle that is
// left at its lower edge, where the domain also wraps around:
//
//   level 2   22 ......  22 22  ...... 22
//   level 1   2 ........  2 2  ........ 2      . trapezoid, 2 triangle
//   level 0   ...........     ...........
#include "pagelane/dpc_runtime.h"

#include <stdbool.h>
#include <unistd.h>

enum { LEAST_DEPTH = 8, LEAST_TILE = 2048, LEAST_SLICES_PER_THREAD = 8 };

static void choose_slices(__dpc_tiling *tiling, long reach, long ring_reach, int threads) {
  tiling->depth = tiling->count;
  if (tiling->slice > 1 && tiling->size / tiling->slice < LEAST_SLICES_PER_THREAD * threads) {
    tiling->slice = 1;
    tiling->depth = 1;
  }
  // Slices of VPs start at whole vectors, so the last may be short, and count for nothing.
  bool is_ragged = tiling->slice == 1;
  if (is_ragged) {
    tiling->slice = __dpc_least_chunk;
    ring_reach += reach;
    reach = 0;
  }
  tiling->slices = (tiling->size + tiling->slice - 1) / tiling->slice;
  tiling->reach =
      reach + (ring_reach + tiling->slice - 1) / tiling->slice + (is_ragged && ring_reach);
}

void __dpc_start_tiles(__dpc_tiling *tiling, int thread, int threads, int count, long size,
                       long slice, long reach, long ring_reach, long bytes, long cache_bytes) {
  *tiling =
      (__dpc_tiling){.level = -1, .count = count, .threads = threads, .size = size, .slice = slice};
  choose_slices(tiling, reach, ring_reach, threads);
  tiling->position = tiling->first = tiling->slices * thread / threads;
  tiling->last = tiling->slices * (thread + 1) / threads;
  static _Thread_local long second_level_bytes; // asking costs microseconds in a virtual machine
  if (!cache_bytes && !second_level_bytes)
    second_level_bytes = __dpc_greater(sysconf(_SC_LEVEL2_CACHE_SIZE), 256 << 10);
  long share = tiling->slices / threads;
  long fitting = (cache_bytes ? cache_bytes : second_level_bytes) * 3 / 4 / (bytes * tiling->slice);
  tiling->width = fitting >= share
                      ? tiling->slices
                      : __dpc_greater(fitting / 4, (LEAST_TILE - 1) / tiling->slice + 1);
  if (!tiling->reach)
    return;
  tiling->depth = __dpc_lesser(tiling->depth, share / (2 * tiling->reach) + 1);
  // Where few slices fit, the next cache level still beats memory.
  if (fitting < share)
    tiling->depth = __dpc_lesser(
        tiling->depth, __dpc_greater((fitting - tiling->width) / tiling->reach - 1, LEAST_DEPTH));
}

// A triangle's level has two halves, which lie apart where the domain wraps.
static void advance(__dpc_tiling *tiling) {
  long depth = __dpc_lesser(tiling->depth, tiling->count - tiling->done);
  if (++tiling->level < (tiling->in_triangle ? 2 * depth : depth))
    return;
  tiling->level = 0;
  if (!tiling->in_triangle && (tiling->position += tiling->width) < tiling->last)
    return;
  __dpc_barrier(&(__dpc_team){.threads = tiling->threads});
  tiling->in_triangle = !tiling->in_triangle && depth + tiling->lead > 1 && tiling->reach;
  tiling->position = tiling->first;
  if (!tiling->in_triangle)
    tiling->done += depth;
}

int __dpc_next_tile(__dpc_tiling *tiling) {
  while (tiling->done < tiling->count && (advance(tiling), tiling->done < tiling->count)) {
    long level = tiling->in_triangle ? tiling->level / 2 : tiling->level;
    long slant = (level + tiling->lead) * tiling->reach, start, stop;
    if (!tiling->in_triangle) {
      start = __dpc_greater(tiling->position - slant, tiling->first + slant);
      stop = __dpc_lesser(tiling->position + tiling->width, tiling->last) - slant;
    } else {
      long edge = tiling->first || tiling->level % 2 ? tiling->first : tiling->slices;
      start = tiling->level % 2 ? edge : edge - slant;
      stop = start + slant;
    }
    tiling->sweep = tiling->done + level;
    tiling->start = start * tiling->slice;
    tiling->stop = __dpc_lesser(stop * tiling->slice, tiling->size);
    if (tiling->start < tiling->stop)
      return true;
  }
  return false;
}
