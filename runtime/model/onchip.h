// On-chip memory: its buffers, and for each byte what the program may do with it now.
#ifndef PAGELANE_RUNTIME_MODEL_ONCHIP_H
#define PAGELANE_RUNTIME_MODEL_ONCHIP_H

#include "runtime/model/model.h"
#include "runtime/native/space.h"

#include <string.h>

enum { MAY_READ = 1, MAY_WRITE = 2, RESERVED = 4 };

typedef enum ByteState {
  BYTE_FREE = 0,
  BYTE_LOADING = RESERVED,
  BYTE_STORING = RESERVED | MAY_READ,
  BYTE_READY = RESERVED | MAY_READ | MAY_WRITE,
} ByteState;

typedef struct Buffer {
  char *start, *end;
  char *busy_start, *busy_end; // spans the bytes in flight; NULL if there are none
  Moment done;                 // when its last transfer ends
  const char *name, *where;    // the user's, and that of its allocation
  const char *load_where, *store_where;
} Buffer;

// `region` is the chip with an unusable margin on each side, which catches overruns.
typedef struct Chip {
  char *region;
  size_t region_bytes;
  uint8_t *states; // a ByteState for each byte of the region
  char *start;
  Space space;
  Buffer *buffers; // one for each of its plots
} Chip;

extern Chip pagelane_chip;

void pagelane_chip_start(void);

// Waits for the transfers that are still in flight.
void pagelane_chip_finish(void);

// The buffer that holds `address`, or NULL.
Buffer *pagelane_chip_buffer(const void *address);

// Stops the program unless each byte grants `right`. `action` names the use in the message.
void pagelane_chip_check(const void *address, size_t size, int right, const char *action,
                         const char *where);

static inline bool chip_holds(const void *address) {
  return (uintptr_t)address - (uintptr_t)pagelane_chip.region < pagelane_chip.region_bytes;
}

static inline uint8_t *chip_states(const void *address) {
  return pagelane_chip.states + ((const char *)address - pagelane_chip.region);
}

// Settles most accesses with one test of eight states.
static inline bool chip_word_grants(const void *address, int right) {
  uint64_t states, wanted = UINT64_MAX / UINT8_MAX * right;
  memcpy(&states, chip_states(address), sizeof states);
  return (states & wanted) == wanted;
}

#endif
