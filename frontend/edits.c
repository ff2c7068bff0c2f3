#include "frontend/edits.h"

#include <stdlib.h>

Tokens *edits_replace(Edits *edits, int first, int last) {
  Arena *arena = &edits->translation->arena;
  Edit *edit = ARENA_NEW(arena, Edit);
  *edit = (Edit){.first = first, .end = last + 1, .order = edits->list.count};
  VEC_PUSH(arena, &edits->list, edit);
  return &edit->tokens;
}

Tokens *edits_insert(Edits *edits, int before) { return edits_replace(edits, before, before - 1); }

// Reads the variadic arguments of the function that it stands in.
#define FILL(edits, list, place, format)                                                           \
  do {                                                                                             \
    Translation *translation = (edits)->translation;                                               \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    tokens_append_text(&translation->arena, list, tokens_at(&translation->tokens, place)->origin,  \
                       arena_vformat(&translation->arena, format, arguments));                     \
    va_end(arguments);                                                                             \
  } while (0)

void edits_insert_text(Edits *edits, int before, const char *format, ...) {
  FILL(edits, edits_insert(edits, before), before, format);
}

void edits_append_text(Edits *edits, int after, const char *format, ...) {
  FILL(edits, edits_insert(edits, after + 1), after, format);
}

Tokens *edits_replace_text(Edits *edits, int first, int last, const char *format, ...) {
  Tokens *list = edits_replace(edits, first, last);
  FILL(edits, list, first, format);
  return list;
}

// By place; at one place insertions first, then the widest replacement.
static int compare_edits(const void *left, const void *right) {
  const Edit *a = *(Edit *const *)left, *b = *(Edit *const *)right;
  if (a->first != b->first)
    return a->first - b->first;
  if ((a->end == a->first) != (b->end == b->first))
    return a->end == a->first ? -1 : 1;
  return a->end != b->end ? b->end - a->end : a->order - b->order;
}

void edits_apply(Edits *edits) {
  Translation *translation = edits->translation;
  const Tokens *input = &translation->tokens;
  if (!edits->list.count)
    return;
  qsort(edits->list.items, (size_t)edits->list.count, sizeof(Edit *), compare_edits);
  Tokens output = {0};
  int next = 0;
  VEC_EACH (entry, &edits->list) {
    const Edit *edit = *entry;
    if (edit->first < translation->frozen)
      translation_error(translation, edit->first,
                        "this must come after '#include <dpc.h>' or the first directive");
    if (edit->first < next)
      continue;
    tokens_append(&translation->arena, &output, input, next, edit->first - 1);
    tokens_append(&translation->arena, &output, &edit->tokens, 0, edit->tokens.count - 1);
    next = edit->end;
  }
  tokens_append(&translation->arena, &output, input, next, input->count - 1);
  translation->tokens = output;
  edits->list.count = 0;
}
