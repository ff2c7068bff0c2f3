// The state of reading one file, which scan.c shares with the readers of its parts.
#ifndef PAGELANE_FRONTEND_FORTRAN_SCAN_H
#define PAGELANE_FRONTEND_FORTRAN_SCAN_H

#include "frontend/fortran/fortran.h"
#include "frontend/fortran/lines.h"
#include "support/source.h"

typedef struct Scan {
  FortranFile *file;
  const Dialect *dialect;
  const struct Scan *includer;
  Map *plain; // the includes that hold nothing for us
  const char *path;
  SourceLines lines;
  int at;           // the current line
  const char *name; // as `#line` has set it
  int number_shift; // likewise
  bool is_fixed;
} Scan;

static inline Line scan_line(const Scan *scan, int index) {
  return line_read(scan->lines.items[index], scan->is_fixed ? scan->dialect->columns : 0);
}

static inline Place scan_place(const Scan *scan, int index, int column) {
  return (Place){scan->name, scan->lines.items[index], index + 1 + scan->number_shift, column + 1};
}

// words.c: adds the tokens of the directive that starts on the current line. Gives its last line.
int scan_directive(Scan *scan);

typedef struct Header {
  int indices; // 0 if there is no header
  int last_line;
} Header;
// concurrent.c: reads the `do concurrent` that starts on the current line, if one does.
Header scan_concurrent(const Scan *scan);

#endif
