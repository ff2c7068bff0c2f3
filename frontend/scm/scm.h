// Turns scm directives into the marker calls of passes/stage/markers.h.
#ifndef PAGELANE_FRONTEND_SCM_SCM_H
#define PAGELANE_FRONTEND_SCM_SCM_H

#include "frontend/translate.h"

// The rest of the file must be plain C.
void scm_translate(Translation *translation);

#endif
