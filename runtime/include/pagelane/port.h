/* A port: what Pagelane's runtime must know to use a chip's on-chip memory and DMA engine. A
   program defines `pagelane_port` once. Sizes are in bytes, and an optional field may be 0. */
#ifndef PAGELANE_PORT_H
#define PAGELANE_PORT_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PAGELANE_MOST_TAGS 16

/* `rows` runs of `bytes` each. On chip they are packed, and in main memory `gap` bytes lie between
   them. A port that leaves `most_rows` at 0 only ever sees one row. */
typedef struct PagelaneTransfer {
  char *onchip, *memory;
  size_t bytes, rows, gap;
  unsigned tag; /* below `tags`, and waited for before it is used again */
} PagelaneTransfer;

typedef struct PagelanePort {
  void *onchip; /* a multiple of 64 */
  size_t onchip_bytes;

  /* `get` starts a transfer to the chip and `put` one from it; the argument lasts only for the
     call. Transfers may run in any order. `wait` returns once the one with that tag is complete. */
  void (*get)(const PagelaneTransfer *transfer);
  void (*put)(const PagelaneTransfer *transfer);
  void (*wait)(unsigned tag);

  unsigned tags;      /* transfers in flight at once, from 1 to PAGELANE_MOST_TAGS */
  size_t most_bytes;  /* in one transfer, all rows together */
  size_t alignment;   /* of both addresses, `bytes` and `gap`; a power of two */
  size_t least_bytes; /* optional: the processor copies what is shorter */

  /* Optional: a second dimension. */
  size_t most_rows, most_gap;

  /* Optional: caches that the engine does not see. A line is a power of two, or 0 where that memory
     has no such cache. `clean` writes the changed lines that hold a range back to memory.
     `invalidate` discards a range of whole lines. Both are complete when they return. */
  size_t memory_line, onchip_line;
  void (*clean)(const void *start, size_t bytes);
  void (*invalidate)(void *start, size_t bytes);

  /* Optional: whether the engine can reach this range of main memory. */
  bool (*reaches)(const void *start, size_t bytes);
  /* Optional: runs once, before on-chip memory is first used. */
  void (*start)(void);
  /* Optional: shows why the program cannot go on. If it returns, the processor traps. */
  void (*stop)(const char *why);
} PagelanePort;

extern const PagelanePort pagelane_port;

typedef struct PagelanePortCheck {
  const char *fault; /* NULL if the port passed */
  unsigned long transfers;
  /* The transfer at fault; it has no rows if the fault is in none. */
  PagelaneTransfer transfer;
  bool is_put;
} PagelanePortCheck;

/* The conformance test. It overwrites all on-chip memory, and `bytes` of main memory from `memory`
   on. To reach the port's limits, those should exceed `most_bytes` and `most_gap` by 4 KiB. */
PagelanePortCheck pagelane_check_port(void *memory, size_t bytes);

#ifdef __cplusplus
}
#endif

#endif
