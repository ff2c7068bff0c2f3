// The unit's loads, stores and copies. They go past the cache, which stays coherent at no cost.
#include "runtime/model/onchip.h"
#include "runtime/model/unit/execute.h"

static const char *const actions[] = {"vector load", "vector store"};

static void note_bytes(Touch *touch, const char *address, size_t size, const char *where) {
  touch->low = MIN(touch->low, (uintptr_t)address);
  touch->high = MAX(touch->high, (uintptr_t)address + size);
  if (chip_holds(address))
    pagelane_chip_check(address, size, touch->writes ? MAY_WRITE : MAY_READ, actions[touch->writes],
                        where);
  else
    touch->offchip_bytes += (int64_t)size;
}

static Touch touch_of(const char *address, size_t size, bool writes, const char *where) {
  Touch touch = {.low = UINTPTR_MAX, .writes = writes};
  note_bytes(&touch, address, size, where);
  return touch;
}

// A constant size lets the compiler make each copy one move. The host is little-endian.
static inline __attribute__((always_inline)) Touch access_elements(const Operation *operation,
                                                                   size_t size) {
  const UvpInstruction *instruction = operation->instruction;
  const Word *steps = operation->operands[1], *stored = operation->operands[2];
  bool is_indexed = instruction->opcode == UVP_VLDX || instruction->opcode == UVP_VSTX;
  Word base = operation->operands[0][0], stride = steps ? steps[0] : size;
  Touch touch = {.low = UINTPTR_MAX, .writes = stored};
  bool is_block = !steps && !operation->mask;
  if (is_block)
    note_bytes(&touch, pointer_of(base), size * operation->length, operation->where);
  for (int64_t i = 0; i < operation->length; i++) {
    if (!is_active(operation, i))
      continue;
    char *address =
        pointer_of(base + (is_indexed && steps ? (Word)signed_value(steps[i], instruction->from) *
                                                     instruction->detail
                                               : (Word)i * stride));
    if (!is_block)
      note_bytes(&touch, address, size, operation->where);
    Word loaded = 0;
    if (stored) {
      memcpy(address, &stored[i], size);
    } else {
      memcpy(&loaded, address, size);
      operation->result[i] = loaded;
    }
  }
  return touch;
}

Touch pagelane_unit_access(const Operation *operation) {
  switch (uvp_bytes(operation->instruction->type)) {
  case sizeof(uint64_t):
    return access_elements(operation, sizeof(uint64_t));
  case sizeof(uint32_t):
    return access_elements(operation, sizeof(uint32_t));
  default:
    return access_elements(operation, uvp_bytes(operation->instruction->type));
  }
}

static void time_words(UvpOpcode opcode, Touch touch) {
  int64_t words = howmany(touch.high - touch.low, sizeof(Word));
  int64_t *counts = pagelane_model.counts.of;
  pagelane_unit_time(&(UvpInstruction){opcode, .type = 64}, words, &touch);
  counts[VECTOR_INSTRUCTIONS]++;
  counts[VECTOR_ELEMENTS] += words;
  counts[REPLACED_CYCLES] += words * pagelane_model.machine.figures.processor.operation;
}

void pagelane_unit_move(const UvpInstruction *instruction, char *to, Word source, size_t bytes,
                        const char *where) {
  size_t strip = pagelane_model.machine.figures.vector.length * sizeof(Word);
  bool copies = instruction->opcode == UVP_VCOPY;
  for (size_t done = 0; done < bytes; done += strip) {
    size_t size = MIN(strip, bytes - done);
    if (copies)
      time_words(UVP_VLD, touch_of(pointer_of(source + done), size, false, where));
    time_words(UVP_VST, touch_of(to + done, size, true, where));
  }
  if (copies)
    memmove(to, pointer_of(source), bytes);
  else
    memset(to, (int)source, bytes);
}
