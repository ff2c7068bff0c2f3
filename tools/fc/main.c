// pagelane-fc: flang with the passes, the module `scm` and the runtime added. A source with
// directives or `do concurrent` is compiled from a copy: see frontend/fortran/.
#include "tools/fc/flang.h"
#include "tools/fc/scratch.h"

#include <fnmatch.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

enum { STANDARD_COLUMNS = 72, ANY_COLUMNS = 1 << 20 };

typedef enum Form { FORM_BY_SUFFIX, FORM_FIXED, FORM_FREE } Form;

typedef struct Source {
  int word; // its place among the words
  Checker checker;
  bool has_modules_written;
} Source;

typedef struct Command {
  Driver driver;
  Words words; // the user's, for flang
  Words flags; // those of them that bear on what a source means
  VEC(Source) sources;
  const char *module_folder;
  Form form;
  Dialect dialect;
  bool only_preprocesses, has_debug_info, has_full_debug_info, wants_remarks, has_directives;
} Command;

static bool matches(const char *pattern, const char *text) {
  return fnmatch(pattern, text, FNM_EXTMATCH) == 0;
}

static bool has_fixed_suffix(const char *path) {
  return matches("*.@(f|F|f77|ff|for|FOR|fpp|FPP)", path);
}

static bool is_source(const Driver *driver, const char *path) {
  if (strcmp(driver->language, "none") != 0)
    return matches("f95*", driver->language);
  return has_fixed_suffix(path) || matches("*.[fF]@(90|95|03|08|18)", path);
}

static void note_flag(Command *command, char **argument) {
  const char *flag = *argument;
  if (matches("-ffixed-line-length[-=]*", flag)) {
    long columns = strtol(flag + strlen("-ffixed-line-length="), NULL, 10);
    command->dialect.columns = columns > 0 && columns < ANY_COLUMNS ? (int)columns : ANY_COLUMNS;
  }
  if (matches("-f@(fixed|free)-form", flag))
    command->form = matches("-ffixed-form", flag) ? FORM_FIXED : FORM_FREE;
  if (matches("-I?*", flag) || (matches("-I", flag) && argument[1]))
    VEC_PUSH(&command->driver.arena, &command->dialect.include_paths,
             flag[2] ? flag + 2 : argument[1]);
  if (matches("-J?*", flag) || matches("@(-J|-module-dir)", flag))
    command->module_folder = matches("-J?*", flag) ? flag + 2 : argument[1];
  if (matches("-g@(|[0-3]|gdb*|dwarf*|line-*)", flag)) {
    command->has_debug_info = !matches("-g0", flag);
    command->has_full_debug_info = !matches("-g@(0|1|line-*)", flag);
  }
  command->only_preprocesses |= matches("-E", flag);
  command->wants_remarks |= matches("@(-Rpass|-fsave-optimization-r|-foptimization-r)*", flag);
}

// Gives the last argument that it took.
static char **add_argument(Command *command, char **argument) {
  Driver *driver = &command->driver;
  driver_note_argument(driver, argument);
  note_flag(command, argument);
  if (**argument != '-' && is_source(driver, *argument))
    VEC_PUSH(&driver->arena, &command->sources,
             ((Source){command->words.count,
                       .checker = {driver, &command->flags, *argument, driver->language,
                                   .number = driver->sources++}}));
  bool bears = matches("-?*", *argument) &&
               !matches("@(-[cSEv]|-[ox]*|-###|-emit-llvm|?(-)-save-temps*)", *argument);
  char **last = argument + (driver_takes_value(*argument) && argument[1]);
  for (; argument <= last; argument++) {
    VEC_PUSH(&driver->arena, &command->words, *argument);
    if (bears)
      VEC_PUSH(&driver->arena, &command->flags, *argument);
  }
  return last;
}

static void add_to_both(Command *command, const char *flag) {
  VEC_PUSH(&command->driver.arena, &command->words, flag);
  VEC_PUSH(&command->driver.arena, &command->flags, flag);
}

// A source may use the modules of those before it.
static void write_earlier_modules(Command *command, Source *source) {
  for (Source *earlier = command->sources.items; earlier < source; earlier++) {
    if (!earlier->has_modules_written)
      checker_write_modules(&earlier->checker);
    earlier->has_modules_written = true;
  }
  source->has_modules_written = true;
}

// For includes that the scan does not see. Flang would prefer an old module there to one under -J.
static void search_beside(Command *command, const char *source) {
  Arena *arena = &command->driver.arena;
  if (command->module_folder)
    add_to_both(command, arena_format(arena, "-I%s", command->module_folder));
  add_to_both(command, arena_format(arena, "-I%s", dirname(arena_format(arena, "%s", source))));
}

// Gives false if the directives have errors.
static bool substitute_copy(Command *command, Source *source) {
  Driver *driver = &command->driver;
  Checker *checker = &source->checker;
  command->dialect.is_fixed =
      command->form ? command->form == FORM_FIXED : has_fixed_suffix(checker->source);
  FortranFile file;
  fortran_scan(&file, checker->source, &command->dialect);
  const char *text = NULL;
  if (file.directive_count || file.has_concurrent)
    search_beside(command, checker->source);
  if (command->only_preprocesses) {
    text = file.directive_count ? fortran_preserve(&file) : NULL;
  } else if (file.directive_count || file.has_concurrent) {
    if (file.directive_count)
      write_earlier_modules(command, source);
    text = fortran_translate(&file, (Oracle){checker_ask, checker});
    fortran_print_messages(&file, stderr);
  }
  if (text)
    command->words.items[source->word] =
        scratch_copy(driver, checker->number, checker->source, text);
  command->has_directives |= file.directive_count;
  arena_free(&file.translation.arena);
  return !file.translation.failed;
}

static void add_llvm_option(Driver *driver, Words *words, const char *name, const char *value) {
  driver_add(driver, words, "-mllvm");
  driver_add(driver, words, "-pagelane-%s=%s", name, value);
}

// Remarks, warnings and the model name the user's lines and variables.
static bool needs_debug_info(const Command *command) {
  return !command->has_full_debug_info && !command->only_preprocesses &&
         (command->wants_remarks || command->has_directives || command->driver.machine.modelled ||
          command->driver.options.print_plan);
}

static Words whole_command(Command *command) {
  Driver *driver = &command->driver;
  Words words = {0};
  driver_add(driver, &words, "%s", driver->compiler);
  driver_add_runtime(driver, &words);
  driver_add(driver, &words, "-Qunused-arguments");
  driver_add(driver, &words, "-fpass-plugin=%s/lib/libPagelanePasses.so", driver->prefix);
  VEC_EACH (setting, &driver->settings)
    add_llvm_option(driver, &words, "option", *setting);
  if (needs_debug_info(command) && !command->has_debug_info)
    add_llvm_option(driver, &words, "hide-debug-info", "1");
  VEC_EACH (word, &command->words)
    VEC_PUSH(&driver->arena, &words, *word);
  if (needs_debug_info(command))
    driver_add(driver, &words, "-g");
  return words;
}

int main(int count, char **arguments) {
  static Command command = {
      .driver = {.name = "pagelane-fc",
                 .summary = "Compiles Fortran. Takes every option of flang, and these:",
                 .compiler = PAGELANE_FLANG},
      .dialect.columns = STANDARD_COLUMNS};
  Driver *driver = &command.driver;
  char **argument = driver_start(driver, count, arguments);
  add_to_both(&command, "-D__PAGELANE__");
  add_to_both(&command, "-fintrinsic-modules-path");
  add_to_both(&command,
              arena_format(&driver->arena, "%s/include/pagelane/fortran", driver->prefix));
  for (; *argument; argument++)
    if (!driver_take_option(driver, *argument))
      argument = add_argument(&command, argument);
  driver_settle_options(driver);
  if (driver->machine.ported)
    driver_fail(driver, "%s runs through a port, for which flang has no runtime",
                driver->machine.name);
  bool is_valid = true;
  VEC_EACH (source, &command.sources)
    is_valid &= substitute_copy(&command, source);
  if (!is_valid)
    return EXIT_FAILURE;
  Words words = whole_command(&command);
  if (!scratch_exists())
    driver_run(driver, words);
  return flang_compile_copies(driver, words);
}
