// When the run outgrows the slices, each two neighbours become one.
#include "runtime/model/timeline.h"

#include <sys/param.h>

Timeline pagelane_timeline;

static int64_t slice_end(int64_t cycle) {
  return ((cycle >> pagelane_timeline.shift) + 1) << pagelane_timeline.shift;
}

static void halve(Timeline *timeline) {
  Slice *slices = timeline->slices;
  for (int i = 0; i < TIMELINE_SLICES; i += 2) {
    Slice both = slices[i];
    for (Track track = 0; track < TRACKS; track++)
      both.cycles[track] += slices[i + 1].cycles[track];
    slices[i] = slices[i + 1] = (Slice){0};
    slices[i / 2] = both;
  }
  timeline->shift++;
  timeline->named_until = timeline->named_until ? slice_end(timeline->named_until - 1) : 0;
  timeline->open_until = 0;
}

static void reach(int64_t cycle) {
  while (cycle >> pagelane_timeline.shift >= TIMELINE_SLICES)
    halve(&pagelane_timeline);
}

static Slice *slice_at(int64_t cycle) {
  return &pagelane_timeline.slices[cycle >> pagelane_timeline.shift];
}

void pagelane_timeline_add(Track track, int64_t start, int64_t end) {
  start = MAX(start, pagelane_timeline.ends[track]);
  if (start >= end)
    return;
  pagelane_timeline.ends[track] = end;
  reach(end - 1);
  for (; start < end; start = slice_end(start))
    slice_at(start)->cycles[track] += MIN(end, slice_end(start)) - start;
}

void pagelane_timeline_open(int64_t now, int64_t longest) {
  reach(now);
  pagelane_timeline.open = slice_at(now);
  pagelane_timeline.open_until = slice_end(now) - longest;
}

void pagelane_timeline_name(const struct NestRecord *nest, int64_t now) {
  Timeline *timeline = &pagelane_timeline;
  reach(now - 1);
  for (; timeline->named_until < now; timeline->named_until = slice_end(timeline->named_until))
    slice_at(timeline->named_until)->nest = nest;
}
