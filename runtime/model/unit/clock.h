// The vector unit's time. It runs behind the scalar processor, which waits only for a result, for
// memory that the unit has yet to use, or for room in the queue.
#ifndef PAGELANE_RUNTIME_MODEL_UNIT_CLOCK_H
#define PAGELANE_RUNTIME_MODEL_UNIT_CLOCK_H

#include "config/uvp.h"
#include "runtime/model/model.h"

// What an instruction does to memory. It touches nothing outside [low, high).
typedef struct Touch {
  uintptr_t low, high;
  int64_t offchip_bytes;
  bool writes;
} Touch;

// How many of the unit's loads and stores may still be running.
extern int pagelane_unit_accesses;

// `touch` is NULL for an instruction that leaves memory alone.
void pagelane_unit_time(const UvpInstruction *instruction, int64_t length, const Touch *touch);

// The scalar processor is about to read a register or, with `write`, one of its elements.
void pagelane_unit_wait_for_register(UvpRegister which, bool write);
// It has given a scalar register a value.
void pagelane_unit_note_set(UvpRegister which);
void pagelane_unit_wait_for_memory(const void *address, size_t size, bool write);
void pagelane_unit_wait_for_all(void);

// Adds to `counts` what waiting for all would.
void pagelane_unit_add_backlog(Counts *counts);

#endif
