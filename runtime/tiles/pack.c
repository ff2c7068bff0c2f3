#include "runtime/tiles/pack.h"

#include "runtime/tiles/memory.h"
#include "runtime/tiles/overheads.h"

static inline __attribute__((always_inline)) void
copy_each(char *to, Word to_pitch, const char *from, Word from_pitch, Word count, Word bytes) {
  for (Word i = 0; i < count; i++)
    __builtin_memcpy(to + i * to_pitch, from + i * from_pitch, bytes);
}

static void copy_row(char *to, Word to_pitch, const char *from, Word from_pitch, Word count,
                     Word bytes) {
  charge_operations(OVERHEAD_ROW + OVERHEAD_TRANSFER);
  for (Word i = 0; charges_count() && i < count; i++)
    charge_copy(to + i * to_pitch, from + i * from_pitch, bytes);
  if (to_pitch == bytes && from_pitch == bytes)
    __builtin_memcpy(to, from, count * bytes);
  else if (bytes == 8)
    copy_each(to, to_pitch, from, from_pitch, count, 8);
  else if (bytes == 4)
    copy_each(to, to_pitch, from, from_pitch, count, 4);
  else
    copy_each(to, to_pitch, from, from_pitch, count, bytes);
}

void pagelane_pack(const Word *values, const Part *part, const Elements *elements,
                   const View *view) {
  int along = part->rank - 1;
  bool has_rows = along >= part->tables;
  Word pitch = part_pitch(values, part, along), step = view->pitches[along];
  Word count = has_rows ? elements_length(elements, along) : 1;
  Elements at = *elements;
  do {
    const char *row = part_address(values, part, at.first);
    Interval run = part_existing(values, part, row, count, pitch);
    if (run.first <= run.last)
      copy_row(view_address(view, part->rank, at.first) + run.first * step, step,
               row + run.first * pitch, pitch, run.last - run.first + 1, part->element_bytes);
  } while (elements_step(elements, (1U << (part->rank - has_rows)) - 1, at.first));
}
