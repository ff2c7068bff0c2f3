// When the µVP's instructions start and end. The model keeps time by these rules, and the compiler
// schedules by them.
//
// Instructions start in order, each when its pipe is free and the first elements of its operands
// are there. It holds the pipe for its start-up and its beats, and never overtakes what it reads
// from, nor overwrites what an earlier instruction has yet to read.
#ifndef PAGELANE_CONFIG_UVP_TIMING_H
#define PAGELANE_CONFIG_UVP_TIMING_H

#include "config/figures.h"
#include "config/uvp.h"

#include <sys/param.h>

// When a register gets its first element and its last, and when it has been read.
typedef struct UvpTimes {
  int64_t first, last, read;
} UvpTimes;

typedef struct UvpPipes {
  int64_t started, idle; // when the latest instruction starts, and when all have ended
  int64_t free[PIPE_MEMORY + MOST_PORTS];
} UvpPipes;

enum { UVP_SOURCES = UVP_OPERANDS + 1 }; // with the mask

typedef struct UvpWork {
  const UvpInstruction *instruction;
  int64_t earliest, startup, beats;
  UvpTimes *result, *sources[UVP_SOURCES]; // NULL where there is none
} UvpWork;

static inline int64_t uvp_startup(const Figures *figures, const UvpInstruction *instruction) {
  return instruction->opcode == UVP_VSUM ? figures->vector.sum_startup : figures->vector.startup;
}

// A pipe is 64 bits wide. The arithmetic ones take two narrow elements at once.
static inline int uvp_elements_in_beat(const UvpInstruction *instruction) {
  enum { PIPE_BITS = 64 };
  switch (instruction->opcode) {
  case UVP_VLDX:
  case UVP_VSTX:
    return 1;
  case UVP_VLD:
  case UVP_VST:
    return instruction->operands[1].file ? 1 : PIPE_BITS / 8 / uvp_bytes(instruction->type);
  default:
    if (instruction->type == UVP_MASK_BIT)
      return PIPE_BITS;
    return MAX(uvp_bits(instruction->type), uvp_bits(instruction->from)) > PIPE_BITS / 2 ? 1 : 2;
  }
}

static inline int64_t uvp_beats(const Figures *figures, const UvpInstruction *instruction,
                                int64_t length) {
  if (instruction->operands[0].file == FILE_SCALAR && instruction->opcode == UVP_SPILL)
    return 1;
  if (instruction->result.file == FILE_SCALAR &&
      (instruction->opcode == UVP_RELOAD || instruction->opcode == UVP_SMOV))
    return 1;
  if (uvp_facts(instruction->opcode)->pipe == PIPE_DIVIDE)
    return howmany(length, figures->vector.pipes) * figures->vector.divide;
  return howmany(length, figures->vector.pipes * uvp_elements_in_beat(instruction));
}

static inline int uvp_choose_pipe(const Figures *figures, const UvpPipes *pipes, int opcode) {
  int pipe = uvp_facts(opcode)->pipe, best = pipe;
  for (int port = 1; pipe == PIPE_MEMORY && port < figures->vector.ports; port++)
    best = pipes->free[pipe + port] < pipes->free[best] ? pipe + port : best;
  return best;
}

static inline int64_t uvp_start_time(const Figures *figures, const UvpPipes *pipes,
                                     const UvpWork *work) {
  int opcode = work->instruction->opcode;
  int64_t start = MAX(work->earliest, pipes->started);
  start = MAX(start, pipes->free[uvp_choose_pipe(figures, pipes, opcode)]);
  if (opcode == UVP_VFMA)
    start = MAX(start, pipes->free[PIPE_ADD]);
  for (int i = 0; i < UVP_SOURCES; i++)
    start = work->sources[i] ? MAX(start, work->sources[i]->first) : start;
  if (!work->result || !work->result->read)
    return start;
  // Where a register cannot be read and written at once, its reader holds it to the very end.
  return MAX(start, work->result->read +
                        (figures->vector.in_place ? -work->startup : figures->vector.startup));
}

// Gives the time at which the instruction ends.
static inline int64_t uvp_occupy(const Figures *figures, UvpPipes *pipes, const UvpWork *work) {
  const UvpInstruction *instruction = work->instruction;
  int64_t start = uvp_start_time(figures, pipes, work), read = start + work->beats;
  for (int i = 0; i < UVP_SOURCES; i++)
    read = work->sources[i] ? MAX(read, work->sources[i]->last) : read;
  int64_t end = MAX(read + work->startup, work->result ? work->result->last : 0);
  // A scalar is taken at the start, so its register may be set again at once.
  for (int i = 0; i < UVP_SOURCES; i++)
    if (work->sources[i] && (i == UVP_OPERANDS || instruction->operands[i].file != FILE_SCALAR))
      work->sources[i]->read = MAX(work->sources[i]->read, read);
  if (work->result) {
    work->result->first = instruction->result.file == FILE_SCALAR ? end : start + work->startup;
    work->result->last = end;
  }
  pipes->free[uvp_choose_pipe(figures, pipes, instruction->opcode)] = end;
  if (instruction->opcode == UVP_VFMA)
    pipes->free[PIPE_ADD] = end;
  pipes->started = start;
  pipes->idle = MAX(pipes->idle, end);
  return end;
}

#endif
