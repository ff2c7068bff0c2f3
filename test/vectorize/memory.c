// Every way to address memory, private variables included, gives the bits of the scalar loop.
// RUN: %S/Inputs/run-twins %s %t
#include "Inputs/twins.h"

typedef struct Point {
  float x, y, z;
} Point;

typedef struct Mixed {
  double weight;
  int16_t counts[4];
} Mixed;

KERNEL(bytes, d->out.u8[i] = (d->in.u8[i] + d->in.u8[i + 1] + 1) / 2;)
KERNEL(strided, d->out.f64[2 * i + 1] = d->in.f64[3 * i] + d->in.f32[4 * i + 2];)
KERNEL(reversed, d->out.i32[COUNT - i] = d->in.i16[SIZE - 1 - 2 * i];)
KERNEL(scattered, d->out.u64[i * 7 % COUNT] = d->in.u64[d->in.u8[i]];)
KERNEL(stride_at_run_time, d->out.f32[i * (n % 3 + 1)] = d->in.f32[i * (n % 4)];)
KERNEL(int_index, d->out.i32[(int)i + n] = d->in.i32[(unsigned)i + 3U];)
KERNEL(byte_index_wraps,
       d->out.i32[i] = d->in.i32[(uint8_t)(i + n)] + (d->in.i32 + 128)[(int8_t)i];)
KERNEL(masked_index_wraps, d->out.i32[i] = d->in.i32[(i + n) & 1023];)

KERNEL(unsigned_index_wraps_in_inactive_lanes, {
  unsigned before = (unsigned)i - 9;
  if (before < COUNT)
    d->out.i32[before] = d->in.i32[before];
})

KERNEL(one_lane_stores_to_a_fixed_place, {
  if (i == 70)
    d->out.i32[0] = d->in.i32[i];
  if (i == 9)
    d->out.i32[1] = n;
})

KERNEL(struct_copy, ((Point *)d->out.f32)[i] = ((Point *)d->in.f32)[i + 1];)

KERNEL(private_sort, {
  int keys[12] = {0};
  for (int j = 0; j < 5 + n; j++) {
    int key = d->in.i32[i + j], k = j;
    for (; k > 0 && keys[k - 1] > key; k--)
      keys[k] = keys[k - 1];
    keys[k] = key;
  }
  d->out.i32[i] = keys[n] - keys[11];
})

KERNEL(private_struct, {
  Mixed mixed[2] = {{1, {1, 2, 3, 4}}};
  mixed[i & 1].counts[d->in.u8[i] & 3] += 5;
  mixed[n & 1].weight += d->in.f64[i];
  d->out.f64[i] = mixed[0].weight + mixed[d->in.u8[i] >> 7].counts[n & 3];
})

KERNEL(private_text, {
  char text[24];
  snprintf(text, sizeof text, "%ld", i * n);
  d->out.u8[i] = text[strlen(text) / 2];
})
