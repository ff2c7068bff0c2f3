// Hands a thread its part of the VPs that this node runs: those of the interior while the halo is
// on its way, and then those of the edge.
#include "runtime/dpc/nodes/step.h"
#include "runtime/nodes/link.h"
#include "runtime/nodes/output.h"

enum { INTERIOR, EDGE, TILE };
enum { PROGRESS_VPS = 1 << 17 };

// `single` is room for the answer, if that is one run.
static Runs runs_of_phase(long phase, Run *single) {
  const Step *step = &pagelane_step;
  if (step->overlapped)
    return phase == INTERIOR ? step->overlapped->interior : step->overlapped->edge;
  long size = step->spread->layout.size, only = step->only;
  if (!(step->manner & __dpc_for_one_vp)) {
    *single = (Run){.last = size};
    return step_is_everywhere() ? (Runs){single, 1, 1} : step->spread->own;
  }
  bool runs = only >= 0 && only < size && (step_is_everywhere() || spread_owns(step->spread, only));
  *single = (Run){only, only + runs, 0};
  return (Runs){single, runs, 1};
}

// `at` counts VPs from the start of the run. A thread takes a piece, and skips the others'.
static void start_phase(__dpc_walk *walk, long phase) {
  Run single;
  Runs runs = runs_of_phase(phase, &single);
  long size = runs_size(runs.items, runs.count), threads = walk->team ? walk->team->threads : 1;
  long pieces = threads == 1 ? 1 : threads * MAX(walk->turns, 1);
  walk->phase = phase;
  walk->piece = roundup(howmany(size, pieces), __dpc_least_chunk);
  walk->run = 0;
  walk->at = walk->team ? walk->team->thread * walk->piece : 0;
  walk->left = walk->piece;
}

__dpc_walk __dpc_walk_of(const __dpc_team *team, int turns, long chunk) {
  __dpc_walk walk = {.team = team, .turns = turns, .chunk = chunk};
  start_phase(&walk, pagelane_step.overlapped ? INTERIOR : EDGE);
  return walk;
}

__dpc_walk __dpc_walk_of_tile(const __dpc_tiling *tiling) {
  if (tiling->is_plain)
    return __dpc_walk_of(tiling->team, 0, 0);
  return (__dpc_walk){tiling->origin + tiling->start, tiling->origin + tiling->stop, .phase = TILE};
}

static bool next_in_phase(__dpc_walk *walk) {
  Run single;
  Runs runs = runs_of_phase(walk->phase, &single);
  if (!walk->left) {
    walk->at += walk->team ? (walk->team->threads - 1) * walk->piece : 0;
    walk->left = walk->piece;
  }
  for (; walk->run < runs.count; walk->run++) {
    const Run *run = &runs.items[walk->run];
    if (walk->at < run->last - run->first) {
      walk->start = run->first + walk->at;
      walk->stop = MIN(run->last, walk->start + walk->left);
      long chunk = walk->chunk ? walk->chunk : walk->phase == INTERIOR ? PROGRESS_VPS : 0;
      walk->stop = chunk ? MIN(walk->stop, (walk->start | (chunk - 1)) + 1) : walk->stop;
      walk->at += walk->stop - walk->start;
      walk->left -= walk->stop - walk->start;
      return true;
    }
    walk->at -= run->last - run->first;
  }
  return false;
}

// MPI moves a long message only while it is being called.
static void let_halo_advance(const __dpc_walk *walk) {
  if (walk->phase == INTERIOR && walk->team->thread == 0 && walk->stop &&
      walk->stop % PROGRESS_VPS == 0)
    link_progress();
}

int __dpc_next(__dpc_walk *walk) {
  if (walk->phase == TILE)
    return !walk->run++;
  let_halo_advance(walk);
  if (next_in_phase(walk))
    return true;
  if (walk->phase == EDGE)
    return false;
  if (walk->team->thread == 0)
    exchange_finish();
  __dpc_barrier(walk->team);
  start_phase(walk, EDGE);
  return next_in_phase(walk);
}

int __dpc_next_in_order(__dpc_walk *walk) {
  if (step_is_everywhere())
    return __dpc_next(walk);
  if (!walk->stop)
    output_hold();
  if (!__dpc_next(walk)) {
    output_release();
    return false;
  }
  output_at(walk->start);
  return true;
}
