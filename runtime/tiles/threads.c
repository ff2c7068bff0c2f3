// Runs a band on several threads. They take strips of its space in turn, and each tiles its own
// with buffers of its own. Across a parallel axis, strips are independent. Otherwise they are cut
// again into stages, each of which waits for the same stage of the strip before:
//
//               stage 0  1  2  3
//   strip 0           a  b  c  d      boxes with one letter run at the same time
//   strip 1           b  c  d  e
#include "runtime/native/fork.h"
#include "runtime/tiles/cache_driver.h"
#include "runtime/tiles/drivers.h"
#include "runtime/tiles/memory.h"
#include "runtime/tiles/strips.h"

#include <errno.h>
#include <omp.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { SPINS = 4000, FIRST_FORK_SHARES = 192 };

// What one thread's memory starts with. That of number s % threads counts the boxes up to the last
// finished one of strip s: since strips finish in order, no two that share it run at once.
typedef struct Progress {
  _Alignas(2 * CACHE_LINE) atomic_intptr_t boxes;
} Progress;

typedef struct Team {
  const BandCall *call;
  Strips strips;
  CachePlan plan;
  char *memory;
  Word threads, bytes;   // the latter: of each thread's memory
  atomic_intptr_t taken; // of the strips' axis
  atomic_int error;      // errno, if a kernel has set it
} Team;

static Progress *progress_of(const Team *team, Word index) {
  return (Progress *)(team->memory + index % team->threads * team->bytes);
}

static void await(const Progress *progress, Word boxes) {
  for (int spins = 0; atomic_load_explicit(&progress->boxes, memory_order_acquire) < boxes;)
    if (spins < SPINS)
      spins++;
    else
      sched_yield();
}

static void narrow(Points *box, int axis, Word start, Word size) {
  box->first[axis] += start;
  box->last[axis] = word_min(box->last[axis], box->first[axis] + size - 1);
}

static void run_stages(const Team *team, CacheDriver *driver, const Points *strip, Word number) {
  const Strips *strips = &team->strips;
  Word stages = divide_up(points_length(strip, strips->stage_axis), strips->stage_size);
  for (Word stage = 0; stage < stages; stage++) {
    Points box = *strip;
    narrow(&box, strips->stage_axis, stage * strips->stage_size, strips->stage_size);
    if (number)
      await(progress_of(team, number - 1), (number - 1) * stages + stage + 1);
    pagelane_cache_driver_run(driver, &box);
    atomic_store_explicit(&progress_of(team, number)->boxes, number * stages + stage + 1,
                          memory_order_release);
  }
}

// Narrows the whole space to the next strip, and gives where that starts; -1 if none is left.
static Word take_strip(Team *team, Points *space) {
  Word length = points_length(space, team->strips.axis), start = team->taken, size;
  do {
    if (start >= length)
      return -1;
    size = pagelane_strip_size(&team->strips, length - start);
  } while (!atomic_compare_exchange_weak(&team->taken, &start, start + size));
  narrow(space, team->strips.axis, start, size);
  return start;
}

static void work(void *context) {
  Team *team = context;
  CacheDriver driver;
  pagelane_cache_driver_start(&driver, team->call, &team->plan,
                              (char *)(progress_of(team, omp_get_thread_num()) + 1));
  errno = 0;
  for (;;) {
    Points strip = band_space(team->call);
    Word start = take_strip(team, &strip);
    if (start < 0)
      break;
    if (team->strips.stage_axis < 0)
      pagelane_cache_driver_run(&driver, &strip);
    else
      run_stages(team, &driver, &strip, start / team->strips.size);
  }
  if (errno)
    team->error = errno;
}

// Giving a thread work costs some of the time in which it could fill its cache. Making the threads
// costs far more, so that waits until enough work has gone by.
static int threads_for(const Job *job, Word cache_bytes) {
  static _Thread_local double seen;
  double shares = pagelane_job_points(job, job->lengths) * job->band->point_cycles /
                  ((double)cache_bytes / SHARE_BYTES_PER_CYCLE);
  if (shares < 2 || (seen += shares) < FIRST_FORK_SHARES || omp_in_parallel())
    return 1;
  return shares < omp_get_max_threads() ? (int)shares : omp_get_max_threads();
}

static bool try_team(Team *team, Word cache_bytes) {
  Job job;
  pagelane_job_start(&job, team->call->band, team->call->values);
  team->threads = threads_for(&job, cache_bytes);
  if (team->threads < 2 || !pagelane_plan_strips(&team->strips, &job, team->threads))
    return false;
  pagelane_plan_for_cache(&team->plan, &job, cache_bytes);
  team->bytes = round_up(team->plan.bytes, sizeof(Progress)) + (Word)sizeof(Progress);
  team->memory = aligned_alloc(sizeof(Progress), team->threads * team->bytes);
  if (!team->memory)
    return false;
  for (Word thread = 0; thread < team->threads; thread++)
    atomic_init(&progress_of(team, thread)->boxes, 0);
  pagelane_fork(work, team, (int)team->threads);
  free(team->memory);
  return true;
}

void __pagelane_band_run_on_threads(const BandCall *call, Word cache_bytes) {
  Team team;
  team.call = call;
  atomic_init(&team.taken, 0);
  atomic_init(&team.error, errno);
  bool has_run = try_team(&team, pagelane_cache_bytes(cache_bytes));
  errno = team.error;
  if (!has_run)
    __pagelane_band_run_in_cache(call, cache_bytes);
}
