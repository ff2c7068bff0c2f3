// What C and ISPC agree on.
#ifndef PAGELANE_BENCH_SIMD_SIZES_H
#define PAGELANE_BENCH_SIMD_SIZES_H

#define SIDE 256 // of a picture or a grid
#define PERIODS 32
#define SORTED 12

struct Branch {
  unsigned int key;
  int left, right; // -1 if there is none
};

struct Particle {
  float x, y, vx, vy;
};

#ifndef ISPC
typedef struct Branch Branch;
typedef struct Particle Particle;
#endif

#endif
