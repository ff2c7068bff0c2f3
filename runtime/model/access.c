// The processor's reads and writes: checked if they go to the chip, timed if they go to the cache.
#include "runtime/model/cache.h"
#include "runtime/model/onchip.h"
#include "runtime/model/unit/clock.h"

enum { WORD_BYTES = 8 };

// On-chip pages are never recent, so the usual access needs no test for the chip.
static inline __attribute__((always_inline)) void use_memory(const void *address, size_t size,
                                                             bool write, const char *where) {
  uintptr_t number = (uintptr_t)address;
  int right = write ? MAY_WRITE : MAY_READ;
  if (__builtin_expect(cache_is_near(number, size), true))
    cache_use_line(cache_near_set(number), number, write);
  else if (!chip_holds(address))
    pagelane_cache_access_lines(number, size, write);
  else if (size > WORD_BYTES || !chip_word_grants(address, right))
    pagelane_chip_check(address, size, right, write ? "write" : "read", where);
}

static __attribute__((noinline)) void use_memory_after_unit(const void *address, size_t size,
                                                            bool write, const char *where) {
  pagelane_unit_wait_for_memory(address, size, write);
  use_memory(address, size, write, where);
}

static inline __attribute__((always_inline)) void
count_access(const void *address, size_t size, bool write, int64_t operations, const char *where) {
  __pagelane_model_operations += operations;
  if (__builtin_expect(pagelane_unit_accesses, 0))
    use_memory_after_unit(address, size, write, where);
  else
    use_memory(address, size, write, where);
}

void __pagelane_model_read(const void *address, size_t size, int64_t operations,
                           const char *where) {
  count_access(address, size, false, operations, where);
}

void __pagelane_model_write(void *address, size_t size, int64_t operations, const char *where) {
  count_access(address, size, true, operations, where);
}

void __pagelane_model_copy(void *to, const void *from, size_t size, const char *where) {
  for (size_t done = 0; done < size; done += WORD_BYTES) {
    size_t bytes = MIN(size - done, WORD_BYTES);
    count_access((const char *)from + done, bytes, false, __pagelane_model_operation_cycles, where);
    count_access((char *)to + done, bytes, true, __pagelane_model_operation_cycles, where);
  }
}

void __pagelane_model_fill(void *to, size_t size, const char *where) {
  for (size_t done = 0; done < size; done += WORD_BYTES)
    count_access((char *)to + done, MIN(size - done, WORD_BYTES), true,
                 __pagelane_model_operation_cycles, where);
}

// A load and a store for each word, by the vector unit along the longer side if that is faster.
void __pagelane_model_strided_copy(int64_t bytes, int64_t count) {
  const Figures *figures = &pagelane_model.machine.figures;
  int64_t words = howmany(bytes, WORD_BYTES), length = MAX(words, count);
  int64_t cycles = length * figures->processor.operation;
  if (machine_has_unit(&pagelane_model.machine))
    cycles = MIN(cycles, howmany(length, figures->vector.length) * figures->vector.startup +
                             howmany(length, figures->vector.pipes));
  pagelane_unit_wait_for_all();
  __pagelane_model_operations += 2 * cycles * MIN(words, count);
}
