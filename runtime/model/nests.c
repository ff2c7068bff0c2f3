// The hot paths add only to the program's counts. When control passes from one nest to another,
// what was added since the last change goes to the nest that it leaves.
#include "runtime/model/nests.h"

#include <string.h>

Nest *__pagelane_model_nest;

static NestRecord *records;
static Counts at_last_change;

const NestRecord *pagelane_nest_records(void) { return records; }

static void add_array(NestRecord *record, const char *name) {
  for (int i = 0; i < record->array_count; i++)
    if (!strcmp(record->arrays[i], name))
      return;
  if (record->array_count < NEST_MOST_ARRAYS)
    record->arrays[record->array_count++] = name;
}

// Without a line, only the function tells nests apart.
static bool same_source(const Nest *a, const Nest *b) {
  return a->line == b->line && !strcmp(a->file, b->file) &&
         (a->line || !strcmp(a->function, b->function));
}

static NestRecord *find_record(const Nest *nest) {
  NestRecord **link = &records;
  while (*link && !same_source((*link)->nest, nest))
    link = &(*link)->next;
  if (!*link) {
    *link = pagelane_reserve(sizeof **link);
    (*link)->nest = nest;
  }
  for (const char *const *name = nest->arrays; *name; name++)
    add_array(*link, *name);
  return *link;
}

static void raise_peak(Counts *counts) {
  counts->onchip_peak = MAX(counts->onchip_peak, pagelane_model.onchip_used);
}

void pagelane_note_onchip_use(void) {
  raise_peak(&pagelane_model.counts);
  if (__pagelane_model_nest)
    raise_peak(&__pagelane_model_nest->record->counts);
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
  if (nest && !nest->record)
    nest->record = find_record(nest);
  __pagelane_model_nest = nest;
  pagelane_note_onchip_use();
}
