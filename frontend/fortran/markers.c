#include "frontend/fortran/markers.h"

#include "frontend/fortran/copy.h"

#include <string.h>

// The array's name is for the user to read, and must need no quoting.
static const char *text_of(Copy *copy, const Directive *directive) {
  char *text = arena_format(copy->arena, "%s %s", verb_words[directive->verb],
                            directive->array ? directive->array : "");
  for (char *at = text; (at = strpbrk(at, "'\\"));)
    *at = '"';
  return text;
}

// Indices start at 0 in a marker. The further dimensions of a window on a flat array start at 1.
static const char *origin_of(Copy *copy, const Directive *directive, int operand) {
  int dimension = directive_rank(directive) + 1 - operand;
  if (directive->verb == VERB_BEGIN || directive->verb > VERB_PREFETCH || dimension < 1)
    return "0";
  return dimension > directive->array_rank
             ? "1"
             : arena_format(copy->arena, "pagelane_lbound(%s, %d, 8)",
                            copy_operand(copy, directive, 0), dimension);
}

static const char *operand_list(Copy *copy, const Directive *directive) {
  int first = directive->array != NULL, end = directive->operands.count - directive->has_buffers;
  end = end - first < MARKER_OPERANDS ? end : first + MARKER_OPERANDS;
  const char *list = arena_format(copy->arena, "%d_8", end - first);
  for (int i = first; i < first + MARKER_OPERANDS; i++)
    list = i < end ? arena_format(copy->arena, "%s, pagelane_int(%s, 8) - %s", list,
                                  copy_operand(copy, directive, i), origin_of(copy, directive, i))
                   : arena_format(copy->arena, "%s, 0_8", list);
  return list;
}

static void write_directive(Copy *copy, Place place, const Directive *directive,
                            const Finding *finding) {
  const char *array = directive->verb <= VERB_PREFETCH ? copy_operand(copy, directive, 0) : NULL;
  // The bounds of an array that is absent cannot be asked for.
  bool is_guarded = array && directive->verb != VERB_BEGIN;
  if (is_guarded)
    copy_statement(copy, place, "iF (pagelane_exists(%s) /= 0) tHeN", array);
  copy_statement(copy, place, CALL "pagelane_directive('%s', %d_8, %d_8, %lld_8, %d_8, %s%s%s)",
                 text_of(copy, directive), directive->id, directive_buffers(directive),
                 finding->element_bytes, directive->array_rank, operand_list(copy, directive),
                 array ? ", " : "", array ? array : "");
  if (is_guarded)
    copy_statement(copy, place, "eNdiF");
}

static void write_marker(Copy *copy, const Piece *piece, void *data) {
  const Finding *findings = data;
  const Directive *directive =
      piece->kind == PIECE_DIRECTIVE ? &copy->file->directives.items[piece->directive] : NULL;
  if (directive && directive->is_ignored)
    return;
  copy_statement(copy, piece->place, OPEN_MARKERS);
  if (directive)
    write_directive(copy, piece->place, directive, &findings[piece->directive]);
  else
    copy_statement(copy, piece->place, CALL "pagelane_concurrent(%d_8)", piece->indices);
  copy_statement(copy, piece->place, CLOSE_BLOCK);
}

const char *write_markers(FortranFile *file, const Finding *findings) {
  return copy_write(file, write_marker, (void *)findings);
}

static void write_for_flang(Copy *copy, const Piece *piece, void *data) {
  int *token = data;
  if (piece->kind != PIECE_DIRECTIVE)
    return;
  int end = tokens_directive_end(&copy->file->translation.tokens, *token);
  Place place = piece->place;
  place.column = 1; // or fixed form would lose it
  copy_statement(copy, place, "!dir$ scm %s", copy_spelling(copy, *token + 1, end - 1));
  *token = end + 1;
}

const char *fortran_preserve(FortranFile *file) {
  return copy_write(file, write_for_flang, &(int){0});
}
