// Runs flang and waits for it.
#ifndef PAGELANE_TOOLS_FC_FLANG_H
#define PAGELANE_TOOLS_FC_FLANG_H

#include "frontend/fortran/fortran.h"
#include "tools/driver/driver.h"

// Gives the exit status. The messages name the user's sources, and not their copies.
int flang_compile_copies(Driver *driver, Words words);

// Checks one source under the user's flags. Like any compilation, that writes its modules.
typedef struct Checker {
  Driver *driver;
  const Words *flags;
  const char *source, *language;
  int number;    // of the source
  Words command; // of flang's frontend, once it is known
} Checker;

// `data` is a Checker.
Answer checker_ask(void *data, const char *text);
void checker_write_modules(const Checker *checker);

#endif
