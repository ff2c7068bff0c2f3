// A row is a run along the array's last long dimension. Where the buffer turns rows into columns,
// as many go together as fill a line of it, in squares that are transposed in registers.
#include "runtime/tiles/pack.h"

#include "runtime/tiles/memory.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

enum { PREFETCHED_BYTES = 1024, ROWS_AHEAD = 4 }; // the former: at the start of a row
enum { VECTOR_BYTES = 16, MAX_SIDE = 4, MAX_GROUP = CACHE_LINE / 4 };

typedef uint32_t Vector __attribute__((vector_size(VECTOR_BYTES), aligned(1), may_alias));

typedef struct Packing {
  const BandCall *call;
  const Part *part;
  const View *view;
  Direction direction;
  int along;
  Word bytes, count; // of an element; of elements in a row
  Word pitch, step;  // along a row, in the array and in the buffer
  Word ahead;        // from a row to a later one, which is prefetched; 0 for none
} Packing;

typedef struct Row {
  char *array, *buffer;
  Interval run; // the elements to copy
} Row;

ALWAYS_INLINE void copy_each(char *to, Word to_pitch, const char *from, Word from_pitch, Word count,
                             Word bytes) {
  for (Word i = 0; i < count; i++)
    __builtin_memcpy(to + i * to_pitch, from + i * from_pitch, bytes);
}

__attribute__((noinline)) static void copy_run(char *to, Word to_pitch, const char *from,
                                               Word from_pitch, Word count, Word bytes) {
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

ALWAYS_INLINE void copy_row(const Packing *p, const Row *row, Word first, Word last) {
  if (first > last)
    return;
  char *array = row->array + first * p->pitch, *buffer = row->buffer + first * p->step;
  if (p->direction == TO_ARRAY)
    copy_run(array, p->pitch, buffer, p->step, last - first + 1, p->bytes);
  else
    copy_run(buffer, p->step, array, p->pitch, last - first + 1, p->bytes);
}

static Interval owned_run(const Packing *p, const Elements *at) {
  int along = p->along;
  Elements run = *at;
  for (int i = 0; i < p->part->rank; i++)
    run.last[i] = run.first[i];
  run.last[along] += p->count - 1;
  EACH_CONSTRAINT (owned, p->call->band, p->part->owned)
    if (!constraint_narrow(p->call, owned, p->part->rank, run.first, run.last))
      return (Interval){0, -1};
  return (Interval){run.first[along] - at->first[along], run.last[along] - at->first[along]};
}

// The row that starts at `at->first`, which may be the next after `before` along the buffer's unit.
ALWAYS_INLINE Row find_row(const Packing *p, const Elements *at, const Row *before) {
  const Part *part = p->part;
  const Word *values = p->call->values;
  Row row = {before && part->unit >= part->tables
                 ? before->array + part_pitch(values, part, part->unit)
                 : part_address(values, part, at->first),
             before ? before->buffer + p->bytes : view_address(p->view, part->rank, at->first),
             {0, p->count - 1}};
  if (p->direction == TO_BUFFER)
    row.run = part_existing(values, part, row.array, p->count, p->pitch);
  else if (part->owned.count)
    row.run = owned_run(p, at);
  return row;
}

ALWAYS_INLINE void transpose_square(char *const *to, char *const *from, Word side) {
  Vector v[MAX_SIDE];
  for (int i = 0; i < side; i++)
    v[i] = *(const Vector *)from[i];
  if (side == MAX_SIDE) {
    Vector zipped[] = {__builtin_shufflevector(v[0], v[1], 0, 4, 1, 5),
                       __builtin_shufflevector(v[2], v[3], 0, 4, 1, 5),
                       __builtin_shufflevector(v[0], v[1], 2, 6, 3, 7),
                       __builtin_shufflevector(v[2], v[3], 2, 6, 3, 7)};
    __builtin_memcpy(v, zipped, sizeof v);
  }
  for (int i = 0; i < side; i += 2) {
    *(Vector *)to[i] = __builtin_shufflevector(v[i], v[i + 1], 0, 1, 4, 5);
    *(Vector *)to[i + 1] = __builtin_shufflevector(v[i], v[i + 1], 2, 3, 6, 7);
  }
}

ALWAYS_INLINE void transpose_sized(const Row *rows, Word step, Word ahead, Interval run, Word bytes,
                                   Direction direction) {
  Word side = VECTOR_BYTES / bytes;
  char *starts[MAX_GROUP], *buffer = rows->buffer, *in_array[MAX_SIDE], *in_buffer[MAX_SIDE];
  for (int row = 0; row < CACHE_LINE / bytes; row++)
    starts[row] = rows[row].array;
  for (Word column = run.first; column <= run.last; column += side) {
    // Four steps cross a line, and each of them prefetches for a quarter of the rows.
    for (int i = 0; direction == TO_BUFFER && i < side; i++)
      __builtin_prefetch(starts[(column & (3 * side)) + i] + column * bytes + ahead);
#pragma GCC unroll 4
    for (Word row = 0; row < CACHE_LINE / bytes; row += side) {
      for (int i = 0; i < side; i++) {
        in_array[i] = starts[row + i] + column * bytes;
        in_buffer[i] = buffer + (column + i) * step + row * bytes;
      }
      if (direction == TO_ARRAY)
        transpose_square(in_array, in_buffer, side);
      else
        transpose_square(in_buffer, in_array, side);
    }
  }
}

static void transpose(const Packing *p, const Row *rows, Interval run) {
  if (p->bytes == 8 && p->direction == TO_ARRAY)
    transpose_sized(rows, p->step, p->ahead, run, 8, TO_ARRAY);
  else if (p->bytes == 8)
    transpose_sized(rows, p->step, p->ahead, run, 8, TO_BUFFER);
  else if (p->direction == TO_ARRAY)
    transpose_sized(rows, p->step, p->ahead, run, 4, TO_ARRAY);
  else
    transpose_sized(rows, p->step, p->ahead, run, 4, TO_BUFFER);
}

// Rows that are neighbours along the buffer's contiguous dimension.
static void copy_group(const Packing *p, const Row *rows, Word count) {
  Interval shared = rows->run;
  for (const Row *row = rows; row < rows + count; row++)
    shared =
        (Interval){word_max(shared.first, row->run.first), word_min(shared.last, row->run.last)};
  shared.last -= (shared.last - shared.first + 1) & (MAX_SIDE - 1);
  bool in_squares = count > 1 && count * p->bytes == CACHE_LINE && shared.first <= shared.last;
  if (in_squares)
    transpose(p, rows, shared);
  else if (p->ahead)
    for (Word at = 0; at < word_min(p->count * p->pitch, PREFETCHED_BYTES); at += CACHE_LINE)
      __builtin_prefetch(rows->array + p->ahead + at);
  for (const Row *row = rows; row < rows + count; row++) {
    copy_row(p, row, row->run.first, in_squares ? shared.first - 1 : row->run.last);
    if (in_squares)
      copy_row(p, row, shared.last + 1, row->run.last);
  }
}

// A modelled processor has no vectors.
static bool can_transpose(const Packing *p) {
  return p->part->unit != p->along && p->count > 1 && p->pitch == p->bytes &&
         (p->bytes == 4 || p->bytes == 8) && !charges_count();
}

// The processor's own prefetcher needs much of a short row to get going.
static Word distance_ahead(const Packing *p, int across, Word group) {
  if (across < p->part->tables || p->pitch != p->bytes || p->direction == TO_ARRAY)
    return 0;
  return word_max(group, ROWS_AHEAD) * part_pitch(p->call->values, p->part, across);
}

void pagelane_pack(const BandCall *call, const Part *part, const Elements *elements,
                   const View *view, Direction direction) {
  int along = part->rank - 1, unit = part->unit;
  while (along > part->tables && elements_length(elements, along) == 1)
    along--;
  bool has_rows = along >= part->tables;
  Packing p = {call,
               part,
               view,
               direction,
               along,
               part->element_bytes,
               has_rows ? elements_length(elements, along) : 1,
               part_pitch(call->values, part, along),
               .step = view->pitches[along]};
  uint32_t stepped = (1U << (along + !has_rows)) - 1, grouped = can_transpose(&p) << unit;
  Word group = grouped ? CACHE_LINE / p.bytes : 1;
  p.ahead = distance_ahead(&p, grouped ? unit : along - 1, group);
  Elements at = *elements;
  do
    for (bool more = true; more;) {
      Row rows[MAX_GROUP];
      Word count = 0;
      for (; more && count < group; count++, more = elements_step(elements, grouped, at.first))
        rows[count] = find_row(&p, &at, count ? &rows[count - 1] : NULL);
      copy_group(&p, rows, count);
    }
  while (elements_step(elements, stepped & ~grouped, at.first));
}
