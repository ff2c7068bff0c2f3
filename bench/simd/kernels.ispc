// The kernels in ISPC: the same arithmetic as kernels.c, uniform wherever it can be.
#include "sizes.h"

typedef unsigned int8 Byte;
typedef unsigned int32 Word;

// `i` is never negative, which spares ISPC a signed division.
static inline int column_of(int i) { return i & (SIDE - 1); }
static inline int row_of(int i) { return (Word)i / SIDE; }

export void escape(uniform int n, uniform int limit, uniform int counts[]) {
  foreach (i = 0 ... n) {
    float re = column_of(i) * (3.0f / SIDE) - 2, im = row_of(i) * (2.0f / SIDE) - 1;
    float x = 0, y = 0;
    int count = 0;
    for (; count < limit; count++) {
      if (x * x + y * y > 4)
        break;
      float next_x = x * x - y * y + re, next_y = 2 * x * y + im;
      unmasked {
        x = next_x;
        y = next_y;
      }
    }
    counts[i] = count;
  }
}

export void newton(uniform int n, uniform int limit, const uniform double targets[],
                   uniform double roots[]) {
  foreach (i = 0 ... n) {
    double target = targets[i];
    double x = target;
    for (uniform int k = 0; k < limit; k++) {
      double fourth = x * x * (x * x);
      double step = (fourth * x + x - target) / (5 * fourth + 1);
      x -= step;
      if (abs(step) < 1d-12)
        break;
    }
    roots[i] = x;
  }
}

export void collatz(uniform int n, const uniform Word seeds[], uniform int steps[]) {
  foreach (i = 0 ... n) {
    int count = 0;
    for (Word x = (seeds[i] >> 16) + 1; x != 1; count++)
      x = select((x & 1) != 0, (int)(3 * x + 1), (int)(x >> 1));
    steps[i] = count;
  }
}

static inline float distance_to_scene(float x, float y, float z) {
  float around = sqrt(x * x + z * z) - 1.5f;
  float ring = sqrt(around * around + y * y) - 0.3f;
  return min(min(ring, sqrt(x * x + y * y + z * z) - 0.8f), y + 1);
}

export void march(uniform int n, uniform int limit, uniform float depths[]) {
  foreach (i = 0 ... n) {
    float u = column_of(i) * (1.0f / SIDE) - 0.5f, v = 0.3f - row_of(i) * (1.0f / SIDE);
    float scale = 1 / sqrt(u * u + v * v + 1), depth = 0;
    for (uniform int k = 0; k < limit; k++) {
      float gap = distance_to_scene(u * scale * depth, v * scale * depth + 1, scale * depth - 4);
      if (gap < 1e-3f)
        break;
      depth += gap;
      if (depth >= 20)
        break;
    }
    depths[i] = depth;
  }
}

export void forces(uniform int n, const uniform float x[], const uniform float y[],
                   const uniform float z[], uniform float pulls[]) {
  foreach (i = 0 ... n) {
    float own_x = x[i], own_y = y[i], own_z = z[i], fx = 0, fy = 0, fz = 0;
    for (uniform int j = 0; j < n; j++) {
      float dx = x[j] - own_x, dy = y[j] - own_y, dz = z[j] - own_z;
      float square = dx * dx + dy * dy + dz * dz + 0.01f;
      float pull = 1 / (square * sqrt(square));
      fx += dx * pull;
      fy += dy * pull;
      fz += dz * pull;
    }
    pulls[i] = fx * fx + fy * fy + fz * fz;
  }
}

export void binomial(uniform int n, const uniform float spots[], const uniform float strikes[],
                     uniform float prices[]) {
  foreach (i = 0 ... n) {
    float values[PERIODS], price = spots[i] * 0.5f, strike = strikes[i];
    for (uniform int j = 0; j < PERIODS; j++) {
      values[j] = max(strike - price, 0.0f);
      price *= 1.045f;
    }
    for (uniform int period = PERIODS - 1; period > 0; period--)
      for (uniform int j = 0; j < period; j++)
        values[j] = 0.49f * values[j] + 0.508f * values[j + 1];
    prices[i] = values[0];
  }
}

export void search(uniform int n, const uniform Branch tree[], const uniform Word keys[],
                   uniform int depths[]) {
  const uniform int *uniform links = &tree[0].left;
  foreach (i = 0 ... n) {
    Word key = keys[i];
    int depth = 0;
    for (int at = 0; at >= 0; depth++) {
      Word here = tree[at].key;
      if (here == key)
        break;
      at = links[3 * at + select(key < here, 0, 1)]; // one gather for either side
    }
    depths[i] = depth;
  }
}

static inline Word mix(Word x) {
  x = (x ^ x >> 16) * 0x7FEB352Du;
  x = (x ^ x >> 15) * 0x846CA68Bu;
  return x ^ x >> 16;
}

export void hash(uniform int n, uniform int rounds, const uniform Word keys[],
                 uniform Word digests[]) {
  foreach (i = 0 ... n) {
    Word digest = keys[i];
    for (uniform int turn = 0; turn < rounds; turn++)
      digest = mix(digest + turn);
    digests[i] = digest;
  }
}

// The place stays uniform, so that `items` needs no gathers.
export void sort(uniform int n, const uniform float columns[], uniform float sorted[]) {
  foreach (i = 0 ... n) {
    float items[SORTED];
    for (uniform int k = 0; k < SORTED; k++) {
      float item = columns[k * n + i];
      items[k] = item;
      for (uniform int at = k; at > 0; at--) {
        if (!(items[at - 1] > item))
          break;
        items[at] = items[at - 1];
        items[at - 1] = item;
      }
    }
    for (uniform int k = 0; k < SORTED; k++)
      sorted[k * n + i] = items[k];
  }
}

export void edges(uniform int n, const uniform Byte image[], uniform Byte strengths[]) {
  const uniform Byte *uniform up = image, *uniform row = image + SIDE;
  const uniform Byte *uniform down = row + SIDE;
  foreach (i = 0 ... n) {
    int16 nw = up[i], north = up[i + 1], ne = up[i + 2], west = row[i], east = row[i + 2];
    int16 sw = down[i], south = down[i + 1], se = down[i + 2];
    int16 across = ne - nw + (int16)2 * (east - west) + se - sw;
    int16 along = sw - nw + (int16)2 * (south - north) + se - ne;
    strengths[i] = (Byte)min((int16)(abs(across) + abs(along)), (int16)255);
  }
}

static inline float lattice(int x, int y) {
  return (int)(mix(x + y * 7919) >> 8) * (1.0f / 16777216.0f);
}

static inline float between(float from, float to, float t) {
  return from + (to - from) * (t * t * (3 - 2 * t));
}

export void noise(uniform int n, uniform int octaves, uniform float heights[]) {
  foreach (i = 0 ... n) {
    float x = column_of(i) * 0.03f, y = row_of(i) * 0.03f, height = 0;
    uniform float weight = 1;
    for (uniform int octave = 0; octave < octaves; octave++) {
      float left = floor(x), top = floor(y);
      int column = (int)left, row = (int)top;
      float upper = between(lattice(column, row), lattice(column + 1, row), x - left);
      float lower = between(lattice(column, row + 1), lattice(column + 1, row + 1), x - left);
      height += weight * between(upper, lower, y - top);
      x *= 2;
      y *= 2;
      weight *= 0.5f;
    }
    heights[i] = height;
  }
}

export void stencil(uniform int n, const uniform float field[], uniform float next[]) {
  const uniform float *uniform up = field + 1, *uniform row = field + 1 + SIDE;
  const uniform float *uniform down = row + SIDE;
  foreach (i = 0 ... n)
    next[i] = 0.6f * row[i] + 0.1f * (row[i - 1] + row[i + 1] + up[i] + down[i]);
}

// Whole vectors are transposed, as ISPC's guide advises; `n` is a multiple of their length.
export void bounce(uniform int n, uniform Particle particles[], uniform Particle moved[]) {
  for (uniform int i = 0; i < n; i += programCount) {
    float x, y, vx, vy;
    aos_to_soa4(&particles[i].x, &x, &y, &vx, &vy);
    float drag = 1 - 0.01f * sqrt(vx * vx + vy * vy);
    vx *= drag;
    vy = vy * drag - 0.5f;
    x += vx;
    y += vy;
    if (y < 0) {
      y = -y;
      vy *= -0.9f;
    }
    soa_to_aos4(x, y, vx, vy, &moved[i].x);
  }
}
