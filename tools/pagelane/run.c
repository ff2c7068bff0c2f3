// `pagelane run`: starts a modelled program, tells it where its report goes, and checks that it
// wrote one.
#include "tools/pagelane/commands.h"

#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static int become(char **command) {
  execvp(*command, command);
  int cause = errno;
  if (cause == ENOENT && !strchr(*command, '/') && access(*command, X_OK) == 0)
    return fail(EXIT_NOT_FOUND, "'%s' is not in PATH; did you mean './%s'?", *command, *command);
  return fail(cause == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN, "cannot run '%s': %s", *command,
              strerror(cause));
}

static int run_child(char **command) {
  pid_t child = fork();
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    _exit(become(command));
  }
  int status;
  if (child < 0 || waitpid(child, &status, 0) < 0)
    return fail(EXIT_CANNOT_RUN, "cannot run '%s': %m", *command);
  if (WIFSIGNALED(status))
    return fail(EXIT_SIGNALLED + WTERMSIG(status), "'%s' ended: %s", *command,
                strsignal(WTERMSIG(status)));
  return WEXITSTATUS(status);
}

// The model replaces a regular file with a new one. What it writes to a device cannot be seen.
static bool is_written(const char *report, const struct stat *before) {
  struct stat after;
  return lstat(report, &after) == 0 && (!S_ISREG(after.st_mode) || after.st_ino != before->st_ino ||
                                        after.st_mtim.tv_nsec != before->st_mtim.tv_nsec);
}

static int run_with_report(char **command, const char *report) {
  struct stat before = {0};
  lstat(report, &before);
  setenv("PAGELANE_REPORT", report, true);
  int status = run_child(command);
  if (status != EXIT_SUCCESS || is_written(report, &before))
    return status;
  return fail(EXIT_FAILURE,
              "'%s' wrote no report; compile it for a modelled machine, as with "
              "--machine=scima",
              *command);
}

int command_run(char **arguments) {
  const char *report = NULL, *value;
  for (; *arguments && **arguments == '-'; arguments++) {
    if (!strcmp(*arguments, "--")) {
      arguments++;
      break;
    }
    if ((value = option_value(*arguments, "--report=")))
      report = value;
    else if (!(value = option_value(*arguments, "--nodes=")))
      return fail(EXIT_USAGE, "run takes --report=FILE and --nodes=N, not '%s'", *arguments);
    else if (strcmp(value, "1") != 0)
      return fail(EXIT_USAGE, "--nodes=%s is not available in this release, only --nodes=1", value);
  }
  if (!*arguments)
    return fail(EXIT_USAGE, "run needs a program; see `pagelane run --help`");
  return report ? run_with_report(arguments, report) : become(arguments);
}
