// The grammar of directives, and how they pair up into regions.
#include "frontend/scm/directive.h"

#include <string.h>
#include <strings.h>

const char *const verb_words[VERB_COUNT] = {"begin", "load", "prefetch", "store",
                                            "end",   "tile", "off"};

static const char *const forms[VERB_COUNT] = {"begin (array, size..., stride...)",
                                              "load (array, index..., size...)",
                                              "prefetch (array, index..., size...)",
                                              "store (array)",
                                              "end (array)",
                                              "tile (size...)",
                                              "off"};

static bool is_word(const Translation *translation, int index, const char *word) {
  return strcasecmp(tokens_at(&translation->tokens, index)->text, word) == 0;
}

// list = "(" operand { "," operand } ")"
// Gives the token after it, or -1.
static int parse_list(Translation *translation, Directive *directive, int open) {
  const Tokens *tokens = &translation->tokens;
  if (!tokens_is(tokens, open, "(")) {
    translation_error(translation, open - (open == directive->last), "expected '(' after '%s'",
                      tokens_at(tokens, open - 1)->text);
    return -1;
  }
  int close = tokens_partner(tokens, open);
  if (close < 0 || close > directive->last || !tokens_is(tokens, close, ")")) {
    translation_error(translation, open, "expected ')' to match this '('");
    return -1;
  }
  for (int first = open + 1, index = first; index <= close; index++) {
    if (tokens_is_any(tokens, index, "( [ {")) {
      index = tokens_partner(tokens, index);
    } else if (index == close || tokens_is_any(tokens, index, ", ;")) {
      if (index == first || tokens_is(tokens, index, ";")) {
        translation_error(translation, index, "expected an operand");
        return -1;
      }
      VEC_PUSH(&translation->arena, &directive->operands, (Operand){first, .last = index - 1});
      first = index + 1;
    }
  }
  return close + 1;
}

static bool has_right_count(const Directive *directive) {
  int count = directive->operands.count;
  if (directive->verb <= VERB_PREFETCH)
    return count >= 3 && count % 2;
  return directive->verb >= VERB_TILE || count == 1;
}

// buffers = "buffers" "(" operand ")"
static int parse_buffers(Translation *translation, Directive *directive, int word) {
  int before = directive->operands.count, next = parse_list(translation, directive, word + 1);
  directive->has_buffers = true;
  if (next < 0 || directive->operands.count == before + 1)
    return next;
  translation_error(translation, word, "wrong number of operands: expected 'buffers(2)'");
  return -1;
}

// directive = "begin" list [ buffers ] | "off" | verb list
static void parse_directive(Translation *translation, Directive *directive) {
  int word = directive->first + 1;
  while (directive->verb < VERB_COUNT && !is_word(translation, word, verb_words[directive->verb]))
    directive->verb++;
  if (directive->verb == VERB_COUNT) {
    translation_error(translation, word - (word == directive->last),
                      "unknown scm directive; expected begin, load, prefetch, store, end, tile or "
                      "off");
    return;
  }
  int next = directive->verb == VERB_OFF ? word + 1 : parse_list(translation, directive, word + 1);
  if (next < 0)
    return;
  if (!has_right_count(directive))
    translation_error(translation, word, "wrong number of operands: expected '%s'",
                      forms[directive->verb]);
  else if (directive->verb == VERB_BEGIN && directive_rank(directive) > SCM_MAX_RANK)
    translation_error(translation, word, "a window has at most %d dimensions", SCM_MAX_RANK);
  if (directive->verb == VERB_BEGIN && is_word(translation, next, "buffers"))
    next = parse_buffers(translation, directive, next);
  if (next >= 0 && next != directive->last)
    translation_error(translation, next, "unexpected '%s' after the directive",
                      translation->tokens.items[next].text);
}

// Without spaces, except between two words.
static const char *spelling(Translation *translation, const Operand *operand) {
  const char *text = "";
  for (int index = operand->first; index <= operand->last; index++) {
    const Token *token = &translation->tokens.items[index];
    bool apart = index > operand->first && token->kind != TOKEN_PUNCTUATOR &&
                 token[-1].kind != TOKEN_PUNCTUATOR;
    text = arena_format(&translation->arena, "%s%s%s", text, apart ? " " : "", token->text);
  }
  return text;
}

Directives directives_parse(Translation *translation) {
  const Tokens *tokens = &translation->tokens;
  Directives directives = {0};
  for (int index = 0; index < tokens->count; index++) {
    if (tokens->items[index].kind != TOKEN_DIRECTIVE ||
        strcmp(tokens->items[index].text, "scm") != 0)
      continue;
    Directive directive = {.first = index, .last = tokens_directive_end(tokens, index)};
    parse_directive(translation, &directive);
    if (directive.verb <= VERB_END && directive.operands.count)
      directive.array = spelling(translation, directive.operands.items);
    VEC_PUSH(&translation->arena, &directives, directive);
  }
  return directives;
}

void directive_ignore(Translation *translation, Directive *directive, const char *fault) {
  directive->is_ignored = true;
  translation_report(translation, SEVERITY_WARNING, directive->first + 1,
                     "misplaced '%s' is ignored: %s", verb_words[directive->verb], fault);
}

// An `end` in a block of its own, such as before an early return, leaves the region open for the
// directives that follow.
static bool ends_one_path(const Directives *directives, const Directive *end) {
  for (const Directive *next = end + 1;
       next < directives->items + directives->count && next->function == end->function; next++)
    if (next->array && !strcmp(next->array, end->array))
      return next->verb != VERB_BEGIN && end->scope != end->begin->scope &&
             end->scope != next->scope;
  return false;
}

static void join_region(Translation *translation, Directive *directive, Directive *begin) {
  int array = directive->operands.items->first;
  if (directive->verb == VERB_BEGIN && begin) {
    translation_error(translation, array, "'%s' already has a window; 'end' it first",
                      directive->array);
    translation_report(translation, SEVERITY_NOTE, begin->first + 1, "the window begins here");
  } else if (directive->verb != VERB_BEGIN && !begin) {
    translation_error(translation, array, "'%s' of '%s' has no matching 'begin'",
                      verb_words[directive->verb], directive->array);
  } else if (begin && directive->verb <= VERB_PREFETCH &&
             directive_rank(directive) != directive_rank(begin)) {
    translation_error(translation, directive->first + 1,
                      "wrong number of operands: expected %d, since the window of '%s' has %d "
                      "dimension%s",
                      1 + 2 * directive_rank(begin), directive->array, directive_rank(begin),
                      directive_rank(begin) == 1 ? "" : "s");
  }
  directive->begin = directive->verb == VERB_BEGIN && !begin ? directive : begin;
}

void directives_match(Translation *translation, Directives *directives) {
  Map open = {0}, closed = {0};
  VEC_EACH (directive, directives) {
    if (!directive->array)
      continue;
    Directive *begin = map_get_text(&open, directive->array);
    if (begin && (begin->function != directive->function || map_get(&closed, begin)))
      begin = NULL;
    join_region(translation, directive, begin);
    if (!(begin = directive->begin))
      continue;
    map_put_text(&translation->arena, &open, directive->array, begin);
    directive->id = (int)(begin - directives->items);
    directive->is_ignored |= begin->is_ignored;
    if (directive->verb == VERB_END && !ends_one_path(directives, directive))
      map_put(&translation->arena, &closed, begin, begin);
  }
  VEC_EACH (directive, directives)
    if (directive->begin == directive && !map_get(&closed, directive))
      translation_error(translation, directive->operands.items->first,
                        "'begin' of '%s' has no matching 'end' in this function", directive->array);
}
