// pagelane-cc: clang with the plugin, the headers and the runtime added.
#include "config/machine.h"
#include "config/paths.h"
#include "support/vec.h"

#include <errno.h>
#include <fnmatch.h>
#include <libgen.h>
#include <stdlib.h>
#include <unistd.h>

#define HAVE_DECL_BASENAME 1
#include <libiberty/libiberty.h>

typedef struct Command {
  Arena arena;
  VEC(const char *) words;
  const char *language;      // the -x in force
  const char *runtime;       // "shared" or "static"
  bool has_header, has_code; // among the inputs
  int sources;
  bool is_partial_link, lacks_libc;
  bool is_cross; // for a processor that the runtime is not built for
  bool has_nodes;
  Options options;
} Command;

static void add(Command *command, const char *word) {
  VEC_PUSH(&command->arena, &command->words, word);
}

static int fail(const char *message) {
  fprintf(stderr, "pagelane-cc: error: %s\n", message);
  return EXIT_FAILURE;
}

static int print_help(void) {
  puts("Usage: pagelane-cc [OPTION...] FILE...\n"
       "Compiles C and Dataparallel C (*.dpc). Takes every option of clang, and these:\n");
  options_print_help(stdout, "--");
  return EXIT_SUCCESS;
}

static bool takes_value(const char *argument) {
  static const char *const names[] = {
      "-o",       "-x",      "-I",      "-L",       "-D",      "-U",         "-l",
      "-MF",      "-MT",     "-MQ",     "-MJ",      "-target", "-include",   "-imacros",
      "-isystem", "-iquote", "-Xclang", "-Xlinker", "-mllvm",  "-idirafter", "--sysroot"};
  for (int index = 0; index < COUNT_OF(names); index++)
    if (strcmp(argument, names[index]) == 0)
      return true;
  return false;
}

static bool has_input(char **arguments) {
  for (; *arguments; arguments++)
    if (arguments[0][0] != '-' && !takes_value(arguments[-1]))
      return true;
  return false;
}

// Clang does not know the suffix, and warns about an -x that no input follows.
static void add_dpc_file(Command *command, char **argument) {
  add(command, "-xc");
  add(command, *argument);
  if (has_input(argument + 1))
    add(command, "-xnone");
}

static bool is_header(const Command *command, const char *path) {
  if (strcmp(command->language, "none") != 0)
    return strstr(command->language, "-header");
  return !fnmatch("*.[hH]", path, 0) || !fnmatch("*.hh", path, 0) ||
         !fnmatch("*.h[px][px]", path, 0);
}

static const char *target_named(char **argument) {
  static const char joined[] = "--target=";
  if (strncmp(*argument, joined, strlen(joined)) == 0)
    return *argument + strlen(joined);
  return strcmp(*argument, "-target") == 0 ? argument[1] : NULL;
}

static void add_clang_argument(Command *command, char **argument) {
  command->has_header |= **argument != '-' && is_header(command, *argument);
  command->has_code |= **argument != '-' && !is_header(command, *argument);
  command->sources += !fnmatch("[!-]*.[ci]", *argument, 0) || is_dpc_path(*argument);
  command->is_partial_link |= strcmp(*argument, "-r") == 0;
  command->lacks_libc |= strcmp(*argument, "-nostdlib") == 0 || strcmp(*argument, "-nolibc") == 0 ||
                         strcmp(*argument, "-nodefaultlibs") == 0;
  const char *target = target_named(argument);
  if (target)
    command->is_cross = strncmp(target, PAGELANE_PROCESSOR, strlen(PAGELANE_PROCESSOR)) != 0;
  if (strncmp(*argument, "-x", 2) == 0)
    command->language = argument[0][2] || !argument[1] ? *argument + 2 : argument[1];
  if (strcmp(*argument, "-static") == 0 || strcmp(*argument, "-static-pie") == 0)
    command->runtime = "static";
  if (**argument != '-' && is_dpc_path(*argument) && strcmp(command->language, "none") == 0)
    add_dpc_file(command, argument);
  else
    add(command, *argument);
}

static bool check_mpi(const Command *command, const Machine *machine, ConfigError *error) {
#ifndef PAGELANE_HAS_MPI
  return config_fail(error, "--mpi needs MPI, which was missing when Pagelane was built");
#endif
  if (machine->modelled)
    return config_fail(error, "--mpi is for real machines, and %s is modelled", machine->name);
  if (strcmp(command->runtime, "static") == 0)
    return config_fail(error, "--mpi cannot be linked statically");
  return true;
}

static bool add_arguments(Command *command, char **argument, ConfigError *error) {
  for (; *argument; argument++) {
    if (strncmp(*argument, "--", 2) == 0 && options_recognize(*argument + 2)) {
      if (!options_set(&command->options, *argument + 2, error))
        return false;
      add(command, arena_format(&command->arena, "-fplugin-arg-pagelane-%s", *argument + 2));
    } else {
      add_clang_argument(command, argument);
      if (takes_value(*argument) && argument[1])
        add(command, *++argument);
    }
  }
  const char *listing = command->options.uvp_listing;
  if (command->sources > 1 && *listing && strcmp(listing, "-") != 0)
    return config_fail(error,
                       "each source would overwrite '%s'; compile them one by one with -c, "
                       "or list all with --emit-uvp=-",
                       listing);
  Machine machine;
  if (!machine_load(&machine, &command->options, error))
    return false;
  command->has_nodes = machine_has_nodes(&machine, &command->options);
  return !command->options.mpi || check_mpi(command, &machine, error);
}

// Our additions come first, so that clang takes no value of theirs for a user's dangling option.
static int run(const Command *user, const char *prefix) {
  Command command = {0};
  Arena *arena = &command.arena;
  add(&command, PAGELANE_CLANG);
  // Naming libraries would make clang link even a header that it is to precompile.
  if (!user->is_partial_link && !user->is_cross && (user->has_code || !user->has_header)) {
    if (user->has_nodes && !user->lacks_libc)
      add(&command, arena_format(arena, "--config=%s/lib/pagelane-%s.cfg", prefix,
                                 user->options.mpi ? "mpi" : "nodes"));
    add(&command, arena_format(arena, "--config=%s/lib/pagelane-%s.cfg", prefix, user->runtime));
    if (!user->lacks_libc)
      add(&command, arena_format(arena, "--config=%s/lib/pagelane-hosted.cfg", prefix));
  }
  add(&command, "--start-no-unused-arguments");
  add(&command, arena_format(arena, "-fplugin=%s/lib/libPagelaneClang.so", prefix));
  add(&command, arena_format(arena, "-idirafter%s/include", prefix));
  add(&command, "-D__PAGELANE__");
  // Clang runs no frontend plugin on bitcode, which is what -save-temps optimizes.
  add(&command, arena_format(arena, "-fplugin=%s/lib/libPagelanePasses.so", prefix));
  add(&command, arena_format(arena, "-fpass-plugin=%s/lib/libPagelanePasses.so", prefix));
  VEC_EACH (word, &user->words)
    if (strncmp(*word, "-fplugin-arg-pagelane-", 22) == 0) {
      add(&command, *word);
      add(&command, "-Xclang=-mllvm");
      add(&command, arena_format(arena, "-Xclang=-pagelane-option=%s", *word + 22));
    }
  add(&command, "--end-no-unused-arguments");
  VEC_EACH (word, &user->words)
    if (strncmp(*word, "-fplugin-arg-pagelane-", 22) != 0)
      add(&command, *word);
  add(&command, NULL);
  execvp(PAGELANE_CLANG, (char **)command.words.items);
  return fail(arena_format(arena, "cannot run %s: %s", PAGELANE_CLANG, strerror(errno)));
}

int main(int count, char **arguments) {
  expandargv(&count, &arguments);
  if (count == 2 && strcmp(arguments[1], "--help") == 0)
    return print_help();
  if (count == 2 && strcmp(arguments[1], "--version") == 0)
    puts("Pagelane " PAGELANE_VERSION), fflush(stdout);
  Command command = {.language = "none", .runtime = "shared"};
  ConfigError error;
  if (!add_arguments(&command, arguments + 1, &error))
    return fail(error.text);
  char *self = realpath("/proc/self/exe", NULL);
  return self ? run(&command, dirname(dirname(self))) : fail("cannot find my own files");
}
