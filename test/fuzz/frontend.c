// A C file with DPC or directives is translated, or gets an error at one of its tokens. Clang's
// lexer makes the tokens, as it does for the plugin, but no macro is expanded.
#include "frontend/translate.h"
#include "support/source.h"
#include "test/fuzz/fuzz.h"

#include <clang-c/Index.h>

static Token unwrap(Arena *arena, CXTranslationUnit unit, CXToken token, const char *text) {
  static const TokenKind kinds[] = {[CXToken_Punctuation] = TOKEN_PUNCTUATOR,
                                    [CXToken_Keyword] = TOKEN_KEYWORD,
                                    [CXToken_Identifier] = TOKEN_IDENTIFIER,
                                    [CXToken_Literal] = TOKEN_LITERAL};
  unsigned offset;
  clang_getFileLocation(clang_getTokenLocation(unit, token), NULL, NULL, NULL, &offset);
  CXString spelling = clang_getTokenSpelling(unit, token);
  Token result = {arena_format(arena, "%s", clang_getCString(spelling)),
                  kinds[clang_getTokenKind(token)], .starts_line = text[offset - 1] == '\n',
                  .after_space = (unsigned char)text[offset - 1] <= ' '};
  clang_disposeString(spelling);
  return result;
}

// Our pragmas as -E writes them, and none of the preprocessor's other lines.
static const char *without_hashes(Arena *arena, const char *text) {
  char *result;
  size_t size;
  FILE *out = open_memstream(&result, &size);
  for (char *rest = arena_format(arena, "%s", text), *line; (line = strsep(&rest, "\n"));) {
    line += strspn(line, " \t");
    if (strstr(line, "#pragma scm") == line || strstr(line, "#pragma dpc") == line)
      fprintf(out, "__pagelane_%s\n" DIRECTIVE_END_NAME "\n", line + strlen("#pragma "));
    else if (!strchr(line, '#') && !strstr(line, "%:"))
      fprintf(out, "%s\n", line);
  }
  fclose(out);
  text = arena_format(arena, "#if 0\n%s\n#endif\n", result);
  free(result);
  return text;
}

static void lex(Arena *arena, const char *text, Tokens *tokens) {
  enum { OPENING = 3, CLOSING = 2 }; // tokens of the `#if` that spares clang the parsing
  static CXIndex index;
  index = index ? index : clang_createIndex(0, 0);
  text = without_hashes(arena, text);
  struct CXUnsavedFile file = {"input.c", text, strlen(text)};
  CXTranslationUnit unit = clang_parseTranslationUnit(
      index, file.Filename, (const char *[]){"-undef", "-nostdinc"}, 2, &file, 1, 0);
  CXFile input = clang_getFile(unit, file.Filename);
  CXToken *all;
  unsigned count;
  clang_tokenize(unit,
                 clang_getRange(clang_getLocationForOffset(unit, input, 0),
                                clang_getLocationForOffset(unit, input, file.Length)),
                 &all, &count);
  for (unsigned i = OPENING; i + CLOSING < count; i++)
    if (clang_getTokenKind(all[i]) != CXToken_Comment)
      VEC_PUSH(arena, tokens, unwrap(arena, unit, all[i], text));
  clang_disposeTokens(unit, all, count);
  clang_disposeTranslationUnit(unit);
}

static const Tokens *header_tokens(void) {
  static Arena arena;
  static Tokens tokens;
  if (!tokens.count)
    lex(&arena, source_read(&arena, "dpc.i").text, &tokens);
  VEC_EACH (token, &tokens)
    token->in_system_header = true;
  return &tokens;
}

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  Options options = {.lockstep = size % 4 == 1, .mpi = size % 4 == 2};
  Translation translation = {.options = &options, .is_debugged = size % 4 == 3};
  Arena *arena = &translation.arena;
  Tokens *tokens = &translation.tokens;
  const char *text = arena_copy_text(arena, data, size);
  if (strstr(text, "domain"))
    tokens_append(arena, tokens, header_tokens(), 0, header_tokens()->count - 1);
  translation.frozen = tokens->count ? tokens->count - 3 : 0; // at `#pragma dpc enable`
  lex(arena, text, tokens);
  VEC_PUSH(arena, tokens, (Token){"", .kind = TOKEN_LITERAL});
  int count = tokens->count;
  for (int i = 0; i < count; i++)
    tokens->items[i].origin = i;
  translate(&translation);
  assert(!translation.failed || translation.messages.count);
  VEC_EACH (message, &translation.messages)
    assert(*message->text && message->origin >= 0 && message->origin < count);
  VEC_EACH (token, tokens)
    assert(token->origin >= 0 && token->origin < count);
  arena_free(arena);
  return 0;
}
