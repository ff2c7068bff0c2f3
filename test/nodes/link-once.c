// Calls that act once give every node what a plain program gets, and leave the same files.
// RUN: rm -rf %t && mkdir -p %t/plain && cd %t && seq 30000 > input
// RUN: clang -O1 -DPLAIN %s -o plain.exe && (cd plain && ../plain.exe < ../input > out 2> err)
// RUN: pagelane-cc --mpi -O1 -I%root %s -o usual
// RUN: pagelane-cc --mpi -O2 -D_FILE_OFFSET_BITS=64 -D_FORTIFY_SOURCE=2 -flto -fuse-ld=lld \
// RUN:   -I%root %s -o hardened
// RUN: clang -O1 -fplugin=%clang_plugin -I%root %s -o direct \
// RUN:   $(PKG_CONFIG_PATH=%build/lib/pkgconfig pkg-config --libs pagelane-mpi)
// RUN: for run in 1:usual 2:usual 5:usual 3:hardened 2:direct; do mkdir $run \
// RUN:   && (cd $run && timeout 60 pagelane run --nodes=${run%%:*} ../${run#*:} \
// RUN:       < ../input > out 2> err) && diff -r plain $run || exit 1; done
#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifdef PLAIN
#define dpc_node() 0
#define nodes_broadcast(root, data, bytes)
#else
#include "runtime/nodes/collectives.h"
int dpc_node(void);
#endif

// NOLINTBEGIN(bugprone-command-processor, bugprone-unchecked-string-to-number-conversion)
static void agree(long value) {
  long first = value;
  nodes_broadcast(0, &first, sizeof first);
  assert(value == first);
}

static void show(const char *what, long value) {
  int error = value < 0 ? errno : 0;
  agree(value);
  agree(error);
  printf("%s: %ld, errno %d\n", what, value, error);
}

#define SHOW(expression) show(#expression, expression)

static long hash(const char *data, size_t bytes) {
  unsigned sum = 0;
  while (bytes--)
    sum = sum * 31 + *data++;
  return sum;
}

static long add_numbers(FILE *file) {
  long sum = 0;
  for (long number; fscanf(file, "%ld", &number) == 1;)
    sum += number;
  return sum;
}

static void use_streams(void) {
  SHOW(getchar());
  SHOW(add_numbers(stdin));
  SHOW(feof(stdin));
  SHOW(fopen("missing", "r") ? 0 : -1);
  FILE *file = fopen("numbers", "wx");
  for (int number = 0; number < 40000; number++)
    fprintf(file, "%d\n", number);
  SHOW(ftell(file));
  SHOW(fclose(file));
  file = fopen("numbers", "a+");
  fputs("7\n", file);
  fseek(file, 0, SEEK_SET);
  SHOW(add_numbers(file));
  SHOW(fseek(file, -6, SEEK_END));
  SHOW(add_numbers(file));
  struct stat status;
  SHOW(fstat(fileno(file), &status) ? -1 : status.st_size);
  SHOW(freopen("numbers", "r", stdin) ? add_numbers(stdin) : -1);
  file = tmpfile();
  fputs("1 2 3", file);
  fseek(file, 0, SEEK_SET);
  SHOW(add_numbers(file));
  SHOW(fclose(file));
}

static void fill_disk(void) {
  FILE *file = fopen("/dev/full", "w");
  fputs("lost", file);
  SHOW(fflush(file));
  SHOW(ferror(file));
  clearerr(file);
  SHOW(ferror(file));
  SHOW(fclose(file));
  file = fopen("/dev/full", "w");
  fputs("lost", file);
  SHOW(fclose(file));
}

static void use_descriptors(size_t few) {
  static char data[200000];
  int file = open("numbers", O_RDONLY), log = open("log", O_WRONLY | O_CREAT | O_APPEND, 0644);
  SHOW(read(file, data, sizeof data));
  SHOW(hash(data, sizeof data));
  SHOW(lseek(file, 10, SEEK_SET));
  SHOW(read(dup(file), data, few) + pread(file, data + few, few, 1000));
  SHOW(write(log, data, 2 * few));
  SHOW(write(file, data, 1));
  SHOW(hash(mmap(NULL, 100000, PROT_READ, MAP_PRIVATE, file, 4096), 100000));
  SHOW(hash(mmap(NULL, few, PROT_READ, MAP_SHARED, file, 0), few));
  char *closed = mmap(NULL, few, PROT_NONE, MAP_PRIVATE, file, 0);
  SHOW(mprotect(closed, few, PROT_READ) ? -1 : hash(closed, few));
  SHOW(add_numbers(fdopen(file, "r")));
  SHOW(close(log));
}

static void use_names(void) {
  struct stat status;
  SHOW(mkdir("folder", 0777));
  SHOW(mkdir("folder", 0777));
  SHOW(rename("numbers", "folder/numbers"));
  SHOW(stat("folder/numbers", &status) ? -1 : status.st_size);
  SHOW(access("numbers", R_OK));
  SHOW(remove("folder"));
  char pattern[] = "draftXXXXXX";
  SHOW(close(mkstemp(pattern)));
  agree(hash(pattern, sizeof pattern));
  SHOW(unlink(pattern));
}

static void run_commands(void) {
  SHOW(system("echo once >> commands; exit 3"));
  FILE *pipe = popen("seq 10; exit 2", "r");
  SHOW(add_numbers(pipe));
  SHOW(pclose(pipe));
  pipe = popen("cat >> commands", "w");
  fputs("piped\n", pipe);
  SHOW(pclose(pipe));
}

static void read_clocks(void) {
  struct timespec fine;
  struct timeval coarse;
  long seed;
  assert(!clock_gettime(CLOCK_MONOTONIC, &fine) && !gettimeofday(&coarse, NULL));
  assert(getrandom(&seed, sizeof seed, 0) == sizeof seed && time(NULL) > 1000000000);
  long values[] = {fine.tv_nsec, coarse.tv_usec, seed, clock(), getpid()};
  agree(hash((char *)values, sizeof values));
}

static volatile sig_atomic_t last_signal;
static void note_signal(int number) { last_signal = number; }

static void signal_self(void) {
  signal(SIGUSR2, note_signal);
  SHOW(kill(getpid(), SIGUSR2) ? -1 : last_signal);
}

static void print_on_one_node(void) {
  FILE *file = fopen("left open", "w");
  for (int line = 0; dpc_node() == 0 && line < 10000; line++) {
    fprintf(file, "line %d of node 0\n", line);
    fflush(file);
  }
  fprintf(stderr, "from node %d\n", dpc_node());
  SHOW(freopen("redirected", "w", stdout) != NULL);
}

int main(int count, char **arguments) {
  (void)arguments;
  use_streams();
  fill_disk();
  use_descriptors(count + 7);
  use_names();
  run_commands();
  read_clocks();
  signal_self();
  print_on_one_node();
}
// NOLINTEND(bugprone-command-processor, bugprone-unchecked-string-to-number-conversion)
