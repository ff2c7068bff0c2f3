#include "runtime/native/fork.h"

#include <omp.h>
#include <sched.h>

// Linux may leave a new thread on its maker's CPU for a tenth of a second, during which every
// barrier costs a task switch. The thread moves once, and is then as free as before.
static void step_aside(int leaders_cpu) {
  static _Thread_local int moves_left = 4;
  cpu_set_t allowed, others;
  if (!moves_left || sched_getcpu() != leaders_cpu || omp_get_thread_num() == 0)
    return;
  moves_left--;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
    return;
  others = allowed;
  CPU_CLR(leaders_cpu, &others);
  if (sched_setaffinity(0, sizeof others, &others) == 0)
    sched_setaffinity(0, sizeof allowed, &allowed);
}

void pagelane_fork(void (*body)(void *), void *context, int threads) {
  int leaders_cpu = sched_getcpu();
#pragma omp parallel num_threads(threads)
  {
    step_aside(leaders_cpu);
    body(context);
  }
}
