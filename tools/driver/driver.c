#include "tools/driver/driver.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>

#define HAVE_DECL_BASENAME 1
#include <libiberty/libiberty.h>

void driver_fail(const Driver *driver, const char *format, ...) {
  Arena arena = {0};
  va_list arguments;
  va_start(arguments, format);
  fprintf(stderr, "%s: error: %s\n", driver->name, arena_vformat(&arena, format, arguments));
  va_end(arguments);
  exit(EXIT_FAILURE);
}

char **driver_start(Driver *driver, int count, char **arguments) {
  static const char byte_order_mark[] = "\xef\xbb\xbf";
  expandargv(&count, &arguments);
  for (int index = 1; index < count; index++)
    if (strncmp(arguments[index], byte_order_mark, strlen(byte_order_mark)) == 0)
      arguments[index] += strlen(byte_order_mark);
  if (count == 2 && strcmp(arguments[1], "--help") == 0) {
    printf("Usage: %s [OPTION...] FILE...\n%s\n\n", driver->name, driver->summary);
    options_print_help(stdout, "--");
    fputs(driver->more_help ? driver->more_help : "", stdout);
    exit(EXIT_SUCCESS);
  }
  if (count == 2 && strcmp(arguments[1], "--version") == 0)
    puts("Pagelane " PAGELANE_VERSION), fflush(stdout);
  driver_check_compiler(driver);
  char *self = realpath("/proc/self/exe", NULL);
  if (!self)
    driver_fail(driver, "cannot find my own files");
  driver->prefix = dirname(dirname(self));
  driver->language = "none";
  return arguments + 1;
}

bool driver_take_option(Driver *driver, const char *argument) {
  if (strncmp(argument, "--", 2) != 0 || !options_recognize(argument + 2))
    return false;
  ConfigError error;
  if (!options_set(&driver->options, argument + 2, &error))
    driver_fail(driver, "%s", error.text);
  VEC_PUSH(&driver->arena, &driver->settings, argument + 2);
  return true;
}

bool driver_takes_value(const char *argument) {
  static const char *const names[] = {"-o",          "-x",
                                      "-I",          "-L",
                                      "-D",          "-U",
                                      "-l",          "-J",
                                      "-MF",         "-MT",
                                      "-MQ",         "-MJ",
                                      "-target",     "-include",
                                      "-imacros",    "-isystem",
                                      "-iquote",     "-idirafter",
                                      "-Xclang",     "-Xflang",
                                      "-Xlinker",    "-mllvm",
                                      "-mmlir",      "--sysroot",
                                      "--param",     "-isysroot",
                                      "-T",          "-u",
                                      "-z",          "-B",
                                      "-Xassembler", "-Xpreprocessor",
                                      "-module-dir", "-fintrinsic-modules-path"};
  for (int index = 0; index < COUNT_OF(names); index++)
    if (strcmp(argument, names[index]) == 0)
      return true;
  return false;
}

static const char *target_named(char **argument) {
  static const char joined[] = "--target=";
  if (strncmp(*argument, joined, strlen(joined)) == 0)
    return *argument + strlen(joined);
  return strcmp(*argument, "-target") == 0 ? argument[1] : NULL;
}

static const char *value_of(char **argument) {
  return argument[0][2] || !argument[1] ? *argument + 2 : argument[1];
}

static void note_files(Driver *driver, char **argument) {
  if (**argument != '-')
    VEC_PUSH(&driver->arena, &driver->inputs, *argument);
  if (strncmp(*argument, "-o", 2) == 0 && *value_of(argument))
    driver->output = value_of(argument);
  if (strcmp(*argument, "-c") == 0 && !driver->suffix)
    driver->suffix = ".o";
  if (strcmp(*argument, "-S") == 0)
    driver->suffix = ".s";
}

void driver_note_argument(Driver *driver, char **argument) {
  note_files(driver, argument);
  driver->is_partial_link |= strcmp(*argument, "-r") == 0;
  driver->lacks_libc |= strcmp(*argument, "-nostdlib") == 0 || strcmp(*argument, "-nolibc") == 0 ||
                        strcmp(*argument, "-nodefaultlibs") == 0;
  driver->is_static |= strcmp(*argument, "-static") == 0 || strcmp(*argument, "-static-pie") == 0;
  const char *target = target_named(argument);
  if (target)
    driver->is_cross = strncmp(target, PAGELANE_PROCESSOR, strlen(PAGELANE_PROCESSOR)) != 0;
  driver->is_cross |= strcmp(*argument, "-m32") == 0 || strcmp(*argument, "-mx32") == 0;
  if (strncmp(*argument, "-x", 2) == 0)
    driver->language = value_of(argument);
}

static void check_mpi(const Driver *driver) {
#ifndef PAGELANE_HAS_MPI
  driver_fail(driver, "--mpi needs MPI, which was missing when Pagelane was built");
#endif
  if (driver->machine.modelled)
    driver_fail(driver, "--mpi is for real machines, and %s is modelled", driver->machine.name);
  if (driver->is_static)
    driver_fail(driver, "--mpi cannot be linked statically");
}

void driver_settle_options(Driver *driver) {
  const char *listing = driver->options.uvp_listing;
  if (driver->sources > 1 && *listing && strcmp(listing, "-") != 0)
    driver_fail(driver,
                "each source would overwrite '%s'; compile them one by one with -c, "
                "or list all with --emit-uvp=-",
                listing);
  ConfigError error;
  if (!machine_load(&driver->machine, &driver->options, &error))
    driver_fail(driver, "%s", error.text);
  if (driver->options.mpi)
    check_mpi(driver);
}

void driver_add(Driver *driver, Words *words, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *word = arena_vformat(&driver->arena, format, arguments);
  va_end(arguments);
  VEC_PUSH(&driver->arena, words, word);
}

static void add_libraries(Driver *driver, Words *words, const char *kind) {
  driver_add(driver, words, "--config=%s/lib/pagelane-%s.cfg", driver->prefix, kind);
}

void driver_add_runtime(Driver *driver, Words *words) {
  if (driver->is_partial_link || driver->is_cross)
    return;
  if (machine_has_nodes(&driver->machine, &driver->options) && !driver->lacks_libc)
    add_libraries(driver, words, driver->options.mpi ? "mpi" : "nodes");
  add_libraries(driver, words, driver->is_static ? "static" : "shared");
  if (!driver->lacks_libc)
    add_libraries(driver, words, "hosted");
}
