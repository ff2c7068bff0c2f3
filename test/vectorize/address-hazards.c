// Vectors reach no further than the scalar loop: not over the edge of a mapping, not into what is
// read-only, and not to where an index would be had it not wrapped or had it 32 bits.
// RUN: %S/Inputs/run-twins %s %t
#define EVERY_TRIP_COUNT
#include "Inputs/twins.h"

#include <sys/mman.h>
#include <unistd.h>

enum { ISLAND = 1 << 16 }; // bytes, a whole number of pages anywhere
static const long GIB = 1L << 30;

// A sparse mapping, in which all but a few islands faults. The first has `start` and `end`, and is
// writable up to `seal`.
static uint8_t *origin, *start, *seal, *end;

static void make_island(uint8_t *centre) {
  if (mprotect(centre - ISLAND, 2L * ISLAND, PROT_READ | PROT_WRITE))
    abort();
  for (long i = -ISLAND; i < ISLAND; i++)
    centre[i] = (uint8_t)(i * 7 + i / 251 + (centre - origin) / GIB);
}

__attribute__((constructor(102))) static void map_islands(void) {
  uint8_t *all =
      mmap(NULL, 10 * GIB, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (all == MAP_FAILED)
    abort();
  origin = all + 5 * GIB;
  for (long place = -4; place <= 4; place += 2)
    make_island(origin + place * GIB);
  start = origin - ISLAND, seal = origin, end = origin + ISLAND;
  if (mprotect(seal, ISLAND, PROT_READ))
    abort();
}

#define AT(Type, place) ((Type *)(place))

KERNEL(bytes_up_to_the_end, d->out.u8[i] = end[i - hi];)
KERNEL(words_up_to_the_end, d->out.u64[i] = AT(uint64_t, end)[i - hi];)
KERNEL(down_to_the_start, d->out.i32[i] = AT(int32_t, start)[hi - 1 - i];)
KERNEL(gaps_beyond_the_end, d->out.i32[i] = AT(int32_t, end)[3 * (i - hi) + 2];)
KERNEL(gaps_before_the_start, d->out.i16[i] = AT(int16_t, start)[2 * (hi - 1 - i)];)
KERNEL(members_up_to_the_end,
       d->out.i32[i] = AT(int32_t, end)[4 * (i - hi) + 2] + AT(int32_t, end)[4 * (i - hi) + 3];)

// The data decide, so that no narrower range can stand in for the mask.
KERNEL(inactive_beyond_the_end, if (i + (d->in.u8[i] & 1) < 70 + n) d->out.u8[i] = end[i - 70 - n];)
KERNEL(inactive_before_the_start,
       if (i - (d->in.u8[i] & 1) >= 70 + n) d->out.i32[i] = AT(int32_t, start)[i - 70 - n];)
KERNEL(inactive_with_wild_indices,
       if (d->in.u8[i] < 99) d->out.i32[i] = AT(int32_t, start)[(d->in.u8[i] / 99 << 20) + i];)

KERNEL(inactive_on_a_read_only_page, {
  if (i + (d->in.u8[i] & 1) < 70 + n) {
    AT(int16_t, seal)[i - 70 - n] = d->in.i16[i];
    AT(int32_t, start)[i] = n;
  }
})

KERNEL(scan_that_stops_at_the_end, {
  int sum = 0;
  for (long j = i - hi; j < 0 && j < i - hi + (d->in.u8[i] & 7); j++)
    sum += AT(int32_t, end)[j] & 255;
  d->out.i32[i] = sum;
})

KERNEL(signed_index_of_far_elements,
       d->out.i32[i] = AT(int32_t, origin)[(d->in.u8[i] % 5 - 2) * (1 << 29) + d->in.i32[i]];)
KERNEL(unsigned_index_of_far_bytes,
       d->out.u8[i] = origin[((uint32_t)d->in.u8[i] << 31) + d->in.u8[i + 1]];)
KERNEL(far_stride,
       if (d->in.u8[i] && i - lo < 3) d->out.i32[i] = AT(int32_t, origin)[(i - lo) << 29];)
KERNEL(int_index_wraps, d->out.u8[i] = origin[(int32_t)(i + INT32_MAX - 70 - n)];)
KERNEL(unsigned_index_wraps, d->out.u8[i] = origin[(uint32_t)i - 70 - n];)

KERNEL(far_scatter, {
  int32_t *place = &AT(int32_t, origin)[(d->in.u8[i] & 1 ? 1 << 30 : -(1 << 29)) + (int)i + 2000];
  *place = d->in.i32[i] + n;
  d->out.i32[i] = place[n >> 3];
})

KERNEL(byte_counter, d->out.u8[i] = start[(uint8_t)(i + 40L * n)] + seal[(int8_t)(n - i)];)
KERNEL(byte_counter_in_strides, d->out.i32[i] = AT(int32_t, start)[(uint8_t)(i * 2 + n)];)
KERNEL(short_counter, d->out.i16[i] = AT(int16_t, origin)[(int16_t)(i + INT16_MAX - 70 - n)];)
KERNEL(modular_indices, d->out.u8[i] = start[(i + n) % 64] + start[(i + n) & 15] + start[i % 37];)
KERNEL(ring_of_a_whole_step, d->out.u8[i] = start[(i + n) & 255] + start[(i * 64 + n) & 511];)

KERNEL(byte_counter_in_an_inner_loop, {
  uint8_t sum = 0;
  for (uint8_t j = i + 200; j != (uint8_t)(i + 200 + n); j++)
    sum += start[j];
  d->out.u8[i] = sum;
})
