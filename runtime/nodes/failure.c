// Serial code fails on all nodes at once, and one message is enough. So a failing node is silent
// for longer the higher its number, and the first to speak ends the others. This needs no
// message, and works in a signal handler.
#include "runtime/nodes/failure.h"

#include "runtime/nodes/link.h"
#include "runtime/nodes/node.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

enum { LAST_BYTES = 1024, LAST_LINES = 6, EXIT_SIGNALLED = 128 };

static int loud = STDERR_FILENO; // the standard error that the user sees
static int kept = -1;

typedef struct Text {
  char bytes[4 * LAST_BYTES];
  int length;
} Text;

__attribute__((format(printf, 2, 3))) static void add(Text *text, const char *format, ...) {
  int room = (int)sizeof text->bytes - text->length;
  va_list arguments;
  va_start(arguments, format);
  int length = vsnprintf(text->bytes + text->length, room, format, arguments);
  va_end(arguments);
  text->length += MIN(length, room - 1);
}

static const char *last_lines(const char *words, size_t length) {
  const char *start = words + length - 1;
  for (int lines = 0; lines < LAST_LINES && start; lines++)
    start = memrchr(words, '\n', start - words);
  return start ? start + 1 : words;
}

// What this node has written to a standard error that nobody sees.
static void add_last_words(Text *text) {
  if (link_node() == 0 && !pagelane_node.in_vps)
    return;
  char words[LAST_BYTES + 1] = {0};
  off_t end = lseek(STDERR_FILENO, 0, SEEK_CUR);
  ssize_t length = pread(STDERR_FILENO, words, LAST_BYTES, MAX(end - LAST_BYTES, 0));
  if (length <= 0)
    return;
  add(text, "; it last wrote:");
  for (const char *line = last_lines(words, length), *stop; *line; line = stop + !!*stop) {
    stop = strchrnul(line, '\n');
    add(text, "\n    %.*s", (int)(stop - line), line);
  }
}

static void add_place(Text *text) {
  const Node *self = &pagelane_node;
  bool at_mark = self->in_wire && !self->call && !self->is_ending;
  if (self->call)
    add(text, " in %s", self->call);
  if (self->file)
    add(text, " %s %s:%d", at_mark ? "at" : "after", self->file, self->line);
}

const char *link_whereabouts(void) {
  static Text text;
  const Node *self = &pagelane_node;
  text.length = 0;
  add(&text, "node %d ", link_node());
  if (self->is_ending)
    add(&text, "has exited with status %d", self->status);
  else if (self->channel == CHANNEL_ASTRAY)
    add(&text, "has a message that node %d sent from elsewhere,", self->peer);
  else
    add(&text, "waits for node %d", self->peer);
  add_place(&text);
  if (self->is_ending)
    add_last_words(&text);
  return text.bytes;
}

static void let_lower_nodes_speak(bool has_company) {
  int milliseconds = link_node() ? 300 : 0;
  for (int node = link_node(); node; node /= 2)
    milliseconds += 200;
  milliseconds += 50 * (link_node() % 4);
  if (has_company && link_node() && node_wire()->await_turn)
    node_wire()->await_turn(milliseconds);
  else
    poll(NULL, 0, milliseconds);
}

static _Noreturn void end_job(Text *text, int status) {
  static atomic_flag is_taken = ATOMIC_FLAG_INIT;
  while (atomic_flag_test_and_set(&is_taken))
    pause();
  bool has_company = node_has_company();
  pagelane_node.has_ended = true;
  let_lower_nodes_speak(has_company);
  text->bytes[text->length++] = '\n';
  (void)!write(loud, text->bytes, text->length);
  if (has_company)
    node_wire()->abort(status);
  if (node_wire()->close && node_wire()->nodes == 1 && node_is_main_thread())
    node_wire()->close();
  _exit(status);
}

void link_fail(const char *format, ...) {
  Text text;
  va_list arguments;
  va_start(arguments, format);
  int length = vsnprintf(text.bytes, sizeof text.bytes, format, arguments);
  va_end(arguments);
  text.length = MIN(length, (int)sizeof text.bytes - 1);
  fflush(NULL);
  end_job(&text, pagelane_node.status ? pagelane_node.status : EXIT_FAILURE);
}

static void report_crash(int number) {
  if (!node_has_company()) {
    signal(number, SIG_DFL);
    raise(number);
    return;
  }
  // Whoever closed the pipe has seen enough, and a shell would not mention it either.
  if (number == SIGPIPE && link_node() == 0)
    node_wire()->abort(EXIT_SIGNALLED + number);
  Text text = {0};
  add(&text, "pagelane: error: node %d ended (%s)", link_node(), sigdescr_np(number));
  add_place(&text);
  add_last_words(&text);
  end_job(&text, EXIT_SIGNALLED + number);
}

static void catch_crashes(void) {
  static char stack[1 << 16];
  static const int crashes[] = {SIGSEGV, SIGBUS,  SIGFPE,  SIGILL,
                                SIGTRAP, SIGABRT, SIGTERM, SIGPIPE};
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
  struct sigaction action = {.sa_handler = report_crash, .sa_flags = SA_ONSTACK};
  for (size_t index = 0; index < sizeof crashes / sizeof *crashes; index++)
    if (signal(crashes[index], SIG_IGN) != SIG_IGN)
      sigaction(crashes[index], &action, NULL);
}

void failure_start(int node) {
  loud = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  catch_crashes();
  if (node == 0)
    return;
  int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
  kept = memfd_create("stderr", MFD_CLOEXEC);
  dup2(nowhere, STDOUT_FILENO);
  dup2(kept, STDERR_FILENO);
  close(nowhere);
}

void failure_forget_old_words(void) {
  static unsigned calls;
  if (++calls % 1024 || kept < 0)
    return;
  off_t old = lseek(kept, 0, SEEK_CUR) - LAST_BYTES;
  if (old > 0)
    fallocate(kept, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, old);
}
