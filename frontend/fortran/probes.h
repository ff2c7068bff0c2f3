// Asks flang where the directives stand and what their operands are.
#ifndef PAGELANE_FRONTEND_FORTRAN_PROBES_H
#define PAGELANE_FRONTEND_FORTRAN_PROBES_H

#include "frontend/fortran/fortran.h"

// What flang has said of a directive, besides what the Directive itself holds.
typedef struct Finding {
  bool is_malformed, is_misplaced;
  bool is_present; // the preprocessor has kept it
  bool precedes_loop;
  long long element_bytes; // 0 if unknown
} Finding;

// `findings` has an entry for each directive. False if there are errors.
bool probe_directives(FortranFile *file, Oracle oracle, Finding *findings);
// outline.c: fills in what the tree of the probes shows.
void read_outline(FortranFile *file, const char *tree, Finding *findings);

#endif
