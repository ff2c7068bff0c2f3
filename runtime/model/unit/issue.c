// The unit's registers, and the execution of one instruction. Its results appear at once; clock.c
// works out when the machine would have had them.
#include "runtime/model/unit/execute.h"

#include <stdatomic.h>
#include <string.h>

enum { SPARE_VECTORS = UVP_OPERANDS + 1 }; // for scalar operands, and a result under a mask

static struct {
  Word *files[FILE_COUNT]; // the first holds the spare vectors
  int64_t longest, length;
  int64_t looping; // the lanes that are still in an inner loop, or else all
  bool is_open;
} unit;

static Word *elements_of(UvpRegister which) {
  return unit.files[which.file] + which.index * (which.file == FILE_SCALAR ? 1 : unit.longest);
}

static Word *spare_vector(int index) { return elements_of((UvpRegister){FILE_NONE, index}); }

// Code from another compiler can start threads unseen, and they would share the registers.
static void start(const char *where) {
  static _Thread_local bool is_owner;
  static atomic_flag is_owned = ATOMIC_FLAG_INIT;
  if (is_owner)
    return;
  if (atomic_flag_test_and_set(&is_owned))
    pagelane_stop(where,
                  "a modelled program runs on one thread, but a second one uses the vector unit");
  is_owner = true;
  unit.longest = pagelane_model.machine.figures.vector.length;
  for (UvpFile file = 0; file < FILE_COUNT; file++)
    unit.files[file] = pagelane_reserve((file ? UVP_MOST_IN_FILE : SPARE_VECTORS) *
                                        uvp_register_bytes(file, (int)unit.longest));
}

// Gives the bytes of the stack that the register takes in the model.
static size_t move_register(UvpRegister which, UvpType type, int64_t length, void *stack,
                            bool spills) {
  size_t bytes = uvp_register_bytes(which.file, (int)length);
  memcpy(spills ? stack : elements_of(which), spills ? elements_of(which) : stack, bytes);
  UvpInstruction timed = {spills ? UVP_SPILL : UVP_RELOAD, .type = type};
  *(spills ? &timed.operands[0] : &timed.result) = which;
  int64_t bits = (int64_t)(bytes / sizeof(Word)) * uvp_bits(type);
  pagelane_unit_time(
      &timed, length,
      &(Touch){(uintptr_t)stack, (uintptr_t)stack + bytes, howmany(bits, 8), spills});
  return bytes;
}

static void move_registers(const UvpInstruction *open, char *stack, bool spills) {
  for (int i = 0; i < UVP_OPERANDS; i++)
    for (UvpRegister which = {open->operands[i].file, 0}; which.index < open->operands[i].index;
         which.index++)
      stack += move_register(which, which.file == FILE_MASK ? UVP_MASK_BIT : 64, open->number,
                             stack, spills);
}

// A loop that runs in a call from another one saves the registers that it uses. The first word of
// `saved` is then one more than the other loop's length.
static void open_unit(const UvpInstruction *open, Word *saved) {
  *saved = unit.is_open ? unit.length + 1 : 0;
  if (*saved)
    move_registers(open, (char *)(saved + 1), true);
  unit.is_open = true;
}

static void close_unit(const UvpInstruction *open, Word *saved) {
  unit.is_open = *saved;
  if (!*saved)
    return;
  move_registers(open, (char *)(saved + 1), false);
  unit.length = unit.looping = (int64_t)*saved - 1;
}

static Word control(const UvpInstruction *instruction, Word value, const char *where) {
  UvpRegister source = instruction->operands[0];
  switch (instruction->opcode) {
  case UVP_OPEN:
    start(where);
    open_unit(instruction, pointer_of(value));
    return 0;
  case UVP_CLOSE:
    close_unit(instruction, pointer_of(value));
    return 0;
  case UVP_VLEN:
    unit.length = unit.looping = (int64_t)value;
    pagelane_model.counts.of[REPLACED_CYCLES] += unit.length * instruction->number;
    return 0;
  case UVP_SSET:
    pagelane_unit_note_set(instruction->result);
    return *elements_of(instruction->result) = value;
  case UVP_VPUT:
    pagelane_unit_wait_for_register(instruction->result, true);
    return elements_of(instruction->result)[value] = *elements_of(source);
  default:
    pagelane_unit_wait_for_register(source, false);
    return elements_of(source)[source.file == FILE_SCALAR ? 0 : value];
  }
}

// An address and a stride are read as scalars.
static const Word *operand_of(const UvpInstruction *instruction, int index) {
  UvpRegister which = instruction->operands[index];
  if (!which.file)
    return NULL;
  bool is_access = uvp_facts(instruction->opcode)->pipe == PIPE_MEMORY;
  bool is_indexed = instruction->opcode == UVP_VLDX || instruction->opcode == UVP_VSTX;
  if (which.file != FILE_SCALAR || (is_access && index < 2 - is_indexed))
    return elements_of(which);
  Word *spread = spare_vector(index), word = *elements_of(which);
  for (int64_t i = 0, length = unit.length; i < length; i++)
    spread[i] = word;
  return spread;
}

static void compute_under_mask(Operation operation) {
  Word *result = operation.result;
  operation.result = spare_vector(UVP_OPERANDS);
  pagelane_unit_compute(&operation);
  for (int64_t i = 0; i < operation.length; i++)
    result[i] = operation.mask[i] ? result[i] : operation.result[i];
}

static int64_t count_true(const Word *mask) {
  int64_t count = unit.length;
  for (int64_t i = 0, length = count; mask && i < length; i++)
    count -= mask[i] != 0;
  return count;
}

static bool vote(const Operation *operation) {
  int64_t count = count_true(operation->operands[0]);
  if (operation->instruction->detail)
    unit.looping = count ? count : unit.length;
  return count;
}

static void count_work(const Operation *operation) {
  const UvpInstruction *instruction = operation->instruction;
  int64_t *counts = pagelane_model.counts.of, active = count_true(operation->mask);
  int opcode = instruction->opcode == UVP_VSUM ? instruction->detail : instruction->opcode;
  int64_t flops = instruction->type & UVP_REAL ? active * uvp_facts(opcode)->flops : 0;
  __pagelane_model_flops += flops;
  counts[VECTOR_FLOPS] += flops;
  counts[VECTOR_INSTRUCTIONS]++;
  counts[VECTOR_ELEMENTS] += operation->length;
  counts[REPLACED_CYCLES] += MIN(active, unit.looping) * instruction->number;
}

static void execute(const UvpInstruction *instruction, const char *where) {
  Operation operation = {instruction, unit.length, elements_of(instruction->result),
                         .where = where};
  for (int i = 0; i < UVP_OPERANDS; i++)
    operation.operands[i] = operand_of(instruction, i);
  operation.mask = instruction->mask.file ? elements_of(instruction->mask) : NULL;
  count_work(&operation);
  bool is_access = uvp_facts(instruction->opcode)->pipe == PIPE_MEMORY;
  Touch touch;
  if (is_access)
    touch = pagelane_unit_access(&operation);
  else if (instruction->opcode == UVP_VSUM)
    *operation.result = pagelane_unit_sum(&operation);
  else if (instruction->opcode == UVP_MANY)
    *operation.result = vote(&operation);
  else if (operation.mask)
    compute_under_mask(operation);
  else
    pagelane_unit_compute(&operation);
  pagelane_unit_time(instruction, unit.length, is_access ? &touch : NULL);
}

uint64_t __pagelane_model_issue(uint64_t low, uint64_t high, uint64_t value, const char *where) {
  const UvpWords words = {.words = {low, high}};
  const UvpInstruction *instruction = &words.instruction;
  const UvpRegister *operands = instruction->operands;
  if (uvp_facts(instruction->opcode)->pipe == PIPE_CONTROL)
    return control(instruction, value, where);
  switch (instruction->opcode) {
  case UVP_SPILL:
    move_register(operands[0], instruction->type, unit.length, pointer_of(value), true);
    break;
  case UVP_RELOAD:
    move_register(instruction->result, instruction->type, unit.length, pointer_of(value), false);
    break;
  case UVP_SMOV:
    *elements_of(instruction->result) = *elements_of(operands[0]);
    pagelane_unit_time(instruction, 1, NULL);
    break;
  case UVP_VCOPY:
  case UVP_VFILL:
    pagelane_unit_move(instruction, pointer_of(*elements_of(operands[0])),
                       *elements_of(operands[1]), *elements_of(operands[2]), where);
    break;
  default:
    execute(instruction, where);
  }
  return 0;
}
