// Decides where references are resolved: before the outermost loop that has no directive and no
// intruder, and in which no address that moves by fixed steps loses that form. What stands in no
// such loop is resolved where it stands.
#include "passes/ir/report.h"
#include "passes/stage/staging.h"

#include <stdlib.h>

enum { LARGEST_ALIGNMENT = 8 }; // what every on-chip buffer has

// What a loop holds, its inner loops included.
typedef struct Survey {
  Accesses accesses;
  Value intruder;
  WindowSet intruded;
  bool has_marker;
} Survey;

static WindowSet loaded_at(Staging *staging, Value instruction) {
  WindowSet windows = 0;
  EACH_STAGED (window, staging)
    if (map_get(&window->loaded, instruction))
      windows |= window_bit(staging, window);
  return windows;
}

static Survey survey_loop(Staging *staging, FlowLoop *loop, WindowSet windows) {
  Survey survey = {0};
  EACH_LOOP_BLOCK (block, loop)
    EACH_INSTRUCTION (at, block) {
      Intruder intruder = reach_examine(staging, at, windows, &survey.accesses);
      survey.intruded |= intruder.windows;
      survey.intruder = intruder.windows ? at : survey.intruder;
      survey.has_marker |= marker_kind(at) != MARKER_NONE;
    }
  return survey;
}

static Value address_of(const Access *access) {
  return LLVMGetOperand(access->instruction, access->operand);
}

static Block block_of(const Access *access) {
  return LLVMGetInstructionParent(access->instruction);
}

static Value entrance(FlowLoop *loop) { return LLVMGetBasicBlockTerminator(loop_preheader(loop)); }

static Path path_new(Staging *staging, const Access *access) {
  Path path = {
      .size = access->size, .alignment = 1, .flags = access->writes ? REFERENCE_WRITES : 0};
  VEC_PUSH(staging->context->arena, &path.accesses, *access);
  int64_t size;
  if (!LLVMIsACallInst(access->instruction) && ir_constant(access->size, &size))
    while (path.alignment < (int)LLVMGetAlignment(access->instruction) &&
           path.alignment < LARGEST_ALIGNMENT && path.alignment < size)
      path.alignment *= 2;
  return path;
}

static bool is_known_before(Staging *staging, Formula formula, FlowLoop *nest) {
  return formula && formula_is_invariant(staging->evolution, formula, nest) &&
         formula_can_expand(staging->evolution, formula, entrance(nest));
}

static bool find_motion(Staging *staging, Motion *motion, FlowLoop *nest, Block block) {
  FlowLoop *loop = motion->loop;
  Block exiting = loop_exiting_block(loop);
  motion->repeats = evolution_repeats(staging->evolution, loop);
  motion->leaves_first =
      exiting && evolution_strictly_dominates(staging->evolution, exiting, block);
  return loop_contains(loop, block) && loop_is_simplified(loop) &&
         is_known_before(staging, motion->repeats, nest) &&
         LLVMGetIntTypeWidth(formula_type(motion->repeats)) <=
             LLVMGetIntTypeWidth(staging->context->builder->size);
}

// Whether the address is a start plus fixed steps in the loops of `nest`, all known before it.
static bool follow(Staging *staging, Path *path, FlowLoop *nest) {
  const Access *access = path->accesses.items;
  path->start = path->formula = formula_of(staging->evolution, address_of(access));
  for (path->depth = 0; !formula_is_invariant(staging->evolution, path->start, nest);) {
    if (path->depth == REFERENCE_MAX_DEPTH)
      return false;
    Motion *motion = &path->motions[path->depth++];
    motion->loop = formula_recurrence(path->start, &path->start, &motion->step);
    if (!motion->loop || !is_known_before(staging, motion->step, nest) ||
        !find_motion(staging, motion, nest, block_of(access)))
      return false;
  }
  return is_known_before(staging, path->start, nest) &&
         is_known_before(staging, formula_of(staging->evolution, path->size), nest);
}

// Roaming is for addresses that even their own loop cannot foresee.
static bool roam(Staging *staging, Path *path, FlowLoop *nest) {
  Block block = block_of(path->accesses.items);
  FlowLoop *own = evolution_loop_of(staging->evolution, block);
  if (!path_can_roam(path) ||
      (own != nest && loop_is_simplified(own) && follow(staging, path, own)))
    return false;
  path->flags |= REFERENCE_ROAMS;
  path->motions[0] = (Motion){.loop = own};
  path->depth = find_motion(staging, &path->motions[0], nest, block);
  return true;
}

static bool is_same_path(const Path *a, const Path *b) {
  bool same = a->formula == b->formula && a->size == b->size && a->alignment == b->alignment &&
              a->depth == b->depth && !((a->flags | b->flags) & REFERENCE_ROAMS);
  for (int i = 0; same && i < a->depth; i++)
    same = a->motions[i].leaves_first == b->motions[i].leaves_first;
  return same;
}

static void add_path(Arena *arena, Group *group, const Path *path) {
  VEC_EACH (old, &group->paths)
    if (is_same_path(old, path)) {
      VEC_PUSH(arena, &old->accesses, path->accesses.items[0]);
      old->flags |= path->flags;
      return;
    }
  VEC_PUSH(arena, &group->paths, *path);
}

// A step shorter than any row stays the same once rows are packed. Building it into the code lets
// LLVM vectorize the loop; the runtime checks the guess.
static bool step_survives_packing(Staging *staging, const Path *path) {
  int64_t step, element, gap, pitch;
  if (!ir_constant(path->motions[0].step_value, &step))
    return false;
  EACH_STAGED (window, staging) {
    Value begin = window->region->begin;
    int fastest = marker_rank(begin) - 1;
    if (!(path->accesses.items->windows & window_bit(staging, window)) ||
        !ir_constant(LLVMGetOperand(begin, BEGIN_ELEMENT), &element) || llabs(step) <= element)
      continue;
    if (!ir_constant(marker_dimension(begin, fastest, DIMENSION_GAP), &gap) || gap)
      return false;
    if (fastest && !(ir_constant(marker_dimension(begin, fastest - 1, DIMENSION_PITCH), &pitch) &&
                     llabs(step) < pitch))
      return false;
  }
  return true;
}

static void find_counter(Staging *staging, Motion *motion) {
  EACH_PHI (phi, motion->header) {
    Formula start, step;
    if (LLVMTypeOf(phi) == staging->context->builder->size &&
        formula_recurrence(formula_of(staging->evolution, phi), &start, &step) == motion->loop &&
        formula_constant(step) == ir_int(LLVMTypeOf(phi), 1)) {
      motion->counter = phi;
      return;
    }
  }
}

// Operands of an inner loop that never runs may be poison. And a value that has a use stays right
// when the loop that computed it is copied.
static Value hold(Builder *b, Value value, Value before) {
  build_before(b, before);
  return LLVMIsConstant(value) ? value : LLVMBuildFreeze(b->llvm, value, "");
}

static Value compute(Staging *staging, Formula formula, Value before) {
  return hold(staging->context->builder, formula_expand(staging->evolution, formula, before),
              before);
}

static void compute_path(Staging *staging, Path *path, Value before) {
  Builder *b = staging->context->builder;
  bool roams = path->flags & REFERENCE_ROAMS;
  path->start_value = roams ? LLVMConstNull(b->pointer) : compute(staging, path->start, before);
  path->size = compute(staging, formula_of(staging->evolution, path->size), before);
  for (Motion *motion = path->motions; motion < path->motions + path->depth; motion++) {
    motion->step_value = roams ? ir_int(b->size, 0) : compute(staging, motion->step, before);
    Value repeats = LLVMBuildZExt(b->llvm, compute(staging, motion->repeats, before), b->size, "");
    motion->last_value = motion->leaves_first ? build_sub(b, repeats, ir_int(b->size, 1)) : repeats;
    motion->header = loop_header(motion->loop);
    motion->preheader = loop_preheader(motion->loop);
    motion->latch = loop_latch(motion->loop);
    find_counter(staging, motion);
  }
  if (path->depth && !roams && step_survives_packing(staging, path))
    path->flags |= REFERENCE_KEEPS_STEP;
}

static Blocks exits_of(Arena *arena, FlowLoop *loop) {
  Blocks exits = {0};
  Map seen = {0};
  EACH_LOOP_BLOCK (block, loop)
    for (int j = 0; j < ir_successor_count(block); j++) {
      Block next = ir_successor(block, j);
      if (!loop_contains(loop, next) && !map_get(&seen, next))
        VEC_PUSH(arena, &exits, next);
      map_put(arena, &seen, next, next);
    }
  return exits;
}

static void add_group(Staging *staging, const Group *group) {
  VEC_EACH (path, &group->paths)
    EACH_STAGED (window, staging)
      if (path->accesses.items->windows & window_bit(staging, window))
        *(group->nest && !(path->flags & REFERENCE_ROAMS) ? &window->hoisted : &window->tested) +=
            path->accesses.count;
  if (group->paths.count)
    VEC_PUSH(staging->context->arena, &staging->groups, *group);
}

static bool plan_nest(Staging *staging, FlowLoop *nest, const Survey *survey) {
  Arena *arena = staging->context->arena;
  Group group = {.before = entrance(nest), .nest = nest, .exits = exits_of(arena, nest)};
  VEC_EACH (access, &survey->accesses) {
    Path path = path_new(staging, access);
    if (!follow(staging, &path, nest) && !roam(staging, &path, nest))
      return false;
    add_path(arena, &group, &path);
  }
  VEC_EACH (path, &group.paths)
    compute_path(staging, path, group.before);
  add_group(staging, &group);
  return true;
}

static const char *cause_and_cure(Arena *arena, Value intruder) {
  Value callee = ir_callee(intruder);
  if (!callee)
    return "this operation can reach it; move that out of the region";
  if (runs_in_lanes(callee))
    return "parallel code can reach it and uses no windows; end the region before that code";
  return arena_format(
      arena, "the call of '%s' can reach it; move that out of the region or let it be inlined",
      ir_name(callee));
}

static void report_loss(Staging *staging, Value at, WindowSet windows, const char *how) {
  EACH_STAGED (window, staging)
    if (windows & window_bit(staging, window))
      report(REPORT_MISSED, STAGE_PASS, "Intruder", at, "%s: %s, since %s", window->region->name,
             how, cause_and_cure(staging->context->arena, at));
}

// Whether the whole of `loop` is now taken care of.
static bool plan_loop(Staging *staging, FlowLoop *loop) {
  WindowSet windows = loaded_at(staging, LLVMGetBasicBlockTerminator(loop_header(loop)));
  if (!windows || !loop_is_simplified(loop))
    return false;
  Survey survey = survey_loop(staging, loop, windows);
  if (survey.has_marker || (survey.intruded && !loop_is_innermost(loop)))
    return false;
  // Writing back in every iteration would cost more than the window saves.
  if (survey.intruded) {
    report_loss(staging, survey.intruder, survey.intruded, "stays in main memory in this loop");
    VEC_PUSH(staging->context->arena, &staging->intruders,
             (Intruder){entrance(loop), survey.intruded, INTRUSION_FREE});
    survey = survey_loop(staging, loop, windows & ~survey.intruded);
  }
  return plan_nest(staging, loop, &survey);
}

static void plan_instruction(Staging *staging, Value at) {
  Arena *arena = staging->context->arena;
  Accesses accesses = {0};
  Intruder intruder = reach_examine(staging, at, loaded_at(staging, at), &accesses);
  if (intruder.windows) {
    VEC_PUSH(arena, &staging->intruders, intruder);
    if (intruder.intrusion != INTRUSION_READ && !ir_is_intrinsic(at, "llvm.lifetime.end"))
      report_loss(staging, at, intruder.windows, "leaves the chip here");
  }
  Group group = {.before = at};
  VEC_EACH (access, &accesses) {
    Path path = path_new(staging, access);
    path.size = hold(staging->context->builder, path.size, at);
    path.flags |= access->writes ? REFERENCE_SURELY_WRITES : 0;
    VEC_PUSH(arena, &group.paths, path);
  }
  add_group(staging, &group);
}

// Plans `loop` and those around it, outermost first and once each.
static bool is_covered(Staging *staging, Map *covered, FlowLoop *loop) {
  static bool answers[] = {false, true};
  if (!loop)
    return false;
  if (!map_get(covered, loop))
    map_put(staging->context->arena, covered, loop,
            &answers[is_covered(staging, covered, loop_parent(loop)) || plan_loop(staging, loop)]);
  return *(bool *)map_get(covered, loop);
}

void plan_references(Staging *staging) {
  Map covered = {0};
  EACH_BLOCK (block, staging->function)
    if (!is_covered(staging, &covered, evolution_loop_of(staging->evolution, block)))
      EACH_INSTRUCTION (at, block)
        plan_instruction(staging, at);
}
