// The wire of a real cluster. Each channel is a communicator, and a stamp is a tag.
#include "runtime/nodes/link.h"
#include "runtime/nodes/marker.h"
#include "runtime/nodes/mpi/cores.h"
#include "runtime/nodes/mpi/watch.h"
#include "runtime/nodes/parcel.h"

#include <fcntl.h>
#include <limits.h>
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct Request {
  MPI_Request mpi;
  Half half;
} Request;

// MPI counts in ints, so a larger message is one element of a type made for it.
typedef struct Shape {
  MPI_Datatype type;
  int count;
} Shape;

static MPI_Comm channels[CHANNELS];
static int outlets[2]; // the standard output and error as the launcher made them

static void check(int code) {
  if (code == MPI_SUCCESS)
    return;
  char text[MPI_MAX_ERROR_STRING];
  MPI_Error_string(code, text, &(int){0});
  link_fail("pagelane: error: node %d: MPI failed: %s", link_node(), text);
}

static Shape shape_new(size_t bytes) {
  enum { BLOCK = 1 << 30 };
  if (bytes <= INT_MAX)
    return (Shape){MPI_BYTE, (int)bytes};
  MPI_Datatype block, whole;
  MPI_Type_contiguous(BLOCK, MPI_BYTE, &block);
  MPI_Type_create_struct(2, (int[]){(int)(bytes / BLOCK), (int)(bytes % BLOCK)},
                         (MPI_Aint[]){0, (MPI_Aint)(bytes - bytes % BLOCK)},
                         (MPI_Datatype[]){block, MPI_BYTE}, &whole);
  MPI_Type_commit(&whole);
  MPI_Type_free(&block);
  return (Shape){whole, 1};
}

static void shape_free(Shape shape) {
  if (shape.type != MPI_BYTE)
    MPI_Type_free(&shape.type);
}

static Request *request_new(int peer, Channel channel, bool is_receive) {
  Request *request = (Request *)parcel_new(sizeof *request).data;
  request->half = watch_count(peer, channel, is_receive);
  return request;
}

static WireRequest start_send(int to, Channel channel, int stamp, const void *data, size_t bytes) {
  Request *request = request_new(to, channel, false);
  Shape shape = shape_new(bytes);
  check(MPI_Isend(data, shape.count, shape.type, to, stamp, channels[channel], &request->mpi));
  shape_free(shape);
  return (WireRequest)request;
}

static WireRequest start_receive(int from, Channel channel, void *data, size_t bytes) {
  Request *request = request_new(from, channel, true);
  Shape shape = shape_new(bytes);
  check(MPI_Irecv(data, shape.count, shape.type, from, MPI_ANY_TAG, channels[channel],
                  &request->mpi));
  shape_free(shape);
  return (WireRequest)request;
}

static size_t bytes_of(const MPI_Status *status) {
  MPI_Count bytes;
  MPI_Get_elements_x(status, MPI_BYTE, &bytes);
  return bytes;
}

static bool is_truncation(int code) {
  int kind = MPI_SUCCESS;
  if (code != MPI_SUCCESS)
    MPI_Error_class(code, &kind);
  return kind == MPI_ERR_TRUNCATE;
}

static Arrival wait_for(WireRequest handle) {
  Request request = *(Request *)handle;
  free((Request *)handle);
  MPI_Status status;
  for (Vigil vigil = watch_begin(request.half);; watch_idle(&vigil)) {
    int done, code = MPI_Test(&request.mpi, &done, &status);
    if (is_truncation(code))
      return (Arrival){.bytes = SIZE_MAX};
    check(code);
    if (done)
      return request.half.is_receive ? (Arrival){bytes_of(&status), status.MPI_TAG} : (Arrival){0};
  }
}

static size_t peek(int from, Channel channel) {
  MPI_Status status;
  for (Vigil vigil = watch_begin(watch_next(from, channel, true));; watch_idle(&vigil)) {
    int found;
    check(MPI_Iprobe(from, MPI_ANY_TAG, channels[channel], &found, &status));
    if (found)
      return bytes_of(&status);
  }
}

static void progress(void) {
  MPI_Iprobe(MPI_ANY_SOURCE, 0, channels[CHANNEL_ASTRAY], &(int){0}, MPI_STATUS_IGNORE);
}

static void finish(void) {
  watch_finish();
  MPI_Finalize();
}

// A launcher that hears of an abort drops what it has not read yet.
static void let_launcher_read(int outlet) {
  struct stat status;
  if (fstat(outlet, &status) != 0 || !S_ISFIFO(status.st_mode))
    return;
  int unread;
  for (int naps = 0; naps < 1000 && ioctl(outlet, FIONREAD, &unread) == 0 && unread; naps++)
    usleep(1000);
}

static void abort_all(int status) {
  let_launcher_read(outlets[0]);
  let_launcher_read(outlets[1]);
  close(STDERR_FILENO); // MPI would add a message
  // A crash may have left MPI unable to do even this.
  signal(SIGALRM, SIG_DFL);
  alarm(2);
  MPI_Abort(MPI_COMM_WORLD, status);
}

// UCX takes these when it is loaded, and would answer a crash with pages of its own.
static void restore_signals(void) {
  static const int taken[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGHUP};
  for (size_t index = 0; index < sizeof taken / sizeof *taken; index++)
    if (signal(taken[index], SIG_DFL) == SIG_IGN)
      signal(taken[index], SIG_IGN);
}

static bool take_stdio(int node) {
  char *given = getenv(STDIO_VARIABLE);
  for (int standard = STDIN_FILENO; given && standard <= STDOUT_FILENO; standard++) {
    int descriptor = (int)strtol(given + standard, &given, 10);
    if (node == 0)
      dup2(descriptor, standard);
    close(descriptor);
  }
  unsetenv(STDIO_VARIABLE);
  return given;
}

// MPICH takes the buffer away. Behind a launcher's pipe, somebody may be watching.
static void connect_stdio(const Wire *wire) {
  static char buffer[1 << 16];
  bool is_piped = !take_stdio(wire->node) && wire->nodes > 1;
  bool is_watched = wire->node == 0 && (is_piped || isatty(STDOUT_FILENO));
  setvbuf(stdout, buffer, is_watched ? _IOLBF : _IOFBF, sizeof buffer);
}

// Under another library's launcher, each process would believe that it is alone.
static void check_launcher(int nodes) {
  const char *started = getenv("OMPI_COMM_WORLD_SIZE");
  if (!started)
    started = getenv("PMI_SIZE");
  if (nodes > 1 || !started || strtol(started, NULL, 10) <= 1)
    return;
  fputs("pagelane: error: this mpirun belongs to another MPI library; use `pagelane run`\n",
        stderr);
  exit(EXIT_FAILURE);
}

const Wire *pagelane_mpi_wire(void) {
  static Wire wire = {.send = start_send,
                      .receive = start_receive,
                      .wait = wait_for,
                      .peek = peek,
                      .progress = progress,
                      .close = finish,
                      .abort = abort_all};
  MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &(int){0});
  MPI_Comm_rank(MPI_COMM_WORLD, &wire.node);
  MPI_Comm_size(MPI_COMM_WORLD, &wire.nodes);
  check_launcher(wire.nodes);
  restore_signals();
  outlets[0] = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  outlets[1] = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  connect_stdio(&wire);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  for (int channel = 0; channel < CHANNELS; channel++)
    MPI_Comm_dup(MPI_COMM_WORLD, &channels[channel]);
  watch_start(cores_share());
  return &wire;
}
