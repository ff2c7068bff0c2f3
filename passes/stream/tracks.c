// Sorts the loads and stores of a loop into tracks, by the scalar evolution of their addresses.
#include "passes/ir/utilities.h"
#include "passes/stream/plan.h"

#include <sys/param.h>

enum { MAX_ACCESSES = 256, MAX_STEADY_DEPTH = 8, MAX_DISTANCE = 1 << 24 };

static bool is_small_number(Formula formula, int64_t *number) {
  return formula_is_number(formula, number) && *number > -MAX_DISTANCE && *number < MAX_DISTANCE;
}

// Such as `m->data`, which LLVM leaves in the loop if it is loaded under a condition.
static bool is_steady(const Plan *plan, Value pointer, int depth) {
  if (!loop_defines(plan->root.loop, pointer))
    return true;
  if (depth == MAX_STEADY_DEPTH)
    return false;
  if (ir_strip_constant_offsets(pointer) != pointer)
    return is_steady(plan, ir_strip_constant_offsets(pointer), depth + 1);
  if (!LLVMIsALoadInst(pointer))
    return false;
  VEC_EACH (effect, &plan->effects)
    if (evolution_may_touch(plan->evolution, *effect, true, pointer, accessed_pointer(pointer)))
      return false;
  return is_steady(plan, accessed_pointer(pointer), depth + 1);
}

static bool read_rows(Plan *plan, Track *track, Formula offset, Block block) {
  Evolution *evolution = plan->evolution;
  Formula counter = formula_of(evolution, track->inner->counted.counter);
  track->course = COURSE_ROWS;
  track->start =
      formula_difference(evolution, offset, formula_times(evolution, counter, track->inner_step));
  track->surely_touches = runs_in_each_iteration(plan, block, track->inner->counted.loop);
  return is_known_before(plan, track->start);
}

static bool read_regular(Plan *plan, Track *track, Formula offset, Block block) {
  Formula start, step;
  FlowLoop *root = plan->root.loop, *loop = formula_recurrence(offset, &start, &step);
  track->surely_touches = runs_in_each_iteration(plan, block, root);
  if (loop && loop != root && loop_contains(root, loop_header(loop))) {
    Inner *inner = track->inner = inner_of(plan, loop);
    if (!inner || !loop_contains(loop, block) || !is_small_number(step, &track->inner_step) ||
        track->inner_step <= 0)
      return false;
    if (inner == plan->rows)
      return read_rows(plan, track, offset, block);
    if (!inner->is_even)
      return false;
    track->surely_touches = inner->is_certain && runs_in_each_iteration(plan, block, loop);
    offset = start;
  }
  track->course = COURSE_STEPS;
  if (formula_recurrence(offset, &track->start, &track->step) == root)
    return is_known_before(plan, track->start) && is_known_before(plan, track->step);
  track->start = offset;
  track->step = NULL;
  return is_known_before(plan, offset);
}

static void read_irregular(const Plan *plan, Track *track, Formula address) {
  int64_t low, high;
  track->course = COURSE_WILD;
  if (!track->base || loop_defines(plan->root.loop, track->base))
    return;
  int64_t bytes = llvm_object_bytes(track->base, plan->context->builder->layout);
  if (bytes) {
    track->is_object = true;
    track->high = bytes;
  } else if (address_range(plan->evolution, address, &low, &high)) {
    track->low = low;
    track->high += high;
  } else {
    return;
  }
  track->course = COURSE_BOUNDED;
}

static Track read_access(Plan *plan, Value access) {
  Evolution *evolution = plan->evolution;
  Formula address = formula_of(evolution, accessed_pointer(access));
  Track track = {
      .base = formula_base(evolution, address),
      .high = (int64_t)LLVMStoreSizeOfType(plan->context->builder->layout, accessed_type(access)),
      .reads = LLVMIsALoadInst(access) != NULL,
      .writes = LLVMIsAStoreInst(access) != NULL};
  VEC_PUSH(plan->context->arena, &track.sites, (Site){access, 0});
  Track regular = track;
  if (track.base && is_steady(plan, track.base, 0) &&
      read_regular(plan, &regular,
                   formula_difference(evolution, address, formula_of(evolution, track.base)),
                   LLVMGetInstructionParent(access)) &&
      (regular.surely_touches || !loop_defines(plan->root.loop, track.base))) {
    regular.surely_writes = regular.surely_touches && regular.writes;
    return regular;
  }
  read_irregular(plan, &track, address);
  return track;
}

bool tracks_distance(const Plan *plan, const Track *track, const Track *other, int64_t *distance) {
  return track->course <= COURSE_ROWS && track->course == other->course &&
         track->base == other->base && track->step == other->step && track->inner == other->inner &&
         track->inner_step == other->inner_step &&
         is_small_number(formula_difference(plan->evolution, other->start, track->start), distance);
}

static bool are_same_bytes(const Plan *plan, const Track *track, const Track *other,
                           int64_t *distance) {
  *distance = 0;
  if (track->is_object)
    return other->is_object && track->base == other->base;
  return tracks_distance(plan, track, other, distance) && !*distance && track->high == other->high;
}

static bool is_written_base(const Plan *plan, Value base) {
  VEC_EACH (track, &plan->tracks)
    if (track->base == base && track->writes)
      return true;
  return false;
}

// A written track has no holes, and a hole in a read one is nothing that the loop writes.
static bool are_neighbours(const Plan *plan, const Track *track, const Track *other,
                           int64_t *distance) {
  if (!track->surely_touches || !other->surely_touches || track->reads != other->reads ||
      track->writes != other->surely_writes || other->writes != track->surely_writes ||
      !tracks_distance(plan, track, other, distance))
    return false;
  int64_t gap = MAX(other->low + *distance - track->high, track->low - other->high - *distance);
  if (track->writes)
    return !gap;
  return gap <=
         (is_written_base(plan, track->base) ? 0 : plan->context->machine->figures.cache.line);
}

static void absorb(Arena *arena, Track *track, const Track *other, int64_t distance) {
  VEC_EACH (site, &other->sites)
    VEC_PUSH(arena, &track->sites, (Site){site->access, site->offset + distance});
  track->low = MIN(track->low, other->low + distance);
  track->high = MAX(track->high, other->high + distance);
  track->reads |= other->reads;
  track->writes |= other->writes;
  track->surely_touches |= other->surely_touches;
  track->surely_writes |= other->surely_writes;
}

static void join_tracks(Plan *plan,
                        bool (*belong)(const Plan *, const Track *, const Track *, int64_t *)) {
  Track *tracks = plan->tracks.items;
  int64_t distance;
  for (int i = 0; i < plan->tracks.count; i++)
    for (int j = i + 1; j < plan->tracks.count; j++)
      if (belong(plan, &tracks[i], &tracks[j], &distance)) {
        absorb(plan->context->arena, &tracks[i], &tracks[j], distance);
        tracks[j] = VEC_POP(&plan->tracks);
        j = i;
      }
}

// What the loop certainly reads is known only if it cannot be left halfway.
static bool surely_returns(Value call) {
  Value callee = ir_callee(call);
  return LLVMIsACallInst(call) && callee &&
         (ir_has_attribute(callee, "nounwind") || ir_call_has_attribute(call, "nounwind")) &&
         (ir_has_attribute(callee, "willreturn") || ir_call_has_attribute(call, "willreturn") ||
          (ir_has_attribute(callee, "nosync") && ir_has_attribute(callee, "norecurse") &&
           ir_has_attribute(callee, "nofree")));
}

static const char *note_instruction(Plan *plan, Value instruction, Values *accesses) {
  Arena *arena = plan->context->arena;
  if (llvm_has_side_effects(instruction))
    VEC_PUSH(arena, &plan->effects, instruction);
  if (is_plain_access(instruction) &&
      !ir_is_kind(accessed_type(instruction), LLVMScalableVectorTypeKind) &&
      LLVMTypeOf(accessed_pointer(instruction)) == plan->context->builder->pointer)
    VEC_PUSH(arena, accesses, instruction);
  else if (surely_returns(instruction))
    VEC_PUSH(arena, &plan->calls, instruction);
  else if (ir_is_call(instruction))
    return "it calls a function whose effects are unknown; define that in this file, or declare it "
           "const";
  else if (llvm_has_side_effects(instruction) || llvm_reads_memory(instruction))
    return "it has a volatile or atomic access; move that out";
  return accesses->count + plan->calls.count > MAX_ACCESSES ? "it is too long; split it" : NULL;
}

const char *plan_tracks(Plan *plan) {
  Values accesses = {0};
  EACH_LOOP_BLOCK (block, plan->root.loop)
    EACH_INSTRUCTION (instruction, block) {
      const char *obstacle = note_instruction(plan, instruction, &accesses);
      if (obstacle)
        return obstacle;
    }
  VEC_EACH (access, &accesses)
    VEC_PUSH(plan->context->arena, &plan->tracks, read_access(plan, *access));
  join_tracks(plan, are_same_bytes);
  join_tracks(plan, are_neighbours);
  return NULL;
}
