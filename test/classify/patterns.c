// Each array of each nest gets one remark at the nest's line, under the user's name, without -g.
// DEFINE: %{remarks} = -Rpass-analysis=pagelane-classify -fno-caret-diagnostics -c %s -o %t.o
// DEFINE: %{check} = FileCheck %s --implicit-check-not=remark:
// RUN: pagelane-cc -O2 -fverify-intermediate-code %{remarks} 2>&1 | %{check}
// RUN: llvm-readelf -S %t.o | not grep debug_
// RUN: pagelane-cc -O0 %{remarks} 2>&1 | %{check}
// RUN: pagelane-cc -O2 -g --machine=scima %{remarks} 2>&1 | %{check}

void product(int n, double *c, const double *a, const double *b) {
  // CHECK: :[[@LINE+3]]:3: remark: a: stream, reuse [
  // CHECK: :[[@LINE+2]]:3: remark: b: stride, reuse [
  // CHECK: :[[@LINE+1]]:3: remark: c: stream, reuse [
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}

void transpose(unsigned n, float to[n][n], float from[n][n]) {
  // CHECK: remark: from: stream, no reuse
  // CHECK: remark: to: stride, no reuse
  for (unsigned i = 0; i < n; i++)
    for (unsigned j = 0; j < n; j++)
      to[j][i] = from[i][j];
}

void neighbours(long n, double *out, const double *in, const double *pairs) {
  // CHECK: remark: in: stream, reuse
  // CHECK: remark: pairs: stride, no reuse
  // CHECK: remark: out: stream, no reuse
  for (long i = 1; i < n; i++)
    out[i] = in[i - 1] + in[i + 1] + pairs[2 * i] + pairs[2 * i + 1];
}

void filter(int n, int taps, float *out, const float *in, const float *weight) {
  // CHECK: remark: in: stream, reuse
  // CHECK: remark: weight: stream, reuse
  // CHECK: remark: out: stream, no reuse
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int k = 0; k < taps; k++)
      sum += in[i + k] * weight[k];
    out[i] = sum;
  }
}

typedef struct {
  int rows, *start, *column;
  double *value;
} Sparse;

void sparse(const Sparse *m, const double *x, double *y) {
  // CHECK: remark: m->start: stream, reuse
  // CHECK: remark: m->value: stream, no reuse
  // CHECK: remark: m->column: stream, no reuse
  // CHECK: remark: x: irregular, no reuse
  // CHECK: remark: y: stream, no reuse
  for (int i = 0; i < m->rows; i++) {
    double sum = 0;
    for (int k = m->start[i]; k < m->start[i + 1]; k++)
      sum += m->value[k] * x[m->column[k]];
    y[i] = sum;
  }
}

void rows(int n, double **out, double **in, double **once) {
  // CHECK: remark: in: stream, reuse
  // CHECK: remark: once: stream, no reuse
  // CHECK: remark: out: stream, no reuse
  for (int i = 1; i < n; i++)
    for (int j = 0; j < n; j++)
      out[i][j] = in[i - 1][j] + in[i][j] + once[i][j];
}

void walk(char *to, const char *from) {
  // CHECK: remark: from: stream, no reuse
  // CHECK: remark: to: stride, no reuse
  for (; *from; to += 2)
    *to = *from++;
}

int counts[1000];

void tables(int n, const unsigned char *bytes, const int *keys, const int *table, int *buckets,
            int size) {
  // CHECK: remark: bytes: stream, no reuse
  // CHECK: remark: table: irregular, reuse
  // CHECK: remark: keys: stream, no reuse
  // CHECK: remark: counts: irregular, reuse
  // CHECK: remark: buckets: irregular, reuse
  for (int i = 0; i < n; i++) {
    counts[keys[i]] += table[bytes[i]];
    buckets[keys[i] % size]++;
  }
}

struct Particle {
  double x, speed;
};
struct {
  int count;
  struct Particle all[100];
} world;

static int at(int row, int column, int pitch) { return row * pitch + column; }

void records(struct Particle *p, const double *field, int pitch) {
  // CHECK: remark: world.all: stream, no reuse
  // CHECK: remark: field: stride, no reuse
  // CHECK: remark: p: stream, no reuse
  for (int i = 0; i < world.count; i++)
    p[i].x += world.all[i].speed * field[at(i, 3, pitch)];
}

void copies(int n, struct Particle *to, const struct Particle *from) {
  // CHECK: remark: from: stride, no reuse
  // CHECK: remark: to: stream, no reuse
  for (int i = 0; i < n; i++)
    to[i] = from[3 * i];
}

void solve(int n, double lower[n][n], double *x) {
  // CHECK: remark: lower: stream, no reuse
  // CHECK: remark: x: stream, reuse
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < i; j++)
      x[i] -= lower[i][j] * x[j];
    x[i] /= lower[i][i];
  }
}
