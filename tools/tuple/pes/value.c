#include "tools/tuple/pes/value.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { STACK_VALUES = 1 << 21, LINE = 64, SHARE_OF_MEMORY = 4, SPARE_BYTES = 16 << 20 };

Machine machine;
static bool has_new_planes; // since the last were trimmed

static long in_lines(long bytes) { return (bytes + LINE - 1) / LINE * LINE; }

static long plane_bytes(void) {
  return LINE + 2 * margin_bytes() + in_lines(machine.count * (long)sizeof(int64_t)) +
         in_lines(machine.count);
}

bool values_start(void) {
  uint8_t *ones = malloc(machine.count);
  machine.all_ones = ones ? memset(ones, TAG_T, machine.count) : NULL;
  machine.stack = machine.top = calloc(STACK_VALUES, sizeof(Value));
  machine.limit = machine.stack ? machine.stack + STACK_VALUES : NULL;
  machine.most_bytes = sysconf(_SC_PHYS_PAGES) / SHARE_OF_MEMORY * sysconf(_SC_PAGESIZE);
  machine.active = TRUE;
  return ones && machine.stack;
}

void charge(long bytes) {
  if (bytes > machine.most_bytes - machine.bytes)
    fail(FAILURE_MEMORY, NIL, machine.most_bytes);
  machine.bytes += bytes;
  machine.allowance -= bytes > 0 ? bytes : 0;
}

void pes_note_allocation(long bytes) { machine.allowance -= bytes; }

static Plane *new_plane(void) {
  charge(plane_bytes());
  char *memory = aligned_alloc(LINE, plane_bytes());
  if (!memory) {
    charge(-plane_bytes());
    fail(FAILURE_MEMORY, NIL, machine.bytes);
  }
  has_new_planes = true;
  Plane *plane = (Plane *)memory;
  *plane = (Plane){.tags = (uint8_t *)memory + plane_bytes() - in_lines(machine.count),
                   .words = (int64_t *)(memory + LINE + margin_bytes())};
  return plane;
}

// The plane that was freed last is the likeliest to be in the cache.
Value fresh(Tag tag) {
  if (!machine.free_planes)
    machine.free_planes = new_plane();
  Value value = *push(of_plane(machine.free_planes, tag));
  machine.free_planes = value.plane->next_free;
  return value;
}

void trim_planes(void) {
  if (!has_new_planes)
    return;
  has_new_planes = false;
  Plane **link = &machine.free_planes;
  for (long kept = 0; *link && kept < SPARE_BYTES; kept += plane_bytes())
    link = &(*link)->next_free;
  for (Plane *plane; (plane = *link); free(plane)) {
    *link = plane->next_free;
    charge(-plane_bytes());
  }
}

Datum datum_at(Value value, long pe) {
  if (!value.varies)
    return (Datum){value.tag, value.word};
  switch (value.tag) {
  case TAG_SINGLE:
    return (Datum){TAG_SINGLE, ((const uint32_t *)value.plane->words)[pe]};
  case TAG_TRUTH:
    return (Datum){value.plane->tags[pe], 0};
  case TAG_MIXED:
    return (Datum){value.plane->tags[pe], value.plane->words[pe]};
  default:
    return (Datum){value.tag, value.plane->words[pe]};
  }
}
