// Checks for test programs. One that fails names its line, and the program ends with status 1.
#ifndef EXPECT_H
#define EXPECT_H

#include <stdio.h>
#include <stdlib.h>

static int failures;

static __attribute__((destructor)) void report_failures(void) {
  if (failures)
    _Exit(1);
}

#define EXPECT(...)                                                                                \
  (void)((__VA_ARGS__) || (failures += fprintf(stderr, "line %d: %s\n", __LINE__, #__VA_ARGS__)))

// `value`, an expression in `i`, takes the listed values for i = 0, 1, ...
#define EXPECT_EACH(value, ...)                                                                    \
  do {                                                                                             \
    const double wanted[] = {__VA_ARGS__};                                                         \
    for (int i = 0; i < (int)(sizeof wanted / sizeof *wanted); i++)                                \
      if ((double)(value) != wanted[i])                                                            \
        failures += fprintf(stderr, "line %d: %s is %g at %d, not %g\n", __LINE__, #value,         \
                            (double)(value), i, wanted[i]);                                        \
  } while (0)

#endif
