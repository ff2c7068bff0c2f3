// Page transfers. The data moves at once; the clock and the bytes' states record that the
// transfer is in flight until the program waits for it.
#include "runtime/model/cache.h"
#include "runtime/model/onchip.h"
#include "runtime/model/timeline.h"
#include "runtime/model/unit/clock.h"
#include "runtime/native/pages.h"

typedef struct Transfer {
  bool store;
  const char *onchip, *memory;
  size_t size, block, stride;
  const char *where;
} Transfer;

static const char *transfer_name(const Transfer *transfer) {
  return transfer->store ? "page store" : "page load";
}

static size_t left_in_page(const char *onchip) {
  size_t page = pagelane_model.machine.figures.onchip.page;
  return page - (onchip - pagelane_chip.start) % page;
}

static Buffer *checked_buffer(const Transfer *transfer, bool one_page) {
  const char *name = transfer_name(transfer), *where = transfer->where;
  Buffer *buffer = pagelane_chip_buffer(transfer->onchip);
  if (!buffer)
    pagelane_stop(where, "the on-chip address of this %s is in no on-chip buffer", name);
  if (chip_holds(transfer->memory))
    pagelane_stop(where, "the main-memory address of this %s is on chip", name);
  size_t room = buffer->end - transfer->onchip;
  if (transfer->size > room)
    pagelane_stop(where, "%s of %zu bytes overflows its on-chip buffer, which has %zu bytes left",
                  name, transfer->size, room);
  if (one_page && transfer->size > left_in_page(transfer->onchip))
    pagelane_stop(where, "%s of %zu bytes crosses an on-chip page boundary after %zu bytes", name,
                  transfer->size, left_in_page(transfer->onchip));
  if (buffer->busy_start)
    pagelane_chip_check(transfer->onchip, transfer->size, transfer->store ? MAY_READ : MAY_WRITE,
                        name, where);
  return buffer;
}

static void snoop_blocks(const Transfer *transfer) {
  size_t block = transfer->block && transfer->stride ? transfer->block : transfer->size;
  uintptr_t address = (uintptr_t)transfer->memory;
  for (size_t done = 0; done < transfer->size; done += block, address += block + transfer->stride)
    pagelane_cache_snoop(address, MIN(block, transfer->size - done), transfer->store);
}

// Queues one transfer for each on-chip page, and says when the last ends.
static Moment queue_pages(const Transfer *transfer) {
  Moment end = {0};
  for (size_t done = 0; done < transfer->size;) {
    int64_t bytes = MIN(transfer->size - done, left_in_page(transfer->onchip + done));
    int64_t cycles = timing_bus_cycles(&pagelane_model.machine.figures, bytes);
    end = bus_request(bytes, cycles);
    pagelane_timeline_add(transfer->store ? TRACK_STORE : TRACK_LOAD, end.real - cycles, end.real);
    pagelane_model.counts.of[transfer->store ? PAGE_STORES : PAGE_LOADS]++;
    done += bytes;
  }
  return end;
}

static void mark_in_flight(Buffer *buffer, const Transfer *transfer) {
  char *start = (char *)transfer->onchip, *end = start + transfer->size;
  memset(chip_states(start), transfer->store ? BYTE_STORING : BYTE_LOADING, transfer->size);
  buffer->busy_end = buffer->busy_start ? MAX(buffer->busy_end, end) : end;
  buffer->busy_start = buffer->busy_start ? MIN(buffer->busy_start, start) : start;
  *(transfer->store ? &buffer->store_where : &buffer->load_where) = transfer->where;
}

static void wait_for_unit(const Transfer *transfer) {
  size_t gaps = transfer->block ? (transfer->size - 1) / transfer->block : 0;
  pagelane_unit_wait_for_memory(transfer->onchip, transfer->size, !transfer->store);
  pagelane_unit_wait_for_memory(transfer->memory, transfer->size + gaps * transfer->stride,
                                transfer->store);
}

static void start(Transfer transfer, bool one_page) {
  if (!transfer.size)
    return;
  Buffer *buffer = checked_buffer(&transfer, one_page);
  wait_for_unit(&transfer);
  snoop_blocks(&transfer);
  buffer->done = queue_pages(&transfer);
  mark_in_flight(buffer, &transfer);
  if (transfer.store)
    __pagelane_native_store((char *)transfer.memory, transfer.onchip, transfer.size, transfer.block,
                            transfer.stride);
  else
    __pagelane_native_load((char *)transfer.onchip, transfer.memory, transfer.size, transfer.block,
                           transfer.stride);
}

void __pagelane_model_load(void *onchip, const void *memory, size_t size, size_t block,
                           size_t stride, const char *where) {
  start((Transfer){false, onchip, memory, size, block, stride, where}, false);
}

void __pagelane_model_store(void *memory, const void *onchip, size_t size, size_t block,
                            size_t stride, const char *where) {
  start((Transfer){true, onchip, memory, size, block, stride, where}, false);
}

void __pagelane_model_scm_load(void *onchip, const void *memory, size_t size, size_t block,
                               size_t stride, const char *where) {
  start((Transfer){false, onchip, memory, size, block, stride, where}, true);
}

void __pagelane_model_scm_store(void *memory, const void *onchip, size_t size, size_t block,
                                size_t stride, const char *where) {
  start((Transfer){true, onchip, memory, size, block, stride, where}, true);
}
