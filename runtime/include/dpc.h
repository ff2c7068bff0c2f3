/* Dataparallel C. Including this header makes a file DPC; the compiler implements what it names. */
#ifndef PAGELANE_DPC_H
#define PAGELANE_DPC_H

#ifndef __PAGELANE__
#error "Dataparallel C needs pagelane-cc, or clang with -fplugin=libPagelaneClang.so"
#endif

#include <pagelane/dpc_runtime.h>

/* Anywhere. `name` is a domain's array. */
int dpc_create(const void *name, ...);
void dpc_destroy(const void *name);
long dpc_size(const void *name);
long dpc_extent(const void *name, int dimension);

/* In parallel code. dpc_argmin and dpc_argmax take any real type, as does dpc_scan(x). */
long dpc_index(int dimension);
double dpc_random(unsigned long long seed, unsigned long long n);
int dpc_any(_Bool condition);
int dpc_all(_Bool condition);
long dpc_count(_Bool condition);
long dpc_first(_Bool condition);
long dpc_argmin(long double x);
long dpc_argmax(long double x);

#pragma dpc enable

#endif
