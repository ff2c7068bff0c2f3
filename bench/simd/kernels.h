// The kernels that kernels.c, kernels.ispc and, in part, kernels.dpc define. Each makes `n`
// results.
#ifndef PAGELANE_BENCH_SIMD_KERNELS_H
#define PAGELANE_BENCH_SIMD_KERNELS_H

#include "sizes.h"

#include <stdint.h>

void escape(int n, int limit, int *counts);
void newton(int n, int limit, const double *targets, double *roots);
void collatz(int n, const uint32_t *seeds, int *steps);
void march(int n, int limit, float *depths);
void forces(int n, const float *x, const float *y, const float *z, float *pulls);
void binomial(int n, const float *spots, const float *strikes, float *prices);
void search(int n, const Branch *tree, const uint32_t *keys, int *depths);
void hash(int n, int rounds, const uint32_t *keys, uint32_t *digests);
void sort(int n, const float *columns, float *sorted);
void edges(int n, const uint8_t *image, uint8_t *strengths);
void noise(int n, int octaves, float *heights);
void stencil(int n, const float *field, float *next);
void bounce(int n, const Particle *particles, Particle *moved);

#endif
