// A first-fit allocator for the chip, and the checks on the use of its buffers.
#include "runtime/model/onchip.h"

#include "runtime/model/labels.h"
#include "runtime/model/nests.h"
#include "runtime/model/timeline.h"

#include <inttypes.h>

enum { MARGIN = 1 << 20, LEAST_ALIGNMENT = 8, MOST_ALIGNMENT = 64 };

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
  chip->buffers = pagelane_reserve(chip_bytes() / LEAST_ALIGNMENT * sizeof(Buffer));
}

Buffer *pagelane_chip_buffer(const void *address) {
  Buffer *first = pagelane_chip.buffers;
  for (size_t low = 0, high = pagelane_chip.buffer_count; low < high;) {
    size_t middle = (low + high) / 2;
    if ((uintptr_t)address < (uintptr_t)first[middle].start)
      high = middle;
    else if ((uintptr_t)address >= (uintptr_t)first[middle].end)
      low = middle + 1;
    else
      return &first[middle];
  }
  return NULL;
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

// Where a buffer can start, from `offset` on. An array's size is a multiple of its alignment.
static size_t align_buffer(size_t offset, size_t bytes, bool fewest_pages) {
  size_t alignment = MIN(MAX(bytes & -bytes, LEAST_ALIGNMENT), MOST_ALIGNMENT);
  offset = roundup(offset, alignment);
  if (fewest_pages && offset % page_bytes() + bytes > page_bytes())
    return roundup(offset, page_bytes());
  return offset;
}

static void *insert_buffer(size_t index, char *start, size_t bytes, const char *where) {
  const Labels *labels = __pagelane_model_labels;
  Buffer *buffer = &pagelane_chip.buffers[index];
  memmove(buffer + 1, buffer, (pagelane_chip.buffer_count++ - index) * sizeof *buffer);
  *buffer = (Buffer){.start = start,
                     .end = start + bytes,
                     .name = pagelane_buffer_label(),
                     .where = labels ? labels->where : where};
  memset(chip_states(start), BYTE_READY, bytes);
  pagelane_model.onchip_used += (int64_t)bytes;
  pagelane_note_onchip_use();
  return start;
}

// The free bytes before a buffer, or after the last, lie between these offsets.
static size_t gap_start(size_t index) {
  return index ? pagelane_chip.buffers[index - 1].end - pagelane_chip.start : 0;
}

static size_t gap_end(size_t index) {
  const Chip *chip = &pagelane_chip;
  return index < chip->buffer_count ? (size_t)(chip->buffers[index].start - chip->start)
                                    : chip_bytes();
}

static void *allocate(size_t bytes, bool fewest_pages, const char *where) {
  const Chip *chip = &pagelane_chip;
  bytes = MAX(bytes, 1);
  if (bytes > chip_bytes())
    return NULL;
  for (size_t i = 0; i <= chip->buffer_count; i++) {
    size_t offset = align_buffer(gap_start(i), bytes, fewest_pages);
    if (offset + bytes <= gap_end(i))
      return insert_buffer(i, chip->start + offset, bytes, where);
  }
  return NULL;
}

#define DOES_NOT_FIT                                                                               \
  "%zu bytes do not fit on chip (%s has %zu bytes, of which %" PRId64 " are in use)"

// The compiler's buffers are packed tightly, because its transfers may cross pages.
void *__pagelane_model_alloc(size_t bytes, const char *where) {
  void *buffer = chip_bytes() && bytes % page_bytes() == 0 ? allocate(bytes, true, where) : NULL;
  if (!buffer)
    buffer = allocate(bytes, false, where);
  if (!buffer)
    pagelane_warn(where, DOES_NOT_FIT "; the data stays in main memory", bytes,
                  pagelane_model.machine.name, chip_bytes(), pagelane_model.onchip_used);
  return buffer;
}

void *__pagelane_model_try_alloc(size_t bytes, const char *where) {
  return allocate(bytes, false, where);
}

size_t __pagelane_model_room(const char *where) {
  (void)where;
  size_t room = 0;
  for (size_t i = 0; i <= pagelane_chip.buffer_count; i++) {
    size_t start = roundup(gap_start(i), MOST_ALIGNMENT);
    room = start < gap_end(i) ? MAX(room, gap_end(i) - start) : room;
  }
  return room;
}

size_t __pagelane_model_holds(const void *address, const char *where) {
  (void)where;
  return chip_holds(address);
}

void *__pagelane_model_scm_alloc(size_t bytes, const char *where) {
  void *buffer = allocate(bytes, true, where);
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
  memmove(buffer, buffer + 1, (chip->buffers + --chip->buffer_count - buffer) * sizeof *buffer);
}

void __pagelane_model_free(void *onchip, const char *where) {
  __pagelane_model_wait(onchip, where);
  __pagelane_model_scm_free(onchip, where);
}

void pagelane_chip_finish(void) {
  for (size_t i = 0; i < pagelane_chip.buffer_count; i++)
    wait_for(&pagelane_chip.buffers[i]);
}
