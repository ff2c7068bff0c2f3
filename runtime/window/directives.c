// What each directive does to its window.
#include "runtime/window/buffer.h"

// The link that points at `window`, which holds NULL if it is closed.
static Window **link_to(Frame *frame, const Window *window) {
  Window **link = &frame->open;
  while (*link && *link != window)
    link = &(*link)->next;
  return link;
}

// Adds `count` times `bytes` to `sum`, unless that overflows.
static bool accumulate(intptr_t *sum, intptr_t count, intptr_t bytes) {
  return !__builtin_mul_overflow(count, bytes, &bytes) && !__builtin_add_overflow(*sum, bytes, sum);
}

// Works out the steps, and gives the bytes of a buffer, or 0.
static intptr_t lay_out(Window *window) {
  intptr_t element = window->shape.element, span = element, bytes = element;
  for (intptr_t i = window->rank; i--;) {
    struct Dimension *dimension = &window->shape.dimensions[i];
    bool is_fastest = i == window->rank - 1;
    if (dimension->extent >= 0 && dimension->size > dimension->extent)
      dimension->size = dimension->extent;
    intptr_t step = dimension->pitch ? dimension->pitch : span;
    if ((is_fastest || !dimension->pitch) && !accumulate(&step, dimension->gap, element))
      return 0;
    if (dimension->size <= 0 || step < span || !accumulate(&span, dimension->size - 1, step) ||
        span > INTPTR_MAX / 2)
      return 0;
    window->steps[i] = step;
    dimension->pitch = dimension->pitch ? dimension->pitch : step;
    bytes *= dimension->size;
  }
  return bytes;
}

size_t __pagelane_window_shape(Frame *frame, Window *window, const Shape *shape, intptr_t rank,
                               size_t limit) {
  __pagelane_window_end(frame, window);
  __builtin_memcpy(&window->shape, shape,
                   offsetof(Shape, dimensions) + rank * sizeof *shape->dimensions);
  window->rank = rank;
  intptr_t bytes = shape->element > 0 ? lay_out(window) : 0;
  return window->bytes = (size_t)bytes <= limit ? bytes : 0;
}

void __pagelane_window_begin(Frame *frame, Window *window, char *first, char *second) {
  if (!first || !window->bytes) {
    frame->transfers->free(first);
    frame->transfers->free(second);
    return;
  }
  window->current = &window->buffers[0];
  window->other = &window->buffers[1];
  EACH_BUFFER (buffer, window) {
    buffer->onchip = buffer == window->current ? first : second;
    buffer->contents = CONTENTS_NONE;
    buffer->in_flight = buffer->was_used = false;
  }
  window->was_loaded = false;
  window->next = frame->open;
  frame->open = window;
}

// Of the positions start + k * step with 0 <= k < count, keeps those from 0 to `last`.
static void clip(intptr_t *start, intptr_t *count, intptr_t step, intptr_t last) {
  if (*start < 0) {
    intptr_t before = -(*start + 1) / step;
    *count = before < *count ? *count - before - 1 : 0;
    *start = *start + before * step + step;
  }
  intptr_t room = *start <= last ? (last - *start) / step + 1 : 0;
  *count = *count < room ? *count : room;
}

// The part that `ranges` name, cut to the window and to the array's bounds; false if it is empty.
static bool find_part(const Window *window, char *array, const Range *ranges, Box *part) {
  const Shape *shape = &window->shape;
  intptr_t offset = 0;
  box_start(part, 0, shape->element);
  for (intptr_t i = window->rank; i--;) {
    const struct Dimension *dimension = &shape->dimensions[i];
    intptr_t index = ranges[i].index;
    intptr_t count = ranges[i].size < dimension->size ? ranges[i].size : dimension->size;
    if (dimension->extent >= 0)
      clip(&index, &count, 1, dimension->extent - 1);
    if (!accumulate(&offset, index, dimension->pitch))
      return false;
    if (!i && shape->array_bytes >= 0)
      clip(&offset, &count, window->steps[i], shape->array_bytes - (intptr_t)part->end);
    if (count <= 0)
      return false;
    box_repeat(part, (Axis){count - 1, window->steps[i]});
  }
  part->start += (uintptr_t)array + offset;
  part->end += (uintptr_t)array + offset;
  return true;
}

static void replace_part(const Frame *frame, Buffer *buffer, const Box *part) {
  buffer_drop(frame, buffer);
  buffer->part = *part;
  buffer_fill(frame, buffer);
}

void __pagelane_window_load(Frame *frame, Window *window, char *array, const Range *ranges) {
  if (!*link_to(frame, window))
    return;
  Buffer *old = window->current, *other = window->other;
  buffer_start_store(frame, old);
  old->contents = CONTENTS_NONE;
  Box part;
  if (!find_part(window, array, ranges, &part))
    return;
  window->was_loaded = true;
  bool prefetched = buffer_holds(other) && box_equals(&other->part, &part);
  // Turning to a free buffer lets the old one's store go on beside the computation.
  if (prefetched || (other->onchip && !buffer_holds(other))) {
    window->current = other;
    window->other = old;
  }
  if (!prefetched)
    replace_part(frame, window->current, &part);
}

void __pagelane_window_prefetch(Frame *frame, Window *window, char *array, const Range *ranges) {
  Box part;
  if (*link_to(frame, window) && window->other->onchip && find_part(window, array, ranges, &part))
    replace_part(frame, window->other, &part);
}

void __pagelane_window_store(Frame *frame, Window *window) {
  if (*link_to(frame, window))
    buffer_start_store(frame, window->current);
}

void __pagelane_window_end(Frame *frame, Window *window) {
  Window **link = link_to(frame, window);
  if (!*link)
    return;
  *link = window->next;
  if (MODEL_HAS(pagelane_warn) && window->was_loaded && !window->current->was_used &&
      !window->other->was_used)
    pagelane_warn(window->where,
                  "no reference used what was loaded of '%s'; check the indices of its "
                  "'load', and see -Rpass-missed=pagelane-stage",
                  window->name);
  EACH_BUFFER (buffer, window) {
    buffer_flush(frame, buffer);
    frame->transfers->free(buffer->onchip);
  }
}

void __pagelane_window_yield(Frame *frame, Window *window, intptr_t intrusion) {
  if (!*link_to(frame, window))
    return;
  EACH_BUFFER (buffer, window) {
    buffer_flush(frame, buffer);
    if (intrusion == INTRUSION_FREE)
      buffer->contents = CONTENTS_NONE;
    else if (intrusion == INTRUSION_WRITE && buffer_holds(buffer))
      buffer->contents = CONTENTS_LAPSED;
  }
}
