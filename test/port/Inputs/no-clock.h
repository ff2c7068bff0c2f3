// The driver of the kernels asks for a clock, which bare metal lacks.
#include <time.h>
#define clock_gettime(clock, time) (*(time) = (struct timespec){0})
