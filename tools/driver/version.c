// Checks the compiler's version before it can stumble over an option or a symbol of ours.
#include "tools/driver/driver.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Starting a compiler only to ask it would double the time for a small file.
static bool has_our_resources(Driver *driver) {
  char *path = realpath(driver->compiler, ARENA_ARRAY(&driver->arena, char, PATH_MAX));
  if (!path)
    driver_fail(driver, "Pagelane needs %s of LLVM " PAGELANE_LLVM_MAJOR ": %s", driver->compiler,
                strerror(errno));
  return access(arena_format(&driver->arena, "%s/../lib/clang/" PAGELANE_LLVM_MAJOR, dirname(path)),
                F_OK) == 0;
}

void driver_check_compiler(Driver *driver) {
  if (has_our_resources(driver))
    return;
  char version[64] = "unknown";
  // NOLINTNEXTLINE(bugprone-command-processor): the path was fixed when Pagelane was built
  FILE *answer = popen(arena_format(&driver->arena, "'%s' -dumpversion", driver->compiler), "r");
  bool has_answered = answer && fscanf(answer, "%63s", version) == 1;
  if (answer)
    pclose(answer);
  if (!has_answered || strstr(version, PAGELANE_LLVM_MAJOR ".") != version)
    driver_fail(driver, "Pagelane needs LLVM " PAGELANE_LLVM_MAJOR ", but %s is version %s",
                driver->compiler, version);
}
