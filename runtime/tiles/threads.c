// Runs a band on several threads. They take boxes of its space in turn, and each tiles its own with
// buffers of its own. Across a parallel axis, the boxes are independent strips. Otherwise strips
// are cut again into stages, and a box waits for the one above it and the one to its left:
//
//               stage 0  1  2  3
//   strip 0           a  b  c  d      boxes are taken in the order of their letters
//   strip 1           b  c  d  e
#include "runtime/native/fork.h"
#include "runtime/native/pages.h"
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

typedef struct Team {
  const BandCall *call;
  Strips strips;
  CachePlan plan;
  char *buffers;             // each thread's in turn
  atomic_intptr_t *finished; // how many stages of each strip
  atomic_intptr_t taken;     // boxes, or else points of the strips' axis
  atomic_int error;          // errno, if a kernel has set it
} Team;

static void await(const atomic_intptr_t *finished, Word stages) {
  for (int spins = 0; *finished < stages;)
    if (spins < SPINS)
      spins++;
    else
      sched_yield();
}

static void narrow(Points *box, int axis, Word start, Word size) {
  box->first[axis] += start;
  box->last[axis] = word_min(box->last[axis], box->first[axis] + size - 1);
}

static void run_stage(Team *team, CacheDriver *driver, Word strip, Word stage) {
  const Strips *strips = &team->strips;
  Points box = band_space(team->call);
  narrow(&box, strips->axis, strip * strips->size, strips->size);
  narrow(&box, strips->stage_axis, stage * strips->stage_size, strips->stage_size);
  await(&team->finished[strip], stage);
  if (strip)
    await(&team->finished[strip - 1], stage + 1);
  pagelane_cache_driver_run(driver, &box);
  team->finished[strip] = stage + 1;
}

static void run_wavefront(Team *team, CacheDriver *driver) {
  Word count = team->strips.count, stages = team->strips.stages;
  Word next = team->taken++, passed = 0;
  for (Word diagonal = 0; diagonal < count + stages - 1; diagonal++) {
    Word first = word_max(0, diagonal - stages + 1);
    Word length = word_min(diagonal + 1, count) - first;
    for (; next < passed + length; next = team->taken++)
      run_stage(team, driver, first + next - passed, diagonal - (first + next - passed));
    passed += length;
  }
}

static void run_strips(Team *team, CacheDriver *driver) {
  const Points space = band_space(team->call);
  Word length = points_length(&space, team->strips.axis);
  for (Word start = team->taken; start < length; start = team->taken) {
    Word size = pagelane_strip_size(&team->strips, length - start);
    Points strip = space;
    narrow(&strip, team->strips.axis, start, size);
    if (atomic_compare_exchange_strong(&team->taken, &start, start + size))
      pagelane_cache_driver_run(driver, &strip);
  }
}

static void work(void *context) {
  Team *team = context;
  CacheDriver driver;
  pagelane_cache_driver_start(&driver, team->call, &team->plan,
                              team->buffers + omp_get_thread_num() * team->plan.bytes);
  errno = 0;
  (team->strips.stage_axis < 0 ? run_strips : run_wavefront)(team, &driver);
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
  int threads = threads_for(&job, cache_bytes);
  if (threads < 2 || !pagelane_plan_strips(&team->strips, &job, threads))
    return false;
  pagelane_plan_for_cache(&team->plan, &job, cache_bytes);
  Word bytes = threads * team->plan.bytes, counters = team->strips.count * (Word)sizeof(Word);
  team->buffers = __pagelane_native_alloc(bytes + counters);
  if (!team->buffers)
    return false;
  team->finished = __builtin_memset(team->buffers + bytes, 0, counters);
  pagelane_fork(work, team, threads);
  __pagelane_native_free(team->buffers);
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
