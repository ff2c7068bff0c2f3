// The share of the counts that falls to each loop nest, and what it had on chip.
#ifndef PAGELANE_RUNTIME_MODEL_NESTS_H
#define PAGELANE_RUNTIME_MODEL_NESTS_H

#include "runtime/model/model.h"
#include "runtime/model/tell.h"

enum {
  NEST_MOST_ARRAYS = 64,
  NEST_MOST_SPANS = 64,
  NEST_MOST_TILINGS = 16,
  MAP_MOST_BUFFERS = 256
};

typedef struct MappedBuffer {
  int64_t offset, bytes;
  const char *name, *where;
} MappedBuffer;

// The chip's first buffers at the peak of its use.
typedef struct ChipMap {
  int count;
  MappedBuffer buffers[MAP_MOST_BUFFERS];
} ChipMap;

// The runs of one band or streamed loop, and the tiles of the largest.
typedef struct Tiling {
  const Labels *labels;
  int64_t runs;
  double points;
  ToldTiles tiles;
} Tiling;

// One nest of the source. The optimizer may have made several Nests of it.
typedef struct NestRecord {
  const Nest *nest;
  struct NestRecord *next;
  int number; // its position among the records
  Counts counts;
  int array_count, span_count, tiling_count;
  const char *arrays[NEST_MOST_ARRAYS];
  const Span *spans[NEST_MOST_SPANS];
  Tiling tilings[NEST_MOST_TILINGS];
  ChipMap map;
} NestRecord;

// The nests that have run, in the order of their first entry.
const NestRecord *pagelane_nest_records(void);

// Makes one if no such nest has run.
NestRecord *pagelane_record_of(const Nest *nest);

const ChipMap *pagelane_program_map(void);

// Raises the on-chip peaks of the program and of the running nest to the present use.
void pagelane_note_onchip_use(void);

#endif
