// A job that goes wrong ends with one message, and not by the timeout.
// RUN: pagelane-cc --mpi -O1 -I%root %s -o %t
// DEFINE: %{run} = sh -c 'timeout 30 pagelane run --nodes=$1 $0 $2 2>&1; echo status $?' %t
// DEFINE: %{check} = FileCheck %s --implicit-check-not=error --implicit-check-not=BAD -check-prefix
#include "runtime/nodes/collectives.h"
#include "runtime/nodes/link.h"

#include <assert.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>

int dpc_node(void);

static void meet(int line) {
  link_mark("place.dpc", line);
  nodes_combine((Parcel){0}, parcels_join, NULL);
}

static int is_last(void) { return link_node() == link_nodes() - 1; }

// RUN: %{run} 3 together | %{check} TOGETHER
// TOGETHER: started
// TOGETHER-NEXT: status 7
static void together(void) { exit(7); }

// RUN: %{run} 3 slow | %{check} SLOW
// SLOW: status 0
static void slow(void) {
  for (int node = 0; node < link_nodes(); node++) {
    meet(20);
    usleep(node == link_node() ? 300000 : 0);
  }
}

// RUN: %{run} 2 child | %{check} SLOW
static void child(void) {
  fflush(stdout);
  if (fork() == 0)
    exit(time(NULL) > 0);
  wait(NULL);
}

// RUN: %{run} 5 fail_all | %{check} FAIL
// RUN: %{run} 3 fail_one | %{check} FAIL
// RUN: %{run} 1 fail_one | %{check} FAIL
// FAIL-DAG: started
// FAIL-DAG: error: as planned
// FAIL: status 1{{$}}
static void fail_all(void) { link_fail("error: as %s", "planned"); }

static void fail_one(void) {
  if (is_last())
    fail_all();
}

// RUN: %{run} 3 assert_one | %{check} ASSERT
// ASSERT: error: node 2 ended (Aborted) after place.dpc:10; it last wrote:
// ASSERT-NEXT: Assertion `!is_last()' failed.
// ASSERT: status 134
static void assert_one(void) { assert(!is_last()); }

// RUN: %{run} 3 crash_all | %{check} CRASH
// CRASH: error: node 0 ended (Segmentation fault) after place.dpc:10
// CRASH: status 139
static void crash_all(void) { raise(SIGSEGV); }

// RUN: %{run} 2 killed | grep -E '^status (9|137)$'
static void killed(void) {
  if (is_last())
    raise(SIGKILL);
}

// RUN: %{run} 2 exit_one | %{check} EXIT
// RUN: %{run} 5 exit_one | %{check} EXIT
// EXIT: error: the nodes are out of step:
// EXIT-DAG: node {{[0-3]}} waits for node {{[0-4]}} at place.dpc:30
// EXIT-DAG: node {{[14]}} has exited with status 0 after place.dpc:10; it last wrote:
// EXIT-DAG: goodbye
// EXIT: status 1{{$}}
static void exit_one(void) {
  if (is_last()) {
    fputs("goodbye\n", stderr);
    _exit(0);
  }
}

// RUN: %{run} 3 differ | %{check} DIFFER
// DIFFER: error: the nodes are out of step:
// DIFFER-NEXT: node 0 has exited with status 0 after place.dpc:10
// DIFFER-NEXT: node 2 has exited with status 1 after place.dpc:10
// DIFFER: status 1{{$}}
static void differ(void) { exit(is_last()); }

// RUN: %{run} 2 stray | %{check} STRAY
// STRAY: error: the nodes are out of step:
// STRAY-DAG: node 0 {{.*}} at place.dpc:30
// STRAY-DAG: node 1 {{.*}} at place.dpc:25
// STRAY: status 1{{$}}
static void stray(void) {
  if (is_last())
    meet(25);
}

// RUN: %{run} 2 lone_call | %{check} CALL
// CALL: error: the nodes are out of step:
// CALL: node 1 {{.*}} in fopen after place.dpc:10
// CALL: status 1{{$}}
static void lone_call(void) {
  if (is_last())
    assert(fopen("/dev/null", "r"));
}

// The fourth node is busy, and no part of it.
// RUN: %{run} 4 cycle | %{check} CYCLE
// CYCLE: error: the nodes are out of step:
// CYCLE-DAG: node 0 waits for node 1 at place.dpc:10
// CYCLE-DAG: node 1 waits for node 2 at place.dpc:10
// CYCLE-DAG: node 2 waits for node 0 at place.dpc:10
// CYCLE: status 1{{$}}
static void cycle(void) {
  if (is_last())
    pause();
  link_receive((link_node() + 1) % 3, NULL, 0);
  link_wait();
}

// RUN: %{run} 2 full_disk | %{check} FULL
// FULL: error: a file that the program left open could not be written: No space
// FULL: status 1{{$}}
static void full_disk(void) { fputs("lost", fopen("/dev/full", "w")); }

// RUN: %{run} 2 wide | %{check} WIDE
// WIDE: error: on several nodes, files and the standard input take no wide characters
// WIDE: status 1{{$}}
static void wide(void) { fwprintf(tmpfile(), L"%d", 1); }

// RUN: %{run} 2 desert | %{check} DESERT
// DESERT: error: the nodes are out of step:
// DESERT-NEXT: node 1 has exited with status 3 after place.dpc:10
// DESERT-NEXT: node 0 goes on
// DESERT: status 3
static void desert(void) {
  if (dpc_node() == 1)
    exit(3);
  pause();
}

#define RUN_IF_NAMED(scene) (count > 1 && !strcmp(arguments[1], #scene) ? scene() : (void)0)

int main(int count, char **arguments) {
  puts("started");
  meet(10);
  RUN_IF_NAMED(together), RUN_IF_NAMED(slow), RUN_IF_NAMED(child), RUN_IF_NAMED(fail_all);
  RUN_IF_NAMED(fail_one), RUN_IF_NAMED(assert_one), RUN_IF_NAMED(crash_all), RUN_IF_NAMED(killed);
  RUN_IF_NAMED(exit_one), RUN_IF_NAMED(differ), RUN_IF_NAMED(stray), RUN_IF_NAMED(lone_call);
  RUN_IF_NAMED(cycle), RUN_IF_NAMED(full_disk), RUN_IF_NAMED(wide), RUN_IF_NAMED(desert);
  meet(30);
}
