// The summary and the JSON report.
#include "runtime/model/report.h"

#include "config/hockney.h"
#include "runtime/model/nests.h"

#include <errno.h>
#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct Times {
  int64_t cycles, latency, throughput;
  double seconds;
} Times;

// A nest can stall less than it would on the ideal clock, if earlier stalls hid its latency.
static Times split_time(const Counts *counts) {
  int64_t stalls = counts->of[STALLS], latency = MIN(counts->of[IDEAL_STALLS], stalls);
  int64_t cycles = counts->of[OPERATIONS] + stalls;
  return (Times){cycles, latency, stalls - latency,
                 (double)cycles / (double)pagelane_model.machine.figures.clock};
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

void pagelane_print_summary(void) {
  const Counts *counts = pagelane_counts();
  const int64_t *of = counts->of;
  Times times = split_time(counts);
  fprintf(stderr, "pagelane: %s: %" PRId64 " cycles, %.3g s, %" PRId64 " flops\n",
          pagelane_model.machine.name, times.cycles, times.seconds, of[FLOPS]);
  print_share("processor", of[OPERATIONS], times.cycles);
  print_share("latency stalls", times.latency, times.cycles);
  print_share("throughput stalls", times.throughput, times.cycles);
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

// A file name need not be UTF-8, but JSON must be.
static json_t *text_value(const char *text) {
  json_t *value = json_string(text);
  if (value)
    return value;
  char ascii[PATH_MAX];
  snprintf(ascii, sizeof ascii, "%s", text);
  for (char *c = ascii; *c; c++)
    *c = *c & 0x80 ? '?' : *c;
  return json_string(ascii);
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
  put_real(object, "seconds", times.seconds);
  put_whole(object, "cpu_cycles", counts->of[OPERATIONS]);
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
  // The modelled machine is one node.
  put_whole(object, "nodes", 1);
  put_whole(object, "messages", 0);
  put_whole(object, "message_bytes", 0);
  put_real(object, "comm_seconds", 0);
}

static json_t *nest_value(const NestRecord *record) {
  json_t *arrays = json_array();
  for (int i = 0; i < record->array_count; i++)
    json_array_append_new(arrays, json_pack("{so}", "name", text_value(record->arrays[i])));
  const Nest *nest = record->nest;
  json_t *object =
      json_pack("{so sI so so}", "file", text_value(nest->file), "line", (json_int_t)nest->line,
                "function", text_value(nest->function), "arrays", arrays);
  put_counts(object, &record->counts);
  return object;
}

static json_t *report_value(void) {
  json_t *report = json_pack("{ss so}", "version", PAGELANE_VERSION, "machine",
                             text_value(pagelane_model.machine.name));
  put_counts(report, pagelane_counts());
  json_t *nests = json_array();
  for (const NestRecord *record = pagelane_nest_records(); record; record = record->next)
    json_array_append_new(nests, nest_value(record));
  json_object_set_new(report, "nests", nests);
  return report;
}

static bool write_file(const json_t *report, const char *path, const char *mode) {
  FILE *file = fopen(path, mode);
  if (!file)
    return false;
  bool written = json_dumpf(report, file, JSON_INDENT(2) | JSON_REAL_PRECISION(15)) == 0 &&
                 fputc('\n', file) != EOF;
  return fclose(file) == 0 && written;
}

static bool replace_file(const json_t *report, const char *path) {
  char draft[2 * PATH_MAX + 32];
  snprintf(draft, sizeof draft, "%s.%d.tmp", path, (int)getpid());
  if (write_file(report, draft, "wx") && rename(draft, path) == 0)
    return true;
  int cause = errno;
  unlink(draft);
  errno = cause;
  return false;
}

void pagelane_write_report(const char *path) {
  json_t *report = report_value();
  // Renaming would replace a device, a pipe or a link instead of writing to it.
  struct stat status;
  bool special = lstat(path, &status) == 0 && !S_ISREG(status.st_mode);
  if (!(special ? write_file(report, path, "w") : replace_file(report, path)))
    pagelane_stop("pagelane", "cannot write the report '%s': %m", path);
  json_decref(report);
}
