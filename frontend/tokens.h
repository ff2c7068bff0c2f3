// The frontend's currency: preprocessed C tokens, each of which knows where the user wrote it.
#ifndef PAGELANE_FRONTEND_TOKENS_H
#define PAGELANE_FRONTEND_TOKENS_H

#include "support/vec.h"

#include <stdbool.h>

typedef enum TokenKind {
  TOKEN_IDENTIFIER,
  TOKEN_KEYWORD,
  TOKEN_LITERAL,
  TOKEN_PUNCTUATOR,
  TOKEN_PRAGMA,        // part of a pragma of clang's own, which libclang sees only if it packs
  TOKEN_DIRECTIVE,     // opens one of our directives; the text is "scm" or "dpc"
  TOKEN_DIRECTIVE_END, // closes it
} TokenKind;

// How the text starts of a TOKEN_PRAGMA that changes the layout of structs.
#define PACK_PRAGMA "_Pragma(\"pack("

typedef struct Token {
  const char *text;
  TokenKind kind;
  int origin;     // the token of the input whose place in the source this one has
  int mark;       // free for a rewrite to say what the token stands for
  bool generated; // ours, so clang does not warn about it
  bool starts_line, after_space, in_system_header;
} Token;

typedef VEC(Token) Tokens;

// Past either end of the list there is an empty punctuator.
const Token *tokens_at(const Tokens *tokens, int index);
bool tokens_is(const Tokens *tokens, int index, const char *text);
// `words` are separated by single spaces.
bool tokens_is_any(const Tokens *tokens, int index, const char *words);
bool is_any_word(const char *text, const char *words);

// The bracket that pairs with the one at `index`, in either direction, or -1.
int tokens_partner(const Tokens *tokens, int index);
// The TOKEN_DIRECTIVE_END of the directive that opens at `index`.
int tokens_directive_end(const Tokens *tokens, int index);
// The first index from `index` on that is not part of a pragma or directive.
int tokens_skip_pragmas(const Tokens *tokens, int index);
// The last token of the statement that starts at `index`, or -1.
int tokens_statement_end(const Tokens *tokens, int index);

void tokens_append(Arena *arena, Tokens *to, const Tokens *from, int first, int last);
// Splits C text into generated tokens that stand at the place of the input's token `origin`.
void tokens_append_text(Arena *arena, Tokens *to, int origin, const char *text);

#endif
