// What a line of Fortran is, in either source form.
#ifndef PAGELANE_FRONTEND_FORTRAN_LINES_H
#define PAGELANE_FRONTEND_FORTRAN_LINES_H

#include <stdbool.h>

typedef enum LineKind {
  LINE_COMMENT,
  LINE_PREPROCESSOR,
  LINE_SENTINEL, // of OpenMP, of flang, or any other's
  LINE_DIRECTIVE,
  LINE_CODE,
} LineKind;

typedef struct Line {
  LineKind kind;
  const char *text;
  int start, end; // of its contents, without sentinel, label, comment or marks of continuation
  bool continues; // it is marked as going on from the line before
  bool goes_on;   // it is marked as going on in the next
  bool is_flangs; // its sentinel is `!dir$`
} Line;

// `columns` is 0 in free form.
Line line_read(const char *text, int columns);
// The text after `word`, if the contents start with that in any letter case; else NULL.
const char *line_after_word(const Line *line, const char *word);

#endif
