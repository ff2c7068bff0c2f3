// The share of the counts that falls to each loop nest.
#ifndef PAGELANE_RUNTIME_MODEL_NESTS_H
#define PAGELANE_RUNTIME_MODEL_NESTS_H

#include "runtime/model/model.h"

enum { NEST_MOST_ARRAYS = 64 };

// One nest of the source. The optimizer may have made several Nests of it.
typedef struct NestRecord {
  const Nest *nest;
  const char *arrays[NEST_MOST_ARRAYS];
  int array_count;
  Counts counts;
  struct NestRecord *next;
} NestRecord;

// The nests that have run, in the order of their first entry.
const NestRecord *pagelane_nest_records(void);

// Raises the on-chip peaks of the program and of the running nest to the present use.
void pagelane_note_onchip_use(void);

#endif
