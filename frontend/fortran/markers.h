// The copies that flang compiles or preprocesses.
#ifndef PAGELANE_FRONTEND_FORTRAN_MARKERS_H
#define PAGELANE_FRONTEND_FORTRAN_MARKERS_H

#include "frontend/fortran/probes.h"

enum { MARKER_OPERANDS = 2 * SCM_MAX_RANK };

// The operands have been checked, and are listed slowest dimension first.
const char *write_markers(FortranFile *file, const Finding *findings);

#endif
