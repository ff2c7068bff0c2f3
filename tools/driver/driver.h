// What pagelane-cc and pagelane-fc share: our options, the runtime, and running the compiler.
#ifndef PAGELANE_TOOLS_DRIVER_DRIVER_H
#define PAGELANE_TOOLS_DRIVER_DRIVER_H

#include "config/machine.h"
#include "support/vec.h"

typedef VEC(const char *) Words;

typedef struct Driver {
  const char *name, *summary; // for messages and the help
  const char *more_help;      // on options of this driver alone, or NULL
  const char *compiler;
  Arena arena;
  const char *prefix; // holds bin/, lib/ and include/
  Words settings;     // our options, as NAME=V
  Options options;
  Machine machine;
  const char *language; // the -x in force
  int sources;
  Words inputs;
  const char *output, *suffix; // of -o, and of what -c or -S makes; NULL without them
  bool is_static, is_partial_link, lacks_libc;
  bool is_cross; // for a processor that the runtime is not built for
} Driver;

// Answers --help and --version, checks the compiler, and gives the other arguments with response
// files expanded.
char **driver_start(Driver *driver, int count, char **arguments);
__attribute__((noreturn, format(printf, 2, 3))) void driver_fail(const Driver *driver,
                                                                 const char *format, ...);

// Whether the argument is one of our options, which is then applied.
bool driver_take_option(Driver *driver, const char *argument);
// Learns from an argument of the compiler's what is made, and how it is linked.
void driver_note_argument(Driver *driver, char **argument);
bool driver_takes_value(const char *argument);
// Loads the machine, once all arguments have been seen, and checks the options against each other.
void driver_settle_options(Driver *driver);

__attribute__((format(printf, 3, 4))) void driver_add(Driver *driver, Words *words,
                                                      const char *format, ...);
// Arguments that link the runtime, and count for nothing in a command that does not link.
void driver_add_runtime(Driver *driver, Words *words);
// Fails, with both versions, unless the compiler belongs to the LLVM that Pagelane was built for.
void driver_check_compiler(Driver *driver);

// Notes the outputs that exist already, which outlast a failure from then on. Gives whether any do.
bool driver_keep_outputs(Driver *driver);
// Makes an interrupt wait for the compiler's end, and for what atexit has to do.
void driver_defer_interrupts(void);
// Runs the compiler, which is the first word, and gives its exit status. Its output and its errors
// go to the files, unless those are NULL.
int driver_call(Driver *driver, Words words, const char *output, const char *errors);
// Runs the compiler, and ends as it does.
__attribute__((noreturn)) void driver_run(Driver *driver, Words words);

#endif
