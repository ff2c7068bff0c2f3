// A temporary folder in which a command builds programs and runs them.
#ifndef PAGELANE_TOOLS_PAGELANE_WORKSHOP_H
#define PAGELANE_TOOLS_PAGELANE_WORKSHOP_H

#include "support/vec.h"
#include "tools/pagelane/process.h"

typedef VEC(const char *) Words;

typedef struct Workshop {
  Arena *arena;
  const char *folder;
  const char *self, *compiler; // pagelane, and the pagelane-cc beside it
  const char *errors;          // the file with the last command's standard error
  bool verbose;                // shows each command, and what it wrote there
} Workshop;

// Prints an error if it fails. Interrupts are deferred from here on.
bool workshop_open(Workshop *workshop, Arena *arena, bool verbose);

// Removes the folder, and gives `status`, or that of an interrupt.
int workshop_close(Workshop *workshop, int status);

const char *workshop_path(const Workshop *workshop, const char *name);

// Makes a file in the folder and gives its path, or prints an error and gives NULL.
const char *workshop_write(const Workshop *workshop, const char *name, const char *text);

// Standard output goes to the file `output`, or nowhere if that is NULL.
Outcome workshop_run(const Workshop *workshop, Words words, const char *output, double timeout);

// The start of what the last command wrote to standard error.
const char *workshop_errors(const Workshop *workshop);

// One line on why the last command did not succeed.
const char *workshop_explain(const Workshop *workshop, Outcome outcome);

void words_add(Arena *arena, Words *words, const char *const *more, int count);
#define WORDS_ADD(arena, words, ...)                                                               \
  words_add(arena, words, (const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})))

#endif
