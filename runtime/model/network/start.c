// Turns a starting program into a job. It forks once for each node, before any constructor has
// run, and the first process becomes the simulator. So the nodes share the pages of the program
// and its addresses, and SimGrid stays out of the user's link.
#include "runtime/model/network/node.h"

#include "runtime/nodes/marker.h"
#include "runtime/nodes/wire.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#pragma weak link_finish

enum { FIRST_FREE_DESCRIPTOR = 3 };

ModelledNode pagelane_modelled_node;

// The variable is removed, so that programs which the nodes start run alone.
static int take_node_count(void) {
  const char *text = getenv(MODEL_MARKER);
  long nodes = text ? strtol(text, NULL, 10) : 1;
  if (nodes < 1 || nodes > MOST_NODES)
    pagelane_stop("pagelane", "a modelled network has 1 to %d nodes, not %s", MOST_NODES, text);
  unsetenv(MODEL_MARKER);
  return (int)nodes;
}

static const char *find_simulator(void) {
  const Machine *machine = &pagelane_model.machine;
  const char *path = getenv(SIMULATOR_VARIABLE);
  if (!machine_has_network(machine))
    pagelane_stop("pagelane",
                  "%s has no network, so it has one node; compile for ap1000, or for a machine "
                  "file with a [network] section",
                  machine->name);
  if (!link_finish)
    pagelane_stop("pagelane", "this program was not linked for several nodes; give pagelane-cc the "
                              "same --machine when it links as when it compiles");
  if (!path || access(path, X_OK) != 0)
    pagelane_stop("pagelane", "several nodes need `pagelane run`, from a Pagelane that was built "
                              "with SimGrid (libsimgrid-dev)");
  return path;
}

static void become_node(const Job *job, int number, int socket, pid_t simulator) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != simulator)
    _exit(EXIT_FAILURE);
  for (int other = 0; other <= number; other++)
    close(job->sockets[other]);
  ModelledNode *node = &pagelane_modelled_node;
  node->number = number;
  node->errors = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, FIRST_FREE_DESCRIPTOR);
  node->simulator = simulator;
  node->port.socket = fcntl(socket, F_DUPFD_CLOEXEC, FIRST_FREE_DESCRIPTOR);
  close(socket);
}

// Gives true in the new node.
static bool fork_node(Job *job, int number) {
  int ends[2];
  pid_t simulator = getpid();
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0 || (job->processes[number] = fork()) < 0)
    pagelane_stop("pagelane", "cannot start node %d of %d: %m", number, job->nodes);
  job->sockets[number] = ends[0];
  if (job->processes[number])
    close(ends[1]);
  else
    become_node(job, number, ends[1], simulator);
  return !job->processes[number];
}

static _Noreturn void become_simulator(const char *path, const Job *job) {
  char descriptor[16];
  int file = memfd_create("job", 0);
  snprintf(descriptor, sizeof descriptor, "%d", file);
  if (pwrite(file, job, sizeof *job, 0) == sizeof *job)
    execl(path, path, PAGELANE_VERSION, descriptor, NULL);
  pagelane_stop("pagelane", "cannot start '%s': %m", path);
}

// The usual limit of 1,024 descriptors is too low for the simulator.
static struct rlimit raise_descriptor_limit(void) {
  struct rlimit usual;
  getrlimit(RLIMIT_NOFILE, &usual);
  setrlimit(RLIMIT_NOFILE, &(struct rlimit){usual.rlim_max, usual.rlim_max});
  return usual;
}

void pagelane_start_nodes(void) {
  const Figures *figures = &pagelane_model.machine.figures;
  Job job = {.clock = figures->clock, .network = figures->network, .nodes = take_node_count()};
  pagelane_model.nodes = 1;
  if (job.nodes == 1)
    return;
  const char *simulator = find_simulator();
  struct rlimit limit = raise_descriptor_limit();
  for (int number = 0; !fork_node(&job, number);)
    if (++number == job.nodes)
      become_simulator(simulator, &job);
  setrlimit(RLIMIT_NOFILE, &limit);
  pagelane_await_simulator(); // so that a job which cannot start does nothing
  pagelane_model.nodes = job.nodes;
}
