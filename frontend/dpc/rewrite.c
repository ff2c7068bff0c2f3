// Domains become structs. Parallel code gets local stand-ins, so that C's scope rules find members:
//
//   [domain cell].{ u = north()->u; }
//   { struct __dpc_tag_cell *this; __typeof__(this->u) u; { u = (this + __dpc_grid_offset(-1,
//   0))->u; } }
#include "frontend/dpc/rewrite.h"

#include <string.h>
#include <strings.h>

typedef struct Tag {
  const char *name;
  Map members, functions;
} Tag;

typedef struct Scan {
  Rewrite rewrite;
  Arena *arena;
  const Tokens *tokens;
  Map tags;
  Tag *parallel_tag;
  int depth;           // of braces
  int parentheses;     // open at file scope
  int declaration;     // the first token of the current declaration at file scope
  int enumerators_end; // of the latest enum
  int latest_for;
  int own_end[WORD_COUNT]; // of the `for` that declares the user's own word
} Scan;

void rewrite_marked(Rewrite *rewrite, int first, int last, const char *text, int mark) {
  Tokens *tokens = edits_replace_text(&rewrite->edits, first, last, "%s", text);
  VEC_EACH (token, tokens)
    token->mark = mark;
}

bool rewrite_in_parallel_code(const Rewrite *rewrite, int index) {
  return rewrite->parallel_first <= index && index <= rewrite->parallel_last;
}

static bool is_identifier(const Tokens *tokens, int index) {
  return tokens_at(tokens, index)->kind == TOKEN_IDENTIFIER;
}

static bool is_free_name(const Tokens *tokens, int index) {
  return is_identifier(tokens, index) &&
         !tokens_is_any(tokens, index - 1, ". -> struct union enum");
}

bool rewrite_is_domain_keyword(const Rewrite *rewrite, int index) {
  return tokens_is(rewrite->tokens, index, "domain") && is_free_name(rewrite->tokens, index) &&
         is_identifier(rewrite->tokens, index + 1) && !map_get_text(&rewrite->type_names, "domain");
}

static int skip_group(const Tokens *tokens, int index) {
  int partner = tokens_partner(tokens, index);
  return partner > index ? partner : tokens->count;
}

// Adds the names that one declaration declares, and gives its semicolon.
static int add_declared_names(Scan *scan, int index, int end, Map *names) {
  const Tokens *tokens = scan->tokens;
  for (bool named = false; index < end && !tokens_is(tokens, index, ";"); index++) {
    if (tokens_is_any(tokens, index,
                      "__attribute__ __attribute typeof __typeof__ __typeof "
                      "_Alignas alignas _Atomic _BitInt") &&
        tokens_is(tokens, index + 1, "("))
      index = skip_group(tokens, index + 1);
    else if (tokens_is_any(tokens, index, named ? "{ [ (" : "{ ["))
      index = skip_group(tokens, index);
    else if (tokens_is(tokens, index, ","))
      named = false;
    else if (!named && is_free_name(tokens, index) &&
             tokens_is_any(tokens, index + 1, ", ; [ ) : __attribute__ __attribute")) {
      map_put_text(scan->arena, names, tokens->items[index].text, scan);
      named = true;
    }
  }
  return index;
}

// An unknown name leaves the current tag, whose parallel code may go on.
static bool select_tag(Scan *scan, int index) {
  const char *name = scan->tokens->items[index].text;
  Tag *tag = map_get_text(&scan->tags, name);
  if (tag)
    scan->parallel_tag = tag;
  else
    translation_error(scan->rewrite.translation, index, "there is no domain '%s'", name);
  return tag;
}

// `static domain t {…} a[]` becomes `struct t {…}; static struct t a[1]`.
static void define_domain(Scan *scan, int keyword, int close) {
  const char *name = scan->tokens->items[keyword + 1].text;
  Tag *tag = ARENA_NEW(scan->arena, Tag);
  tag->name = name;
  map_put_text(scan->arena, &scan->tags, name, tag);
  for (int index = keyword + 3; index < close; index++)
    index = add_declared_names(scan, index, close, &tag->members);
  if (tokens_is(scan->tokens, close + 1, ";"))
    return;
  edits_append_text(&scan->rewrite.edits, close, ";");
  if (scan->declaration < keyword) {
    edits_replace(&scan->rewrite.edits, scan->declaration, keyword - 1);
    tokens_append(scan->arena, edits_insert(&scan->rewrite.edits, close + 1), scan->tokens,
                  scan->declaration, keyword - 1);
  }
  edits_append_text(&scan->rewrite.edits, close, "struct " TAG_PREFIX "%s", name);
}

static void fill_open_extents(Scan *scan, int name) {
  for (int open = name + 1; tokens_is(scan->tokens, open, "[");
       open = skip_group(scan->tokens, open) + 1)
    if (tokens_is(scan->tokens, open + 1, "]"))
      rewrite_marked(&scan->rewrite, open, open + 1, "[1]", MARK_OPEN_EXTENT);
}

static int rewrite_domain_type(Scan *scan, int keyword) {
  const Tokens *tokens = scan->tokens;
  int last = keyword + 1;
  if (tokens_is(tokens, keyword + 2, "{")) {
    last = skip_group(tokens, keyword + 2);
    if (scan->depth || scan->parentheses)
      translation_error(scan->rewrite.translation, keyword, "a domain must be at file scope");
    else if (last < tokens->count)
      define_domain(scan, keyword, last);
  }
  edits_replace_text(&scan->rewrite.edits, keyword, keyword, "struct");
  edits_replace_text(&scan->rewrite.edits, keyword + 1, keyword + 1, TAG_PREFIX "%s",
                     tokens->items[keyword + 1].text);
  if (is_identifier(tokens, last + 1) && !scan->depth && !scan->parentheses)
    fill_open_extents(scan, last + 1);
  return keyword + 1;
}

static void add_stand_in(Scan *scan, Tokens *list, int origin, const char *type, const char *name) {
  tokens_append_text(scan->arena, list, origin, arena_format(scan->arena, "%s %s;", type, name));
  list->items[list->count - 2].mark = MARK_STAND_IN;
}

// `declared` holds the names that need no stand-in.
static void open_parallel_code(Scan *scan, Tokens *list, int at, Mark mark, Map declared) {
  const Tokens *tokens = scan->tokens;
  const Tag *tag = scan->parallel_tag;
  int origin = tokens->items[at].origin;
  tokens_append_text(scan->arena, list, origin, "{");
  VEC_LAST(list).mark = mark;
  add_stand_in(scan, list, origin,
               arena_format(scan->arena, "struct " TAG_PREFIX "%s *", tag->name), "this");
  for (int index = at; index <= scan->rewrite.parallel_last; index++) {
    const char *name = tokens->items[index].text;
    if (!is_identifier(tokens, index) || map_get_text(&declared, name))
      continue;
    map_put_text(scan->arena, &declared, name, scan);
    if (map_get_text(&tag->members, name))
      add_stand_in(scan, list, origin, arena_format(scan->arena, "__typeof__(this->%s)", name),
                   name);
    else if (strcmp(name, "ID") == 0 && scan->rewrite.own_depth[WORD_ID] < 0)
      add_stand_in(scan, list, origin, "long", name);
  }
  edits_append_text(&scan->rewrite.edits, scan->rewrite.parallel_last, "}");
}

// block: '[' 'domain' tag ']' '.'? statement
static int rewrite_block(Scan *scan, int open) {
  Translation *translation = scan->rewrite.translation;
  int head_last = tokens_is(scan->tokens, open + 4, ".") ? open + 4 : open + 3;
  int last = tokens_statement_end(scan->tokens, head_last + 1);
  if (rewrite_in_parallel_code(&scan->rewrite, open))
    translation_error(translation, open, "a block cannot stand in parallel code");
  else if (!scan->depth)
    translation_error(translation, open, "a block must be inside a function");
  else if (head_last == open + 3 && !tokens_is(scan->tokens, open + 4, "{"))
    translation_error(translation, open + 4, "expected '.' or '{' after the domain of a block");
  else if (last < 0)
    translation_error(translation, open, "the statement of this block does not end");
  else if (select_tag(scan, open + 2)) {
    scan->rewrite.parallel_first = head_last + 1;
    scan->rewrite.parallel_last = last;
    open_parallel_code(scan, edits_replace(&scan->rewrite.edits, open, head_last), open, MARK_BLOCK,
                       (Map){0});
  }
  return head_last;
}

static int member_function_name(const Scan *scan, int index) {
  int colons = tokens_is(scan->tokens, index + 1, "::") ? 1 : 0;
  if (tokens_is(scan->tokens, index + 1, ":") && tokens_is(scan->tokens, index + 2, ":"))
    colons = 2;
  int name = index + 1 + colons;
  return colons && !scan->depth && is_identifier(scan->tokens, index) &&
                 !tokens_is_any(scan->tokens, index - 1, "[ ,") &&
                 is_identifier(scan->tokens, name) && tokens_is(scan->tokens, name + 1, "(")
             ? name
             : -1;
}

static void rename_function(Scan *scan, int first, int name) {
  edits_replace_text(&scan->rewrite.edits, first, name, TAG_PREFIX "%s__%s",
                     scan->parallel_tag->name, scan->tokens->items[name].text);
}

// member function: tag '::' name '(' parameters ')' body?
static int rewrite_member_function(Scan *scan, int tag, int name) {
  const Tokens *tokens = scan->tokens;
  if (!select_tag(scan, tag))
    return name;
  map_put_text(scan->arena, &scan->parallel_tag->functions, tokens->items[name].text, scan);
  rename_function(scan, tag, name);
  int close = skip_group(tokens, name + 1);
  scan->rewrite.parallel_first = name;
  scan->rewrite.parallel_last = close;
  if (!tokens_is(tokens, close + 1, "{") || tokens_partner(tokens, close + 1) < 0)
    return name;
  scan->rewrite.parallel_last = tokens_partner(tokens, close + 1);
  Map parameters = {0};
  add_declared_names(scan, name + 2, close, &parameters);
  open_parallel_code(scan, edits_insert(&scan->rewrite.edits, close + 1), close + 1, MARK_BODY,
                     parameters);
  return name;
}

static const struct {
  const char *name, *offset;
} neighbours[] = {
    {"successor", "ring_offset(1)"},      {"predecessor", "ring_offset(-1)"},
    {"north", "grid_offset(-1, 0)"},      {"south", "grid_offset(1, 0)"},
    {"west", "grid_offset(0, -1)"},       {"east", "grid_offset(0, 1)"},
    {"northwest", "grid_offset(-1, -1)"}, {"northeast", "grid_offset(-1, 1)"},
    {"southwest", "grid_offset(1, -1)"},  {"southeast", "grid_offset(1, 1)"},
};

static int rewrite_parallel_call(Scan *scan, int name) {
  Edits *edits = &scan->rewrite.edits;
  const char *text = scan->tokens->items[name].text;
  int close = tokens_partner(scan->tokens, name + 1);
  if (map_get_text(&scan->parallel_tag->functions, text)) {
    rename_function(scan, name, name);
  } else if (close > 0 && is_any_word(text, "dpc_neighbor dpc_scan")) {
    if (strcmp(text, "dpc_scan") == 0)
      edits_replace_text(edits, name, name, "(+")->items[1].mark = MARK_SCAN;
    else
      edits_replace_text(edits, name, name, "(this + __dpc_grid_offset");
    edits_append_text(edits, close, ")");
  }
  for (int index = 0; close == name + 2 && index < COUNT_OF(neighbours); index++)
    if (strcmp(text, neighbours[index].name) == 0 &&
        !map_get_text(&scan->parallel_tag->functions, text)) {
      edits_replace_text(edits, name, close, "(this + __dpc_%s)", neighbours[index].offset);
      return close;
    }
  return name;
}

static int rewrite_directive(Scan *scan, int open) {
  Translation *translation = scan->rewrite.translation;
  int end = tokens_directive_end(scan->tokens, open);
  bool in_parallel_code = rewrite_in_parallel_code(&scan->rewrite, open);
  const char *word = scan->tokens->items[open + 1].text;
  if (strcmp(scan->tokens->items[open].text, "dpc") != 0) {
    if (in_parallel_code)
      translation_error(translation, open, "an scm directive cannot stand in parallel code");
  } else if (strcasecmp(word, "independent") == 0 && end == open + 2) {
    if (in_parallel_code && tokens_statement_end(scan->tokens, end + 1) > 0)
      rewrite_marked(&scan->rewrite, open, end, "if (0); else", MARK_INDEPENDENT);
    else
      translation_error(translation, open + 1,
                        "'independent' must come before a statement in parallel code");
  } else if (strcasecmp(word, "layout") == 0) {
    if (in_parallel_code)
      translation_error(translation, open + 1, "'layout' cannot stand in parallel code");
  } else if (strcmp(word, "enable") != 0) {
    translation_error(translation, open + 1,
                      "expected 'independent' or 'layout' after '#pragma dpc'");
  }
  return end;
}

// Whether the token shows that the user has declared something by that name.
static bool is_own_word(const Scan *scan, int index, Word word) {
  static const char *const words[] = {"ID", "mono", "poly"};
  const Tokens *tokens = scan->tokens;
  if (!tokens_is(tokens, index, words[word]) || !is_free_name(tokens, index))
    return false;
  if (word == WORD_ID)
    return !rewrite_in_parallel_code(&scan->rewrite, index);
  return tokens_at(tokens, index + 1)->kind == TOKEN_PUNCTUATOR &&
         !(tokens_is(tokens, index - 1, "(") && tokens_is(tokens, index + 1, ")"));
}

static void follow_word(Scan *scan, int index, Word word) {
  int *depth = &scan->rewrite.own_depth[word];
  if (*depth < 0 && is_own_word(scan, index, word)) {
    *depth = scan->depth + (scan->parentheses > 0) - (index < scan->enumerators_end);
    bool in_for = scan->latest_for && index < tokens_partner(scan->tokens, scan->latest_for + 1);
    scan->own_end[word] = in_for ? tokens_statement_end(scan->tokens, scan->latest_for) : -1;
  }
  if ((scan->depth < *depth || index == scan->own_end[word]) &&
      tokens_is_any(scan->tokens, index, "; }"))
    *depth = -1;
}

static void follow_scopes(Scan *scan, int index) {
  const Tokens *tokens = scan->tokens;
  if (tokens_is(tokens, index, "{") &&
      (tokens_is(tokens, index - 1, "enum") || tokens_is(tokens, index - 2, "enum")))
    scan->enumerators_end = tokens_partner(tokens, index);
  scan->depth += tokens_is(tokens, index, "{") - tokens_is(tokens, index, "}");
  if (!scan->depth)
    scan->parentheses += tokens_is(tokens, index, "(") - tokens_is(tokens, index, ")");
  if (tokens_is(tokens, index, "for"))
    scan->latest_for = index;
  for (Word word = 0; word < WORD_COUNT; word++)
    follow_word(scan, index, word);
  if (!scan->depth &&
      (tokens_is_any(tokens, index, "; }") || tokens->items[index].kind >= TOKEN_PRAGMA))
    scan->declaration = index + 1;
  if (tokens_is(tokens, index, "typedef"))
    add_declared_names(scan, index, tokens->count, &scan->rewrite.type_names);
}

// The translation must be able to name the type of whatever it may have to store.
static void tag_anonymous_record(Scan *scan, int keyword) {
  if (!tokens_is(scan->tokens, keyword + 1, "{") || keyword < scan->rewrite.translation->frozen)
    return;
  int next = skip_group(scan->tokens, keyword + 1) + 1;
  bool gets_name = tokens_is(scan->tokens, keyword - 1, "typedef") &&
                   is_identifier(scan->tokens, next) && tokens_is(scan->tokens, next + 1, ";");
  if (gets_name || tokens_is(scan->tokens, next, ";"))
    return;
  edits_append_text(&scan->rewrite.edits, keyword, "__dpc_unnamed_%d", keyword);
}

static int rewrite_at(Scan *scan, int index) {
  Rewrite *rewrite = &scan->rewrite;
  const Tokens *tokens = scan->tokens;
  bool in_parallel_code = rewrite_in_parallel_code(rewrite, index);
  int last;
  if (tokens->items[index].kind == TOKEN_DIRECTIVE)
    return rewrite_directive(scan, index);
  if (tokens_is(tokens, index, "[") && tokens_is(tokens, index + 1, "domain") &&
      is_identifier(tokens, index + 2) && tokens_is(tokens, index + 3, "]"))
    return rewrite_block(scan, index);
  if (rewrite_is_domain_keyword(rewrite, index))
    return rewrite_domain_type(scan, index);
  if ((last = member_function_name(scan, index)) >= 0)
    return rewrite_member_function(scan, index, last);
  if ((last = rewrite_qualifier(rewrite, index)) >= 0 ||
      (last = rewrite_operator(rewrite, index)) >= 0)
    return last;
  if (in_parallel_code && tokens_is(tokens, index + 1, "(") && is_identifier(tokens, index) &&
      (is_free_name(tokens, index) || index == rewrite->parallel_first))
    return rewrite_parallel_call(scan, index);
  if (tokens_is_any(tokens, index, "struct union enum") && !tokens->items[index].in_system_header)
    tag_anonymous_record(scan, index);
  return index;
}

bool rewrite_dpc(Translation *translation) {
  Scan scan = {
      .rewrite = {translation, &translation->tokens, {translation, {0}}, {0}, 0, -1, {-1, -1, -1}},
      .arena = &translation->arena,
      .tokens = &translation->tokens};
  for (int index = 0; index < scan.tokens->count; index++) {
    follow_scopes(&scan, index);
    if (scan.tokens->items[index].in_system_header && index < translation->frozen)
      continue;
    bool is_directive = scan.tokens->items[index].kind == TOKEN_DIRECTIVE;
    index = rewrite_at(&scan, index);
    if (is_directive)
      follow_scopes(&scan, index);
  }
  if (!translation->failed) {
    edits_apply(&scan.rewrite.edits);
    rewrite_generic_selections(&scan.rewrite.edits);
  }
  return !translation->failed;
}
