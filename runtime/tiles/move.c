#include "runtime/tiles/move.h"

#include "runtime/tiles/memory.h"
#include "runtime/tiles/overheads.h"

// One transfer, repeated along the dimension `along` and along all before it.
typedef struct Pattern {
  Word size, block, gap;
  int along;
} Pattern;

static Pattern pattern_of(const Move *move, const Elements *box) {
  const Part *part = move->part;
  const Word *values = move->call->values, *packed = move->view->pitches;
  Word block = part->element_bytes;
  int i = part->rank - 1;
  for (; i >= part->tables && (elements_length(box, i) == 1 ||
                               (part_pitch(values, part, i) == block && packed[i] == block));
       i--)
    block *= elements_length(box, i);
  if (i < part->tables || packed[i] != block || part_pitch(values, part, i) < block)
    return (Pattern){block, block, 0, i};
  return (Pattern){block * elements_length(box, i), block, part_pitch(values, part, i) - block,
                   i - 1};
}

static inline void transfer(const Move *move, const Pattern *pattern, char *memory, char *buffer) {
  charge_operations(OVERHEAD_TRANSFER);
  if (move->is_store)
    move->transfers->store(memory, buffer, pattern->size, pattern->block, pattern->gap);
  else
    move->transfers->load(buffer, memory, pattern->size, pattern->block, pattern->gap);
}

static void move_box(const Move *move, const Elements *box) {
  const Part *part = move->part;
  const Word *values = move->call->values;
  Pattern pattern = pattern_of(move, box);
  charge_operations(OVERHEAD_REGION);
  if (pattern.along < 0) {
    transfer(move, &pattern, part_address(values, part, box->first),
             view_address(move->view, part->rank, box->first));
    return;
  }
  int along = pattern.along;
  Word count = elements_length(box, along), pitch = part_pitch(values, part, along);
  uintptr_t offset = 0;
  for (int i = along + 1; i < part->rank; i++)
    offset += (uintptr_t)box->first[i] * part_pitch(values, part, i);
  Elements at = *box;
  do {
    uintptr_t place = part_place(values, part, at.first, along + 1);
    char *buffer = view_address(move->view, part->rank, at.first);
    charge_operations(OVERHEAD_ROW);
    for (Word i = 0; i < count; i++, place += pitch, buffer += move->view->pitches[along])
      transfer(move, &pattern,
               (char *)((along < part->tables ? table_entry(place) : place) + offset), buffer);
  } while (elements_step(box, (1U << along) - 1, at.first));
}

typedef enum Share { SHARE_NONE, SHARE_SOME, SHARE_ALL } Share;

// Also shrinks the box.
static Share owned_share(const Move *move, Elements *box) {
  const Part *part = move->part;
  EACH_CONSTRAINT (owned, move->call->band, part->owned)
    if (!constraint_narrow(move->call, owned, part->rank, box->first, box->last))
      return SHARE_NONE;
  EACH_CONSTRAINT (owned, move->call->band, part->owned)
    if (constraint_range(move->call, owned, part->rank, box->first, box->last).first < 0)
      return SHARE_SOME;
  return SHARE_ALL;
}

static Share existing_share(const Move *move, const Elements *box) {
  const Part *part = move->part;
  const Word *values = move->call->values;
  charge_operations((Word)2 * OVERHEAD_ROW);
  uintptr_t lowest = values[part->lowest], highest = values[part->highest];
  uintptr_t first = (uintptr_t)part_address(values, part, box->first);
  uintptr_t last = (uintptr_t)part_address(values, part, box->last);
  if ((Word)(last - lowest) < 0 || (Word)(first - highest) > 0)
    return SHARE_NONE;
  return (Word)(first - lowest) < 0 || (Word)(last - highest) > 0 ? SHARE_SOME : SHARE_ALL;
}

// Halves the box until each piece may be moved whole or not at all.
static void move_in_pieces(const Move *move, Elements box) {
  for (;;) {
    Share share = move->is_store ? owned_share(move, &box) : existing_share(move, &box);
    if (share == SHARE_ALL)
      move_box(move, &box);
    int i = 0;
    while (i < move->part->rank && box.first[i] == box.last[i])
      i++;
    if (share != SHARE_SOME || i == move->part->rank)
      return;
    Elements lower = box;
    box.first[i] += elements_length(&box, i) / 2;
    lower.last[i] = box.first[i] - 1;
    move_in_pieces(move, lower);
  }
}

static inline void move_permitted(const Move *move, const Elements *box) {
  if (move->is_store ? move->part->owned.count : move->part->lowest >= 0)
    move_in_pieces(move, *box);
  else
    move_box(move, box);
}

void pagelane_move(const Move *move, const Elements *elements, const Elements *except) {
  if (!except || !elements_meet(elements, except, move->part->rank)) {
    move_permitted(move, elements);
    return;
  }
  charge_operations(OVERHEAD_REGION);
  Elements rest = *elements;
  for (int i = 0; i < move->part->rank; i++) {
    Elements below = rest, above = rest;
    below.last[i] = except->first[i] - 1;
    above.first[i] = except->last[i] + 1;
    if (below.first[i] <= below.last[i])
      move_permitted(move, &below);
    if (above.first[i] <= above.last[i])
      move_permitted(move, &above);
    rest.first[i] = word_max(rest.first[i], except->first[i]);
    rest.last[i] = word_min(rest.last[i], except->last[i]);
  }
}

void pagelane_carry_over(const Part *part, const View *to, const Elements *to_elements,
                         const View *from, const Elements *from_elements) {
  Elements shared = *to_elements;
  for (int i = 0; i < part->rank; i++) {
    shared.first[i] = word_max(shared.first[i], from_elements->first[i]);
    shared.last[i] = word_min(shared.last[i], from_elements->last[i]);
  }
  int along = part->rank - 1;
  Word bytes = part->element_bytes;
  for (; along >= 0 && to->pitches[along] == bytes && from->pitches[along] == bytes; along--)
    bytes *= elements_length(&shared, along);
  Word count = along < 0 ? 1 : elements_length(&shared, along);
  along += along < 0;
  Elements at = shared;
  charge_operations(OVERHEAD_REGION);
  do {
    char *target = view_address(to, part->rank, at.first);
    const char *source = view_address(from, part->rank, at.first);
    charge_operations(OVERHEAD_ROW + OVERHEAD_TRANSFER * count);
    for (Word i = 0; i < count; i++, target += to->pitches[along], source += from->pitches[along]) {
      charge_copy(target, source, bytes);
      __builtin_memcpy(target, source, bytes);
    }
  } while (elements_step(&shared, (1U << along) - 1, at.first));
}
