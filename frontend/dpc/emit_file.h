// Replaces all that is DPC in a file: domains, member functions, and the code that uses them.
#ifndef PAGELANE_FRONTEND_DPC_EMIT_FILE_H
#define PAGELANE_FRONTEND_DPC_EMIT_FILE_H

#include "frontend/dpc/program.h"

void emit_file(Program *program);

#endif
