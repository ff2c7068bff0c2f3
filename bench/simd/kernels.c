// The kernels as plain C, each one `omp simd` loop.
#include "kernels.h"

#include <math.h>
#include <stdlib.h>

static int row_of(int i) { return i / SIDE; }

void escape(int n, int limit, int *counts) {
#pragma omp simd
  for (int i = 0; i < n; i++) {
    float re = (i % SIDE) * (3.0F / SIDE) - 2, im = row_of(i) * (2.0F / SIDE) - 1;
    float x = 0, y = 0;
    int count = 0;
    for (; count < limit && x * x + y * y <= 4; count++) {
      float next_x = x * x - y * y + re;
      y = 2 * x * y + im;
      x = next_x;
    }
    counts[i] = count;
  }
}

// Solves x^5 + x = target.
void newton(int n, int limit, const double *targets, double *roots) {
#pragma omp simd
  for (int i = 0; i < n; i++) {
    double target = targets[i], x = target;
    for (int k = 0; k < limit; k++) {
      double fourth = x * x * (x * x), step = (fourth * x + x - target) / (5 * fourth + 1);
      x -= step;
      if (fabs(step) < 1e-12)
        break;
    }
    roots[i] = x;
  }
}

void collatz(int n, const uint32_t *seeds, int *steps) {
#pragma omp simd
  for (int i = 0; i < n; i++) {
    int count = 0;
    for (uint32_t x = (seeds[i] >> 16) + 1; x != 1; count++)
      x = x & 1 ? 3 * x + 1 : x >> 1;
    steps[i] = count;
  }
}

// A ring, a ball and the floor.
static float distance_to_scene(float x, float y, float z) {
  float around = sqrtf(x * x + z * z) - 1.5F, ring = sqrtf(around * around + y * y) - 0.3F;
  float ball = sqrtf(x * x + y * y + z * z) - 0.8F, nearer = ring < ball ? ring : ball;
  return nearer < y + 1 ? nearer : y + 1;
}

void march(int n, int limit, float *depths) {
#pragma omp simd
  for (int i = 0; i < n; i++) {
    float u = (i % SIDE) * (1.0F / SIDE) - 0.5F, v = 0.3F - row_of(i) * (1.0F / SIDE);
    float scale = 1 / sqrtf(u * u + v * v + 1), depth = 0;
    for (int k = 0; k < limit && depth < 20; k++) {
      float gap = distance_to_scene(u * scale * depth, v * scale * depth + 1, scale * depth - 4);
      if (gap < 1e-3F)
        break;
      depth += gap;
    }
    depths[i] = depth;
  }
}

void forces(int n, const float *x, const float *y, const float *z, float *pulls) {
#pragma omp simd
  for (int i = 0; i < n; i++) {
    float fx = 0, fy = 0, fz = 0;
    for (int j = 0; j < n; j++) {
      float dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
      float square = dx * dx + dy * dy + dz * dz + 0.01F, pull = 1 / (square * sqrtf(square));
      fx += dx * pull;
      fy += dy * pull;
      fz += dz * pull;
    }
    pulls[i] = fx * fx + fy * fy + fz * fz;
  }
}

// A European put, on a binomial tree.
void binomial(int n, const float *spots, const float *strikes, float *prices) {
#pragma omp simd
  for (int i = 0; i < n; i++) {
    float values[PERIODS], price = spots[i] * 0.5F, strike = strikes[i];
    for (int j = 0; j < PERIODS; j++) {
      values[j] = strike > price ? strike - price : 0;
      price *= 1.045F;
    }
    for (int period = PERIODS - 1; period > 0; period--)
      for (int j = 0; j < period; j++)
        values[j] = 0.49F * values[j] + 0.508F * values[j + 1];
    prices[i] = values[0];
  }
}

void search(int n, const Branch *tree, const uint32_t *keys, int *depths) {
#pragma omp simd
  for (int i = 0; i < n; i++) {
    uint32_t key = keys[i];
    int depth = 0;
    for (int at = 0; at >= 0 && tree[at].key != key; depth++)
      at = key < tree[at].key ? tree[at].left : tree[at].right;
    depths[i] = depth;
  }
}

static uint32_t mix(uint32_t x) {
  x = (x ^ x >> 16) * 0x7FEB352DU;
  x = (x ^ x >> 15) * 0x846CA68BU;
  return x ^ x >> 16;
}

void hash(int n, int rounds, const uint32_t *keys, uint32_t *digests) {
#pragma omp simd
  for (int i = 0; i < n; i++) {
    uint32_t digest = keys[i];
    for (int round = 0; round < rounds; round++)
      digest = mix(digest + round);
    digests[i] = digest;
  }
}

// Sorts each column of a table, by insertion.
void sort(int n, const float *columns, float *sorted) {
#pragma omp simd
  for (int i = 0; i < n; i++) {
    float items[SORTED];
    for (int k = 0; k < SORTED; k++) {
      float item = columns[k * n + i];
      int at = k;
      for (; at > 0 && items[at - 1] > item; at--)
        items[at] = items[at - 1];
      items[at] = item;
    }
    for (int k = 0; k < SORTED; k++)
      sorted[k * n + i] = items[k];
  }
}

// Sobel's filter.
void edges(int n, const uint8_t *image, uint8_t *strengths) {
  const uint8_t *up = image, *row = up + SIDE, *down = row + SIDE;
#pragma omp simd
  for (int i = 0; i < n; i++) {
    int across = up[i + 2] - up[i] + 2 * (row[i + 2] - row[i]) + down[i + 2] - down[i];
    int along = down[i] - up[i] + 2 * (down[i + 1] - up[i + 1]) + down[i + 2] - up[i + 2];
    int strength = abs(across) + abs(along);
    strengths[i] = strength < 255 ? strength : 255;
  }
}

static float lattice(int x, int y) { return (int)(mix(x + y * 7919) >> 8) * (1.0F / (1 << 24)); }

static float between(float from, float to, float t) {
  return from + (to - from) * (t * t * (3 - 2 * t));
}

// Fractal value noise.
void noise(int n, int octaves, float *heights) {
#pragma omp simd
  for (int i = 0; i < n; i++) {
    float x = (i % SIDE) * 0.03F, y = row_of(i) * 0.03F, height = 0, weight = 1;
    for (int octave = 0; octave < octaves; octave++) {
      float left = floorf(x), top = floorf(y);
      int column = (int)left, row = (int)top;
      float upper = between(lattice(column, row), lattice(column + 1, row), x - left);
      float lower = between(lattice(column, row + 1), lattice(column + 1, row + 1), x - left);
      height += weight * between(upper, lower, y - top);
      x *= 2;
      y *= 2;
      weight *= 0.5F;
    }
    heights[i] = height;
  }
}

void stencil(int n, const float *field, float *next) {
  const float *up = field + 1, *row = up + SIDE, *down = row + SIDE;
#pragma omp simd
  for (int i = 0; i < n; i++)
    next[i] = 0.6F * row[i] + 0.1F * (row[i - 1] + row[i + 1] + up[i] + down[i]);
}

void bounce(int n, const Particle *particles, Particle *moved) {
#pragma omp simd
  for (int i = 0; i < n; i++) {
    Particle p = particles[i];
    float drag = 1 - 0.01F * sqrtf(p.vx * p.vx + p.vy * p.vy);
    p.vx *= drag;
    p.vy = p.vy * drag - 0.5F;
    p.x += p.vx;
    p.y += p.vy;
    if (p.y < 0) {
      p.y = -p.y;
      p.vy *= -0.9F;
    }
    moved[i] = p;
  }
}
