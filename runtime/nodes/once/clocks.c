// The C library's clocks. In a modelled program they all give the model's time, from 0.
#include "runtime/nodes/once/once.h"

#include <sys/resource.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

#define ONCE_CLOCK(name, Type, parameters, arguments, object)                                      \
  ONCE_BY(name, (pagelane_modelled_seconds ? modelled_##name : __real_##name), Type, parameters,   \
          arguments, node_is_serial(), object, 0, (result == (Type) - 1 ? 0 : sizeof *(object)))

static long modelled_ticks(long each_second) {
  return (long)(pagelane_modelled_seconds() * (double)each_second);
}

static clock_t modelled_clock(void) { return modelled_ticks(CLOCKS_PER_SEC); }

static time_t modelled_time(time_t *now) {
  if (now)
    *now = modelled_ticks(1);
  return modelled_ticks(1);
}

static int modelled_clock_gettime(clockid_t id, struct timespec *now) {
  double seconds = pagelane_modelled_seconds();
  now->tv_sec = (time_t)seconds;
  now->tv_nsec = (long)((seconds - (double)now->tv_sec) * 1e9);
  return clock_getres(id, NULL); // which knows the valid clocks
}

static int modelled_timespec_get(struct timespec *now, int base) {
  modelled_clock_gettime(CLOCK_REALTIME, now);
  return base == TIME_UTC ? base : 0;
}

static int modelled_gettimeofday(struct timeval *now, void *zone) {
  struct timespec exact;
  modelled_clock_gettime(CLOCK_REALTIME, &exact);
  if (now)
    TIMESPEC_TO_TIMEVAL(now, &exact);
  if (zone)
    *(struct timezone *)zone = (struct timezone){0};
  return 0;
}

static clock_t modelled_times(struct tms *spent) {
  clock_t ticks = modelled_ticks(sysconf(_SC_CLK_TCK));
  if (spent)
    *spent = (struct tms){.tms_utime = ticks};
  return ticks;
}

static int modelled_getrusage(int who, struct rusage *usage) {
  *usage = (struct rusage){0};
  return who == RUSAGE_CHILDREN ? 0 : modelled_gettimeofday(&usage->ru_utime, NULL);
}

// clang-format off
ONCE_CLOCK(clock, clock_t, (void), (), (char *)NULL)
ONCE_CLOCK(time, time_t, (time_t *now), (now), now)
ONCE_CLOCK(clock_gettime, int, (clockid_t id, struct timespec *now), (id, now), now)
ONCE_CLOCK(timespec_get, int, (struct timespec *now, int base), (now, base), now)
ONCE_CLOCK(gettimeofday, int, (struct timeval *now, void *zone), (now, zone), now)
ONCE_CLOCK(times, clock_t, (struct tms *spent), (spent), spent)
ONCE_CLOCK(getrusage, int, (int who, struct rusage *usage), (who, usage), usage)
// clang-format on
