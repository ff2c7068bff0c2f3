// libclang does not tell which association a generic selection takes. So each selection gets a last
// one, for libclang only, whose value is the number of the one that is taken:
//
//   _Generic(x, int: a, default: b, __dpc_probe *: _Generic(x, int: 0, default: 1))
#include "frontend/dpc/rewrite.h"

// The first `text` outside brackets from `index` on, or `end`.
static int find_before(const Tokens *tokens, int index, int end, const char *text) {
  for (; index < end && !tokens_is(tokens, index, text); index++)
    if (tokens_partner(tokens, index) > index)
      index = tokens_partner(tokens, index);
  return index < end ? index : end;
}

static void add_probe(Edits *edits, int open, int close) {
  Arena *arena = &edits->translation->arena;
  const Tokens *tokens = &edits->translation->tokens;
  Tokens *probe = edits_insert(edits, close);
  int origin = tokens->items[close].origin, comma = find_before(tokens, open + 1, close, ",");
  tokens_append_text(arena, probe, origin, ", __dpc_probe *: _Generic");
  tokens_append(arena, probe, tokens, open, comma - 1);
  for (int number = 0; comma < close; number++) {
    tokens_append(arena, probe, tokens, comma, find_before(tokens, comma, close, ":"));
    tokens_append_text(arena, probe, origin, arena_format(arena, "%d", number));
    comma = find_before(tokens, comma + 1, close, ",");
  }
  tokens_append_text(arena, probe, origin, ")");
  VEC_EACH (token, probe)
    token->mark = MARK_HIDDEN;
}

void rewrite_generic_selections(Edits *edits) {
  const Tokens *tokens = &edits->translation->tokens;
  for (int index = edits->translation->frozen; index + 1 < tokens->count; index++)
    if (tokens_is(tokens, index, "_Generic") && tokens_partner(tokens, index + 1) > index + 1)
      add_probe(edits, index + 1, tokens_partner(tokens, index + 1));
  edits_apply(edits);
}
