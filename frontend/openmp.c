#include "frontend/openmp.h"

#include <string.h>

static bool has_pragma_word(const Tokens *tokens, int index, const char *word) {
  const Token *token = tokens_at(tokens, index);
  return token->kind == TOKEN_PRAGMA && strcmp(token->text, word) == 0;
}

static void note_thread_private(Translation *translation, int index) {
  const Tokens *tokens = &translation->tokens;
  for (; has_pragma_word(tokens, index, "(") || has_pragma_word(tokens, index, ","); index += 2)
    VEC_PUSH(&translation->arena, &translation->thread_private, tokens_at(tokens, index + 1)->text);
}

// Variants define one function several times, as <omp.h> does.
void openmp_survey(Translation *translation) {
  Tokens *tokens = &translation->tokens;
  int open_variants = 0;
  for (int index = 0; index < tokens->count; index++) {
    if (has_pragma_word(tokens, index, "threadprivate"))
      note_thread_private(translation, index + 1);
    if (has_pragma_word(tokens, index + 1, "declare") &&
        has_pragma_word(tokens, index + 2, "variant"))
      open_variants +=
          has_pragma_word(tokens, index, "begin") - has_pragma_word(tokens, index, "end");
    if (open_variants > 0 && tokens->items[index].in_system_header)
      tokens->items[index].kind = TOKEN_PRAGMA;
  }
}

bool openmp_is_thread_private(const Translation *translation, const char *name) {
  VEC_EACH (listed, &translation->thread_private)
    if (strcmp(*listed, name) == 0)
      return true;
  return false;
}
