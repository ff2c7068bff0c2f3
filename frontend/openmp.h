// What the frontend must know of OpenMP's directives, which libclang never sees.
#ifndef PAGELANE_FRONTEND_OPENMP_H
#define PAGELANE_FRONTEND_OPENMP_H

#include "frontend/translate.h"

// Fills `thread_private`, and hides the system headers' `declare variant` regions.
void openmp_survey(Translation *translation);
bool openmp_is_thread_private(const Translation *translation, const char *name);

#endif
