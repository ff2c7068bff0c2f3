// The hot paths add only to the program's counts. When control passes from one nest to another,
// what was added since the last change goes to the nest that it leaves.
#include "runtime/model/nests.h"

#include "runtime/model/onchip.h"
#include "runtime/model/timeline.h"

#include <string.h>

Nest *__pagelane_model_nest;

static NestRecord *records;
static int record_count;
static Counts at_last_change;
static ChipMap program_map;

const NestRecord *pagelane_nest_records(void) { return records; }
const ChipMap *pagelane_program_map(void) { return &program_map; }

static void add_array(NestRecord *record, const char *name) {
  for (int i = 0; i < record->array_count; i++)
    if (!strcmp(record->arrays[i], name))
      return;
  if (record->array_count < NEST_MOST_ARRAYS)
    record->arrays[record->array_count++] = name;
}

static void add_span(NestRecord *record, const Span *span) {
  for (int i = 0; i < record->span_count; i++)
    if (record->spans[i] == span)
      return;
  if (record->span_count < NEST_MOST_SPANS)
    record->spans[record->span_count++] = span;
}

// Files in different folders may share a name.
static bool same_file(const Source *a, const Source *b) {
  return !strcmp(a->file, b->file) && !strcmp(a->fingerprint, b->fingerprint);
}

// Without a line, only the function tells nests apart.
static bool same_source(const Nest *a, const Nest *b) {
  return a->start->first == b->start->first && same_file(a->start->source, b->start->source) &&
         (a->start->first || !strcmp(a->function, b->function));
}

NestRecord *pagelane_record_of(const Nest *nest) {
  NestRecord **link = &records;
  while (*link && !same_source((*link)->nest, nest))
    link = &(*link)->next;
  if (!*link) {
    *link = pagelane_reserve(sizeof **link);
    (*link)->nest = nest;
    (*link)->number = record_count++;
  }
  for (const char *const *name = nest->arrays; *name; name++)
    add_array(*link, *name);
  for (const Span *const *span = nest->spans; *span; span++)
    add_span(*link, *span);
  return *link;
}

static void raise_peak(Counts *counts, ChipMap *map) {
  if (pagelane_model.onchip_used <= counts->onchip_peak)
    return;
  const Chip *chip = &pagelane_chip;
  counts->onchip_peak = pagelane_model.onchip_used;
  map->count = (int)MIN(chip->space.count, MAP_MOST_BUFFERS);
  for (int i = 0; i < map->count; i++) {
    const Buffer *buffer = &chip->buffers[i];
    map->buffers[i] = (MappedBuffer){buffer->start - chip->start, buffer->end - buffer->start,
                                     buffer->name, buffer->where};
  }
}

void pagelane_note_onchip_use(void) {
  raise_peak(&pagelane_model.counts, &program_map);
  if (__pagelane_model_nest)
    raise_peak(&__pagelane_model_nest->record->counts, &__pagelane_model_nest->record->map);
}

void __pagelane_model_enter(Nest *nest) {
  Nest *left = __pagelane_model_nest;
  if (nest == left)
    return;
  const Counts *now = pagelane_counts();
  if (left)
    for (Count kind = 0; kind < COUNT_KINDS; kind++)
      left->record->counts.of[kind] += now->of[kind] - at_last_change.of[kind];
  at_last_change = *now;
  int64_t cycles = counts_cycles(now);
  if (cycles > pagelane_timeline.named_until)
    pagelane_timeline_name(left ? left->record : NULL, cycles);
  if (nest && !nest->record)
    nest->record = pagelane_record_of(nest);
  __pagelane_model_nest = nest;
  pagelane_note_onchip_use();
}
