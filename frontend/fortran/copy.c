#include "frontend/fortran/copy.h"

#include <string.h>

static void append_text(Copy *copy, const char *text) {
  for (; *text; text++)
    VEC_PUSH(copy->arena, &copy->text, *text);
}

void copy_append(Copy *copy, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  append_text(copy, arena_vformat(copy->arena, format, arguments));
  va_end(arguments);
}

// Flang's #line has no escapes.
static void go_to(Copy *copy, Place place) {
  copy_append(copy, "#line %d \"", place.line);
  for (const char *at = place.file; *at; at++)
    VEC_PUSH(copy->arena, &copy->text, strchr("\"\r\n", *at) ? '?' : *at);
  append_text(copy, "\"\n");
}

void copy_statement(Copy *copy, Place place, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *statement = arena_vformat(copy->arena, format, arguments);
  va_end(arguments);
  go_to(copy, place);
  copy_append(copy, "%*s%s\n", place.column - 1, "", statement);
}

const char *copy_spelling(const Copy *copy, int first, int last) {
  Copy spelling = {.arena = copy->arena};
  for (int index = first; index <= last; index++) {
    const Token *token = &copy->file->translation.tokens.items[index];
    append_text(&spelling, token->after_space && index > first ? " " : "");
    append_text(&spelling, token->text);
  }
  VEC_PUSH(copy->arena, &spelling.text, '\0');
  return spelling.text.items;
}

const char *copy_operand(const Copy *copy, const Directive *directive, int index) {
  const Operand *operand = &directive->operands.items[index];
  return copy_spelling(copy, operand->first, operand->last);
}

const char *copy_write(FortranFile *file, PieceWriter *write_piece, void *data) {
  Copy copy = {file, .arena = &file->translation.arena};
  Place next = {0}; // that flang would give to the next line, if it is known
  VEC_EACH (piece, &file->pieces) {
    if (piece->kind >= PIECE_DIRECTIVE) {
      // Fixed form would cut our lines short.
      append_text(&copy, piece->is_fixed ? "!dir$ fReE\n" : "");
      write_piece(&copy, piece, data);
      append_text(&copy, piece->is_fixed ? "!dir$ fIxEd\n" : "");
    } else {
      if (piece->place.file != next.file || piece->place.line != next.line)
        go_to(&copy, piece->place);
      append_text(&copy, piece->place.text);
      append_text(&copy, "\n");
    }
    next = piece->kind == PIECE_LINE ? piece->place : (Place){0};
    next.line++;
  }
  VEC_PUSH(copy.arena, &copy.text, '\0');
  return copy.text.items;
}
