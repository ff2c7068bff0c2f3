// Carries through flang what it would drop from a Fortran file: directives, and which loops are
// `do concurrent`. Both become calls of runtime/fortran/pagelane_markers.f90 in a copy of the file,
// whose `#line` directives keep the user's own lines.
//
//   !$scm load (x, i, m)   =>   call pagelane_directive('load x', ..., i - lbound(x, 1), m, ..., x)
#ifndef PAGELANE_FRONTEND_FORTRAN_FORTRAN_H
#define PAGELANE_FRONTEND_FORTRAN_FORTRAN_H

#include "frontend/scm/directive.h"

typedef struct Dialect {
  bool is_fixed;
  int columns; // of a line in fixed form
  VEC(const char *) include_paths;
} Dialect;

typedef struct Place {
  const char *file, *text; // and that of the line
  int line, column;
} Place;

typedef enum PieceKind {
  PIECE_LINE,
  PIECE_CONDITIONAL, // a line after which the preprocessor may have skipped some
  PIECE_DIRECTIVE,
  PIECE_CONCURRENT, // the body of a `do concurrent` starts here
} PieceKind;

typedef struct Piece {
  PieceKind kind;
  Place place;
  bool is_fixed;
  int directive; // its number
  int indices;   // of a `do concurrent`
} Piece;

// A source file with those of its includes that hold anything for us.
typedef struct FortranFile {
  Translation translation; // the tokens of all directives, whose origins are indices into `places`
  VEC(Place) places;
  VEC(Piece) pieces;
  int directive_count;
  bool has_concurrent;
  Directives directives; // once they are parsed
} FortranFile;

typedef struct Answer {
  bool compiles;
  const char *tree, *messages; // as -fdebug-dump-parse-tree prints them
} Answer;

// Has flang check `text` in place of the file.
typedef struct Oracle {
  Answer (*ask)(void *data, const char *text);
  void *data;
} Oracle;

// A file that cannot be read has nothing for us, and flang will say why.
void fortran_scan(FortranFile *file, const char *path, const Dialect *dialect);
// Gives the copy to compile; or NULL, if there are errors. Those that are not among the
// translation's messages are for flang to find in the file itself.
const char *fortran_translate(FortranFile *file, Oracle oracle);
// A copy to preprocess, whose directives flang keeps and fortran_scan finds again.
const char *fortran_preserve(FortranFile *file);
void fortran_print_messages(const FortranFile *file, FILE *out);

#endif
