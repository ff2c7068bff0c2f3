// A written part's buffer is the only true copy of its elements. A rival may have stale ones, but
// does not use them (see alias.c), and gets the true ones when they are written back.
#include "runtime/tiles/ring.h"

#include "runtime/tiles/memory.h"
#include "runtime/tiles/overheads.h"

#define EACH_TILE_BUFFER(buffer, ring)                                                             \
  for (TileBuffer *buffer = (ring)->buffers; buffer < (ring)->buffers + (ring)->count; buffer++)

bool pagelane_ring_open(Ring *ring, const Lodging *lodging) {
  bool is_whole = true;
  ring->count = lodging->buffers;
  ring->holds = ring->is_prepared = false;
  ring->next = ring->buffers;
  ring->current = &ring->buffers[ring->count - 1];
  EACH_TILE_BUFFER (buffer, ring) {
    buffer->memory = ring->transfers->try_alloc(lodging->bytes);
    buffer->is_loading = buffer->is_storing = false;
    is_whole &= buffer->memory != NULL;
  }
  return is_whole;
}

void pagelane_ring_close(Ring *ring) {
  pagelane_ring_drain(ring);
  EACH_TILE_BUFFER (buffer, ring)
    ring->transfers->free(buffer->memory);
}

void pagelane_ring_wait(const Ring *ring, TileBuffer *buffer) {
  if (buffer->is_loading || buffer->is_storing)
    ring->transfers->wait(buffer->memory);
  buffer->is_loading = buffer->is_storing = false;
}

void pagelane_ring_drain(Ring *ring) {
  EACH_TILE_BUFFER (buffer, ring)
    pagelane_ring_wait(ring, buffer);
}

static bool holds_any(const Ring *ring, const Elements *elements) {
  return ring->holds && elements_meet(&ring->current->elements, elements, ring->part->rank);
}

static const Elements *carried(const Ring *ring) {
  return ring->count > 1 && holds_any(ring, &ring->wanted) ? &ring->current->elements : NULL;
}

// Whether `buffer` has some of `wanted` that lie outside `except`.
static bool has_more_of(const TileBuffer *buffer, const Elements *wanted, const Elements *except,
                        int rank) {
  bool is_outside = !except;
  for (int i = 0; i < rank; i++) {
    Word first = word_max(buffer->elements.first[i], wanted->first[i]);
    Word last = word_min(buffer->elements.last[i], wanted->last[i]);
    if (first > last)
      return false;
    is_outside = is_outside || first < except->first[i] || last > except->last[i];
  }
  return is_outside;
}

static void await_stores(Ring *storer, const Elements *wanted, const Elements *except) {
  EACH_TILE_BUFFER (buffer, storer)
    if (buffer->is_storing && has_more_of(buffer, wanted, except, storer->part->rank))
      pagelane_ring_wait(storer, buffer);
}

static void lay_out(TileBuffer *buffer, const Part *part) {
  Word bytes = part->element_bytes;
  for (int i = part->rank; i--;) {
    buffer->view.pitches[i] = bytes;
    bytes *= elements_length(&buffer->elements, i);
  }
  view_place(&buffer->view, part->rank, buffer->elements.first, buffer->memory);
}

static void prepare(Ring *ring, const Elements *except) {
  TileBuffer *next = ring->next;
  pagelane_ring_wait(ring, next);
  next->elements = ring->wanted;
  lay_out(next, ring->part);
  ring->is_prepared = true;
  if (!ring->needs_load)
    return;
  EACH_BIT (writer, ring->writers)
    await_stores(&ring->all[writer], &ring->wanted, except);
  pagelane_move(&(Move){ring->call, ring->part, ring->transfers, &next->view, false}, &ring->wanted,
                except);
  next->is_loading = true;
}

void pagelane_ring_prefetch(Ring *ring) {
  if (ring->count == 1 || !ring->needs_load)
    return;
  EACH_BIT (rival, ring->rivals & ring->writers)
    if (holds_any(&ring->all[rival], &ring->wanted))
      return;
  prepare(ring, carried(ring));
}

static void write_back(Ring *ring, const Elements *except) {
  TileBuffer *current = ring->current;
  if (!ring->holds || !ring->part->is_written || ring->part->is_scratch)
    return;
  pagelane_move(&(Move){ring->call, ring->part, ring->transfers, &current->view, true},
                &current->elements, except);
  current->is_storing = true;
  EACH_BIT (index, ring->rivals & ~ring->writers) {
    Ring *rival = &ring->all[index];
    if (holds_any(rival, &current->elements))
      pagelane_carry_over(ring->part, &rival->current->view, &rival->current->elements,
                          &current->view, &current->elements);
  }
}

void pagelane_ring_retire(Ring *ring) {
  bool carries = carried(ring);
  write_back(ring, carries ? &ring->wanted : NULL);
  ring->holds = carries;
}

void pagelane_ring_turn(Ring *ring) {
  TileBuffer *old = ring->current, *next = ring->next;
  if (!ring->is_prepared)
    prepare(ring, carried(ring));
  if (ring->holds)
    pagelane_carry_over(ring->part, &next->view, &next->elements, &old->view, &old->elements);
  ring->current = next;
  ring->next = next + 1 < ring->buffers + ring->count ? next + 1 : ring->buffers;
  ring->holds = true;
  ring->is_prepared = false;
}

void pagelane_ring_drop(Ring *ring) {
  write_back(ring, NULL);
  ring->holds = ring->is_prepared = false;
}
