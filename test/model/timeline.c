// The timeline shows each phase where it ran, in no more slices however long the run is.
// RUN: pagelane-cc -O1 --machine=scima %s -o %t
// RUN: env PAGELANE_REPORT=%t.json %t
// RUN: python3 %S/Inputs/details.py %t.json | FileCheck %s
// RUN: env PAGELANE_REPORT=%t.json %t longer
// RUN: python3 %S/Inputs/details.py %t.json | FileCheck %s
#include <scm.h>

enum { PAGE = 4096, LINE = 64, PAGES = 256 };
volatile char memory[PAGES * PAGE];

int main(int argc, char **argv) {
  unsigned rounds = argc > 1 ? 50 : 1, state = argc;
  // A miss takes 116 cycles, of which the bus has 16.
  // CHECK: nest [[@LINE+5]]:
  // CHECK: processor: {{[3-6]}} to {{[3-6]}}%
  // CHECK-NEXT: page_loads: 0 to 0%
  // CHECK-NEXT: page_stores: 0 to 0%
  // CHECK-NEXT: cache_lines: {{1[23]}} to 13%
  for (unsigned i = 0; i < rounds * PAGES * PAGE; i += LINE)
    memory[i % sizeof memory];

  // CHECK: nest [[@LINE+5]]:
  // CHECK: processor: 100 to 100%
  // CHECK-NEXT: page_loads: 0 to 0%
  // CHECK-NEXT: page_stores: 0 to 0%
  // CHECK-NEXT: cache_lines: 0 to 0%
  for (unsigned i = 0; i < rounds * 100000; i++)
    state = state * state + i;

  // A page has the bus for 1,024 cycles after 100 of latency.
  char *page = scm_alloc(PAGE);
  // CHECK: nest [[@LINE+4]]:
  // CHECK: processor: 0 to 0%
  // CHECK-NEXT: page_loads: {{4[0-5]}} to {{4[5-9]|50}}%
  // CHECK-NEXT: page_stores: {{4[0-5]}} to {{4[5-9]|50}}%
  for (unsigned i = 0; i < rounds * PAGES * 2; i++) {
    scm_page_load(page, (char *)memory, PAGE, PAGE, 0);
    scm_wait(page);
    scm_page_store((char *)memory, page, PAGE, PAGE, 0);
    scm_wait(page);
  }
  return state == 1;
}
