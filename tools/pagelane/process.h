// Runs other programs, without a shell, and so that a time limit or an interrupt ends them.
#ifndef PAGELANE_TOOLS_PAGELANE_PROCESS_H
#define PAGELANE_TOOLS_PAGELANE_PROCESS_H

#include <stdbool.h>

typedef struct Process {
  const char *const *words;    // the program's path and its arguments; ends with NULL
  const char *output, *errors; // files
  double timeout;              // in seconds; 0 means none
} Process;

typedef enum Ending { SUCCEEDED, FAILED, CRASHED, TIMED_OUT, INTERRUPTED } Ending;

typedef struct Outcome {
  Ending ending;
  int code; // the exit status, or the signal
  double seconds;
} Outcome;

// From now on, a signal that would end this process only ends its child, and is remembered.
void process_defer_interrupts(void);

// That signal, or 0.
int process_interrupt(void);

// If our standard input is a file, each child reads all of it; otherwise it reads nothing.
Outcome process_run(const Process *process);

#endif
