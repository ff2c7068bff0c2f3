// `pagelane run`: starts a program on its nodes. It tells a modelled one where its report goes, and
// checks that it wrote one.
#include "runtime/nodes/marker.h"
#include "tools/pagelane/commands.h"
#include "tools/pagelane/ranks.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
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

static int run_on_ranks(char **command, int nodes, const char *report) {
  if (report)
    return fail(EXIT_USAGE, "'%s' is for MPI, and only a modelled program writes a report",
                *command);
  return become(nodes == 1 ? command : ranks_prepare(command, nodes));
}

// The program forks its nodes itself, and then becomes their simulator.
static bool ask_for_modelled_nodes(int nodes) {
  char self[PATH_MAX], text[PATH_MAX + 32];
  if (!realpath("/proc/self/exe", self))
    return false;
  snprintf(text, sizeof text, "%s/lib/pagelane-network", dirname(dirname(self)));
  setenv(SIMULATOR_VARIABLE, text, true);
  snprintf(text, sizeof text, "%d", nodes);
  setenv(MODEL_MARKER, text, true);
  return true;
}

// Gives 0 for what is no count.
static int parse_count(const char *text) {
  char *end;
  long count = strtol(text, &end, 10);
  return *end || count < 1 || count > INT_MAX ? 0 : (int)count;
}

int command_run(char **arguments) {
  const char *report = NULL, *value;
  int nodes = 1;
  for (; *arguments && **arguments == '-'; arguments++) {
    if (!strcmp(*arguments, "--")) {
      arguments++;
      break;
    }
    if ((value = option_value(*arguments, "--report=")))
      report = value;
    else if (!(value = option_value(*arguments, "--nodes=")))
      return fail(EXIT_USAGE, "run takes --report=FILE and --nodes=N, not '%s'", *arguments);
    else if (!(nodes = parse_count(value)))
      return fail(EXIT_USAGE, "--nodes takes a whole number from 1, not '%s'", value);
  }
  if (!*arguments)
    return fail(EXIT_USAGE, "run needs a program; see `pagelane run --help`");
  if (command_has_marker(arguments, MPI_MARKER))
    return run_on_ranks(arguments, nodes, report);
  if (strchr(*arguments, '/') && access(*arguments, X_OK) != 0)
    return become(arguments); // which says why it cannot
  if (nodes > 1 && !command_has_marker(arguments, MODEL_MARKER))
    return fail(EXIT_USAGE,
                "'%s' is not a program for %d nodes; compile it with --mpi, or for a modelled "
                "network, as with --machine=ap1000",
                *arguments, nodes);
  if (nodes > 1 && !ask_for_modelled_nodes(nodes))
    return fail(EXIT_FAILURE, "cannot find my own files: %m");
  return report ? run_with_report(arguments, report) : become(arguments);
}
