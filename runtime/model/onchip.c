// The chip's buffers, and the checks on their use.
#include "runtime/model/onchip.h"

#include "runtime/model/labels.h"
#include "runtime/model/nests.h"
#include "runtime/model/timeline.h"

#include <inttypes.h>

enum { MARGIN = 1 << 20 };

Chip pagelane_chip;

static size_t chip_bytes(void) { return pagelane_model.machine.figures.onchip.size; }
static size_t page_bytes(void) { return pagelane_model.machine.figures.onchip.page; }

void pagelane_chip_start(void) {
  if (!chip_bytes())
    return;
  Chip *chip = &pagelane_chip;
  chip->region_bytes = MARGIN + page_bytes() + chip_bytes() + MARGIN;
  chip->region = pagelane_reserve(chip->region_bytes);
  chip->start = chip->region + MARGIN;
  chip->start += -(uintptr_t)chip->start % page_bytes();
  chip->states = pagelane_reserve(chip->region_bytes + sizeof(uint64_t));
  size_t most = chip_bytes() / SPACE_LEAST_ALIGNMENT + 1;
  chip->space = (Space){chip_bytes(), page_bytes(), pagelane_reserve(most * sizeof(Plot)), 0, most};
  chip->buffers = pagelane_reserve(most * sizeof(Buffer));
}

Buffer *pagelane_chip_buffer(const void *address) {
  Chip *chip = &pagelane_chip;
  ptrdiff_t index = pagelane_space_find(&chip->space, (uintptr_t)address - (uintptr_t)chip->start);
  return index < 0 ? NULL : &chip->buffers[index];
}

void pagelane_chip_check(const void *address, size_t size, int right, const char *action,
                         const char *where) {
  const uint8_t *states = chip_states(address);
  size_t granted = 0;
  while (granted < size && (states[granted] & right))
    granted++;
  if (granted == size)
    return;
  const Buffer *buffer = pagelane_chip_buffer((const char *)address + granted);
  if (!buffer)
    pagelane_stop(where, "%s of on-chip memory outside every buffer (overflow, or use after free)",
                  action);
  bool loading = states[granted] == BYTE_LOADING;
  pagelane_stop(where, "%s of an on-chip buffer that is still in flight; wait for the %s at %s",
                action, loading ? "load" : "store",
                loading ? buffer->load_where : buffer->store_where);
}

static void *allocate(size_t bytes, Placing placing, const char *where) {
  Chip *chip = &pagelane_chip;
  ptrdiff_t index = pagelane_space_take(&chip->space, bytes, placing);
  if (index < 0)
    return NULL;
  const Labels *labels = __pagelane_model_labels;
  Plot plot = chip->space.plots[index];
  Buffer *buffer = &chip->buffers[index];
  memmove(buffer + 1, buffer, (chip->space.count - 1 - index) * sizeof *buffer);
  *buffer = (Buffer){.start = chip->start + plot.start,
                     .end = chip->start + plot.end,
                     .name = pagelane_buffer_label(),
                     .where = labels ? labels->where : where};
  memset(chip_states(buffer->start), BYTE_READY, plot.end - plot.start);
  pagelane_model.onchip_used += (int64_t)(plot.end - plot.start);
  pagelane_note_onchip_use();
  return buffer->start;
}

#define DOES_NOT_FIT                                                                               \
  "%zu bytes do not fit on chip (%s has %zu bytes, of which %" PRId64 " are in use)"

// The compiler's buffers are packed tightly, because its transfers may cross pages.
void *__pagelane_model_alloc(size_t bytes, const char *where) {
  void *buffer = allocate(bytes, PLACING_WINDOW, where);
  if (!buffer)
    pagelane_warn(where, DOES_NOT_FIT "; the data stays in main memory", bytes,
                  pagelane_model.machine.name, chip_bytes(), pagelane_model.onchip_used);
  return buffer;
}

void *__pagelane_model_try_alloc(size_t bytes, const char *where) {
  return allocate(bytes, PLACING_TIGHT, where);
}

size_t __pagelane_model_room(const char *where) {
  (void)where;
  return pagelane_space_room(&pagelane_chip.space);
}

size_t __pagelane_model_holds(const void *address, const char *where) {
  (void)where;
  return chip_holds(address);
}

void *__pagelane_model_scm_alloc(size_t bytes, const char *where) {
  void *buffer = allocate(bytes, PLACING_PAGED, where);
  if (!buffer)
    pagelane_stop(where, "on-chip overflow: " DOES_NOT_FIT, bytes, pagelane_model.machine.name,
                  chip_bytes(), pagelane_model.onchip_used);
  return buffer;
}

static void wait_for(Buffer *buffer) {
  if (!buffer->busy_start)
    return;
  pagelane_timeline_add(TRACK_STALL, clock_now().real, buffer->done.real);
  clock_stall_until(buffer->done);
  memset(chip_states(buffer->busy_start), BYTE_READY, buffer->busy_end - buffer->busy_start);
  buffer->busy_start = buffer->busy_end = NULL;
}

void __pagelane_model_wait(const void *onchip, const char *where) {
  if (!onchip)
    return;
  Buffer *buffer = pagelane_chip_buffer(onchip);
  if (!buffer)
    pagelane_stop(where, "wait for an address that is in no on-chip buffer");
  wait_for(buffer);
}

void __pagelane_model_scm_free(void *onchip, const char *where) {
  if (!onchip)
    return;
  Chip *chip = &pagelane_chip;
  Buffer *buffer = pagelane_chip_buffer(onchip);
  if (!buffer || buffer->start != onchip)
    pagelane_stop(where, "free of an address that is not the start of an on-chip buffer");
  size_t bytes = buffer->end - buffer->start;
  if (buffer->busy_start)
    pagelane_chip_check(onchip, bytes, MAY_WRITE, "free", where);
  memset(chip_states(onchip), BYTE_FREE, bytes);
  pagelane_model.onchip_used -= (int64_t)bytes;
  pagelane_space_release(&chip->space, buffer - chip->buffers);
  memmove(buffer, buffer + 1, (chip->buffers + chip->space.count - buffer) * sizeof *buffer);
}

void __pagelane_model_free(void *onchip, const char *where) {
  __pagelane_model_wait(onchip, where);
  __pagelane_model_scm_free(onchip, where);
}

void pagelane_chip_finish(void) {
  for (size_t i = 0; i < pagelane_chip.space.count; i++)
    wait_for(&pagelane_chip.buffers[i]);
}
