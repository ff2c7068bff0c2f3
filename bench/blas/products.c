#include "products.h"

#define EACH(counter) for (int counter = 0; counter < n; counter++)

#define PRODUCT(name, ...)                                                                         \
  static void name(const Operands *operands) {                                                     \
    int n = operands->n;                                                                           \
    REAL(*c)[n] = (void *)*operands->c;                                                            \
    REAL(*a)[n] = (void *)*operands->a;                                                            \
    REAL(*b)[n] = (void *)*operands->b;                                                            \
    __VA_ARGS__;                                                                                   \
  }

PRODUCT(ijk, EACH(i) EACH(j) EACH(k) c[i][j] += a[i][k] * b[k][j])
PRODUCT(ikj, EACH(i) EACH(k) EACH(j) c[i][j] += a[i][k] * b[k][j])
PRODUCT(jik, EACH(j) EACH(i) EACH(k) c[i][j] += a[i][k] * b[k][j])
PRODUCT(jki, EACH(j) EACH(k) EACH(i) c[i][j] += a[i][k] * b[k][j])
PRODUCT(kij, EACH(k) EACH(i) EACH(j) c[i][j] += a[i][k] * b[k][j])
PRODUCT(kji, EACH(k) EACH(j) EACH(i) c[i][j] += a[i][k] * b[k][j])
PRODUCT(transposed_a, EACH(i) EACH(j) EACH(k) c[i][j] += a[k][i] * b[k][j])
PRODUCT(transposed_b, EACH(i) EACH(j) EACH(k) c[i][j] += a[i][k] * b[j][k])

PRODUCT(
    accumulator, EACH(i) EACH(j) {
      REAL sum = c[i][j];
      EACH(k) sum += a[i][k] * b[k][j];
      c[i][j] = sum;
    })

PRODUCT(
    scaled_sum, REAL alpha = operands->alpha, beta = operands->beta; EACH(i) EACH(j) {
      REAL sum = 0;
      EACH(k) sum += a[i][k] * b[k][j];
      c[i][j] = alpha * sum + beta * c[i][j];
    })

PRODUCT(scaled_terms, REAL alpha = operands->alpha;
        EACH(i) EACH(k) EACH(j) c[i][j] += alpha * a[i][k] * b[k][j])

static void rows(const Operands *operands) {
  int n = operands->n;
  REAL **c = operands->c, **a = operands->a, **b = operands->b;
  EACH(i) EACH(j) EACH(k) c[i][j] += a[i][k] * b[k][j];
}

const Product products[] = {
    {"ijk", .run = ijk},
    {"ikj", .run = ikj},
    {"jik", .run = jik},
    {"jki", .run = jki},
    {"kij", .run = kij},
    {"kji", .run = kji},
    {"accumulator", .run = accumulator},
    {"scaled-sum", scaled_sum, .has_alpha = true, .has_beta = true},
    {"scaled-terms", scaled_terms, .has_alpha = true},
    {"rows", .run = rows},
    {"transposed-a", transposed_a, .transposes_a = true},
    {"transposed-b", transposed_b, .transposes_b = true},
    {0},
};
