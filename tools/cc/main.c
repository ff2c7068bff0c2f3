// pagelane-cc: clang with the plugin, the headers and the runtime added.
#include "config/paths.h"
#include "tools/cc/port.h"
#include "tools/driver/driver.h"

#include <fnmatch.h>

static const char plugin_argument[] = "-fplugin-arg-pagelane-";

typedef struct Command {
  Driver driver;
  Words words;               // the user's, for clang
  bool has_header, has_code; // among the inputs
} Command;

static void add(Command *command, const char *word) {
  VEC_PUSH(&command->driver.arena, &command->words, word);
}

static bool has_input(char **arguments) {
  for (; *arguments; arguments++)
    if (arguments[0][0] != '-' && !driver_takes_value(arguments[-1]))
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

static bool is_header(const Driver *driver, const char *path) {
  if (strcmp(driver->language, "none") != 0)
    return strstr(driver->language, "-header");
  return !fnmatch("*.[hH]", path, 0) || !fnmatch("*.hh", path, 0) ||
         !fnmatch("*.h[px][px]", path, 0);
}

static void add_clang_argument(Command *command, char **argument) {
  Driver *driver = &command->driver;
  command->has_header |= **argument != '-' && is_header(driver, *argument);
  command->has_code |= **argument != '-' && !is_header(driver, *argument);
  driver->sources += !fnmatch("[!-]*.[ci]", *argument, 0) || is_dpc_path(*argument);
  driver_note_argument(driver, argument);
  if (strncmp(*argument, plugin_argument, strlen(plugin_argument)) == 0)
    driver_add(driver, &driver->settings, "%s", *argument + strlen(plugin_argument));
  else if (**argument != '-' && is_dpc_path(*argument) && strcmp(driver->language, "none") == 0)
    add_dpc_file(command, argument);
  else
    add(command, *argument);
}

static void add_plugins(Driver *driver, Words *words) {
  driver_add(driver, words, "--start-no-unused-arguments");
  driver_add(driver, words, "-fplugin=%s/lib/libPagelaneClang.so", driver->prefix);
  driver_add(driver, words, "-idirafter%s/lib/pagelane-include", driver->prefix);
  driver_add(driver, words, "-D__PAGELANE__");
  // Clang runs no frontend plugin on bitcode, which is what -save-temps optimizes.
  driver_add(driver, words, "-fplugin=%s/lib/libPagelanePasses.so", driver->prefix);
  driver_add(driver, words, "-fpass-plugin=%s/lib/libPagelanePasses.so", driver->prefix);
  VEC_EACH (setting, &driver->settings) {
    driver_add(driver, words, "%s%s", plugin_argument, *setting);
    driver_add(driver, words, "-Xclang=-mllvm");
    driver_add(driver, words, "-Xclang=-pagelane-option=%s", *setting);
  }
  driver_add(driver, words, "--end-no-unused-arguments");
}

int main(int count, char **arguments) {
  static Command command = {
      .driver = {.name = "pagelane-cc",
                 .summary = "Compiles C and Dataparallel C (*.dpc). Takes every option of clang, "
                            "and these:",
                 .more_help = "  --emit-runtime\n"
                              "      Builds libpagelane-port.a for a machine with a port\n",
                 .compiler = PAGELANE_CLANG}};
  Driver *driver = &command.driver;
  for (char **argument = driver_start(driver, count, arguments); *argument; argument++) {
    if (driver_take_option(driver, *argument))
      continue;
    add_clang_argument(&command, argument);
    if (driver_takes_value(*argument) && argument[1])
      add(&command, *++argument);
  }
  driver_settle_options(driver);
  port_adapt_command(driver, &command.words, command.has_code);

  // Our additions come first, so that clang takes no value of theirs for a user's dangling option.
  Words words = {0};
  driver_add(driver, &words, "%s", driver->compiler);
  // Naming libraries would make clang link even a header that it is to precompile.
  if (command.has_code || !command.has_header)
    driver_add_runtime(driver, &words);
  add_plugins(driver, &words);
  VEC_EACH (word, &command.words)
    VEC_PUSH(&driver->arena, &words, *word);
  driver_run(driver, words);
}
