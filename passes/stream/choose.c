// Decides which tracks go on chip, and what must be tested for that to be safe.
//
// While a track is on chip, nothing else may write its bytes, nor read them if it is written. That
// is proved, or tested before the loop where both ranges are known, or tested at each access of a
// wild address. Failing those, the track stays with the cache.
#include "passes/stream/plan.h"

#include <stdlib.h>
#include <sys/param.h>

// Operations: for the test of one address, for the unrolling that any such test prevents, and for
// each run of an inner loop.
enum { GUARD_COST = 3, UNROLLING_WORTH = 2, RUN_COST = 8 };
// Pinning may add this fraction of a loop's work, and leaves this fraction of the chip to streams.
enum { TOLERATED_SHARE = 100, STREAMS_SHARE = 8 };

static const Figures *figures_of(const Plan *plan) { return &plan->context->machine->figures; }

// The latency that the cache would pay for each byte, and a stream does not.
static double saving_per_byte(const Plan *plan) {
  return (double)figures_of(plan)->memory.latency / (double)figures_of(plan)->cache.line;
}

static bool constant_step(const Track *track, int64_t *step) {
  return formula_is_number(track->step, step) && *step != INT64_MIN;
}

// The most bytes that an iteration without an inner loop brings into the cache.
static int64_t footprint(const Plan *plan, const Track *track) {
  int64_t step, lines = MAX(track->high - track->low, figures_of(plan)->cache.line);
  return !track->step ? 0 : constant_step(track, &step) ? MIN(llabs(step), lines) : lines;
}

static const char *stream_obstacle(const Plan *plan, const Track *track) {
  int64_t step, width = track->high - track->low;
  if (!track->surely_touches)
    return "it is used only under a condition, so its extent is unknown; use it in each iteration";
  if (track->writes && !track->surely_writes)
    return "it is written only under a condition; assign it in each iteration";
  if (track->writes && track->course == COURSE_ROWS)
    return "it is written, and its rows may overlap; loop over its elements directly";
  if (track->inner && (track->writes ? track->inner_step != width
                                     : track->inner_step > figures_of(plan)->cache.line))
    return "its inner loop skips elements; make that loop contiguous";
  if (track->writes && constant_step(track, &step) && llabs(step) < width)
    return "its iterations write the same elements; write each once";
  return NULL;
}

// Writing back a whole object is safe only if no other thread can own a part of it.
static const char *pin_obstacle(const Track *track, int64_t *room) {
  if (!track->is_object)
    return "it is irregular and its size is unknown; declare it as an array";
  if (track->high > *room)
    return "it is irregular and does not fit on chip";
  if (track->writes && (!(LLVMIsAAllocaInst(track->base) || llvm_is_allocation(track->base)) ||
                        llvm_may_be_captured(track->base)))
    return "it is irregular, and other threads may own a part of it; update a local array";
  *room -= track->high;
  return NULL;
}

static bool may_meet(const Plan *plan, const Track *track, Value instruction) {
  VEC_EACH (site, &track->sites)
    if (evolution_may_touch(plan->evolution, instruction, true, site->access, track->base) ||
        (track->writes &&
         evolution_may_touch(plan->evolution, instruction, false, site->access, track->base)))
      return true;
  return false;
}

static bool tracks_may_meet(const Plan *plan, const Track *track, const Track *other) {
  VEC_EACH (site, &other->sites)
    if (may_meet(plan, track, site->access))
      return true;
  return false;
}

// Such as different members of the same records.
static bool interleave(const Track *track, const Track *other, int64_t distance) {
  int64_t period = track->inner_step, low = other->low + distance, high = other->high + distance;
  if (track->inner || !constant_step(track, &period))
    return false;
  return (low >= track->high || high <= track->low) &&
         MAX(high, track->high) - MIN(low, track->low) <= llabs(period);
}

static bool comes_before(const Plan *plan, Value first, Value second) {
  Block block = LLVMGetInstructionParent(first);
  if (block != LLVMGetInstructionParent(second))
    return evolution_dominates(plan->evolution, block, LLVMGetInstructionParent(second));
  while (first && first != second)
    first = LLVMGetNextInstruction(first);
  return first;
}

// A failed test starts the iteration again in the plain loop, so it must precede every effect.
static bool can_guard(const Plan *plan, const Track *wild) {
  Value address = accessed_pointer(wild->sites.items[0].access);
  if (plan->rows || !LLVMIsAGetElementPtrInst(address) ||
      evolution_loop_of(plan->evolution, LLVMGetInstructionParent(address)) != plan->root.loop)
    return false;
  VEC_EACH (effect, &plan->effects)
    if (!is_hint(*effect) && !comes_before(plan, address, *effect))
      return false;
  return true;
}

static bool has_guard(const Pairs *guards, const Track *track, const Track *wild) {
  Value access = wild->sites.items[0].access;
  VEC_EACH (guard, guards) {
    Value guarded = guard->other->sites.items[0].access;
    if (guard->staged == track && accessed_pointer(guarded) == accessed_pointer(access) &&
        guard->other->high >= wild->high)
      return true;
  }
  return false;
}

static const char *separate(Plan *plan, Track *track, Track *other) {
  static const char may_overlap[] = "another access may overlap it; declare the pointers restrict";
  int64_t distance;
  if (other == track || !tracks_may_meet(plan, track, other))
    return NULL;
  if (tracks_distance(plan, track, other, &distance))
    return interleave(track, other, distance) ? NULL : "iterations hand its elements on";
  if (other->base == track->base && (track->is_object || other->is_object))
    return "it is also used irregularly";
  if (other->course == COURSE_STEPS || other->course == COURSE_BOUNDED)
    VEC_PUSH(plan->context->arena, &plan->checks, (Pair){track, other});
  else if (other->course == COURSE_ROWS || !can_guard(plan, other))
    return may_overlap;
  else if (!has_guard(&plan->guards, track, other))
    VEC_PUSH(plan->context->arena, &plan->guards, (Pair){track, other});
  return NULL;
}

static const char *overlap_obstacle(Plan *plan, Track *track) {
  int checks = plan->checks.count, guards = plan->guards.count;
  const char *obstacle = NULL;
  VEC_EACH (call, &plan->calls)
    if (may_meet(plan, track, *call))
      return "a call or a copy of a record may reach it; declare its pointer restrict";
  VEC_EACH (other, &plan->tracks)
    obstacle = obstacle ? obstacle : separate(plan, track, other);
  int cost = GUARD_COST * (plan->guards.count - guards);
  if (!obstacle && cost &&
      cost + UNROLLING_WORTH >= (double)footprint(plan, track) * saving_per_byte(plan))
    obstacle = "testing for overlap would cost more than it gains; declare the pointers restrict";
  if (obstacle) {
    plan->checks.count = checks;
    plan->guards.count = guards;
  }
  return obstacle;
}

// A track that stands still is a variable, or a row that the cache keeps.
static void choose_track(Plan *plan, Track *track, int64_t *room) {
  if (track->course == COURSE_STEPS && !track->step)
    return;
  track->obstacle =
      track->course <= COURSE_ROWS ? stream_obstacle(plan, track) : pin_obstacle(track, room);
  if (!track->obstacle)
    track->obstacle = overlap_obstacle(plan, track);
  track->on_chip = !track->obstacle;
}

// A table that is on chip does not change during the loop.
static bool is_on_chip(const Plan *plan, Value access) {
  VEC_EACH (track, &plan->tracks)
    VEC_EACH (site, &track->sites)
      if (site->access == access)
        return track->on_chip && !track->writes;
  return false;
}

static void choose_rows(Plan *plan, int64_t *room) {
  bool has_any = false,
       is_fixed = plan->rows && is_on_chip(plan, plan->rows->high) &&
                  (LLVMIsAPHINode(plan->rows->low) || is_on_chip(plan, plan->rows->low));
  VEC_EACH (track, &plan->tracks)
    if (track->course == COURSE_ROWS) {
      track->obstacle = "the bounds of its rows may change; declare their table restrict";
      if (is_fixed)
        choose_track(plan, track, room);
      has_any |= track->on_chip;
    }
  plan->rows = has_any ? plan->rows : NULL;
}

int64_t plan_overhead_bytes(const Plan *plan) {
  int operations = plan->guards.count ? GUARD_COST * plan->guards.count + UNROLLING_WORTH : 0;
  bool has_inner = false;
  int64_t step;
  VEC_EACH (track, &plan->tracks)
    if (track->on_chip) {
      has_inner |= track->inner != NULL;
      operations += track->step && !(constant_step(track, &step) && step > 0);
    }
  operations += !plan->root.counter + (has_inner ? RUN_COST : 0);
  return (int64_t)(operations / MAX(saving_per_byte(plan), 1.0 / INT16_MAX)) + 1;
}

const Track *stream_before(const Plan *plan, const Track *track) {
  for (const Track *earlier = track; earlier-- > plan->tracks.items;)
    if (earlier->on_chip && !earlier->is_object && earlier->base == track->base)
      return earlier;
  return NULL;
}

static bool shares_lines(const Plan *plan, const Track *track) {
  const Track *earlier = stream_before(plan, track);
  int64_t distance;
  return earlier && tracks_distance(plan, earlier, track, &distance) &&
         llabs(distance) < figures_of(plan)->cache.size;
}

static int least_operations(const Plan *plan) {
  int operations = 0;
  EACH_LOOP_BLOCK (block, plan->root.loop)
    EACH_INSTRUCTION (instruction, block)
      operations += runs_in_each_iteration(plan, block, plan->root.loop) &&
                    !LLVMIsAPHINode(instruction) && !LLVMIsAGetElementPtrInst(instruction);
  return operations;
}

// With LRU, a cache keeps nothing of a sweep that is well above its size. A pinned array may have
// been in the cache, so loading it must be paid for by the streams, or lost in the loop's work.
static void find_thresholds(Plan *plan) {
  const Figures *figures = figures_of(plan);
  int64_t streamed = 0, pinned = 0;
  bool has_inner = false;
  VEC_EACH (track, &plan->tracks)
    if (track->on_chip) {
      streamed += shares_lines(plan, track) ? 0 : footprint(plan, track);
      pinned += track->is_object ? track->high : 0;
      has_inner |= track->inner != NULL;
    }
  plan->least_bytes = streamed ? figures->cache.size * 3 / 2 : 0;
  plan->least_count = streamed && !has_inner ? plan->least_bytes / streamed : 0;
  double allowance = (double)least_operations(plan) / TOLERATED_SHARE +
                     (double)streamed * saving_per_byte(plan) / 2;
  double loading = (double)pinned / figures->memory.bandwidth + (double)figures->memory.latency;
  if (pinned)
    plan->least_count = MAX(plan->least_count, (int64_t)(loading / allowance));
}

bool plan_choose(Plan *plan) {
  int64_t room = figures_of(plan)->onchip.size, fewest, most;
  room -= room / STREAMS_SHARE;
  VEC_EACH (track, &plan->tracks)
    if (track->course != COURSE_ROWS)
      choose_track(plan, track, &room);
  choose_rows(plan, &room);
  find_thresholds(plan);
  formula_range(plan->evolution, plan->root.repeats, &fewest, &most);
  bool is_short = fewest >= 0 && most < plan->least_count, has_any = false;
  VEC_EACH (track, &plan->tracks) {
    if (track->on_chip && is_short)
      track->obstacle = "the loop is too short to gain";
    has_any |= track->on_chip &= !is_short;
  }
  return has_any;
}
