// The command `tuple`: reads its options, starts ECL and hands over to lisp/top.lisp.
#include "tools/tuple/front/data.h"

#include <err.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { USAGE_ERROR = 2, DEFAULT_PES = 1024, MOST_PES = 1 << 24, MOST_CELLS = 1 << 30 };

static const char help[] =
    "Usage: tuple [--pes=N] [--cells=N] [FILE]\n"
    "Runs FILE, or reads forms from standard input and prints their values.\n"
    "\n"
    "  --pes=N    The number of processing elements; by default 1024\n"
    "  --cells=N  The conses of each; by default their heaps grow\n"
    "  --help     Prints this text\n"
    "  --version  Prints the version\n";

void start_tuple_lisp(cl_object module);

static long number_of(const char *option, long most) {
  char *end;
  long number = strtol(optarg, &end, 10);
  if (*end || number < 1 || number > most)
    errx(USAGE_ERROR, "--%s needs a whole number from 1 to %ld, not '%s'", option, most, optarg);
  return number;
}

static void start_lisp(char *program) {
  ecl_set_option(ECL_OPT_C_STACK_SIZE, 2L * PES_STACK_BYTES);
  ecl_set_option(ECL_OPT_SIGNAL_HANDLING_THREAD, false);
  static char *words[2];
  words[0] = program;
  cl_boot(1, words);
  ecl_init_module(NULL, start_tuple_lisp);
  define_bridge();
}

int main(int count, char **words) {
  static const struct option options[] = {{"pes", required_argument, NULL, 'p'},
                                          {"cells", required_argument, NULL, 'c'},
                                          {"help", no_argument, NULL, 'h'},
                                          {"version", no_argument, NULL, 'v'},
                                          {0}};
  long pes = DEFAULT_PES, cells = 0;
  for (int option; (option = getopt_long(count, words, "", options, NULL)) != -1;)
    if (option == 'p')
      pes = number_of("pes", MOST_PES);
    else if (option == 'c')
      cells = number_of("cells", MOST_CELLS);
    else if (option == '?')
      errx(USAGE_ERROR, "see tuple --help");
    else
      return fputs(option == 'h' ? help : "tuple " PAGELANE_VERSION "\n", stdout) < 0;
  const char *path = words[optind];
  if (path && words[optind + 1])
    errx(USAGE_ERROR, "one file at a time, so not '%s' too", words[optind + 1]);
  // Lisp's own `open` would take * and ? for wildcards.
  FILE *file = path ? fopen(path, "r") : NULL;
  if (path && !file)
    err(EXIT_FAILURE, "%s", path);
  start_lisp(words[0]);
  cl_object status =
      cl_funcall(6, OURS("MAIN"), ecl_make_fixnum(pes), ecl_make_fixnum(cells),
                 path ? ecl_make_simple_base_string(path, -1) : ECL_NIL,
                 ecl_make_fixnum(fileno(file ? file : stdin)), ecl_make_bool(isatty(STDIN_FILENO)));
  cl_shutdown();
  return (int)ecl_fixnum(status);
}
