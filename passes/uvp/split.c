// Splits the register file between length and count. Halving the length doubles the registers, and
// the start-ups; each split is allocated and timed, until one has no spills.
#include "passes/uvp/code.h"

enum { LEAST_REGISTERS = STEP_USES - 1, LEAST_LENGTH = 2, USUAL_TRIPS = 8 };

typedef struct Stopwatch {
  const Figures *figures;
  int64_t now;
  UvpPipes pipes;
  UvpTimes registers[FILE_COUNT][UVP_MOST_IN_FILE];
} Stopwatch;

static UvpTimes *times_of(Stopwatch *watch, UvpRegister which) {
  return which.file ? &watch->registers[which.file][which.index] : NULL;
}

static void time_instruction(Stopwatch *watch, const UvpInstruction *instruction, int length) {
  watch->now += watch->figures->processor.operation;
  UvpWork work = {instruction, watch->now, uvp_startup(watch->figures, instruction),
                  uvp_beats(watch->figures, instruction, length),
                  .result = times_of(watch, instruction->result)};
  for (int i = 0; i < UVP_OPERANDS; i++)
    work.sources[i] = times_of(watch, instruction->operands[i]);
  work.sources[UVP_OPERANDS] = times_of(watch, instruction->mask);
  if (uvp_facts(instruction->opcode)->pipe != PIPE_CONTROL)
    uvp_occupy(watch->figures, &watch->pipes, &work);
  else if (!work.result && work.sources[0])
    watch->now = MAX(watch->now, work.sources[0]->last);
}

// Each stretch is timed as it follows itself.
static double estimate_cycles(const Code *code, const Steps *steps, int length) {
  Stopwatch watch = {.figures = code->figures};
  double cycles = 0;
  VEC_EACH (stretch, &code->stretches) {
    int64_t ends[2];
    for (int round = 0; round < 2; round++) {
      VEC_EACH (step, &steps[(*stretch)->index])
        time_instruction(&watch, &step->instruction, length);
      ends[round] = MAX(watch.now, watch.pipes.idle);
    }
    double times = 1;
    for (int depth = 1; depth < (*stretch)->depth; depth++)
      times *= USUAL_TRIPS;
    cycles += times * (double)(ends[1] - ends[0]);
  }
  return cycles;
}

static bool is_wide(const Virtual *value) {
  return value && value->file == FILE_VECTOR && uvp_bits(value->type) > 32;
}

// Elements of up to 32 bits take half the room.
static int64_t elements_in_file(const Code *code, const Steps *steps) {
  bool has_wide = false;
  for (int index = 0; index < code->stretches.count; index++)
    VEC_EACH (step, &steps[index])
      for (int i = 0; i < STEP_USES; i++)
        has_wide |= is_wide(step->uses[i]) || is_wide(step->result);
  return code->figures->vector.registers * code->figures->vector.length * (has_wide ? 1 : 2);
}

// Scalars come last, since the recipes of the others use them.
static Allocation allocate_all(const Code *code, const Steps *steps, int length, int registers) {
  static const UvpFile order[] = {FILE_MASK, FILE_VECTOR, FILE_SCALAR};
  Allocation allocation = {
      .length = length,
      .offered = {[FILE_VECTOR] = registers,
                  [FILE_MASK] = (int)MIN(code->figures->vector.masks, UVP_MOST_IN_FILE),
                  [FILE_SCALAR] = (int)MIN(code->figures->vector.scalars, UVP_MOST_IN_FILE)}};
  for (int i = 0; i < COUNT_OF(order); i++)
    steps = allocation.steps = allocate_file(code, steps, order[i], allocation.offered[order[i]]);
  for (int index = 0; index < code->stretches.count; index++)
    VEC_EACH (step, &steps[index])
      if (step->instruction.opcode == UVP_SPILL)
        allocation.spills[step->slot->file]++;
  return allocation;
}

Allocation allocate_best(const Code *code, const Steps *steps, int most_lanes) {
  Allocation best = {0};
  double best_cycles = 0;
  bool has_spills = true;
  int64_t elements = elements_in_file(code, steps);
  for (int full = (int)code->figures->vector.length; has_spills && full >= LEAST_LENGTH;
       full /= 2) {
    int length = MIN(full, most_lanes), registers = (int)MIN(elements / length, UVP_MOST_IN_FILE);
    if (registers < LEAST_REGISTERS || full / 2 >= most_lanes)
      continue;
    const Steps *orders[] = {schedule_steps(code, steps, length, registers), steps};
    for (int i = 0; i < COUNT_OF(orders); i++) {
      Allocation allocation = allocate_all(code, orders[i], length, registers);
      double cycles = estimate_cycles(code, allocation.steps, length) / length;
      has_spills &= allocation.spills[FILE_VECTOR] && registers < UVP_MOST_IN_FILE;
      if (!best.steps || cycles < best_cycles) {
        best = allocation;
        best_cycles = cycles;
      }
    }
  }
  return best;
}
