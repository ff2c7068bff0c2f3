// The start and the end of a modelled run.
#include "runtime/model/cache.h"
#include "runtime/model/network/node.h"
#include "runtime/model/onchip.h"
#include "runtime/model/report.h"
#include "runtime/model/unit/clock.h"
#include "runtime/nodes/wire.h"

#include <stdlib.h>
#include <unistd.h>

#pragma weak link_finish

// pagelane-lower defines this in each file whose page transfers it makes native copies.
extern const char __pagelane_native_file[] __attribute__((weak));

static const char *first_file;
static pid_t process; // a forked child does not report; getpid would give node 0's
static char report_path[2 * PATH_MAX];

// Made absolute now, because the program may change its directory.
static void find_report_path(void) {
  const char *path = getenv("PAGELANE_REPORT");
  char directory[PATH_MAX];
  if (!path || !*path)
    return;
  bool relative = *path != '/' && getcwd(directory, sizeof directory);
  snprintf(report_path, sizeof report_path, "%s%s%s", relative ? directory : "",
           relative ? "/" : "", path);
}

static void start(const Machine *machine, const char *file) {
  first_file = file;
  pagelane_model.machine = *machine;
  pagelane_start_nodes();
  process = gettid();
  __pagelane_model_operation_cycles = machine->figures.processor.operation;
  find_report_path();
  pagelane_keep_to_one_thread();
  pagelane_cache_start();
  pagelane_chip_start();
  if (__pagelane_native_file)
    pagelane_warn("pagelane", "%s was compiled for %s, but %s to run natively: it is not counted",
                  file, machine->name, __pagelane_native_file);
}

void __pagelane_model_register(const Machine *machine, const char *file) {
  const Machine *first = &pagelane_model.machine;
  if (!first_file)
    start(machine, file);
  else if (strcmp(first->name, machine->name) != 0)
    pagelane_stop("pagelane",
                  "%s was compiled for %s, but %s for %s; compile all files with one --machine",
                  first_file, first->name, file, machine->name);
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): bandwidth is positive
  else if (memcmp(&first->figures, &machine->figures, sizeof first->figures) != 0)
    pagelane_stop("pagelane",
                  "%s and %s were compiled for different figures of %s; compile all files with the "
                  "same machine file and --set options",
                  first_file, file, first->name);
}

void __pagelane_model_thread(const char *where) {
  pagelane_stop(where, "a modelled program runs on one thread and cannot start another");
}

// The lowest priority that programs may use, so this follows their own destructors.
__attribute__((destructor(101))) static void finish(void) {
  if (gettid() != process)
    return;
  if (link_finish)
    link_finish();
  __pagelane_model_enter(NULL);
  pagelane_unit_wait_for_all();
  pagelane_chip_finish();
  pagelane_cache_finish();
  fflush(NULL);
  Counts total = *pagelane_counts();
  if (!pagelane_join_nodes(&total))
    return;
  if (*report_path)
    pagelane_write_report(&total, report_path);
  else
    pagelane_print_summary(&total);
}
