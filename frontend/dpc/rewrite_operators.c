// DPC's operators and qualifiers become marked C that has the same types:
//
//   a <? b  ->  ((a) + (b))      a <?= b  ->  a += b      += x  ->  +x      (poly)x  ->
//   __extension__ x
#include "frontend/dpc/rewrite.h"

#include <string.h>

const char *const reduction_operators[] = {"+", "*", "&", "|", "^", "<?", ">?"};

static bool starts_type(const Rewrite *rewrite, int index) {
  const Token *token = tokens_at(rewrite->tokens, index);
  if (token->kind == TOKEN_KEYWORD)
    return is_any_word(token->text, "void char short int long float double signed unsigned _Bool "
                                    "bool _Complex const volatile struct union enum typeof "
                                    "__typeof__ __typeof __int128 _Float16 _BitInt");
  return map_get_text(&rewrite->type_names, token->text) ||
         rewrite_is_domain_keyword(rewrite, index);
}

// Whether `(mono)` or `(poly)` starts here, and the word is not a name of the user's.
static bool is_bare_cast(const Rewrite *rewrite, int open) {
  const Tokens *tokens = rewrite->tokens;
  return tokens_is_any(tokens, open + 1, "mono poly") && tokens_is(tokens, open + 2, ")") &&
         rewrite->own_depth[tokens_is(tokens, open + 1, "mono") ? WORD_MONO : WORD_POLY] < 0;
}

static bool is_control_head(const Tokens *tokens, int open) {
  return tokens_is_any(tokens, open - 1, "if while for switch");
}

// The parenthesis that starts the compound literal that ends here, or -1.
static int literal_start(const Rewrite *rewrite, int close) {
  const Tokens *tokens = rewrite->tokens;
  int type_end = tokens_is(tokens, close, "}") ? tokens_partner(tokens, close) - 1 : -1;
  int open = tokens_is(tokens, type_end, ")") ? tokens_partner(tokens, type_end) : -1;
  return open >= 0 && starts_type(rewrite, open + 1) && !is_control_head(tokens, open) ? open : -1;
}

// Whether an operator after this token is binary.
static bool ends_operand(const Rewrite *rewrite, int index) {
  const Tokens *tokens = rewrite->tokens;
  while (tokens_is_any(tokens, index, "++ --"))
    index--;
  TokenKind kind = tokens_at(tokens, index)->kind;
  if (!tokens_is(tokens, index, ")"))
    return kind == TOKEN_IDENTIFIER || kind == TOKEN_LITERAL || tokens_is(tokens, index, "]") ||
           literal_start(rewrite, index) >= 0;
  int open = tokens_partner(tokens, index);
  if (is_control_head(tokens, open))
    return false;
  bool is_cast = starts_type(rewrite, open + 1) || is_bare_cast(rewrite, open) ||
                 (tokens_is(tokens, open + 1, "poly") && starts_type(rewrite, open + 2));
  return !is_cast || tokens_is_any(tokens, open - 1, "sizeof _Alignof alignof") ||
         tokens_at(tokens, open - 1)->kind == TOKEN_IDENTIFIER;
}

static bool is_extremum(const Tokens *tokens, int index) {
  return tokens_is_any(tokens, index, "< >") && tokens_is(tokens, index + 1, "?");
}

// Whether the token binds less tightly than `<`.
static bool is_looser(const Rewrite *rewrite, int index) {
  const Tokens *tokens = rewrite->tokens;
  if (tokens_is(tokens, index, "?"))
    return !is_extremum(tokens, index - 1);
  if (tokens_is(tokens, index, "=") && is_extremum(tokens, index - 2))
    return ends_operand(rewrite, index - 3);
  if (tokens_is_any(tokens, index, "& += *= &= |= ^="))
    return ends_operand(rewrite, index - 1);
  return tokens_at(tokens, index)->kind >= TOKEN_PRAGMA ||
         tokens_is_any(tokens, index,
                       ", ; : = -= /= %= <<= >>= == != | ^ && || return else do case ...");
}

static int left_operand_start(const Rewrite *rewrite, int operator) {
  const Tokens *tokens = rewrite->tokens;
  int index = operator - 1;
  for (; index >= 0 && index + 1 != rewrite->parallel_first; index--) {
    if (literal_start(rewrite, index) >= 0) {
      index = literal_start(rewrite, index);
      continue;
    }
    if (is_looser(rewrite, index) || tokens_is_any(tokens, index, "( [ { }"))
      break;
    if (!tokens_is_any(tokens, index, ") ]"))
      continue;
    int open = tokens_partner(tokens, index);
    if (open < 0 || is_control_head(tokens, open))
      break;
    index = open;
  }
  return index + 1;
}

static int right_operand_end(const Rewrite *rewrite, int index) {
  const Tokens *tokens = rewrite->tokens;
  for (; index < tokens->count - 1; index++) {
    if (is_looser(rewrite, index) || tokens_is_any(tokens, index, ") ] }") ||
        (tokens_is_any(tokens, index, "< > <= >=") && ends_operand(rewrite, index - 1)))
      break;
    if (tokens_is_any(tokens, index, "( [ {") && tokens_partner(tokens, index) > 0)
      index = tokens_partner(tokens, index);
  }
  return index - 1;
}

static int rewrite_reduction(Rewrite *rewrite, int first, int last, const char *operator) {
  int number = 0;
  while (reduction_operators[number][0] != operator[0])
    number++;
  rewrite_marked(rewrite, first, last, "+", MARK_REDUCTION + number);
  return last;
}

int rewrite_operator(Rewrite *rewrite, int index) {
  const Tokens *tokens = rewrite->tokens;
  const char *text = tokens->items[index].text;
  if (tokens_is_any(tokens, index, "+= *= &= |= ^=") && !ends_operand(rewrite, index - 1))
    return rewrite_reduction(rewrite, index, index, text);
  if (!is_extremum(tokens, index))
    return -1;
  Mark mark = text[0] == '<' ? MARK_MINIMUM : MARK_MAXIMUM;
  if (tokens_is(tokens, index + 2, "=")) {
    if (!ends_operand(rewrite, index - 1))
      return rewrite_reduction(rewrite, index, index + 2, text);
    rewrite_marked(rewrite, index, index + 2, "+=", mark);
    return index + 2;
  }
  edits_insert_text(&rewrite->edits, left_operand_start(rewrite, index), "((");
  edits_replace_text(&rewrite->edits, index, index + 1, ") + (")->items[1].mark = mark;
  edits_append_text(&rewrite->edits, right_operand_end(rewrite, index + 2), "))");
  return index + 1;
}

static bool is_qualifier(const Rewrite *rewrite, int index) {
  const Token *token = tokens_at(rewrite->tokens, index);
  return tokens_is_any(rewrite->tokens, index, "mono poly") &&
         !tokens_is_any(rewrite->tokens, index - 1, ". -> struct union enum domain") &&
         !map_get_text(&rewrite->type_names, token->text);
}

static bool starts_operand(const Tokens *tokens, int index) {
  return tokens_at(tokens, index)->kind < TOKEN_PUNCTUATOR ||
         tokens_is_any(tokens, index, "( ! ~ - + * & ++ -- += *= &= |= ^=") ||
         is_extremum(tokens, index);
}

static int rewrite_cast(Rewrite *rewrite, int open) {
  const Tokens *tokens = rewrite->tokens;
  bool alone = is_bare_cast(rewrite, open);
  if (!rewrite_in_parallel_code(rewrite, open) || ends_operand(rewrite, open - 1) ||
      is_control_head(tokens, open) || tokens_is(tokens, open - 1, "sizeof") ||
      !(alone ? starts_operand(tokens, open + 3) : starts_type(rewrite, open + 2)))
    return -1;
  if (tokens_is(tokens, open + 1, "mono"))
    translation_error(rewrite->translation, open + 1,
                      "there is no cast to mono; a reduction makes one value of many");
  rewrite_marked(rewrite, open, open + 1 + alone, alone ? "__extension__" : "__extension__ (",
                 MARK_POLY_CAST);
  return open + 1 + alone;
}

// `mono` and `poly` are keywords only where an ordinary identifier could not stand.
int rewrite_qualifier(Rewrite *rewrite, int index) {
  const Tokens *tokens = rewrite->tokens;
  if (tokens_is(tokens, index, "(") && is_qualifier(rewrite, index + 1))
    return rewrite_cast(rewrite, index);
  if (!is_qualifier(rewrite, index) || tokens_at(tokens, index + 1)->kind > TOKEN_KEYWORD ||
      tokens_is_any(tokens, index + 1, "__attribute__ __attribute asm __asm__"))
    return -1;
  rewrite_marked(rewrite, index, index,
                 arena_format(&rewrite->translation->arena, "__attribute__((annotate(\"%s\")))",
                              tokens->items[index].text),
                 MARK_HIDDEN);
  return index;
}
