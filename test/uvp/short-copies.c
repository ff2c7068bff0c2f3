// The length of a copy decides at run time who makes it.
// RUN: pagelane-cc -O2 --machine=ap1000 -fverify-intermediate-code %s -o %t
// RUN: %t 5 2>&1 | FileCheck %s --check-prefix=SHORT --implicit-check-not='vector unit busy'
// RUN: %t 900 2>&1 | FileCheck %s --check-prefix=LONG
// SHORT: last 7, next 0
// LONG-DAG: last 7, next 0
// LONG-DAG: vector unit busy
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char from[1000], to[1000];

int main(int argc, char **argv) {
  long bytes = strtol(argv[argc - 1], NULL, 10);
  memset(from, 7, bytes);
  memcpy(to, from, bytes + 1);
  printf("last %d, next %d\n", to[bytes - 1], to[bytes]);
}
