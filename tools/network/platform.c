// The machine's network as a SimGrid platform. Both topologies are SimGrid's torus, which routes
// one dimension after the other: a hypercube is a torus whose sides are all 2.
#include "tools/network/simulator.h"

#include <simgrid/engine.h>
#include <smpi/smpi.h>
#include <sys/mman.h>
#include <xbt/config.h>

// These give the number of places, some of which may stay empty.
static int print_hypercube(FILE *out) {
  int places = 2;
  for (fputs("2", out); places < job.nodes; places *= 2)
    fputs(",2", out);
  return places;
}

static int print_squarest_torus(FILE *out) {
  int rows = 1;
  for (int divisor = 2; divisor * divisor <= job.nodes; divisor++)
    if (job.nodes % divisor == 0)
      rows = divisor;
  fprintf(out, "%d,%d", job.nodes / rows, rows);
  return job.nodes;
}

static void print_platform(FILE *out) {
  fputs("<cluster id='network' topology='TORUS' topo_parameters='", out);
  int places = job.network.topology == HYPERCUBE ? print_hypercube(out) : print_squarest_torus(out);
  fprintf(out,
          "' prefix='' suffix='' radical='0-%d' speed='1f' bw='%.17gBps' lat='%.17gs'"
          " sharing_policy='SPLITDUPLEX'/>\n",
          places - 1, job.network.bandwidth, job.network.latency);
}

static void print_ranks(FILE *out) {
  for (int rank = 0; rank < job.nodes; rank++)
    fprintf(out,
            "<actor host='%d' function='node'><prop id='instance_id' value='node'/>"
            "<prop id='rank' value='%d'/></actor>\n",
            rank, rank);
}

// SimGrid's C interface takes both as XML files.
static void load(void (*loader)(const char *), void (*print)(FILE *)) {
  char path[32];
  FILE *out = fdopen(memfd_create("platform", 0), "w");
  if (!out)
    fail("cannot describe the network to SimGrid: %m");
  fputs("<?xml version='1.0'?>\n<!DOCTYPE platform SYSTEM 'https://simgrid.org/simgrid.dtd'>\n"
        "<platform version='4.1'>\n",
        out);
  print(out);
  fputs("</platform>\n", out);
  fflush(out);
  snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(out));
  loader(path);
  fclose(out);
}

// SMPI gives the times, and relay.c hands over the bytes.
static void copy_nothing(smx_activity_t message, void *data, size_t bytes) {
  (void)message, (void)data, (void)bytes;
}

// Links share their bandwidth fairly, with none of the corrections that SimGrid has for TCP.
static void start_engine(void) {
  char precision[64];
  snprintf(precision, sizeof precision, "--cfg=surf/precision:%g", 0.25 / (double)job.clock);
  char *settings[] = {"pagelane-network",
                      "--log=root.thresh:error",
                      "--cfg=network/model:CM02",
                      "--cfg=network/crosstraffic:0",
                      "--cfg=network/TCP-gamma:1e30",
                      "--cfg=smpi/simulate-computation:no",
                      "--cfg=contexts/stack-size:256",
                      precision,
                      NULL};
  int count = sizeof settings / sizeof *settings - 1;
  simgrid_init(&count, settings);
}

void platform_start(void (*actor)(int, char **)) {
  start_engine();
  SMPI_init();
  smpi_comm_set_copy_data_callback(copy_nothing);
  load(simgrid_load_platform, print_platform);
  SMPI_app_instance_register("node", actor, job.nodes);
  load(simgrid_load_deployment, print_ranks);
}
