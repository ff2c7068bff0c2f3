// The ways in which a job ends. None leaves a node behind, and a failure gets one message.
#include "tools/network/simulator.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_SIGNALLED = 128, MOST_NODES_SHOWN = 6 };

static void end_nodes(void) {
  for (int i = 0; i < job.nodes; i++)
    if (job.processes[i])
      kill(job.processes[i], SIGKILL);
  while (wait(NULL) > 0 || errno == EINTR)
    continue;
}

static void ignore_signals(void) {
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, NULL);
}

// It uses neither a stream nor the heap, since a signal handler comes here too.
static _Noreturn void say_and_end(int status, const char *format, va_list arguments) {
  char cause[MOST_NODES_SHOWN * sizeof(Whereabouts)], line[sizeof cause + 32];
  ignore_signals();
  vsnprintf(cause, sizeof cause, format, arguments);
  int length = snprintf(line, sizeof line, "pagelane: error: %s\n", cause);
  end_nodes();
  _exit(write(STDERR_FILENO, line, length) == length ? status : EXIT_FAILURE);
}

void fail(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  say_and_end(EXIT_FAILURE, format, arguments);
}

static _Noreturn __attribute__((format(printf, 2, 3))) void fail_with(int status,
                                                                      const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  say_and_end(status, format, arguments);
}

void *allocate(size_t bytes) {
  void *memory = malloc(MAX(bytes, 1));
  if (!memory)
    fail("no memory is left for a message of %zu bytes", bytes);
  return memory;
}

// Gives false if the node is still running, and `options` do not wait for it.
static bool reap(int node, int *status, int options) {
  if (waitpid(job.processes[node], status, options) <= 0)
    return false;
  job.processes[node] = 0;
  if (WIFSIGNALED(*status))
    fail_with(EXIT_SIGNALLED + WTERMSIG(*status), "node %d ended (%s)", node,
              sigdescr_np(WTERMSIG(*status)));
  *status = WEXITSTATUS(*status);
  return true;
}

// A node that has closed its socket may yet be running.
static void blame_lost_node(void) {
  int status;
  for (int i = 0; i < job.nodes; i++)
    if (!node_has_finished(&nodes[i]) && reap(i, &status, WNOHANG))
      fail_with(status ? status : EXIT_FAILURE,
                "node %d ended with status %d, without a word to the others", i, status);
}

static void take_abort(int number, siginfo_t *info, void *context) {
  (void)number, (void)context;
  end_nodes();
  _exit(info->si_value.sival_int);
}

static void take_loss(int number) {
  static bool is_ending;
  if (number == SIGALRM)
    blame_lost_node();
  else if (!is_ending)
    alarm(GRACE_SECONDS);
  is_ending = true;
}

static void take_interrupt(int number) {
  end_nodes();
  signal(number, SIG_DFL);
  raise(number);
}

void watch_nodes(void) {
  struct sigaction action = {.sa_handler = take_loss, .sa_flags = SA_RESTART | SA_NOCLDSTOP};
  sigfillset(&action.sa_mask);
  sigaction(SIGCHLD, &action, NULL);
  sigaction(SIGALRM, &action, NULL);
  action.sa_handler = take_interrupt;
  sigaction(SIGINT, &action, NULL);
  sigaction(SIGTERM, &action, NULL);
  action.sa_sigaction = take_abort;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGNAL_ABORT, &action, NULL);
  sigprocmask(SIG_UNBLOCK, &action.sa_mask, NULL);
}

// The node also writes out what it has printed.
static Whereabouts ask_whereabouts(Node *node) {
  Whereabouts whereabouts = {0};
  node_wake(node, (Reply){.is_deadlock = true});
  port_get(&node->port, &whereabouts, sizeof whereabouts);
  return whereabouts;
}

// Whom a node waits for leads in the end to a circle, or to a node that has finished. The nodes on
// the way there are merely held up.
static Node *find_cause(Node *node) {
  for (int i = 0; i < job.nodes && !node_has_finished(&nodes[node->awaited]); i++)
    node = &nodes[node->awaited];
  return node;
}

static Node *lowest_of_circle(Node *start) {
  Node *lowest = start;
  for (Node *node = start; (node = &nodes[node->awaited]) != start && !node_has_finished(node);)
    lowest = MIN(lowest, node);
  return lowest;
}

static _Noreturn void report_deadlock(Node *stuck) {
  char text[MOST_NODES_SHOWN * sizeof(Whereabouts)] = "";
  FILE *out = fmemopen(text, sizeof text - 1, "w");
  Node *first = lowest_of_circle(find_cause(stuck)), *node = first;
  int count = 0;
  do {
    if (count++ < MOST_NODES_SHOWN)
      fprintf(out, "\n  %s", ask_whereabouts(node).text);
    node = &nodes[node->awaited];
  } while (node != first && !node_has_finished(node));
  if (count > MOST_NODES_SHOWN)
    fprintf(out, "\n  and so on, in a circle of %d nodes", count);
  fclose(out);
  fail("the nodes are out of step:%s", text);
}

// A node that knows of its failure waits for its turn to say so, and then aborts the job.
static _Noreturn void report_loss(Node *lost) {
  node_wake(lost, (Reply){0});
  blame_lost_node();
  sleep(GRACE_SECONDS); // or until a signal says that it has ended
  blame_lost_node();
  fail("node %d has left the job: it closed all its files, or ran another program", lost->number);
}

static Node *find_slowest(void) {
  Node *slowest = nodes;
  for (Node *node = nodes; node < nodes + job.nodes; node++)
    if (node->last.cycles > slowest->last.cycles)
      slowest = node;
  return slowest;
}

static void release(Node *node, bool is_slowest) {
  Reply reply = {0};
  for (Node *other = nodes; is_slowest && other < nodes + job.nodes; other++)
    reply.bytes += other == node ? 0 : other->last.bytes;
  port_put(&node->port, &reply, sizeof reply);
  for (Node *other = nodes; is_slowest && other < nodes + job.nodes; other++)
    port_put(&node->port, other->counts, other == node ? 0 : other->last.bytes);
  port_flush(&node->port);
}

// The job's status is that of the first node that has one.
static _Noreturn void finish_job(void) {
  signal(SIGCHLD, SIG_DFL);
  const Node *slowest = find_slowest();
  for (Node *node = nodes; node < nodes + job.nodes; node++)
    release(node, node == slowest);
  int first = EXIT_SUCCESS;
  for (int i = 0, status; i < job.nodes; i++)
    if (reap(i, &status, 0) && !first)
      first = status;
  _exit(first);
}

void end_job(void) {
  Node *stuck = NULL, *lost = NULL;
  for (Node *node = nodes + job.nodes; node-- > nodes;)
    if (node->has_gone)
      lost = node;
    else if (!node_has_finished(node))
      stuck = node;
  if (stuck == nodes) // for its output
    ask_whereabouts(stuck);
  if (lost)
    report_loss(lost);
  if (stuck)
    report_deadlock(stuck);
  finish_job();
}
