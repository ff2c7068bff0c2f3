// Flang counts a DO loop's trips in a variable of its own:
//
//   header: i = phi(first, i + step);  trips = phi((last - first + step) / step, trips - 1)
//           if (!(trips > 0)) goto exit
#ifndef PAGELANE_PASSES_FORTRAN_LOOPS_H
#define PAGELANE_PASSES_FORTRAN_LOOPS_H

#include "passes/ir/ir.h"

// If `counter` is another phi of such a header, that of its trips; else NULL.
Value do_loop_trips(Value counter);

#endif
