#include "frontend/tokens.h"

#include <ctype.h>
#include <string.h>

const Token *tokens_at(const Tokens *tokens, int index) {
  static const Token nothing = {.text = "", .kind = TOKEN_PUNCTUATOR};
  return index >= 0 && index < tokens->count ? &tokens->items[index] : &nothing;
}

bool tokens_is(const Tokens *tokens, int index, const char *text) {
  const Token *token = tokens_at(tokens, index);
  return token->kind < TOKEN_PRAGMA && strcmp(token->text, text) == 0;
}

bool is_any_word(const char *text, const char *words) {
  size_t length = strlen(text);
  for (const char *word = words; length && (word = strstr(word, text)); word++)
    if ((word == words || word[-1] == ' ') && (word[length] == ' ' || !word[length]))
      return true;
  return false;
}

bool tokens_is_any(const Tokens *tokens, int index, const char *words) {
  const Token *token = tokens_at(tokens, index);
  return token->kind < TOKEN_PRAGMA && is_any_word(token->text, words);
}

static int nesting_change(const Token *token) {
  if (token->kind != TOKEN_PUNCTUATOR || !token->text[0])
    return 0;
  return (strchr("([{", token->text[0]) != NULL) - (strchr(")]}", token->text[0]) != NULL);
}

int tokens_partner(const Tokens *tokens, int index) {
  int step = nesting_change(tokens_at(tokens, index));
  for (int depth = 0; step && index >= 0 && index < tokens->count; index += step)
    if (!(depth += nesting_change(&tokens->items[index])))
      return index;
  return -1;
}

int tokens_directive_end(const Tokens *tokens, int index) {
  while (tokens->items[index].kind != TOKEN_DIRECTIVE_END)
    index++;
  return index;
}

int tokens_skip_pragmas(const Tokens *tokens, int index) {
  for (; tokens_at(tokens, index)->kind >= TOKEN_PRAGMA; index++)
    if (tokens->items[index].kind == TOKEN_DIRECTIVE)
      index = tokens_directive_end(tokens, index);
  return index;
}

// The first `text` from `index` on that is outside all brackets, or -1.
static int find_at_level(const Tokens *tokens, int index, const char *text) {
  for (; index < tokens->count; index++) {
    int change = nesting_change(&tokens->items[index]);
    if (tokens_is(tokens, index, text))
      return index;
    if (change < 0 || (change > 0 && (index = tokens_partner(tokens, index)) < 0))
      break;
  }
  return -1;
}

// Steps over labels and the heads of compound constructs, noting each `if` and `do` left open.
static int skip_heads(const Tokens *tokens, int index, Arena *arena, Tokens *open) {
  while (index >= 0) {
    index = tokens_skip_pragmas(tokens, index);
    if (tokens_is_any(tokens, index, "if do"))
      VEC_PUSH(arena, open, tokens->items[index]);
    int head_end = index;
    if (tokens_is_any(tokens, index, "if for while switch"))
      head_end = tokens_partner(tokens, index + 1);
    else if (tokens_is(tokens, index, "case") || tokens_is(tokens, index + 1, ":"))
      head_end = find_at_level(tokens, index, ":");
    else if (!tokens_is(tokens, index, "do"))
      return index;
    index = head_end < index ? -1 : head_end + 1;
  }
  return -1;
}

int tokens_statement_end(const Tokens *tokens, int index) {
  Arena arena = {0};
  Tokens open = {0};
  int end = -1;
  while (index >= 0 && (index = skip_heads(tokens, index, &arena, &open)) >= 0) {
    end = tokens_is(tokens, index, "{") ? tokens_partner(tokens, index)
                                        : find_at_level(tokens, index, ";");
    for (index = -1; end >= 0 && index < 0 && open.count;) {
      int next = tokens_skip_pragmas(tokens, end + 1);
      if (strcmp(VEC_POP(&open).text, "do") == 0)
        end = find_at_level(tokens, next, ";");
      else if (tokens_is(tokens, next, "else"))
        index = next + 1, end = -1;
    }
  }
  arena_free(&arena);
  return end;
}

void tokens_append(Arena *arena, Tokens *to, const Tokens *from, int first, int last) {
  for (int index = first; index <= last; index++)
    VEC_PUSH(arena, to, from->items[index]);
}

static bool is_word_character(char c) {
  return isalnum((unsigned char)c) || c == '_' || c == '$' || (unsigned char)c >= 0x80;
}

static size_t token_length(const char *text, TokenKind *kind) {
  size_t length = 1;
  if (*text == '"' || *text == '\'') {
    *kind = TOKEN_LITERAL;
    while (text[length] != *text)
      length += text[length] == '\\' ? 2 : 1;
    return length + 1;
  }
  if (is_word_character(*text)) {
    *kind = isdigit((unsigned char)*text) ? TOKEN_LITERAL : TOKEN_IDENTIFIER;
    while (is_word_character(text[length]) ||
           (*kind == TOKEN_LITERAL && (text[length] == '.' || text[length - 1] == 'p')))
      length++;
    return length;
  }
  *kind = TOKEN_PUNCTUATOR;
  for (length = strnlen(text, 3); length > 1; length--) {
    char start[4] = {0};
    if (is_any_word(memcpy(start, text, length),
                    "... <<= >>= -> ++ -- << >> <= >= == != && || += -= *= /= %= &= |= ^="))
      break;
  }
  return length;
}

void tokens_append_text(Arena *arena, Tokens *to, int origin, const char *text) {
  for (;;) {
    size_t spaces = strspn(text, " \n");
    if (!*(text += spaces))
      return;
    Token token = {.origin = origin, .generated = true, .after_space = spaces > 0};
    size_t length = token_length(text, &token.kind);
    token.text = arena_copy_text(arena, text, length);
    VEC_PUSH(arena, to, token);
    text += length;
  }
}
