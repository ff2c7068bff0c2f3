// The summary and the JSON report.
#include "runtime/model/report.h"

#include "config/hockney.h"
#include "runtime/model/details.h"
#include "support/draft.h"

#include <inttypes.h>

typedef struct Times {
  int64_t cycles, processor, latency, throughput, communication;
} Times;

static double seconds_of(int64_t cycles) {
  return (double)cycles / (double)pagelane_model.machine.figures.clock;
}

// A nest can stall less than it would on the ideal clock, if earlier stalls hid its latency. And
// while the vector unit is still busy for an earlier nest, its stalls can seem to shrink.
static Times split_time(const Counts *counts) {
  int64_t cycles = counts_cycles(counts), communication = counts->of[COMMUNICATION];
  int64_t stalls = MIN(MAX(counts->of[STALLS] - communication, 0), cycles - communication);
  int64_t latency = MIN(MAX(counts->of[IDEAL_STALLS] - communication, 0), stalls);
  return (Times){cycles, cycles - communication - stalls, latency, stalls - latency, communication};
}

static double mean_vector_length(const Counts *counts) {
  return (double)counts->of[VECTOR_ELEMENTS] / (double)MAX(counts->of[VECTOR_INSTRUCTIONS], 1);
}

static Gains gains_of(const Counts *counts) {
  double cycles = (double)split_time(counts).cycles;
  double busy = MIN((double)counts->of[VECTOR_CYCLES], cycles);
  return hockney_gains(cycles - busy + (double)counts->of[REPLACED_CYCLES], cycles, busy);
}

static double gain_from_pipes(const Counts *counts, int times) {
  return amdahl_gain_from_pipes(gains_of(counts), hockney_of_pipe(&pagelane_model.machine.figures),
                                mean_vector_length(counts), times);
}

static void print_share(const char *label, int64_t cycles, int64_t total) {
  fprintf(stderr, "  %-17s %14" PRId64 " cycles %5.1f%%\n", label, cycles,
          100.0 * (double)cycles / (double)MAX(total, 1));
}

static void print_pair(const char *label, int64_t first, const char *first_unit, int64_t second,
                       const char *second_unit) {
  fprintf(stderr, "  %-17s %14" PRId64 " %s, %" PRId64 " %s\n", label, first, first_unit, second,
          second_unit);
}

void pagelane_print_summary(const Counts *counts) {
  const int64_t *of = counts->of;
  Times times = split_time(counts);
  fprintf(stderr, "pagelane: %s: %" PRId64 " cycles, %.3g s, %" PRId64 " flops\n",
          pagelane_model.machine.name, times.cycles, seconds_of(times.cycles), of[FLOPS]);
  print_share("processor", times.processor, times.cycles);
  print_share("latency stalls", times.latency, times.cycles);
  print_share("throughput stalls", times.throughput, times.cycles);
  if (pagelane_model.nodes > 1) {
    char label[32];
    snprintf(label, sizeof label, "%d nodes", pagelane_model.nodes);
    print_share("communication", times.communication, times.cycles);
    print_pair(label, of[MESSAGES], "messages", of[MESSAGE_BYTES], "bytes");
  }
  print_pair("cache", of[CACHE_ACCESSES], "accesses", of[CACHE_MISSES], "misses");
  print_pair("pages", of[PAGE_LOADS], "loads", of[PAGE_STORES], "stores");
  print_pair("memory", of[OFFCHIP_BYTES], "bytes moved", counts->onchip_peak, "on chip at most");
  if (!of[VECTOR_CYCLES])
    return;
  Gains gains = gains_of(counts);
  print_share("vector unit busy", of[VECTOR_CYCLES], times.cycles);
  fprintf(stderr, "  %-17s %14" PRId64 " flops, mean length %.1f\n", "vectors", of[VECTOR_FLOPS],
          mean_vector_length(counts));
  fprintf(stderr, "  V = %.3f, α = %.1f, E = %.1f, β = %.3f; twice the pipes would gain %.2f\n",
          gains.ratio, gains.speed, gains.overall, gains.share, gain_from_pipes(counts, 2));
}

static void put_whole(json_t *object, const char *name, int64_t value) {
  json_object_set_new(object, name, json_integer(value));
}

static void put_real(json_t *object, const char *name, double value) {
  json_object_set_new(object, name, json_real(value));
}

static void put_vector_counts(json_t *object, const Counts *counts) {
  Gains gains = gains_of(counts);
  put_whole(object, "vector_flops", counts->of[VECTOR_FLOPS]);
  put_whole(object, "vector_cycles", counts->of[VECTOR_CYCLES]);
  put_real(object, "mean_vector_length", mean_vector_length(counts));
  put_real(object, "vectorization_ratio", gains.ratio);
  put_real(object, "speed_ratio", gains.speed);
  put_real(object, "overall_gain", gains.overall);
  put_real(object, "vector_share", gains.share);
  json_t *more = json_array();
  for (int times = 2; counts->of[VECTOR_CYCLES] && times <= 8; times *= 2)
    json_array_append_new(more,
                          json_pack("{sI sf}", "pipes",
                                    (json_int_t)times * pagelane_model.machine.figures.vector.pipes,
                                    "gain", gain_from_pipes(counts, times)));
  json_object_set_new(object, "more_pipes", more);
}

static void put_counts(json_t *object, const Counts *counts) {
  Times times = split_time(counts);
  put_whole(object, "cycles", times.cycles);
  put_real(object, "seconds", seconds_of(times.cycles));
  put_whole(object, "cpu_cycles", times.processor);
  put_whole(object, "latency_stall_cycles", times.latency);
  put_whole(object, "throughput_stall_cycles", times.throughput);
  put_whole(object, "offchip_bytes", counts->of[OFFCHIP_BYTES]);
  put_whole(object, "cache_accesses", counts->of[CACHE_ACCESSES]);
  put_whole(object, "cache_misses", counts->of[CACHE_MISSES]);
  put_whole(object, "page_loads", counts->of[PAGE_LOADS]);
  put_whole(object, "page_stores", counts->of[PAGE_STORES]);
  put_whole(object, "onchip_peak_bytes", counts->onchip_peak);
  put_whole(object, "flops", counts->of[FLOPS]);
  put_vector_counts(object, counts);
  put_whole(object, "nodes", pagelane_model.nodes);
  put_whole(object, "messages", counts->of[MESSAGES]);
  put_whole(object, "message_bytes", counts->of[MESSAGE_BYTES]);
  put_whole(object, "comm_cycles", times.communication);
  put_real(object, "comm_seconds", seconds_of(times.communication));
}

static json_t *nest_value(const NestRecord *record, SourceList *sources) {
  const Nest *nest = record->nest;
  json_t *object =
      json_pack("{so sI so so}", "file", pagelane_text_value(nest->start->source->file), "line",
                (json_int_t)nest->start->first, "function", pagelane_text_value(nest->function),
                "arrays", pagelane_arrays_value(record));
  put_counts(object, &record->counts);
  json_object_set_new(object, "tiles", pagelane_tiles_value(record));
  json_object_set_new(object, "buffers", pagelane_map_value(&record->map));
  pagelane_put_origin(object, record, sources);
  return object;
}

static json_t *report_value(const Counts *counts) {
  const Machine *machine = &pagelane_model.machine;
  json_t *report = json_pack("{ss so}", "version", PAGELANE_VERSION, "machine",
                             pagelane_text_value(machine->name));
  put_counts(report, counts);
  json_t *nests = json_array();
  SourceList sources = {json_array(), json_object()};
  for (const NestRecord *record = pagelane_nest_records(); record; record = record->next)
    json_array_append_new(nests, nest_value(record, &sources));
  json_decref(sources.seen);
  json_object_set_new(report, "nests", nests);
  json_object_set_new(report, "description", pagelane_text_value(machine->description));
  json_object_set_new(report, "figures", pagelane_figures_value());
  json_object_set_new(report, "buffers", pagelane_map_value(pagelane_program_map()));
  json_object_set_new(report, "sources", sources.values);
  json_object_set_new(report, "timeline", pagelane_timeline_value(counts_cycles(counts)));
  return report;
}

static bool write_file(const json_t *report, const char *path) {
  Draft draft;
  if (!draft_open(&draft, path))
    return false;
  if (json_dumpf(report, draft.out, JSON_INDENT(2) | JSON_REAL_PRECISION(15)) == 0 &&
      fputc('\n', draft.out) != EOF)
    return draft_commit(&draft);
  draft_discard(&draft);
  return false;
}

void pagelane_write_report(const Counts *counts, const char *path) {
  json_t *report = report_value(counts);
  if (!write_file(report, path))
    pagelane_stop("pagelane", "cannot write the report '%s': %m", path);
  json_decref(report);
}
