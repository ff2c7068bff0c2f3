// Doubles an array on chip. MISSING names a wait to leave out.
#include <scm.h>
#include <stdio.h>

#ifndef MISSING
#define MISSING 0
#endif

enum { COUNT = 256, AFTER_LOAD = 1, AFTER_STORE };

static int numbers[COUNT];

int main(void) {
  for (int i = 0; i < COUNT; i++)
    numbers[i] = i;
  int *buffer = scm_alloc(sizeof numbers);
  scm_page_load(buffer, numbers, sizeof numbers, 0, 0);
  if (MISSING != AFTER_LOAD)
    scm_wait(buffer);
  for (int i = 0; i < COUNT; i++)
    buffer[i] *= 2;
  scm_page_store(numbers, buffer, sizeof numbers, 0, 0);
  if (MISSING != AFTER_STORE)
    scm_wait(buffer);
  printf("%d\n", numbers[100]);
  fflush(stdout);
  scm_free(buffer);
}
