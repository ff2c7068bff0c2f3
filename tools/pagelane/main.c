// pagelane: finds the command that its first argument names, and gives help.
#include "config/error.h"
#include "support/vec.h"
#include "tools/pagelane/commands.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Command {
  const char *name, *operands, *summary, *details;
  int (*run)(char **arguments);
} Command;

static const Command commands[] = {
    {"machines", "[NAME|FILE] [--set=SECTION.KEY=VALUE...]",
     "Lists the shipped machines, or checks one and prints it as a machine file",
     "  --set=SECTION.KEY=VALUE  Overrides one figure; repeatable\n", command_machines},
    {"run", "[--report=FILE] [--nodes=N] PROGRAM [ARGUMENT...]",
     "Runs a program that was compiled for a modelled machine or with --mpi",
     "  --report=FILE  Writes JSON to FILE instead of a summary to standard error\n"
     "  --nodes=N      The number of nodes (default: 1)\n",
     command_run},
    {"report", "[--html[=FILE]] [--sources=FOLDER] FILE...",
     "Shows where a modelled run's time went, or compares runs with the first",
     "  --html=FILE       Also writes one self-contained page; `-` is standard output\n"
     "  --html            The same beside the first report: a.html, or a-vs-b.html\n"
     "  --sources=FOLDER  Where else to look for the source files\n",
     command_report},
    {"sweep", "[OPTION...] FILE... [-- ARGUMENT...]",
     "Builds and runs a program over ranges of settings, and names the best", sweep_help,
     command_sweep},
    {"hockney", "[OPTION...] [FILE]",
     "Times vector kernels over many lengths, and fits Hockney's r∞ and n½", hockney_help,
     command_hockney},
};

int fail(int status, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("pagelane: error: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  return status;
}

const char *option_value(const char *argument, const char *prefix) {
  size_t length = strlen(prefix);
  return !strncmp(argument, prefix, length) && argument[length] ? argument + length : NULL;
}

static bool is_help(const char *word) {
  return word && (!strcmp(word, "--help") || !strcmp(word, "-h"));
}

static int print_help(FILE *out, int status) {
  fputs("Usage: pagelane COMMAND [ARGUMENT...]\n\nCommands:\n", out);
  for (int i = 0; i < COUNT_OF(commands); i++)
    fprintf(out, "  %-9s %s\n", commands[i].name, commands[i].summary);
  fputs("\n`pagelane COMMAND --help` says more, and `pagelane --version` gives the version.\n",
        out);
  return status;
}

static int run_command(const Command *command, char **arguments) {
  if (!is_help(*arguments))
    return command->run(arguments);
  printf("Usage: pagelane %s %s\n%s.\n\n%s", command->name, command->operands, command->summary,
         command->details);
  return EXIT_SUCCESS;
}

static int dispatch(const char *name, char **arguments) {
  if (is_help(name))
    return print_help(stdout, EXIT_SUCCESS);
  if (!strcmp(name, "--version")) {
    puts("Pagelane " PAGELANE_VERSION);
    return EXIT_SUCCESS;
  }
  Nearest nearest = {.word = name};
  for (int i = 0; i < COUNT_OF(commands); i++) {
    if (!strcmp(name, commands[i].name))
      return run_command(&commands[i], arguments);
    nearest_offer(&nearest, commands[i].name);
  }
  return fail(EXIT_USAGE, "unknown command '%s'; did you mean '%s'?", name, nearest.name);
}

int main(int count, char **arguments) {
  int status = count < 2 ? print_help(stderr, EXIT_USAGE) : dispatch(arguments[1], arguments + 2);
  return fflush(stdout) == 0 ? status : fail(EXIT_FAILURE, "cannot write the output: %m");
}
