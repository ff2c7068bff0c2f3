// Runs the compiler in this process's place, or as a child when something is left to do after it.
#include "tools/driver/driver.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define HAVE_DECL_BASENAME 1
#include <libiberty/libiberty.h>

enum { EXIT_SIGNALLED = 128, GRACE_MILLISECONDS = 100 };

static volatile sig_atomic_t interrupt, child;

// The child may have the signal already, and a second one would stop it from cleaning up.
static void pass_on(int number) {
  interrupt = number;
  poll(NULL, 0,
       GRACE_MILLISECONDS); // NOLINT(bugprone-signal-handler,cert-sig30-c): POSIX allows it
  if (child > 0)
    kill(child, number);
}

// After all that atexit has run. A shell or make stops only if its child dies of the signal.
__attribute__((destructor)) static void follow_interrupt(void) {
  if (interrupt && signal(interrupt, SIG_DFL) != SIG_ERR)
    (void)raise(interrupt);
}

void driver_defer_interrupts(void) {
  static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
  for (int i = 0; i < COUNT_OF(numbers); i++)
    if (signal(numbers[i], pass_on) == SIG_IGN) // as by nohup
      (void)signal(numbers[i], SIG_IGN);
  (void)signal(SIGCHLD, SIG_DFL);
}

// Response files exist for such commands, so the compiler gets one too.
static void become_long_command(Driver *driver, char **words) {
  FILE *file = tmpfile();
  if (file && writeargv(words + 1, file) == 0 && fflush(file) == 0)
    execl(words[0], words[0], arena_format(&driver->arena, "@/proc/self/fd/%d", fileno(file)),
          NULL);
}

static bool redirect(int stream, const char *path) {
  return !path ||
         dup2(open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR), stream) >= 0;
}

static _Noreturn void become(Driver *driver, Words words, const char *output, const char *errors) {
  VEC_PUSH(&driver->arena, &words, NULL);
  if (redirect(STDOUT_FILENO, output) && redirect(STDERR_FILENO, errors))
    execvp(*words.items, (char **)words.items);
  if (errno == E2BIG)
    become_long_command(driver, (char **)words.items);
  fprintf(stderr, "%s: error: cannot run %s: %m\n", driver->name, *words.items);
  _exit(EXIT_FAILURE);
}

int driver_call(Driver *driver, Words words, const char *output, const char *errors) {
  driver_defer_interrupts();
  if (interrupt)
    exit(EXIT_FAILURE);
  if ((child = fork()) == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    become(driver, words, output, errors);
  }
  int status;
  if (child < 0 || waitpid(child, &status, 0) < 0)
    driver_fail(driver, "cannot run %s: %m", *words.items);
  child = 0;
  if (interrupt)
    exit(EXIT_FAILURE);
  return WIFSIGNALED(status) ? EXIT_SIGNALLED + WTERMSIG(status) : WEXITSTATUS(status);
}

void driver_run(Driver *driver, Words words) {
  if (driver_keep_outputs(driver))
    exit(driver_call(driver, words, NULL, NULL));
  become(driver, words, NULL, NULL);
}
