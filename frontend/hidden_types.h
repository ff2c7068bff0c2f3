// Generated code names types where the user has not. There, a local declaration may have given the
// tag or typedef name another meaning, so such a type gets an alias that nothing hides.
#ifndef PAGELANE_FRONTEND_HIDDEN_TYPES_H
#define PAGELANE_FRONTEND_HIDDEN_TYPES_H

#include "frontend/edits.h"
#include "frontend/tree.h"

// Gives `text`, which spells the canonical `type`, with aliases for the names that are hidden
// somewhere; NULL if one of those is itself local.
const char *with_aliases(Tree *tree, CXType type, const char *text);
// Declares all that have been given so far.
void declare_aliases(const Tree *tree, Edits *edits);

#endif
