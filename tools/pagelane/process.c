// Each child leads a process group, so that its own children end with it. Signals stay blocked and
// are taken by sigtimedwait, so none can slip in between a test and a wait.
#include "tools/pagelane/process.h"

#include "support/vec.h"
#include "tools/pagelane/commands.h"

#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static sigset_t interrupts, awaited, inherited;
static int interrupt;

void process_defer_interrupts(void) {
  static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
  for (int i = 0; i < COUNT_OF(signals); i++) {
    struct sigaction action;
    if (sigaction(signals[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) // as by nohup
      sigaddset(&interrupts, signals[i]);
  }
  awaited = interrupts;
  sigaddset(&awaited, SIGCHLD);
  signal(SIGCHLD, SIG_DFL);
  sigprocmask(SIG_BLOCK, &awaited, &inherited);
}

int process_interrupt(void) {
  int pending = sigtimedwait(&interrupts, NULL, &(struct timespec){0});
  if (pending > 0)
    interrupt = pending;
  return interrupt;
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static bool redirect(int stream, const char *path, int flags) {
  int file = open(path, flags | O_CLOEXEC, 0600);
  return file >= 0 && dup2(file, stream) >= 0;
}

static int become(const Process *process) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  sigprocmask(SIG_SETMASK, &inherited, NULL);
  struct stat input;
  bool is_file = fstat(STDIN_FILENO, &input) == 0 && S_ISREG(input.st_mode);
  if (redirect(STDIN_FILENO, is_file ? "/dev/stdin" : "/dev/null", O_RDONLY) &&
      redirect(STDOUT_FILENO, process->output, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND) &&
      redirect(STDERR_FILENO, process->errors, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND))
    execv(*process->words, (char *const *)process->words);
  return fail(EXIT_CANNOT_RUN, "cannot run '%s': %m", *process->words);
}

// Gives false at the deadline, or at an interrupt. The child stays a zombie, to keep its group.
static bool await_end(pid_t child, double deadline) {
  for (;;) {
    siginfo_t info = {0};
    if (waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) < 0 || info.si_pid)
      return true;
    double left = fmin(deadline - now(), 3600);
    if (left <= 0)
      return false;
    int taken =
        sigtimedwait(&awaited, NULL, &(struct timespec){(time_t)left, (long)(1e9 * fmod(left, 1))});
    if (taken > 0 && taken != SIGCHLD) {
      interrupt = taken;
      return false;
    }
  }
}

// A shell, and `pagelane run`, report a child's signal in their exit status.
static Outcome read_status(int status, double seconds) {
  int code = WEXITSTATUS(status);
  if (WIFSIGNALED(status))
    return (Outcome){CRASHED, WTERMSIG(status), seconds};
  if (code > EXIT_SIGNALLED && code <= EXIT_SIGNALLED + SIGSYS)
    return (Outcome){CRASHED, code - EXIT_SIGNALLED, seconds};
  return (Outcome){code ? FAILED : SUCCEEDED, code, seconds};
}

Outcome process_run(const Process *process) {
  if (process_interrupt())
    return (Outcome){.ending = INTERRUPTED};
  double start = now();
  pid_t child = fork();
  if (child == 0)
    _exit(become(process));
  if (child < 0)
    return (Outcome){FAILED, fail(EXIT_CANNOT_RUN, "cannot run '%s': %m", *process->words), 0};
  setpgid(child, child);
  bool ended = await_end(child, process->timeout > 0 ? start + process->timeout : INFINITY);
  double seconds = now() - start;
  if (!ended) { // a second's grace, in which clang removes its temporary files
    kill(-child, SIGTERM);
    await_end(child, now() + 1);
  }
  kill(-child, SIGKILL);
  int status = 0;
  waitpid(child, &status, 0);
  return ended ? read_status(status, seconds)
               : (Outcome){interrupt ? INTERRUPTED : TIMED_OUT, 0, seconds};
}
