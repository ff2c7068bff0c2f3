// Lisp objects as data of the PEs, and back.
#ifndef PAGELANE_TOOLS_TUPLE_FRONT_DATA_H
#define PAGELANE_TOOLS_TUPLE_FRONT_DATA_H

#include "tools/tuple/pes/pes.h"

#include <ecl/ecl.h>

// A symbol of the package that lisp/ defines, looked up once.
#define OURS(name)                                                                                 \
  ({                                                                                               \
    static cl_object symbol;                                                                       \
    symbol ? symbol : (symbol = ecl_make_symbol(name, "TUPLE"));                                   \
  })

Datum datum_of(cl_object object);
cl_object object_of(Datum datum);
// With hyphens for underscores.
cl_object keyword_of(const char *name);

// download.c. A node of `tree` is (op numbers . children); a constant has its object for numbers.
Datum download(cl_object tree);

// bridge.c: defines the functions that lisp/ declares, once its package exists.
void define_bridge(void);

#endif
