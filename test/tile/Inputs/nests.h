// What generated nests and their runner share. The nests are compiled twice: by Pagelane, and with
// -DPROBE by plain clang, in which form they tell the runner of each access.
#ifndef PAGELANE_TEST_TILE_NESTS_H
#define PAGELANE_TEST_TILE_NESTS_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/param.h>

enum { MAX_ARRAYS = 6, MAX_RESULTS = 4, MARGIN = 16 };

typedef struct Operand {
  void *data, *rows;
  int height, width; // of its last two dimensions
} Operand;

typedef struct Arguments {
  int n, m;
  long p;
  int flag;
  Operand a, b, c, d, e, f;
  double results[MAX_RESULTS];
} Arguments;

// No subscript of an array exceeds `scale` times the size, plus the margin.
typedef struct Layout {
  int element_bytes, rank, scale;
  bool is_real, has_records;
} Layout;

typedef struct Nest {
  void (*run)(Arguments *);
  int size; // the most that n, m and p may be
  Layout layouts[MAX_ARRAYS];
} Nest;

extern const Nest probes[], nests[];

void *probe_access(const void *address, bool is_write);
bool probe_iteration(void);
long probe_row(long row);

#ifdef PROBE
#define NESTS probes
#define ROW probe_row
#define WHILE(test) while (probe_iteration() && (test))
#define R(element) (*(typeof(element) *)probe_access(&(element), false))
#define W(element) (*(typeof(element) *)probe_access(&(element), true))
#define FOR(...)                                                                                   \
  for (__VA_ARGS__)                                                                                \
    if (probe_iteration())
#else
#define NESTS nests
#define ROW
#define R(element) element
#define W(element) element
#define FOR for
#define WHILE while
#endif

#endif
