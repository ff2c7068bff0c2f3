// What all parts of the model share: the machine, the counts and the clock.
//
// There are two clocks. The real one has the machine's bus. The ideal one runs the same program
// with infinite bandwidth, so its stalls are the latency stalls, and the rest are throughput
// stalls.
#ifndef PAGELANE_RUNTIME_MODEL_MODEL_H
#define PAGELANE_RUNTIME_MODEL_MODEL_H

#include "config/timing.h"
#include "runtime/model/calls.h"

#include <sys/param.h>

// The unit in which addresses are numbered by first touch.
enum { FRAME_SHIFT = 12, FRAME_BYTES = 1 << FRAME_SHIFT };

typedef enum Count {
  OPERATIONS, // in cycles, with waits for the vector unit; these two only from pagelane_counts
  FLOPS,
  STALLS,
  IDEAL_STALLS,
  OFFCHIP_BYTES,
  CACHE_ACCESSES,
  CACHE_MISSES,
  PAGE_LOADS,
  PAGE_STORES,
  VECTOR_FLOPS,
  VECTOR_CYCLES,       // in which the unit is busy
  VECTOR_INSTRUCTIONS, // that work on elements
  VECTOR_ELEMENTS,     // their lengths, summed
  REPLACED_CYCLES,     // that the scalar processor would take for the unit's work
  MESSAGES,
  MESSAGE_BYTES,
  COMMUNICATION, // the part of both kinds of stalls that goes to messages
  COUNT_KINDS
} Count;

typedef struct Counts {
  int64_t of[COUNT_KINDS];
  int64_t onchip_peak;
} Counts;

typedef struct Moment {
  int64_t real, ideal;
} Moment;

typedef struct Model {
  Counts counts;
  int64_t bus_free;
  int64_t onchip_used;
  int nodes;
  Machine machine;
} Model;

extern Model pagelane_model;

// The machine's processor.operation, for the parts of the runtime that know no machine.
extern int64_t __pagelane_model_operation_cycles;

// With the time that the vector unit needs for what it has been given. Valid until the next call.
const Counts *pagelane_counts(void);

// Zeroed pages that cost nothing until touched. The model stays off the heap while the program
// runs, so that the program's own addresses do not depend on it.
void *pagelane_reserve(size_t bytes);

// The size of the system's stack, in whole frames.
size_t pagelane_stack_limit(void);

// Makes OpenMP regions run serially.
void pagelane_keep_to_one_thread(void);

// Each `where` is warned about once.
void pagelane_warn(const char *where, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
_Noreturn void pagelane_stop(const char *where, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

static inline int64_t counts_cycles(const Counts *counts) {
  return counts->of[OPERATIONS] + counts->of[STALLS];
}

static inline Moment clock_now(void) {
  const int64_t *count = pagelane_model.counts.of;
  return (Moment){__pagelane_model_operations + count[STALLS],
                  __pagelane_model_operations + count[IDEAL_STALLS]};
}

static inline void clock_stall_until(Moment end) {
  Moment now = clock_now();
  pagelane_model.counts.of[STALLS] += MAX(end.real - now.real, 0);
  pagelane_model.counts.of[IDEAL_STALLS] += MAX(end.ideal - now.ideal, 0);
}

// Queues a transfer that holds the bus for `cycles`, and says when it ends.
static inline Moment bus_request(int64_t bytes, int64_t cycles) {
  Model *model = &pagelane_model;
  Moment now = clock_now();
  model->counts.of[OFFCHIP_BYTES] += bytes;
  model->bus_free = timing_transfer_end(&model->machine.figures, now.real, model->bus_free, cycles);
  return (Moment){model->bus_free, timing_transfer_end(&model->machine.figures, now.ideal, 0, 0)};
}

// Queues a write that awaits no answer, and so has no latency.
static inline void bus_post(int64_t bytes, int64_t cycles) {
  Model *model = &pagelane_model;
  model->counts.of[OFFCHIP_BYTES] += bytes;
  model->bus_free = MAX(model->bus_free, clock_now().real) + cycles;
}

#endif
