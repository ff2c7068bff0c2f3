// Chunk c of a stream lives in buffer c modulo their number. A stream that is both read and written
// has three, so that loading the next chunk need not wait for the store of the last.
#include "runtime/streams/streams.h"

#include "runtime/model/charge.h"
#include "runtime/model/tell.h"
#include "runtime/tiles/overheads.h"

// Shorter transfers would gain too little over misses to pay for starting them.
enum { LEAST_LINES = 4 };

#define EACH_STREAM(stream, all)                                                                   \
  for (Stream *stream = (all)->streams; stream < (all)->streams + (all)->count; stream++)

static uintptr_t magnitude(intptr_t value) { return value < 0 ? -(uintptr_t)value : value; }
static uintptr_t lesser(uintptr_t left, uintptr_t right) { return left < right ? left : right; }

static int buffer_count(const Stream *stream) {
  return !stream->step ? 1 : stream->reads && stream->writes ? 3 : 2;
}

static char *buffer_of(const Stream *stream, uintptr_t chunk) {
  return stream->buffers[chunk % buffer_count(stream)];
}

static uintptr_t chip_bytes(const Stream *stream, uintptr_t positions) {
  return (positions - 1) * magnitude(stream->chip_step) + stream->width;
}

static uintptr_t buffer_bytes(const Streams *all, const Stream *stream) {
  return (chip_bytes(stream, all->cursors[stream->cursor].chunk) + ONCHIP_GRAIN - 1) &
         -ONCHIP_GRAIN;
}

// Gives the widest stream of each cursor about `bytes` in a chunk, and says whether all fit.
static bool try_chunks(Streams *all, uintptr_t bytes) {
  uintptr_t needed = 0;
  for (int i = 0; i < CURSORS; i++)
    all->cursors[i].chunk = UINTPTR_MAX;
  EACH_STREAM(stream, all) {
    Cursor *cursor = &all->cursors[stream->cursor];
    uintptr_t step = magnitude(stream->chip_step);
    if (step)
      cursor->chunk = lesser(cursor->chunk, step < bytes ? bytes / step : 1);
  }
  EACH_STREAM(stream, all)
  needed += buffer_count(stream) * buffer_bytes(all, stream);
  charge_operations(OVERHEAD_SPAN * all->count);
  return needed <= lesser(all->room, all->transfers->room());
}

static bool choose_chunks(Streams *all) {
  intptr_t least = LEAST_LINES * all->line, bytes = all->page > least ? all->page : least;
  while (bytes >= least && !try_chunks(all, bytes))
    bytes /= 2;
  return bytes >= least;
}

static void release(Streams *all) {
  EACH_STREAM(stream, all)
  for (int i = 0; i < buffer_count(stream); i++)
    all->transfers->free(stream->buffers[i]);
}

static bool allocate(Streams *all) {
  bool has_all = true;
  EACH_STREAM(stream, all) {
    tell_buffer_label((int)(stream - all->streams));
    for (int i = 0; i < buffer_count(stream); i++)
      has_all &=
          (stream->buffers[i] = all->transfers->try_alloc(buffer_bytes(all, stream))) != NULL;
  }
  if (!has_all)
    release(all);
  return has_all;
}

// The labels name the streams and then the cursors.
static void tell_chunks(const Streams *all) {
  if (!MODEL_HAS(__pagelane_model_tiles))
    return;
  ToldTiles tiles = {.first_label = (int)all->count,
                     .axes = all->cursors[CURSOR_ROWS].count ? 2 : 1};
  for (int i = 0; i < tiles.axes; i++) {
    tiles.lengths[i] = (intptr_t)all->cursors[i].count;
    tiles.sizes[i] = (intptr_t)lesser(all->cursors[i].chunk, all->cursors[i].count);
  }
  __pagelane_model_tiles(&tiles);
}

static uintptr_t chunk_length(const Cursor *cursor, uintptr_t chunk) {
  uintptr_t start = chunk * cursor->chunk;
  return start < cursor->count ? lesser(cursor->chunk, cursor->count - start) : 0;
}

// Moves the first `length` positions of a chunk. Buffers keep the order of memory, so a stream that
// descends starts at the top of its buffer.
static void transfer(const Streams *all, const Stream *stream, uintptr_t chunk, uintptr_t length,
                     bool stores) {
  if (!length)
    return;
  const Cursor *cursor = &all->cursors[stream->cursor];
  charge_operations(OVERHEAD_ROW + OVERHEAD_TRANSFER);
  bool descends = stream->step < 0;
  uintptr_t lowest = chunk * cursor->chunk + (descends ? length - 1 : 0);
  char *memory = (char *)(stream->memory + lowest * stream->step);
  char *onchip = buffer_of(stream, chunk) +
                 (descends ? (cursor->chunk - length) * magnitude(stream->chip_step) : 0);
  uintptr_t bytes = chip_bytes(stream, length);
  uintptr_t gap = magnitude(stream->step) - magnitude(stream->chip_step);
  if (stores) {
    all->transfers->store(memory, onchip, bytes, gap ? (size_t)stream->width : bytes, gap);
    return;
  }
  all->transfers->wait(onchip);
  all->transfers->load(onchip, memory, bytes, gap ? (size_t)stream->width : bytes, gap);
}

static void load_chunk(Streams *all, intptr_t cursor, uintptr_t chunk) {
  EACH_STREAM(stream, all)
  if (stream->cursor == cursor && stream->step && stream->reads)
    transfer(all, stream, chunk, chunk_length(&all->cursors[cursor], chunk), false);
}

// Stores the chunk that is shown, as far as `position`.
static void store_shown(Streams *all, uintptr_t position) {
  const Cursor *cursor = &all->cursors[CURSOR_LOOP];
  EACH_STREAM(stream, all)
  if (cursor->reached && stream->step && stream->writes)
    transfer(all, stream, cursor->reached - 1, position - cursor->shown_first, true);
}

intptr_t __pagelane_streams_open(Streams *all) {
  EACH_STREAM(stream, all)
  if (all->transfers->holds((const char *)stream->memory))
    return false;
  if (!choose_chunks(all) || !allocate(all))
    return false;
  tell_chunks(all);
  EACH_STREAM(stream, all)
  if (!stream->step)
    transfer(all, stream, 0, 1, false);
  for (int i = 0; i < CURSORS; i++) {
    all->cursors[i].reached = 0;
    load_chunk(all, i, 0);
  }
  return true;
}

static void show_chunk(Streams *all, intptr_t index, uintptr_t chunk) {
  Cursor *cursor = &all->cursors[index];
  cursor->reached = chunk + 1;
  cursor->shown_first = cursor->first + chunk * cursor->chunk;
  cursor->shown_end = cursor->shown_first + chunk_length(cursor, chunk);
  EACH_STREAM(stream, all) {
    if (stream->cursor != index)
      continue;
    uintptr_t lowest = cursor->shown_first + (stream->step < 0 ? cursor->chunk - 1 : 0);
    stream->origin = (uintptr_t)buffer_of(stream, chunk) - lowest * stream->chip_step;
    all->transfers->wait(buffer_of(stream, chunk));
  }
}

static void show_memory(Streams *all, intptr_t index, uintptr_t position, uintptr_t end) {
  Cursor *cursor = &all->cursors[index];
  cursor->shown_first = position;
  cursor->shown_end = end;
  EACH_STREAM(stream, all)
  if (stream->cursor == index)
    stream->origin = stream->memory - cursor->first * stream->step;
}

void __pagelane_streams_seek(Streams *all, intptr_t index, uintptr_t position, uintptr_t end) {
  const Cursor *cursor = &all->cursors[index];
  uintptr_t offset = position - cursor->first, chunk = offset / cursor->chunk;
  charge_operations(OVERHEAD_SPAN + OVERHEAD_TRANSFER * all->count);
  if (offset >= cursor->count || chunk + 1 < cursor->reached) {
    show_memory(all, index, position, end);
    return;
  }
  if (chunk > cursor->reached)
    load_chunk(all, index, chunk);
  if (chunk >= cursor->reached)
    load_chunk(all, index, chunk + 1);
  if (index == CURSOR_LOOP)
    store_shown(all, position);
  show_chunk(all, index, chunk);
}

void __pagelane_streams_close(Streams *all, uintptr_t position) {
  store_shown(all, position);
  EACH_STREAM(stream, all)
  if (!stream->step && stream->writes)
    transfer(all, stream, 0, 1, true);
  release(all);
}
