// Takes over a job from the modelled program that forked its nodes.
#include "tools/network/simulator.h"

#include <simgrid/actor.h>
#include <simgrid/engine.h>
#include <simgrid/host.h>
#include <simgrid/semaphore.h>
#include <smpi/smpi.h>
#include <unistd.h>

Job job;
Node *nodes;

static void stand_for_node(int count, char **arguments) {
  int rank;
  MPI_Init(&count, &arguments);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  Node *node = &nodes[rank];
  node->number = rank;
  node->port.socket = job.sockets[rank];
  node->peek_ends = sg_sem_init(0);
  TAILQ_INIT(&node->unmatched);
  TAILQ_INIT(&node->open);
  node_wake(node, (Reply){0});
  sg_actor_yield(); // until all are ready for messages
  relay(node);
  sg_actor_suspend(sg_actor_self()); // SMPI cannot send to a rank that has ended
}

static void outlast_nodes(int count, char **arguments) {
  (void)count, (void)arguments;
  sg_actor_sleep_until(2 * end_of_time());
  end_job();
}

static void read_job(int count, char **arguments) {
  if (count != 3)
    fail("this program is for `pagelane run --nodes=N` to start");
  if (strcmp(arguments[1], PAGELANE_VERSION) != 0 ||
      pread((int)strtol(arguments[2], NULL, 10), &job, sizeof job, 0) != sizeof job)
    fail("the program was linked by Pagelane %s, but this is %s; build it again", arguments[1],
         PAGELANE_VERSION);
  nodes = calloc(job.nodes, sizeof *nodes);
  if (!nodes)
    fail("no memory is left for %d nodes", job.nodes);
}

int main(int count, char **arguments) {
  read_job(count, arguments);
  platform_start(stand_for_node);
  watch_nodes();
  sg_actor_create_("end", sg_host_by_name("0"), outlast_nodes, 0, NULL);
  simgrid_run();
}
