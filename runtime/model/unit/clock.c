// The unit runs on three clocks: with a memory that costs nothing, with its latency alone, and with
// the real bus. Their differences split the scalar processor's waits into work and the two stalls.
#include "runtime/model/unit/clock.h"

#include "config/uvp_timing.h"
#include "runtime/model/timeline.h"

#include <string.h>

typedef enum Clock { FREE, IDEAL, REAL, CLOCKS } Clock;

typedef struct Instant {
  int64_t on[CLOCKS];
} Instant;

typedef struct Access {
  Touch touch;
  Instant end;
} Access;

int pagelane_unit_accesses;

static struct {
  UvpPipes pipes[CLOCKS];
  UvpTimes registers[FILE_COUNT][UVP_MOST_IN_FILE][CLOCKS];
  Instant starts[MOST_QUEUED]; // of the latest instructions, as a ring
  int oldest;
  Access accesses[MOST_QUEUED + MOST_PORTS + 1];
} unit;

static Instant instant_of(const Counts *counts, int64_t operations) {
  return (Instant){
      {operations, operations + counts->of[IDEAL_STALLS], operations + counts->of[STALLS]}};
}

static Instant now(void) { return instant_of(&pagelane_model.counts, __pagelane_model_operations); }

static Instant later(Instant first, Instant second) {
  for (Clock clock = 0; clock < CLOCKS; clock++)
    first.on[clock] = MAX(first.on[clock], second.on[clock]);
  return first;
}

// Gives the operations. The stalls can shrink, if the unit was busy during them anyway.
static int64_t set_stalls(Counts *counts, Instant instant) {
  counts->of[IDEAL_STALLS] = instant.on[IDEAL] - instant.on[FREE];
  counts->of[STALLS] = instant.on[REAL] - instant.on[FREE];
  return instant.on[FREE];
}

static void wait_until(Instant instant) {
  Instant start = now();
  if (instant.on[REAL] > start.on[REAL])
    pagelane_timeline_add(TRACK_STALL, start.on[REAL], instant.on[REAL]);
  __pagelane_model_operations = set_stalls(&pagelane_model.counts, later(start, instant));
}

static Instant idle_instant(void) {
  return (Instant){{unit.pipes[FREE].idle, unit.pipes[IDEAL].idle, unit.pipes[REAL].idle}};
}

void pagelane_unit_wait_for_all(void) { wait_until(idle_instant()); }

void pagelane_unit_add_backlog(Counts *counts) {
  Instant end = later(instant_of(counts, counts->of[OPERATIONS]), idle_instant());
  counts->of[OPERATIONS] = set_stalls(counts, end);
}

static UvpTimes *times_of(UvpRegister which, Clock clock) {
  return which.file ? &unit.registers[which.file][which.index][clock] : NULL;
}

void pagelane_unit_wait_for_register(UvpRegister which, bool write) {
  Instant ready;
  for (Clock clock = 0; clock < CLOCKS; clock++)
    ready.on[clock] = MAX(times_of(which, clock)->last, write ? times_of(which, clock)->read : 0);
  wait_until(ready);
}

void pagelane_unit_note_set(UvpRegister which) {
  memset(times_of(which, 0), 0, CLOCKS * sizeof(UvpTimes));
}

// When the accesses that `touch` must follow have ended. Forgets those that are over.
static Instant end_of_conflicts(Touch touch) {
  Instant end = {0}, present = now();
  int kept = 0;
  for (const Access *access = unit.accesses; access < unit.accesses + pagelane_unit_accesses;
       access++) {
    if (access->end.on[REAL] <= present.on[REAL])
      continue;
    if ((touch.writes || access->touch.writes) && touch.low < access->touch.high &&
        access->touch.low < touch.high)
      end = later(end, access->end);
    unit.accesses[kept++] = *access;
  }
  pagelane_unit_accesses = kept;
  return end;
}

void pagelane_unit_wait_for_memory(const void *address, size_t size, bool write) {
  wait_until(end_of_conflicts((Touch){(uintptr_t)address, (uintptr_t)address + size, 0, write}));
}

// A load waits for the latency. Any access takes its turn on the bus, and goes at its pace.
static void add_memory_delays(UvpWork *work, Clock clock, const Touch *touch) {
  const Figures *figures = &pagelane_model.machine.figures;
  if (clock != FREE && !touch->writes)
    work->startup += figures->memory.latency;
  if (clock != REAL)
    return;
  int64_t cycles = timing_bus_cycles(figures, touch->offchip_bytes);
  work->earliest = MAX(work->earliest, pagelane_model.bus_free - work->startup);
  work->beats = MAX(work->beats, cycles);
  bus_post(touch->offchip_bytes, cycles);
}

void pagelane_unit_time(const UvpInstruction *instruction, int64_t length, const Touch *touch) {
  const Figures *figures = &pagelane_model.machine.figures;
  Instant *start = &unit.starts[unit.oldest], end;
  wait_until(*start);
  unit.oldest = unit.oldest + 1 < figures->vector.queue ? unit.oldest + 1 : 0;
  Instant earliest = touch ? later(now(), end_of_conflicts(*touch)) : now();
  int64_t beats = uvp_beats(figures, instruction, length), idle = unit.pipes[REAL].idle;
  for (Clock clock = 0; clock < CLOCKS; clock++) {
    UvpWork work = {instruction, earliest.on[clock], uvp_startup(figures, instruction), beats,
                    .result = times_of(instruction->result, clock)};
    for (int i = 0; i < UVP_OPERANDS; i++)
      work.sources[i] = times_of(instruction->operands[i], clock);
    work.sources[UVP_OPERANDS] = times_of(instruction->mask, clock);
    if (touch && touch->offchip_bytes)
      add_memory_delays(&work, clock, touch);
    end.on[clock] = uvp_occupy(figures, &unit.pipes[clock], &work);
    start->on[clock] = unit.pipes[clock].started;
  }
  if (touch)
    unit.accesses[pagelane_unit_accesses++] = (Access){*touch, end};
  pagelane_model.counts.of[VECTOR_CYCLES] += MAX(end.on[REAL] - MAX(start->on[REAL], idle), 0);
  pagelane_timeline_add(TRACK_UNIT, start->on[REAL], end.on[REAL]);
}
