/* What translated DPC calls. Programs do not use this header themselves. */
#ifndef PAGELANE_DPC_RUNTIME_H
#define PAGELANE_DPC_RUNTIME_H

/* The frontend finds these types, and the stand-ins for neighbours, by name. */
typedef long __dpc_long;
typedef unsigned char __dpc_flag;
typedef char *__dpc_address;
typedef struct __dpc_probe __dpc_probe;
long __dpc_ring_offset(long offset);
long __dpc_grid_offset(long offset, ...);

/* Markers for the passes. */
void __pagelane_vp_loop(void);
void __pagelane_team(int threads);
void __pagelane_fold(int op, int bits, int is_signed, void *variable, long long value);
void __pagelane_planes(const void *shown, ...);
void __pagelane_remark(int kind, const char *text);

/* A member is a set of planes, one for each scalar in it. The scalar at byte `offset` of VP `id`
   is element `id` of the plane at `data + offset * pitch`. */
typedef struct __dpc_member {
  char *data, *spare;
} __dpc_member;

/* A domain of fewer than three dimensions has leading extents of 1. */
typedef struct __dpc_domain {
  long extent[3];
  long member_count;
  __dpc_member *members;
  struct __dpc_frame *free_frames;
  /* If it is spread: over how many nodes, and this one's VPs if they are consecutive. */
  struct __dpc_spread *spread;
  long nodes, first, last;
  long pins; /* addresses of members that serial code now holds */
} __dpc_domain;

typedef struct __dpc_shape {
  long extent[3], size, pitch;
} __dpc_shape;

enum {
  __dpc_first_vp = 4096, /* a pointer to a VP is this plus its ID */
  __dpc_least_chunk = 64,
  __dpc_most_chunk = 1024
};

static const long __dpc_no_vp __attribute__((__unused__)) = (long)(-1UL / 2);

int __dpc_create(__dpc_domain *domain, __dpc_member *members, long member_count, const long *bytes,
                 long extent0, long extent1, long extent2);
void __dpc_destroy(__dpc_domain *domain);
void __dpc_out_of_memory(void) __attribute__((__noreturn__));
void *__dpc_allocate(unsigned long bytes); /* for free() */
void __dpc_need_spare(__dpc_domain *domain, long index);
/* While the domain is pinned, a block leaves each member in the planes where it found it. */
char **__dpc_note_planes(__dpc_domain *domain);
void __dpc_restore_planes(__dpc_domain *domain, char **planes);
/* Memory for what a block keeps across cuts; the domain holds it for the next block. */
char *__dpc_borrow_frame(__dpc_domain *domain, long bytes);
void __dpc_return_frame(__dpc_domain *domain, char *frame);

/* A run is a range of VPs, from `lo` to before `*hi`, in which each neighbour lies at a fixed
   distance. Each function that takes `hi` shortens the run as it needs. */
typedef struct __dpc_row {
  long index0, index1, start; /* the last coordinate is ID - start */
} __dpc_row;

/* One thread's part in a block: from `first` up to `last`, `piece` VPs at a time with a `gap` after
   each. With `turns`, each thread gets about that many pieces. Where there are gaps, a piece is a
   power of two. Reductions go a `chunk` at a time. */
typedef struct __dpc_team {
  int thread, threads;
  long first, last, piece, gap, chunk;
} __dpc_team;

int __dpc_available_threads(long size);
void __dpc_fork(void (*body)(void *), void *context, int threads);
void __dpc_join(__dpc_team *team, long size, long chunk, int turns);
void __dpc_wait_for_team(void);
char *__dpc_borrow_team_frame(const __dpc_team *team, __dpc_domain *domain, long bytes);
/* Gives back `room`, if any, and borrows `bytes` for each VP, if that is above zero. */
char *__dpc_resize_room(const __dpc_team *team, __dpc_domain *domain, char *room, long bytes);

/* Time tiling. A slice is the VPs that share a first coordinate. */
typedef struct __dpc_tiling {
  long sweep, start, stop; /* the next tile: one of the logged sweeps, on these VPs */
  long size, slice, slices, reach, first, last, width, position, count, done, depth, level;
  int threads, in_triangle;
  /* On nodes: the first of this node's VPs, and the levels by which tiles keep off its edges. */
  long origin, lead;
  const __dpc_team *team; /* that runs the tile */
  int is_plain;           /* the sweeps are steps like any other */
  int begins_step;        /* its wants come first */
} __dpc_tiling;

/* A sweep needs earlier ones up to `reach` slices and `ring_reach` VPs away. `bytes` is what one VP
   uses, and `cache_bytes` is 0 to ask the system. */
void __dpc_start_tiles(__dpc_tiling *tiling, int thread, int threads, int count, long size,
                       long slice, long reach, long ring_reach, long bytes, long cache_bytes);
int __dpc_next_tile(__dpc_tiling *tiling);

/* The checks of --lockstep. `id` is negative outside any one VP. */
long __dpc_check_index(long index, long bound, long id, const char *file, int line);
void __dpc_begin_independent(void);
void __dpc_end_independent(void);
void *__dpc_touch(const volatile void *address, long bytes, int stores, long id, const char *file,
                  int line);

#include "dpc_nodes.h"

/* No macro may stand for these: a preprocessed .dpc file gets this header unexpanded. */
#pragma clang attribute push(__attribute__((__always_inline__)), apply_to = function)
#pragma clang attribute(__attribute__((__nodebug__)), apply_to = hasType(functionType))

static __inline__ long __dpc_lesser(long a, long b) { return a < b ? a : b; }
static __inline__ long __dpc_greater(long a, long b) { return a > b ? a : b; }

/* An odd multiple of 16, so that planes are aligned yet fall into different cache sets. */
static __inline__ long __dpc_pitch(long size) {
  return size < 16 ? size : ((size + 15) & -16L) | 16;
}

static __inline__ __dpc_shape __dpc_shape_of(long extent0, long extent1, long extent2) {
  long size = extent0 * extent1 * extent2;
  __dpc_shape shape = {{extent0, extent1, extent2}, size, __dpc_pitch(size)};
  return shape;
}

static __inline__ long __dpc_wrap(long index, long extent) {
  index += index < 0 ? extent : index >= extent ? -extent : 0;
  if (__builtin_expect((unsigned long)index < (unsigned long)extent, 1))
    return index;
  index %= extent;
  return index < 0 ? index + extent : index;
}

/* In this form the vectorizer sees that lanes are adjacent, except in the step that wraps. */
static __inline__ long __dpc_move(long index, long offset, long extent) {
  unsigned long moved = (unsigned long)(index + __dpc_wrap(offset, extent));
  return (long)__builtin_elementwise_min(moved, moved - (unsigned long)extent);
}

static __inline__ long __dpc_neighbor(__dpc_shape shape, long index0, long index1, long index2) {
  long row = __dpc_wrap(index0, shape.extent[0]) * shape.extent[1];
  row += __dpc_wrap(index1, shape.extent[1]);
  return row * shape.extent[2] + __dpc_wrap(index2, shape.extent[2]);
}

static __inline__ __dpc_row __dpc_row_of(__dpc_shape shape, long lo, long *hi) {
  long number = (long)((unsigned long)lo / (unsigned long)shape.extent[2]);
  __dpc_row row = {0, number, number * shape.extent[2]};
  if (shape.extent[0] != 1) {
    row.index0 = (long)((unsigned long)number / (unsigned long)shape.extent[1]);
    row.index1 = number - row.index0 * shape.extent[1];
  }
  *hi = __dpc_lesser(*hi, row.start + shape.extent[2]);
  return row;
}

/* How many rows, from this one, have the neighbour `offset` rows away at the same distance. */
static __inline__ long __dpc_rows_to_edge(__dpc_shape shape, __dpc_row row, long offset) {
  return shape.extent[1] - __dpc_wrap(row.index1 + offset, shape.extent[1]);
}

/* How many whole rows to take together: if their edges are runs of their own, few enough that those
   stay in the cache. */
static __inline__ long __dpc_band(__dpc_shape shape, __dpc_row row, long first, long stop,
                                  int has_edges) {
  long rows = (has_edges ? __dpc_lesser(stop - first, 8192) : stop - first) / shape.extent[2];
  return first != row.start || !rows ? 1 : __dpc_lesser(rows, __dpc_rows_to_edge(shape, row, 0));
}

static __inline__ long __dpc_ring_distance(__dpc_shape shape, long offset, long lo, long *hi) {
  long place = __dpc_wrap(lo + offset, shape.size);
  *hi = __dpc_lesser(*hi, lo + shape.size - place);
  return place - lo;
}

static __inline__ long __dpc_grid_distance(__dpc_shape shape, __dpc_row row, long offset0,
                                           long offset1, long offset2, long lo, long *hi) {
  long column = __dpc_wrap(lo - row.start + offset2, shape.extent[2]);
  *hi = __dpc_lesser(*hi, lo + shape.extent[2] - column);
  return __dpc_neighbor(shape, row.index0 + offset0, row.index1 + offset1, 0) + column - lo;
}

/* The first VP whose leading index is `index + after`, in a domain taken to have this rank. */
static __inline__ long __dpc_slice_start(__dpc_shape shape, int rank, int after, long index) {
  long slice = rank == 1 ? 1 : rank == 2 ? shape.extent[2] : shape.extent[1] * shape.extent[2];
  long extent = rank == 1 ? shape.size : shape.extent[3 - rank];
  return index < 0 ? 0 : index >= extent ? shape.size : (index + after) * slice;
}

/* Makes each column within `reach` of an edge a run of its own. */
static __inline__ void __dpc_split_margin(__dpc_shape shape, long column, long reach, long lo,
                                          long *hi) {
  long inside = column < reach ? 0 : shape.extent[2] - reach - column;
  *hi = __dpc_lesser(*hi, lo + __dpc_greater(inside, 1));
}

/* Ends the run, which starts at `column`, just before or after the column `border`. Gives that. */
static __inline__ long __dpc_split(long column, long border, int before, int after, long lo,
                                   long *hi) {
  if (border >= column && border - column < *hi - lo) {
    if (before && border > column)
      *hi = lo + (border - column);
    else if (after)
      *hi = lo + (border - column) + 1;
  }
  return border;
}

static __inline__ unsigned long long __dpc_scramble(unsigned long long bits) {
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9ULL;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111ebULL;
  return bits ^ bits >> 31;
}

/* Each VP has a SplitMix64 sequence of its own, which starts at a hash of the seed and its ID. */
static __inline__ double __dpc_random(unsigned long long seed, unsigned long long n, long id) {
  const unsigned long long step = 0x9e3779b97f4a7c15ULL;
  unsigned long long start = __dpc_scramble(__dpc_scramble(seed + step) + step * (unsigned long)id);
  union {
    unsigned long long bits;
    double value;
  } one_to_two = {__dpc_scramble(start + step * n) >> 12 | 0x3ff0000000000000ULL};
  return one_to_two.value - 1;
}

/* `weight` estimates one VP's operations between two barriers. */
static __inline__ int __dpc_threads(long size, double weight) {
  const double worth_a_barrier = 150000;
  return (double)size * weight <= worth_a_barrier ? 1 : __dpc_available_threads(size);
}

static __inline__ long __dpc_chunk(long size, int threads) {
  long chunk = __dpc_most_chunk;
  while (threads > 1 && chunk > __dpc_least_chunk && size < chunk * threads * 16)
    chunk /= 2;
  return chunk;
}

static __inline__ __dpc_team __dpc_team_of(int threads, long size, long chunk, int turns) {
  __dpc_team alone = {0, 1, 0, size, size, 0, chunk}, member = alone;
  if (threads == 1)
    return alone;
  __dpc_join(&member, size, chunk, turns);
  return member;
}

static __inline__ long __dpc_after(const __dpc_team *team, long start, long length) {
  return start + length + ((start + length) & (team->piece - 1) ? 0 : team->gap);
}

static __inline__ void __dpc_barrier(const __dpc_team *team) {
  if (team->threads > 1)
    __dpc_wait_for_team();
}

static __inline__ void __dpc_swap(char **data, char **spare) {
  char *old = *data;
  *data = *spare;
  *spare = old;
}

#pragma clang attribute pop

#endif
