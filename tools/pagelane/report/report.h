// A report of the model, read and checked. What an older report lacks is empty.
#ifndef PAGELANE_TOOLS_PAGELANE_REPORT_REPORT_H
#define PAGELANE_TOOLS_PAGELANE_REPORT_REPORT_H

#include "config/hockney.h"
#include "support/vec.h"

#include <stdbool.h>

typedef enum Field {
  CYCLES,
  SECONDS,
  CPU_CYCLES,
  LATENCY_STALLS,
  THROUGHPUT_STALLS,
  OFFCHIP_BYTES,
  CACHE_ACCESSES,
  CACHE_MISSES,
  PAGE_LOADS,
  PAGE_STORES,
  ONCHIP_PEAK,
  FLOPS,
  REQUIRED_FIELDS,
  VECTOR_FLOPS = REQUIRED_FIELDS,
  VECTOR_CYCLES,
  MEAN_VECTOR_LENGTH,
  NODES,
  MESSAGES,
  MESSAGE_BYTES,
  COMM_CYCLES,
  FIELDS
} Field;

typedef struct PipeGain {
  double pipes, gain;
} PipeGain;

typedef struct Buffer {
  const char *array, *place;
  double offset, bytes;
} Buffer;

// What the program, or one nest of it, took.
typedef struct Costs {
  double of[FIELDS];
  Gains gains; // as the model estimates them
  VEC(PipeGain) more_pipes;
  VEC(Buffer) buffers;
} Costs;

typedef VEC(const char *) Texts;

typedef struct Array {
  const char *name;
  Texts classes;
} Array;

typedef struct TileAxis {
  const char *loop;
  double size, length;
} TileAxis;

typedef struct Tiles {
  const char *place;
  double runs;
  VEC(TileAxis) axes;
} Tiles;

typedef struct Remark {
  const struct Source *source;
  int line;
  const char *kind, *text;
} Remark;
typedef VEC(Remark) Remarks;

typedef struct Source {
  const char *file, *path, *fingerprint;
  Remarks remarks;
  struct Listing *listing; // see listings.h
} Source;

typedef struct Span {
  const Source *source;
  int first, last;
} Span;

typedef struct Nest {
  const char *file, *function;
  int line;
  const Source *source; // may be NULL
  Costs costs;
  VEC(Array) arrays;
  VEC(Tiles) tiles;
  VEC(Span) spans;
  Remarks remarks;
  struct Row *row; // see comparison.h
} Nest;

typedef struct Figure {
  const char *key;
  double value;
} Figure;

typedef struct Track {
  const char *name;
  VEC(double) busy; // cycles in each slice
} Track;

typedef struct Timeline {
  double slice_cycles;
  VEC(const Nest *) running; // at the start of each slice; NULL outside the nests
  VEC(Track) tracks;
} Timeline;

typedef struct Report {
  const char *path, *machine, *description;
  Costs costs;
  VEC(Figure) figures;
  VEC(Source) sources;
  VEC(Nest) nests;
  Timeline timeline;
} Report;

// Prints an error, and gives false, unless `path` holds a report.
bool report_read(Arena *arena, const char *path, Report *report);

// 0 if the report lacks it.
double report_figure(const Report *report, const char *key);

static inline double share_of(double part, double whole) { return whole > 0 ? part / whole : 0; }

static inline double costs_stalls(const Costs *costs) {
  return costs->of[LATENCY_STALLS] + costs->of[THROUGHPUT_STALLS];
}

static inline double costs_mflops(const Costs *costs) {
  return share_of(costs->of[FLOPS], costs->of[SECONDS]) / 1e6;
}

static inline double costs_nodes(const Costs *costs) {
  return costs->of[NODES] > 1 ? costs->of[NODES] : 1;
}

#endif
