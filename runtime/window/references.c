// Decides where references go. One that lies wholly in a loaded part gets that buffer as its home.
// Any other goes to main memory, and buffers give way to it as far as they must.
#include "runtime/window/buffer.h"

#define EACH_REFERENCE(reference)                                                                  \
  for (Reference *reference = references; reference < references + count; reference++)

static bool roams(const Reference *reference) { return reference->flags & REFERENCE_ROAMS; }
static bool writes(const Reference *reference) { return reference->flags & REFERENCE_WRITES; }

// Whether every address of the reference lies in `part`, each loop moving it in a straight line.
// If so, gives its offset and steps in the packed part.
static bool fit(const Reference *reference, const Box *part, intptr_t *offset, intptr_t *steps) {
  Place first, second;
  if (reference->box.start < part->start || reference->box.end > part->end ||
      !box_is_aligned(part, reference->alignment) || !box_locate(part, reference->address, &first))
    return false;
  Place low = first, high = first;
  for (int level = 0; level < reference->depth; level++) {
    Axis loop = reference->loops[level];
    steps[level] = loop.step;
    if (!loop.last)
      continue;
    if (!box_locate(part, reference->address + loop.step, &second))
      return false;
    steps[level] = second.packed - first.packed;
    for (int i = 0; i <= part->rank; i++) {
      intptr_t reach;
      if (__builtin_mul_overflow(second.index[i] - first.index[i], loop.last, &reach))
        return false;
      (reach < 0 ? &low : &high)->index[i] += reach;
      intptr_t last = i < part->rank ? part->axes[i].last : part->run - 1;
      if (low.index[i] < 0 || high.index[i] > last)
        return false;
    }
  }
  *offset = first.packed;
  return high.index[part->rank] + reference->size <= part->run &&
         !(reference->flags & REFERENCE_KEEPS_STEP && steps[0] != reference->loops[0].step);
}

static bool fits(const Reference *reference, const Buffer *buffer) {
  intptr_t offset, steps[REFERENCE_MAX_DEPTH];
  return fit(reference, &buffer->part, &offset, steps);
}

// Loads a part again after a call, if the reference does enough work to pay for that.
static void revive(const Frame *frame, const Reference *reference, Buffer *buffer) {
  intptr_t unpaid = box_bytes(&buffer->part) / 2;
  for (int level = 0; level < reference->depth; level++)
    if (reference->loops[level].last > 0)
      unpaid /= (intptr_t)((uintptr_t)reference->loops[level].last + 1);
  if (unpaid <= reference->size && (roams(reference) || fits(reference, buffer)))
    buffer_fill(frame, buffer);
}

static void describe(const Frame *frame, Reference *reference) {
  reference->home = NULL;
  box_start(&reference->box, reference->address, reference->size);
  for (int level = 0; level < reference->depth; level++)
    box_repeat(&reference->box, reference->loops[level]);
  EACH_WINDOW (window, frame)
    if (window->current->contents == CONTENTS_LAPSED)
      revive(frame, reference, window->current);
}

static Buffer *find_home(const Frame *frame, const Reference *reference) {
  EACH_WINDOW (window, frame)
    if (buffer_holds(window->current) && fits(reference, window->current))
      return window->current;
  return NULL;
}

// Drops every buffer but `kept` that concerns `box`, and tells whether there was one.
static bool drop_others(const Frame *frame, const Box *box, const Buffer *kept) {
  bool dropped = false;
  EACH_WINDOW (window, frame)
    EACH_BUFFER (buffer, window)
      if (buffer != kept && buffer_concerns(buffer, box)) {
        buffer_drop(frame, buffer);
        dropped = true;
      }
  return dropped;
}

// A miss cannot drop a current buffer, since other references are using it. So whatever a roaming
// reference could collide with goes now.
static void clear_way(const Frame *frame, const Reference *reference) {
  EACH_WINDOW (window, frame) {
    Buffer *buffer = window->current;
    if (buffer_holds(buffer) && !box_is_aligned(&buffer->part, reference->alignment))
      buffer_drop(frame, buffer);
    for (Window *later = window->next; later && writes(reference); later = later->next)
      if (buffer_holds(buffer) && buffer_concerns(later->current, &buffer->part))
        buffer_drop(frame, later->current);
  }
}

// Drops the buffers that would hide a write of `writer` from some reference; true if there was one.
static bool expose(const Frame *frame, const Reference *writer, Reference *references,
                   intptr_t count) {
  Buffer *home = writer->home;
  if (!roams(writer) && drop_others(frame, home ? &home->part : &writer->box, home))
    return true;
  if (!home && !roams(writer))
    return false;
  EACH_REFERENCE (other) {
    if (other->home || roams(other))
      continue;
    if ((!home || box_overlaps(&other->box, &writer->box)) && drop_others(frame, &other->box, NULL))
      return true;
  }
  return false;
}

static bool try_homes(const Frame *frame, Reference *references, intptr_t count) {
  EACH_REFERENCE (reference)
    reference->home = roams(reference) ? NULL : find_home(frame, reference);
  EACH_REFERENCE (reference)
    if (writes(reference) && expose(frame, reference, references, count))
      return false;
  return true;
}

static void move_in(const Frame *frame, Reference *reference) {
  intptr_t offset = 0, steps[REFERENCE_MAX_DEPTH] = {0};
  buffer_wait(frame, reference->home);
  reference->home->was_used = true;
  fit(reference, &reference->home->part, &offset, steps);
  reference->address = (uintptr_t)reference->home->onchip + offset;
  for (int level = 0; level < reference->depth; level++)
    reference->loops[level].step = steps[level];
  __pagelane_window_wrote(reference, reference->flags & REFERENCE_SURELY_WRITES && reference->size);
}

static void settle(const Frame *frame, Reference *references, intptr_t count) {
  EACH_REFERENCE (reference)
    if (roams(reference))
      clear_way(frame, reference);
  // Each failed try drops a buffer.
  while (!try_homes(frame, references, count)) {
  }
  EACH_REFERENCE (reference)
    if (!reference->home && !roams(reference))
      frame_flush(frame, &reference->box);
  EACH_REFERENCE (reference)
    if (reference->home)
      move_in(frame, reference);
}

void __pagelane_window_resolve(Frame *frame, Reference *references, intptr_t count) {
  EACH_REFERENCE (reference)
    describe(frame, reference);
  settle(frame, references, count);
}

// The window whose loaded part holds some of the reference, if none holds all of it.
static const Window *find_straddled(const Frame *frame, const Reference *reference) {
  if (roams(reference) || find_home(frame, reference))
    return NULL;
  EACH_WINDOW (window, frame)
    if (buffer_holds(window->current) && box_overlaps(&window->current->part, &reference->box))
      return window;
  return NULL;
}

intptr_t __pagelane_window_try_resolve(Frame *frame, Reference *references, intptr_t count,
                                       const char *where) {
  EACH_REFERENCE (reference) {
    describe(frame, reference);
    const Window *window = find_straddled(frame, reference);
    if (window && MODEL_HAS(pagelane_warn) && !box_is_boundless(&reference->box))
      pagelane_warn(where,
                    "this loop ranges beyond the loaded part of '%s', so it tests each "
                    "address; load all that it ranges over",
                    window->name);
    if (window)
      return false;
  }
  settle(frame, references, count);
  return true;
}

void __pagelane_window_wrote(Reference *reference, intptr_t did_write) {
  if (did_write && reference->home)
    reference->home->contents = CONTENTS_DIRTY;
}

static bool hit(const Frame *frame, Reference *reference, uintptr_t address, Buffer *buffer) {
  Place place;
  if (!buffer_holds(buffer) || !box_locate(&buffer->part, address, &place))
    return false;
  buffer_wait(frame, buffer);
  buffer->was_used = true;
  if (writes(reference)) {
    drop_others(frame, &buffer->part, buffer);
    buffer->contents = CONTENTS_DIRTY;
  }
  intptr_t into_run = place.index[buffer->part.rank];
  reference->span_start = address - into_run;
  reference->span_bytes = buffer->part.run;
  reference->address = (uintptr_t)buffer->onchip + place.packed - into_run;
  return true;
}

void __pagelane_window_miss(Frame *frame, Reference *reference, uintptr_t address) {
  EACH_WINDOW (window, frame)
    if (hit(frame, reference, address, window->current))
      return;
  Box touched;
  box_start(&touched, address, reference->size);
  uintptr_t low = 0, high = UINTPTR_MAX;
  EACH_WINDOW (window, frame)
    EACH_BUFFER (buffer, window) {
      const Box *part = &buffer->part;
      if (!buffer_holds(buffer) && !buffer->in_flight)
        continue;
      if (touched.end <= part->start)
        high = part->start < high ? part->start : high;
      else if (address >= part->end)
        low = part->end > low ? part->end : low;
      else if (buffer == window->current && buffer_holds(buffer))
        low = address, high = touched.end;
      else
        (writes(reference) ? buffer_drop : buffer_flush)(frame, buffer);
    }
  reference->address = reference->span_start = low;
  reference->span_bytes = high - low - reference->size + 1;
}
