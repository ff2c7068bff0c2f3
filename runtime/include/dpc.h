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

/* Nodes and their messages. A transfer owns its buffer until dpc_pwait is given its handle. */
int dpc_node(void);
int dpc_nodes(void);
int dpc_pwrite(int node, const void *buffer, long bytes);
int dpc_pread(int node, void *buffer, long bytes);
void dpc_pwait(int handle);
double dpc_time(void);

#pragma dpc enable

#endif
