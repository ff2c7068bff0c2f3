// Changes to a translation's tokens, gathered by index and applied in one go.
#ifndef PAGELANE_FRONTEND_EDITS_H
#define PAGELANE_FRONTEND_EDITS_H

#include "frontend/translate.h"

typedef struct Edit {
  int first, end; // replaces [first, end)
  int order;
  Tokens tokens;
} Edit;

// Starts as {translation}.
typedef struct Edits {
  Translation *translation;
  VEC(Edit *) list;
} Edits;

// Each gives an empty list to fill. Insertions at one place keep the order of the calls, and come
// before a replacement that starts there. An edit inside a replaced range is dropped.
Tokens *edits_insert(Edits *edits, int before);
Tokens *edits_replace(Edits *edits, int first, int last);

// The same with formatted C text, which stands at the place of the token that the call names.
void edits_insert_text(Edits *edits, int before, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void edits_append_text(Edits *edits, int after, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
Tokens *edits_replace_text(Edits *edits, int first, int last, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

// Replaces the translation's tokens, which outdates every index and tree.
void edits_apply(Edits *edits);

#endif
