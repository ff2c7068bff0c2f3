// The machine's figures, tiles, the map of the chip and the timeline, as JSON.
#include "runtime/model/details.h"

#include "runtime/model/timeline.h"

#include <stdlib.h>
#include <string.h>

static const char *machine_text;

void __pagelane_model_describe(const char *machine_file) { machine_text = machine_file; }

json_t *pagelane_text_value(const char *text) {
  json_t *value = json_string(text);
  if (value)
    return value;
  char ascii[PATH_MAX];
  snprintf(ascii, sizeof ascii, "%s", text);
  for (char *c = ascii; *c; c++)
    *c = *c & 0x80 ? '?' : *c;
  return json_string(ascii);
}

// JSON's own syntax for numbers does not depend on the program's locale.
json_t *pagelane_figures_value(void) {
  json_t *figures = json_object();
  char section[32] = "", key[32], text[32], name[sizeof section + sizeof key];
  for (const char *line = machine_text; *line; line += strcspn(line, "\n") + 1) {
    if (sscanf(line, "[%31[^]]", section) == 1 ||
        sscanf(line, "%31[a-z_] = %31[^\n]", key, text) != 2 || !strcmp(key, "description"))
      continue;
    snprintf(name, sizeof name, "%s.%s", section, key);
    json_object_set_new(figures, name, json_loads(text, JSON_DECODE_ANY, NULL));
  }
  return figures;
}

static json_t *axes_value(const Tiling *tiling) {
  const ToldTiles *tiles = &tiling->tiles;
  json_t *axes = json_array();
  for (int i = 0; i < tiles->axes; i++)
    json_array_append_new(
        axes, json_pack("{so sI sI}", "loop",
                        pagelane_text_value(tiling->labels->names[tiles->first_label + i]), "size",
                        (json_int_t)MIN(tiles->sizes[i], tiles->lengths[i]), "length",
                        (json_int_t)tiles->lengths[i]));
  return axes;
}

json_t *pagelane_tiles_value(const NestRecord *record) {
  json_t *list = json_array();
  for (const Tiling *tiling = record->tilings; tiling < record->tilings + record->tiling_count;
       tiling++)
    json_array_append_new(list, json_pack("{so sI so}", "place",
                                          pagelane_text_value(tiling->labels->where), "runs",
                                          (json_int_t)tiling->runs, "axes", axes_value(tiling)));
  return list;
}

json_t *pagelane_map_value(const ChipMap *map) {
  json_t *list = json_array();
  for (const MappedBuffer *buffer = map->buffers; buffer < map->buffers + map->count; buffer++)
    json_array_append_new(
        list, json_pack("{so so sI sI}", "array", pagelane_text_value(buffer->name), "place",
                        pagelane_text_value(buffer->where), "offset", (json_int_t)buffer->offset,
                        "bytes", (json_int_t)buffer->bytes));
  return list;
}

// The processor works whenever it does not stall.
static json_t *track_value(Track track, int64_t cycles) {
  static const char *const names[TRACKS] = {
      [TRACK_STALL] = "processor",   [TRACK_UNIT] = "vector_unit", [TRACK_LOAD] = "page_loads",
      [TRACK_STORE] = "page_stores", [TRACK_LINE] = "cache_lines", [TRACK_MESSAGE] = "messages"};
  const Slice *slice = pagelane_timeline.slices;
  json_t *busy = json_array();
  for (int64_t width = 1LL << pagelane_timeline.shift; cycles > 0; cycles -= width, slice++) {
    int64_t length = MIN(width, cycles), counted = MIN(slice->cycles[track], length);
    json_array_append_new(busy, json_integer(track == TRACK_STALL ? length - counted : counted));
  }
  return json_pack("{ss so}", "track", names[track], "busy", busy);
}

json_t *pagelane_timeline_value(int64_t cycles) {
  const Timeline *timeline = &pagelane_timeline;
  pagelane_timeline_name(NULL, cycles);
  json_t *running = json_array(), *tracks = json_array();
  for (int64_t i = 0; i << timeline->shift < cycles; i++) {
    const NestRecord *record = timeline->slices[i].nest;
    json_array_append_new(running, record ? json_integer(record->number) : json_null());
  }
  for (Track track = 0; track < TRACKS; track++)
    if (track == TRACK_STALL || timeline->ends[track])
      json_array_append_new(tracks, track_value(track, cycles));
  return json_pack("{sI so so}", "slice_cycles", (json_int_t)1 << timeline->shift, "running",
                   running, "tracks", tracks);
}
