// A chip whose stores happen only at their wait, and whose loads happen then or at once. So a missing
// wait, or a load that overtakes a store, gives wrong data.
#include "runtime/native/pages.h"
#include "runtime/native/transfers.h"

#include <stdbool.h>
#include <string.h>

enum { MOST_PENDING = 1 << 16, MOST_ALLOCATIONS = 64 };

typedef struct Pending {
  bool is_store;
  char *onchip, *memory;
  size_t size, block, stride;
} Pending;

typedef struct Allocation {
  char *start;
  size_t bytes;
} Allocation;

static Pending pending[MOST_PENDING];
static Allocation allocations[MOST_ALLOCATIONS];
static int pending_count;
static size_t chip_room;
static long transfer_count;

static void check_block(const char *memory, size_t bytes, bool is_store);

static Allocation *allocation_of(const char *onchip) {
  Allocation *found = allocations;
  while ((uintptr_t)onchip - (uintptr_t)found->start >= found->bytes)
    CHECK(++found < allocations + MOST_ALLOCATIONS);
  return found;
}

static void perform(const Pending *p) {
  if (p->is_store)
    __pagelane_native_store(p->memory, p->onchip, p->size, p->block, p->stride);
  else
    __pagelane_native_load(p->onchip, p->memory, p->size, p->block, p->stride);
}

static void request(Pending p) {
  CHECK(allocation_of(p.onchip) == allocation_of(p.onchip + p.size - 1));
  CHECK(pending_count < MOST_PENDING);
  for (size_t i = 0; i < p.size / p.block; i++)
    check_block(p.memory + i * (p.block + p.stride), p.block, p.is_store);
  transfer_count++;
  if (p.is_store || between(0, 1))
    pending[pending_count++] = p;
  else
    perform(&p);
}

static void chip_load(void *onchip, const void *memory, size_t size, size_t block, size_t stride) {
  request((Pending){false, onchip, (char *)memory, size, block, stride});
}

static void chip_store(void *memory, const void *onchip, size_t size, size_t block, size_t stride) {
  request((Pending){true, (char *)onchip, memory, size, block, stride});
}

static void chip_wait(const void *onchip) {
  const Allocation *allocation = allocation_of(onchip);
  int left = 0;
  for (int i = 0; i < pending_count; i++)
    if (allocation_of(pending[i].onchip) == allocation)
      perform(&pending[i]);
    else
      pending[left++] = pending[i];
  pending_count = left;
}

static void *chip_try_alloc(size_t bytes) {
  Allocation *unused = allocations;
  while (unused->bytes)
    unused++;
  CHECK(bytes <= chip_room);
  chip_room -= bytes;
  *unused = (Allocation){memset(malloc(bytes), 0x5A, bytes), bytes};
  return unused->start;
}

static void chip_free(void *onchip) {
  Allocation *allocation = allocation_of(onchip);
  for (int i = 0; i < pending_count; i++)
    CHECK(allocation_of(pending[i].onchip) != allocation);
  chip_room += allocation->bytes;
  allocation->bytes = 0;
  free(onchip);
}

static size_t chip_free_bytes(void) { return chip_room; }

static size_t chip_holds(const void *address) {
  (void)address;
  return 0;
}

static const Transfers lazy_chip = {chip_load,      chip_store,      chip_wait, chip_free,
                                    chip_try_alloc, chip_free_bytes, chip_holds};
