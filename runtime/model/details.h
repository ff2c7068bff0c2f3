// The parts of the JSON report that are not counts.
#ifndef PAGELANE_RUNTIME_MODEL_DETAILS_H
#define PAGELANE_RUNTIME_MODEL_DETAILS_H

#include "runtime/model/nests.h"

#include <jansson.h>

// details.c
// A file name need not be UTF-8, but JSON must be.
json_t *pagelane_text_value(const char *text);
json_t *pagelane_figures_value(void);
json_t *pagelane_tiles_value(const NestRecord *record);
json_t *pagelane_map_value(const ChipMap *map);
json_t *pagelane_timeline_value(int64_t cycles);

// sources.c
// The source files that the report has come to mention.
typedef struct SourceList {
  json_t *values;
  json_t *seen; // a set of the Sources and the remarks in `values`
} SourceList;

json_t *pagelane_arrays_value(const NestRecord *record);
// Puts `source`, `spans` and `remarks` in a nest's object.
void pagelane_put_origin(json_t *object, const NestRecord *record, SourceList *sources);

#endif
