// The life of one buffer. Transfers are waited for only when something depends on them.
#ifndef PAGELANE_RUNTIME_WINDOW_BUFFER_H
#define PAGELANE_RUNTIME_WINDOW_BUFFER_H

#include "runtime/model/charge.h"
#include "runtime/window/window.h"

#define EACH_WINDOW(window, frame)                                                                 \
  for (Window *window = (frame)->open; window; window = window->next)
#define EACH_BUFFER(buffer, window)                                                                \
  for (Buffer *buffer = (window)->buffers; buffer < (window)->buffers + 2; buffer++)

// Only a modelled program has it; see runtime/model/model.h.
void pagelane_warn(const char *where, const char *format, ...)
    __attribute__((weak, format(printf, 2, 3)));

static inline bool buffer_holds(const Buffer *buffer) { return buffer->contents >= CONTENTS_CLEAN; }

// Whether the buffer has a copy of some byte of `box`, or is still moving one.
static inline bool buffer_concerns(const Buffer *buffer, const Box *box) {
  return (buffer_holds(buffer) || buffer->in_flight) && box_overlaps(&buffer->part, box);
}

static inline void buffer_wait(const Frame *frame, Buffer *buffer) {
  if (buffer->in_flight)
    frame->transfers->wait(buffer->onchip);
  buffer->in_flight = false;
}

// One block-stride transfer covers the run and the fastest axis.
static inline void buffer_transfer(const Frame *frame, Buffer *buffer, bool is_load) {
  const Box *part = &buffer->part;
  Axis rows = part->rank ? part->axes[0] : (Axis){0, part->run};
  intptr_t bytes = part->run * (rows.last + 1), gap = rows.step - part->run;
  for (intptr_t plane = 0, total = box_bytes(part); plane * bytes < total; plane++) {
    char *memory = (char *)part->start, *onchip = buffer->onchip + plane * bytes;
    for (intptr_t i = 1, rest = plane; i < part->rank; rest /= part->axes[i++].last + 1)
      memory += rest % (part->axes[i].last + 1) * part->axes[i].step;
    if (is_load)
      frame->transfers->load(onchip, memory, bytes, part->run, gap);
    else
      frame->transfers->store(memory, onchip, bytes, part->run, gap);
  }
  buffer->contents = CONTENTS_CLEAN;
  buffer->in_flight = true;
}

// Unchanged data is never written, since its memory may be read-only.
static inline void buffer_start_store(const Frame *frame, Buffer *buffer) {
  if (buffer->contents == CONTENTS_DIRTY)
    buffer_transfer(frame, buffer, false);
}

// Makes main memory current.
static inline void buffer_flush(const Frame *frame, Buffer *buffer) {
  buffer_start_store(frame, buffer);
  buffer_wait(frame, buffer);
}

static inline void buffer_drop(const Frame *frame, Buffer *buffer) {
  buffer_flush(frame, buffer);
  buffer->contents = CONTENTS_NONE;
}

static inline void frame_flush(const Frame *frame, const Box *box) {
  EACH_WINDOW (window, frame)
    EACH_BUFFER (buffer, window)
      if (buffer_concerns(buffer, box))
        buffer_flush(frame, buffer);
}

// Starts to load the part of a buffer that holds nothing.
static inline void buffer_fill(const Frame *frame, Buffer *buffer) {
  frame_flush(frame, &buffer->part);
  buffer_transfer(frame, buffer, true);
}

#endif
