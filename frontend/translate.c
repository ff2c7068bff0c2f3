#include "frontend/translate.h"

#include "frontend/scm/scm.h"

#include "config/paths.h"
#include "frontend/dpc/dpc.h"
#include "frontend/openmp.h"

#include <string.h>
#include <strings.h>

static const char comment_word[] = "$scm";

bool may_open_comment_directive(const char *line) {
  return *line == '!' && strncasecmp(line + 1, comment_word, strlen(comment_word)) == 0;
}

static bool opens_comment_directive(const Tokens *tokens, int index) {
  const Token *word = tokens_at(tokens, index + 1);
  return tokens->items[index].starts_line && tokens_is(tokens, index, "!") && !word->after_space &&
         strcasecmp(word->text, comment_word) == 0;
}

static Token as_delimiter(Token token, TokenKind kind, const char *text) {
  token.kind = kind;
  token.text = text;
  return token;
}

// Gives pragmas and `!$scm` lines the same two delimiters.
static void delimit_directives(Translation *translation) {
  const Tokens *input = &translation->tokens;
  Tokens output = {0};
  bool in_line = false;
  for (int index = 0; index < input->count; index++) {
    Token token = input->items[index];
    if (opens_comment_directive(input, index)) {
      token = as_delimiter(token, TOKEN_DIRECTIVE, "scm");
      in_line = true;
      index++;
    } else if (tokens_is_any(input, index, SCM_DIRECTIVE_NAME " " DPC_DIRECTIVE_NAME)) {
      token = as_delimiter(token, TOKEN_DIRECTIVE, strrchr(token.text, '_') + 1);
    } else if (tokens_is(input, index, DIRECTIVE_END_NAME)) {
      token = as_delimiter(token, TOKEN_DIRECTIVE_END, "");
    }
    VEC_PUSH(&translation->arena, &output, token);
    const Token *next = tokens_at(input, index + 1);
    if (in_line && (next->starts_line || next->kind == TOKEN_PRAGMA || !next->text[0])) {
      VEC_PUSH(&translation->arena, &output, as_delimiter(token, TOKEN_DIRECTIVE_END, ""));
      in_line = false;
    }
  }
  translation->tokens = output;
}

// Preprocessed input may have been edited, so the delimiters are not trusted.
static void check_delimiters(Translation *translation) {
  int open = -1;
  for (int index = 0; index < translation->tokens.count; index++) {
    TokenKind kind = translation->tokens.items[index].kind;
    if (kind == (open < 0 ? TOKEN_DIRECTIVE_END : TOKEN_DIRECTIVE))
      translation_error(translation, index, "malformed directive");
    if (kind >= TOKEN_DIRECTIVE)
      open = kind == TOKEN_DIRECTIVE ? index : -1;
  }
  if (open >= 0)
    translation_error(translation, open, "malformed directive");
}

static bool has_directive(const Translation *translation, const char *family) {
  VEC_EACH (token, &translation->tokens)
    if (token->kind == TOKEN_DIRECTIVE && strcmp(token->text, family) == 0)
      return true;
  return false;
}

bool needs_dpc_header(const char *path, const char *text) {
  return is_dpc_path(path) && !strstr(text, DPC_DIRECTIVE_NAME " enable") &&
         !strstr(text, "#pragma dpc enable");
}

void translate(Translation *translation) {
  static const char *const arguments[] = {"-undef", "-nostdinc", "-Wno-everything",
                                          "-ferror-limit=0", "-fno-spell-checking"};
  for (int index = 0; index < COUNT_OF(arguments); index++)
    VEC_PUSH(&translation->arena, &translation->parse_arguments, arguments[index]);
  if (translation->has_precompiled_header)
    translation_error(translation, translation->frozen,
                      "a file with DPC or directives cannot use a precompiled header");
  openmp_survey(translation);
  delimit_directives(translation);
  check_delimiters(translation);
  if (!translation->failed && has_directive(translation, "dpc"))
    dpc_translate(translation);
  if (!translation->failed && has_directive(translation, "scm"))
    scm_translate(translation);
}
