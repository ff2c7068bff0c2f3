// The runtime is not instrumented, so it tells the model what its own work costs. In a program
// without the model these do nothing.
#ifndef PAGELANE_RUNTIME_MODEL_CHARGE_H
#define PAGELANE_RUNTIME_MODEL_CHARGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// See calls.h, which needs a hosted C library.
extern int64_t __pagelane_model_operations __attribute__((weak));
extern int64_t __pagelane_model_operation_cycles __attribute__((weak));
void __pagelane_model_read(const void *address, size_t size, int64_t operations, const char *where)
    __attribute__((weak));
void __pagelane_model_copy(void *to, const void *from, size_t size, const char *where)
    __attribute__((weak));

void __pagelane_model_strided_copy(int64_t bytes, int64_t count) __attribute__((weak));

// A freestanding build, as for a port, spares the tests.
#define MODEL_HAS(symbol) (__STDC_HOSTED__ && &(symbol))

static const char charge_place[] = "a staged nest";

static inline bool charges_count(void) { return MODEL_HAS(__pagelane_model_operations); }

static inline void charge_operations(int64_t count) {
  if (charges_count())
    __pagelane_model_operations += count * __pagelane_model_operation_cycles;
}

static inline void charge_read(const void *address, size_t size) {
  if (MODEL_HAS(__pagelane_model_read))
    __pagelane_model_read(address, size, __pagelane_model_operation_cycles, charge_place);
}

static inline void charge_copy(void *to, const void *from, size_t size) {
  if (MODEL_HAS(__pagelane_model_copy))
    __pagelane_model_copy(to, from, size, charge_place);
}

// Of `count` pieces of so many bytes, at equal distances.
static inline void charge_strided_copy(int64_t bytes, int64_t count) {
  if (MODEL_HAS(__pagelane_model_strided_copy))
    __pagelane_model_strided_copy(bytes, count);
}

#endif
