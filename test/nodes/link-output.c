// What VPs print comes out in the order of their IDs, whichever nodes they are on.
// RUN: rm -rf %t && mkdir %t && cd %t && pagelane-cc --mpi -O1 -I%root %s -o program
// RUN: for n in 1 2 3 5; do mkdir $n \
// RUN:   && (cd $n && timeout 60 pagelane run --nodes=$n ../program > out 2> err) \
// RUN:   && diff -r 1 $n || exit 1; done
// RUN: FileCheck %s --match-full-lines < 5/out
// CHECK: before 0: 0,3,6,9,{{.*}},99, after
// CHECK: before 1: 0,3,6,9,{{.*}},99, after
// RUN: echo 1 2 | not timeout 60 pagelane run --nodes=2 ./program read 2>&1 | grep 'node 1: read, in'
//
// RUN: for n in 2 3; do timeout 60 pagelane run --nodes=$n ./program exit 2>&1 \
// RUN:   || echo "status $?"; done | FileCheck %s --check-prefix=EXIT --match-full-lines
// EXIT: 0 1 2 3 4 pagelane: error: VP 4 ended its node with status 9
// EXIT-NEXT: status 9
// EXIT-NEXT: 0 1 2 3 4 pagelane: error: VP 4 ended its node with status 9
// EXIT-NEXT: status 9
#include "runtime/nodes/link.h"
#include "runtime/nodes/output.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static void run_vp(long id, FILE *out, FILE *log) {
  if (id % 3 == 0)
    fprintf(out, "%ld,", id);
  if (id % 6 == 0)
    fflush(out);
  if (id % 7 == 0)
    fprintf(stderr, "%*ld\n", id == 49 ? 100000 : 1, id);
  if (id % 2 && time(NULL))
    fprintf(log, "%*ld\n", id == 51 ? 100000 : 1, id);
}

static void read_in_vp(void) {
  getchar();
  output_hold();
  if (link_node() == 1)
    getchar();
  output_release();
}

static void exit_in_vps(void) {
  output_hold();
  for (long id = link_node(); id < 100; id += link_nodes()) {
    output_at(id);
    printf("%ld ", id);
    if (id == 4 || id == 5)
      exit((int)id + 5);
  }
  output_release();
}

int main(int count, char **arguments) {
  if (count > 1)
    (*arguments[1] == 'r' ? read_in_vp : exit_in_vps)();
  FILE *out = stdout, *log = fopen("log", "w");
  for (int block = 0; block < 2; block++) {
    printf("before %d: ", block);
    fputs("before\n", log);
    output_hold();
    for (long id = link_node(); id < 100; id += link_nodes()) {
      output_at(id);
      run_vp(id, out, log);
    }
    output_release();
    puts(" after");
  }
  return fclose(log);
}
