// Reads a report. Fields that it does not know are ignored, so that later reports open too.
#include "tools/pagelane/commands.h"
#include "tools/pagelane/report/fields.h"
#include "tools/pagelane/report/words.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_MEBIBYTES = 32, MOST_BYTES = MOST_MEBIBYTES << 20, MOST_FIGURES = 256 };

static const char *const field_names[FIELDS] = {
    [CYCLES] = "cycles",
    [SECONDS] = "seconds",
    [CPU_CYCLES] = "cpu_cycles",
    [LATENCY_STALLS] = "latency_stall_cycles",
    [THROUGHPUT_STALLS] = "throughput_stall_cycles",
    [OFFCHIP_BYTES] = "offchip_bytes",
    [CACHE_ACCESSES] = "cache_accesses",
    [CACHE_MISSES] = "cache_misses",
    [PAGE_LOADS] = "page_loads",
    [PAGE_STORES] = "page_stores",
    [ONCHIP_PEAK] = "onchip_peak_bytes",
    [FLOPS] = "flops",
    [VECTOR_FLOPS] = "vector_flops",
    [VECTOR_CYCLES] = "vector_cycles",
    [MEAN_VECTOR_LENGTH] = "mean_vector_length",
    [NODES] = "nodes",
    [MESSAGES] = "messages",
    [MESSAGE_BYTES] = "message_bytes",
    [COMM_CYCLES] = "comm_cycles",
};

static double number_at(const Node *object, const char *key) {
  return node_number(node_required(object, key));
}

static const char *text_at(const Node *object, const char *key) {
  return node_text(node_required(object, key));
}

static Costs read_costs(Arena *arena, const Node *object) {
  Costs costs = {0};
  for (Field field = 0; field < FIELDS; field++)
    costs.of[field] = node_number(
        (field < REQUIRED_FIELDS ? node_required : node_member)(object, field_names[field]));
  Node pipes = node_member(object, "more_pipes"), buffers = node_member(object, "buffers");
  if (costs.of[VECTOR_CYCLES] > 0)
    costs.gains =
        (Gains){number_at(object, "vectorization_ratio"), number_at(object, "speed_ratio"),
                number_at(object, "overall_gain"), number_at(object, "vector_share")};
  EACH_ITEM (item, &pipes)
    VEC_PUSH(arena, &costs.more_pipes,
             (PipeGain){number_at(&item, "pipes"), number_at(&item, "gain")});
  EACH_ITEM (item, &buffers)
    VEC_PUSH(arena, &costs.buffers,
             (Buffer){text_at(&item, "array"), text_at(&item, "place"), number_at(&item, "offset"),
                      number_at(&item, "bytes")});
  return costs;
}

// A position in a list of `count`, or -1 if there is none.
static int read_position(Node node, int count, const char *demand) {
  int position = node.value ? node_whole(node) : -1;
  if (position >= count)
    node_refuse(&node, demand);
  return position < count ? position : -1;
}

static const Source *read_source_number(const Report *report, Node node) {
  int position = read_position(node, report->sources.count, "must be a position in sources");
  return position < 0 ? NULL : &report->sources.items[position];
}

static Remarks read_remarks(Arena *arena, const Report *report, const Node *object) {
  Remarks remarks = {0};
  Node list = node_member(object, "remarks");
  EACH_ITEM (item, &list)
    VEC_PUSH(arena, &remarks,
             (Remark){read_source_number(report, node_required(&item, "source")),
                      node_whole(node_required(&item, "line")), text_at(&item, "kind"),
                      text_at(&item, "text")});
  return remarks;
}

static void read_sources(Arena *arena, Report *report, const Node *root) {
  Node list = node_member(root, "sources");
  EACH_ITEM (item, &list)
    VEC_PUSH(arena, &report->sources,
             (Source){text_at(&item, "file"), text_at(&item, "path"),
                      .fingerprint = text_at(&item, "fingerprint")});
  EACH_ITEM (item, &list)
    report->sources.items[item.index].remarks = read_remarks(arena, report, &item);
}

static Array read_array(Arena *arena, const Node *object) {
  Array array = {.name = text_at(object, "name")};
  Node classes = node_member(object, "classes");
  EACH_ITEM (item, &classes)
    VEC_PUSH(arena, &array.classes, node_text(item));
  return array;
}

static Tiles read_tiles(Arena *arena, const Node *object) {
  Tiles tiles = {text_at(object, "place"), .runs = number_at(object, "runs")};
  Node axes = node_required(object, "axes");
  EACH_ITEM (item, &axes)
    VEC_PUSH(
        arena, &tiles.axes,
        (TileAxis){text_at(&item, "loop"), number_at(&item, "size"), number_at(&item, "length")});
  return tiles;
}

static Nest read_nest(Arena *arena, const Report *report, const Node *object) {
  Nest nest = {.file = text_at(object, "file")};
  nest.line = node_whole(node_required(object, "line"));
  nest.function = node_text(node_member(object, "function"));
  nest.source = read_source_number(report, node_member(object, "source"));
  nest.costs = read_costs(arena, object);
  nest.remarks = read_remarks(arena, report, object);
  Node arrays = node_member(object, "arrays"), tiles = node_member(object, "tiles"),
       spans = node_member(object, "spans");
  EACH_ITEM (item, &arrays)
    VEC_PUSH(arena, &nest.arrays, read_array(arena, &item));
  EACH_ITEM (item, &tiles)
    VEC_PUSH(arena, &nest.tiles, read_tiles(arena, &item));
  EACH_ITEM (item, &spans)
    VEC_PUSH(arena, &nest.spans,
             (Span){read_source_number(report, node_required(&item, "source")),
                    node_whole(node_required(&item, "first")),
                    node_whole(node_required(&item, "last"))});
  return nest;
}

static void read_figures(Arena *arena, Report *report, const Node *root) {
  Node figures = node_member(root, "figures");
  if (figures.value &&
      (!json_is_object(figures.value) || json_object_size(figures.value) > MOST_FIGURES))
    node_refuse(&figures, "must be an object of at most 256 figures");
  for (void *at = json_object_iter(figures.value); at;
       at = json_object_iter_next(figures.value, at)) {
    const char *key = arena_format(arena, "%s", json_object_iter_key(at));
    VEC_PUSH(arena, &report->figures, (Figure){key, number_at(&figures, key)});
  }
}

static Track read_track(Arena *arena, const Node *object, size_t slices) {
  Track track = {.name = text_at(object, "track")};
  Node busy = node_required(object, "busy");
  if (node_length(&busy) != slices)
    node_refuse(&busy, "must be as long as timeline.running");
  EACH_ITEM (item, &busy)
    VEC_PUSH(arena, &track.busy, node_number(item));
  return track;
}

static void read_timeline(Arena *arena, Report *report, const Node *object) {
  Timeline *timeline = &report->timeline;
  timeline->slice_cycles = number_at(object, "slice_cycles");
  Node running = node_required(object, "running"), tracks = node_required(object, "tracks");
  double cycles = report->costs.of[CYCLES];
  double covered = timeline->slice_cycles * (double)node_length(&running);
  if (covered < cycles || covered - timeline->slice_cycles >= cycles)
    node_refuse(object, "must have slices for just the cycles of the run");
  EACH_ITEM (item, &running) {
    int position = json_is_null(item.value)
                       ? -1
                       : read_position(item, report->nests.count, "must be a position in nests");
    VEC_PUSH(arena, &timeline->running, position < 0 ? NULL : &report->nests.items[position]);
  }
  EACH_ITEM (item, &tracks)
    VEC_PUSH(arena, &timeline->tracks, read_track(arena, &item, node_length(&running)));
}

static void read_root(Arena *arena, Report *report, const Node *root) {
  report->machine = text_at(root, "machine");
  report->description = node_text(node_member(root, "description"));
  report->costs = read_costs(arena, root);
  read_figures(arena, report, root);
  read_sources(arena, report, root);
  Node nests = node_required(root, "nests"), timeline = node_member(root, "timeline");
  EACH_ITEM (item, &nests)
    VEC_PUSH(arena, &report->nests, read_nest(arena, report, &item));
  if (timeline.value)
    read_timeline(arena, report, &timeline);
}

static json_t *parse(Arena *arena, const char *path, const char *text, size_t length) {
  static const char mark[] = "\uFEFF";
  size_t skipped = strncmp(text, mark, strlen(mark)) ? 0 : strlen(mark);
  json_error_t error;
  json_t *value = json_loadb(text + skipped, length - skipped, 0, &error);
  if (!value && memchr(text, 0, length))
    fail(EXIT_FAILURE,
         "%s: not a report, which is JSON in UTF-8; `pagelane run --report=FILE` writes one", path);
  else if (!value)
    fail(EXIT_FAILURE, "%s:%d:%d: not a report: %s", path, error.line, error.column,
         terminal_text(arena, error.text));
  return value;
}

// The file may be a pipe, so only reading tells its size.
static json_t *load(Arena *arena, const char *path) {
  FILE *file = fopen(path, "re");
  char *text = file ? calloc(MOST_BYTES + 1, 1) : NULL;
  size_t length = text ? fread(text, 1, MOST_BYTES + 1, file) : 0;
  json_t *value = NULL;
  if (!text || ferror(file))
    fail(EXIT_FAILURE, "cannot read '%s': %m", path);
  else if (length > MOST_BYTES)
    fail(EXIT_FAILURE, "%s: a report may have at most %d MiB", path, MOST_MEBIBYTES);
  else
    value = parse(arena, path, text, length);
  free(text);
  if (file)
    (void)fclose(file);
  return value;
}

bool report_read(Arena *arena, const char *path, Report *report) {
  Reader reader = {.arena = arena};
  Node root = {&reader, .value = load(arena, path)};
  if (!root.value)
    return false;
  *report = (Report){.path = path};
  read_root(arena, report, &root);
  json_decref(root.value);
  if (reader.fault)
    fail(EXIT_FAILURE, "%s: not a report: %s", path, terminal_text(arena, reader.fault));
  return !reader.fault;
}

double report_figure(const Report *report, const char *key) {
  VEC_EACH (figure, &report->figures)
    if (!strcmp(figure->key, key))
      return figure->value;
  return 0;
}
