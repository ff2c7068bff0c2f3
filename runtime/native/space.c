#include "runtime/native/space.h"

#include "runtime/native/transfers.h"

static size_t aligned(size_t offset, size_t power) { return (offset + power - 1) & -power; }

// The free bytes before a plot, or after the last.
static Plot gap_before(const Space *space, size_t index) {
  size_t end = index < space->count ? space->plots[index].start : space->bytes;
  return (Plot){index ? space->plots[index - 1].end : 0, end < space->bytes ? end : space->bytes};
}

// Where a buffer can start, from `offset` on. An array's size is a multiple of its alignment.
static size_t place(const Space *space, size_t offset, size_t bytes, Placing placing) {
  size_t alignment = (bytes | ONCHIP_GRAIN) & -(bytes | ONCHIP_GRAIN);
  offset = aligned(offset, alignment < SPACE_LEAST_ALIGNMENT ? SPACE_LEAST_ALIGNMENT : alignment);
  if (placing == PLACING_PAGED && (offset & (space->page - 1)) + bytes > space->page)
    return aligned(offset, space->page);
  return offset;
}

static void insert(Space *space, size_t index, Plot plot) {
  for (size_t i = space->count++; i > index; i--)
    space->plots[i] = space->plots[i - 1];
  space->plots[index] = plot;
}

ptrdiff_t pagelane_space_take(Space *space, size_t bytes, Placing placing) {
  if (placing == PLACING_WINDOW && !(bytes & (space->page - 1))) {
    ptrdiff_t index = pagelane_space_take(space, bytes, PLACING_PAGED);
    if (index >= 0)
      return index;
  }
  bytes += !bytes;
  if (bytes > space->bytes || space->count == space->capacity)
    return -1;
  for (size_t i = 0; i <= space->count; i++) {
    Plot gap = gap_before(space, i);
    size_t start = place(space, gap.start, bytes, placing);
    if (start + bytes <= gap.end) {
      insert(space, i, (Plot){start, start + bytes});
      return (ptrdiff_t)i;
    }
  }
  return -1;
}

ptrdiff_t pagelane_space_find(const Space *space, size_t offset) {
  for (size_t low = 0, high = space->count; low < high;) {
    size_t middle = (low + high) / 2;
    if (offset < space->plots[middle].start)
      high = middle;
    else if (offset >= space->plots[middle].end)
      low = middle + 1;
    else
      return (ptrdiff_t)middle;
  }
  return -1;
}

void pagelane_space_release(Space *space, size_t index) {
  for (space->count--; index < space->count; index++)
    space->plots[index] = space->plots[index + 1];
}

size_t pagelane_space_room(const Space *space) {
  size_t room = 0;
  for (size_t i = 0; i <= space->count; i++) {
    Plot gap = gap_before(space, i);
    size_t start = aligned(gap.start, ONCHIP_GRAIN);
    if (start < gap.end && gap.end - start > room)
      room = gap.end - start;
  }
  return room;
}
