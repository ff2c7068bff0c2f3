// Page transfers on a CPU: packing into a buffer that stays in cache. The model moves its data
// with the same copies.
#ifndef PAGELANE_RUNTIME_NATIVE_PAGES_H
#define PAGELANE_RUNTIME_NATIVE_PAGES_H

#include <stddef.h>

void *__pagelane_native_alloc(size_t bytes);
// Ends the program if it fails, as on a chip.
void *__pagelane_native_scm_alloc(size_t bytes);
void __pagelane_native_free(void *onchip);
size_t __pagelane_native_room(void);
size_t __pagelane_native_holds(const void *address);

// The last block may be short. A `block` of 0 means one block of `size` bytes.
void __pagelane_native_load(void *onchip, const void *memory, size_t size, size_t block,
                            size_t stride);
void __pagelane_native_store(void *memory, const void *onchip, size_t size, size_t block,
                             size_t stride);

// Says that there is not enough memory for `what`, and ends the program.
_Noreturn void pagelane_out_of_memory(const char *what);

#endif
