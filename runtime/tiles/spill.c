// The last resort, for a part that neither fits on chip nor can be used where it lies: buffers on
// the heap, which the processor fills.
#include "runtime/model/charge.h"
#include "runtime/native/pages.h"
#include "runtime/tiles/drivers.h"

static void load(void *buffer, const void *memory, size_t size, size_t block, size_t stride) {
  for (size_t i = 0; i * block < size; i++)
    charge_copy((char *)buffer + i * block, (const char *)memory + i * (block + stride), block);
  __pagelane_native_load(buffer, memory, size, block, stride);
}

static void store(void *memory, const void *buffer, size_t size, size_t block, size_t stride) {
  for (size_t i = 0; i * block < size; i++)
    charge_copy((char *)memory + i * (block + stride), (const char *)buffer + i * block, block);
  __pagelane_native_store(memory, buffer, size, block, stride);
}

static void wait_for_nothing(const void *buffer) { (void)buffer; }

static const Transfers spill = {.load = load,
                                .store = store,
                                .wait = wait_for_nothing,
                                .free = __pagelane_native_free,
                                .try_alloc = __pagelane_native_alloc};

void __pagelane_band_run_on_chip(const BandCall *call, const Transfers *transfers,
                                 const Figures *figures) {
  if (!pagelane_band_run_on_chip(call, transfers, &spill, figures))
    pagelane_out_of_memory(BAND_BUFFERS);
}
