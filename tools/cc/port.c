// No archive suits every processor and ABI, so the runtime for ports ships as sources. They are
// compiled with those of the user's flags that choose the target.
#include "tools/cc/port.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The patterns are those of fnmatch.
static const char *const choose_target[] = {
    "--target=*",          "-target",
    "-m!(llvm)",           "-E[BL]",
    "--sysroot*",          "-isystem*",
    "--config*",           "-f?(no-)@(pic|PIC|pie|PIE|ropi|rwpi|short-enums|short-wchar|sanitize*)",
    "-ffixed-*",           "-g!(split-dwarf*)",
    "-ffile-prefix-map=*", NULL};
static const char *const bring_toolchain[] = {"--target=*", "-target", "--config*", NULL};
static const char *const need_no_runtime[] = {"-[cSEMr]",
                                              "-MM",
                                              "-fsyntax-only",
                                              "-###",
                                              "--emit-static-lib",
                                              "--analyze",
                                              "-lpagelane-port",
                                              "*libpagelane-port.a",
                                              NULL};

static const char *const runtime_sources[] = {
#include "port_sources.inc"
};

static bool matches(const char *word, const char *const *patterns) {
  while (*patterns && fnmatch(*patterns, word, FNM_EXTMATCH) != 0)
    patterns++;
  return *patterns;
}

// The words that an option and its value take up.
static int length_at(const Words *words, int index) {
  const char *word = words->items[index];
  return 1 + (index + 1 < words->count && (driver_takes_value(word) || !strcmp(word, "--config")));
}

static bool has_any(const Words *words, const char *const *patterns) {
  for (int i = 0; i < words->count; i += length_at(words, i))
    if (matches(words->items[i], patterns))
      return true;
  return false;
}

static const char *shared_path(Driver *driver, const char *path) {
  return arena_format(&driver->arena, "%s/share/pagelane/%s", driver->prefix, path);
}

// A file of the machine's shipped port, or NULL.
static const char *port_file(Driver *driver, const char *suffix) {
  char *name = arena_format(&driver->arena, "%s", driver->machine.port.name);
  for (char *letter = name; *letter; letter++)
    *letter = (char)tolower((unsigned char)*letter);
  const char *path = shared_path(driver, arena_format(&driver->arena, "ports/%s%s", name, suffix));
  return *name && !access(path, R_OK) ? path : NULL;
}

static bool build_runtime(Driver *driver, const Words *user, const char *path) {
  // Its structs are cleared and moved in line, so that it needs no memset or memmove.
  static const char *const flags[] = {"-mllvm=-max-store-memset=512",
                                      "-mllvm=-max-store-memmove=512",
                                      "-Os",
                                      "-ffreestanding",
                                      "-fno-stack-protector",
                                      "-ffunction-sections",
                                      "-fdata-sections",
                                      "-Qunused-arguments",
                                      "--emit-static-lib"};
  Words words = {0};
  driver_add(driver, &words, "%s", driver->compiler);
  for (int i = 0; i < COUNT_OF(flags); i++)
    driver_add(driver, &words, "%s", flags[i]);
  for (int i = 0; i < user->count; i += length_at(user, i))
    for (int k = 0; k < length_at(user, i) && matches(user->items[i], choose_target); k++)
      driver_add(driver, &words, "%s", user->items[i + k]);
  driver_add(driver, &words, "-I%s", shared_path(driver, ""));
  driver_add(driver, &words, "-I%s/lib/pagelane-include", driver->prefix);
  for (int i = 0; i < COUNT_OF(runtime_sources); i++)
    driver_add(driver, &words, "%s", shared_path(driver, runtime_sources[i]));
  if (port_file(driver, ".c"))
    driver_add(driver, &words, "%s", port_file(driver, ".c"));
  driver_add(driver, &words, "-o%s", path);
  return driver_call(driver, words, NULL, NULL) == 0;
}

// Builds in a new folder whose name starts with `stem`. The archive then moves to `path`, or else
// is left open with no name, for the linker to inherit.
static int make_runtime(Driver *driver, const Words *user, const char *stem, const char *path) {
  char *folder = arena_format(&driver->arena, "%s.XXXXXX", stem);
  if (!mkdtemp(folder))
    driver_fail(driver, "cannot write '%s': %s", stem, strerror(errno));
  const char *draft = arena_format(&driver->arena, "%s/runtime.a", folder);
  bool is_built = build_runtime(driver, user, draft);
  int result = !is_built ? -1 : path ? rename(draft, path) : open(draft, O_RDONLY), cause = errno;
  unlink(draft);
  rmdir(folder);
  if (!is_built)
    driver_fail(driver, "cannot build the runtime for %s", driver->machine.name);
  if (result < 0)
    driver_fail(driver, "cannot write '%s': %s", stem, strerror(cause));
  return result;
}

static void link_runtime(Driver *driver, Words *words) {
  const char *folder = getenv("TMPDIR") ? getenv("TMPDIR") : P_tmpdir;
  int file = make_runtime(driver, words, arena_format(&driver->arena, "%s/pagelane", folder), NULL);
  driver_add(driver, words, "-Wl,/dev/fd/%d", file);
}

void port_adapt_command(Driver *driver, Words *words, bool has_code) {
  const Machine *machine = &driver->machine;
  bool emits = has_any(words, (const char *[]){"--emit-runtime", NULL});
  if (emits && !machine->ported)
    driver_fail(driver, "--emit-runtime needs a machine with a port, such as --machine=zynq7000");
  if (!machine->ported)
    return;
  if (driver->options.mpi)
    driver_fail(driver, "--mpi is not for %s, which runs through a port", machine->name);
  if (*machine->port.name && !port_file(driver, ".c"))
    driver_fail(driver, "port.name: no port '%s' is in %s; for a port of your own, leave it out",
                machine->port.name, shared_path(driver, "ports"));
  if (port_file(driver, ".cfg") && !has_any(words, bring_toolchain)) {
    Words all = {0};
    driver_add(driver, &all, "--config=%s", port_file(driver, ".cfg"));
    VEC_EACH (word, words)
      VEC_PUSH(&driver->arena, &all, *word);
    *words = all;
  }
  driver->is_cross = true; // so the host's runtime stays out
  if (emits) {
    const char *path = driver->output ? driver->output : "libpagelane-port.a";
    make_runtime(driver, words, path, path);
    exit(EXIT_SUCCESS);
  }
  if (has_code && !has_any(words, need_no_runtime))
    link_runtime(driver, words);
}
