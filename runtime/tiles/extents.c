// An array covers spans of bytes: one for each table, and one for each row. Mostly the hulls of
// these are apart already. Otherwise the spans are sorted, by merging the runs that are in order.
#include "runtime/tiles/extents.h"

#include "runtime/model/charge.h"
#include "runtime/tiles/overheads.h"

#include <stddef.h>

#if __STDC_HOSTED__
#include <stdlib.h>
#endif

enum { SPANS_ON_STACK = 128 };

typedef struct Span {
  uintptr_t start, end;
  bool is_written;
} Span;

// The spans of one array at one level: its rows, or its tables at some depth.
typedef struct Layer {
  const Extent *extent;
  Word level, offset, bytes;
  Span hull;
  Word count;
  bool rises, falls; // with no overlap
  Span *spans;       // filled in unless NULL
} Layer;

static bool is_empty(const Extent *extent) {
  for (Word i = 0; i < extent->rank; i++)
    if (extent->dimensions[i].first > extent->dimensions[i].last)
      return true;
  return false;
}

// Finds where each span starts from its pointer, and how long it is.
static bool measure(Layer *layer) {
  const Extent *extent = layer->extent;
  bool is_rows = layer->level == extent->tables;
  layer->bytes = is_rows ? extent->element_bytes : (Word)sizeof(char *);
  for (Word i = is_rows ? extent->rank - 1 : layer->level; i >= layer->level; i--) {
    Word first = extent->dimensions[i].first, pitch = extent->dimensions[i].pitch, reach;
    if (pitch <= 0 || __builtin_sub_overflow(extent->dimensions[i].last, first, &reach) ||
        (reach && is_rows && extent->must_nest && pitch < layer->bytes) ||
        __builtin_mul_overflow(reach, pitch, &reach) ||
        __builtin_add_overflow(layer->bytes, reach, &layer->bytes) ||
        __builtin_mul_overflow(first, pitch, &first) ||
        __builtin_add_overflow(layer->offset, first, &layer->offset))
      return false;
  }
  return true;
}

static bool add_span(Layer *layer, const char *pointer) {
  Span span = {.is_written = layer->hull.is_written}, *hull = &layer->hull;
  if (__builtin_add_overflow((uintptr_t)pointer, layer->offset, &span.start) ||
      __builtin_add_overflow(span.start, layer->bytes, &span.end))
    return false;
  layer->rises &= span.start >= hull->end;
  layer->falls &= span.end <= hull->start;
  hull->start = span.start < hull->start ? span.start : hull->start;
  hull->end = span.end > hull->end ? span.end : hull->end;
  if (layer->spans)
    layer->spans[layer->count] = span;
  layer->count++;
  charge_operations(OVERHEAD_SPAN);
  return true;
}

static bool follow(Layer *layer, const char *pointer, Word level) {
  if (level == layer->level)
    return add_span(layer, pointer);
  const Extent *extent = layer->extent;
  for (Word i = extent->dimensions[level].first; i <= extent->dimensions[level].last; i++) {
    char *const *entry = (char *const *)(pointer + i * extent->dimensions[level].pitch);
    charge_read(entry, sizeof *entry);
    if (!follow(layer, *entry, level + 1))
      return false;
  }
  return true;
}

static void reverse(Span *spans, Word count) {
  for (Span *low = spans, *high = spans + count - 1; low < high; low++, high--) {
    Span held = *low;
    *low = *high;
    *high = held;
  }
}

// Lists every span in `spans`, or only each layer's hull in `hulls`. Gives the number of spans, or
// -1 if an array is impossible. A hull whose rows may meet is listed twice.
static Word survey(const Extent *extents, Word count, Span *spans, Span **hulls) {
  Word total = 0;
  for (const Extent *extent = extents; extent < extents + count; extent++)
    for (Word level = 0; level <= extent->tables && !is_empty(extent); level++) {
      Layer layer = {extent,
                     level,
                     .rises = true,
                     .falls = true,
                     .hull = {UINTPTR_MAX, 0, extent->is_written && level == extent->tables},
                     .spans = spans ? spans + total : NULL};
      if (!measure(&layer) || !follow(&layer, extent->base, 0))
        return -1;
      if (spans && layer.falls)
        reverse(layer.spans, layer.count);
      for (int i = 0; hulls && i <= !(layer.rises || layer.falls); i++)
        *(*hulls)++ = layer.hull;
      total += layer.count;
    }
  return total;
}

static Word run_end(const Span *spans, Word start, Word count) {
  Word end = start + (start < count);
  while (end < count && spans[end - 1].start <= spans[end].start)
    end++;
  return end;
}

static void merge_runs(Span *to, const Span *from, Word count) {
  for (Word left = 0; left < count;) {
    Word middle = run_end(from, left, count), end = run_end(from, middle, count), right = middle;
    while (left < middle || right < end)
      *to++ = right == end || (left < middle && from[left].start <= from[right].start)
                  ? from[left++]
                  : from[right++];
    left = end;
  }
}

// `spans` has room for twice `count`.
static bool are_apart(Span *spans, Word count) {
  for (Span *spare = spans + count; run_end(spans, 0, count) < count;) {
    Span *merged = spare;
    charge_operations(OVERHEAD_SPAN * count);
    merge_runs(merged, spans, count);
    spare = spans;
    spans = merged;
  }
  uintptr_t end = 0, written_end = 0;
  for (const Span *span = spans; span < spans + count; span++) {
    if (span->start < (span->is_written ? end : written_end))
      return false;
    end = span->end > end ? span->end : end;
    written_end = span->is_written ? span->end : written_end;
  }
  return true;
}

bool __pagelane_extents_are_apart(const Extent *extents, Word count) {
  Word layers = count;
  for (Word i = 0; i < count; i++)
    layers += extents[i].tables;
  Span hulls[4 * layers + 1], *end = hulls;
  Word total = survey(extents, count, NULL, &end);
  if (total < 0 || are_apart(hulls, end - hulls))
    return total >= 0;
#if __STDC_HOSTED__
  if (total > SPANS_ON_STACK) {
    Span *heap = calloc(total, 2 * sizeof *heap);
    bool apart = heap && are_apart(heap, survey(extents, count, heap, NULL));
    free(heap);
    return apart;
  }
#endif
  Span spans[2 * SPANS_ON_STACK];
  return total <= SPANS_ON_STACK && are_apart(spans, survey(extents, count, spans, NULL));
}
