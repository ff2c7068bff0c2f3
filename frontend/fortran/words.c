// Joins the lines of a directive and splits them into tokens. The grammar looks only at words,
// brackets and commas, and hands operands on as they were spelt.
#include "frontend/fortran/scan.h"

#include <ctype.h>
#include <string.h>

typedef struct Text {
  VEC(char) characters;
  VEC(Place) places; // of each
} Text;

// Blanks mean nothing in fixed form.
static void append_line(Scan *scan, Text *text, int index, const Line *line) {
  Arena *arena = &scan->file->translation.arena;
  for (int at = line->start; at < line->end; at++)
    if (!scan->is_fixed || !isspace((unsigned char)line->text[at])) {
      VEC_PUSH(arena, &text->characters, line->text[at]);
      VEC_PUSH(arena, &text->places, scan_place(scan, index, at));
    }
}

// The line on which the directive goes on after `last`, or -1.
static int next_line(const Scan *scan, int index, const Line *last) {
  while (++index < scan->lines.count) {
    Line line = scan_line(scan, index);
    if (line.kind != LINE_COMMENT)
      return line.kind == last->kind && line.is_flangs == last->is_flangs &&
                     (last->goes_on || (scan->is_fixed && line.continues))
                 ? index
                 : -1;
  }
  return -1;
}

static bool is_word_character(char c) { return isalnum((unsigned char)c) || c == '_' || c == '$'; }

static int token_length(const char *text) {
  const char *end = *text == '\'' || *text == '"' ? strchr(text + 1, *text) : NULL;
  int length = end ? (int)(end - text) + 1 : 1;
  while (is_word_character(*text) && is_word_character(text[length]))
    length++;
  return length;
}

static void add_token(FortranFile *file, Token token, Place place) {
  token.origin = file->places.count;
  VEC_PUSH(&file->translation.arena, &file->places, place);
  VEC_PUSH(&file->translation.arena, &file->translation.tokens, token);
}

static void add_tokens(FortranFile *file, const Text *text) {
  const char *characters = text->characters.items;
  for (int at = 0, length; characters[at]; at += length) {
    length = token_length(characters + at);
    if (!isspace((unsigned char)characters[at]))
      add_token(file,
                (Token){arena_copy_text(&file->translation.arena, characters + at, length),
                        is_word_character(characters[at]) ? TOKEN_IDENTIFIER : TOKEN_PUNCTUATOR,
                        .after_space = at && isspace((unsigned char)characters[at - 1])},
                text->places.items[at]);
  }
}

int scan_directive(Scan *scan) {
  FortranFile *file = scan->file;
  Text text = {0};
  int last = scan->at;
  Line line = scan_line(scan, last);
  if (line.is_flangs)
    line.start = (int)(line_after_word(&line, "scm") - line.text);
  add_token(file, (Token){"scm", .kind = TOKEN_DIRECTIVE},
            scan_place(scan, last, (int)strspn(line.text, " \t")));
  append_line(scan, &text, last, &line);
  for (int next; (next = next_line(scan, last, &line)) >= 0; last = next) {
    line = scan_line(scan, next);
    append_line(scan, &text, next, &line);
  }
  VEC_PUSH(&file->translation.arena, &text.characters, '\0');
  add_tokens(file, &text);
  add_token(file, (Token){"", .kind = TOKEN_DIRECTIVE_END}, scan_place(scan, last, line.end));
  return last;
}
