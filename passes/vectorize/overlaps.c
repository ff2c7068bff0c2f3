// A simd loop may pass a value from one iteration to a later place in the next, also through two
// pointers into one array. Where a step may run two accesses in another order than the source's,
// the loop starts by testing that their addresses do not meet the wrong way round; if those cannot
// be foreseen, it stays scalar. Any loop tests likewise where the stores of a record wait for its
// last field, beyond a load.
#include "passes/ir/evolution.h"
#include "passes/ir/utilities.h"
#include "passes/vectorize/emitter.h"

#include <sys/param.h>

enum { MAX_PAIRS = 1000, MAX_WAYS = 16, MAX_ADDRESS_OPERATIONS = 32 };

// Where an access is in the first, second and last iteration, as integers.
enum { FIRST, SECOND, LAST, SAMPLES };
typedef struct Track {
  Placed placed;
  Value object;
  bool writes;
  bool is_chosen; // it may stand for accesses at several places in the source
  int64_t bytes;
  Value at[SAMPLES];
} Track;
typedef VEC(Track) Tracks;

// Computes an address ahead of the loop. Where that is a choice, as after LLVM has joined two
// stores, the digits of `way` choose.
typedef struct Sampler {
  Builder *b;
  const Body *body;
  const Map *sure_loads;
  int way, ways;
  Map known;
} Sampler;

static Value sample(Sampler *s, Value value);

static Value sample_operation(Sampler *s, Value instruction) {
  int count = LLVMGetNumOperands(instruction);
  Value operands[count];
  for (int i = 0; i < count; i++)
    if (!(operands[i] = sample(s, LLVMGetOperand(instruction, i))))
      return NULL;
  Value copy = LLVMInstructionClone(instruction);
  for (int i = 0; i < count; i++)
    LLVMSetOperand(copy, i, operands[i]);
  llvm_drop_assumptions(copy);
  LLVMInsertIntoBuilder(s->b->llvm, copy);
  return copy;
}

static Value chosen_operand(Sampler *s, Value choice) {
  const Node *node = map_get(&s->body->node_of, LLVMGetInstructionParent(choice));
  if (LLVMIsAPHINode(choice) && node->latch)
    return LLVMGetOperand(choice, LLVMGetIncomingBlock(choice, 0) == node->latch->block);
  int first = LLVMIsASelectInst(choice) != NULL, count = LLVMGetNumOperands(choice) - first;
  int digit = s->way / s->ways % count;
  s->ways = MIN(s->ways * count, MAX_WAYS);
  return LLVMGetOperand(choice, first + digit);
}

// An inner loop's variable counts as its start, and a number that only the body knows as 0. Such a
// pointer gives NULL.
static Value sample(Sampler *s, Value value) {
  Value known = LLVMIsAInstruction(value) ? map_get(&s->known, value) : value;
  if (known)
    return known;
  if (LLVMIsAPHINode(value) || LLVMIsASelectInst(value))
    known = sample(s, chosen_operand(s, value));
  else if (LLVMIsALoadInst(value) ? map_get(s->sure_loads, value) != NULL
                                  : llvm_is_speculatable(value))
    known = sample_operation(s, value);
  if (!known && !ir_is_kind(LLVMTypeOf(value), LLVMPointerTypeKind))
    known = LLVMConstNull(LLVMTypeOf(value));
  if (known)
    map_put(s->body->arena, &s->known, value, known);
  return known;
}

// The loads of variables and members that cannot fault ahead of the loop.
static Map find_sure_loads(const Body *body) {
  Map loads = {0};
  bool may_have_left = false;
  VEC_EACH (node, &body->nodes)
    EACH_INSTRUCTION (load, (*node)->block) {
      may_have_left |= load != body->index && is_ordered(load);
      if (LLVMIsALoadInst(load) && is_plain_access(load) &&
          !LLVMIsAInstruction(ir_strip_constant_offsets(accessed_pointer(load))) &&
          (llvm_is_speculatable(load) || (always_runs(*node) && !may_have_left)))
        map_put(body->arena, &loads, load, load);
    }
  return loads;
}

Value build_sampled_address(Builder *b, const Body *body, Value access, Value index) {
  Map sure_loads = find_sure_loads(body);
  Sampler sampler = {b, body, &sure_loads, .ways = 1};
  map_put(body->arena, &sampler.known, body->index, index);
  Value pointer = sample(&sampler, accessed_pointer(access));
  return pointer ? LLVMBuildFreeze(b->llvm, LLVMBuildPtrToInt(b->llvm, pointer, b->i64, ""), "")
                 : NULL;
}

// Adds a track for each way in which `access` may find its address.
static void follow(Sampler blank, Value lo, Value hi, Value access, Tracks *tracks) {
  Builder *b = blank.b;
  Value one = ir_int(b->i64, 1);
  Value indices[SAMPLES] = {lo, build_add(b, lo, one), build_sub(b, hi, one)};
  for (int ways = 1; blank.way < ways; blank.way++) {
    Track track = {.placed = body_place(blank.body, access),
                   .writes = LLVMIsAStoreInst(access),
                   .bytes = (int64_t)LLVMStoreSizeOfType(b->layout, accessed_type(access))};
    for (int i = 0; i < SAMPLES; i++) {
      Sampler s = blank;
      map_put(s.body->arena, &s.known, s.body->index, indices[i]);
      Value pointer = sample(&s, accessed_pointer(access));
      ways = MAX(ways, s.ways);
      track.is_chosen = ways > 1;
      if (!pointer)
        break;
      Values objects = underlying_objects(s.body->arena, pointer);
      track.object = objects.count ? VEC_LAST(&objects) : track.object;
      track.at[i] = LLVMBuildFreeze(b->llvm, LLVMBuildPtrToInt(b->llvm, pointer, b->i64, ""), "");
    }
    if (track.object)
      VEC_PUSH(blank.body->arena, tracks, track);
  }
}

static Value extreme(Builder *b, const char *name, Value left, Value right) {
  return build_intrinsic(b, name, TYPES(b->i64), VALUES(left, right));
}

// Whether `late` overlaps `early` once that has moved by anything between `near` and `far`.
static Value reaches(Builder *b, const Track *early, const Track *late, Value near, Value far) {
  Value distance = build_sub(b, late->at[FIRST], early->at[FIRST]);
  Value low = build_sub(b, extreme(b, "llvm.smin", near, far), ir_int(b->i64, late->bytes));
  Value high = build_add(b, extreme(b, "llvm.smax", near, far), ir_int(b->i64, early->bytes));
  return build_and(b, build_compare(b, distance, LLVMIntSGT, low),
                   build_compare(b, distance, LLVMIntSLT, high));
}

static Value moved(Builder *b, const Track *track, int until) {
  return build_sub(b, track->at[until], track->at[FIRST]);
}

// Whether `early` may touch in a later lane what `late` touches in an earlier one.
static Value may_meet(Builder *b, const Track *early, const Track *late, Value width) {
  Value stride = moved(b, early, SECOND), zero = ir_int(b->i64, 0);
  Value in_step =
      reaches(b, early, late, stride, build_mul(b, stride, build_sub(b, width, ir_int(b->i64, 1))));
  Value ahead = moved(b, early, LAST), back = LLVMBuildNeg(b->llvm, moved(b, late, LAST), "");
  Value in_run = reaches(
      b, early, late,
      build_add(b, extreme(b, "llvm.smin", ahead, zero), extreme(b, "llvm.smin", back, zero)),
      build_add(b, extreme(b, "llvm.smax", ahead, zero), extreme(b, "llvm.smax", back, zero)));
  return build_select(b, build_compare(b, stride, LLVMIntEQ, moved(b, late, SECOND)), in_step,
                      in_run);
}

// pagelane-simd has judged the accesses to one object, unless that has only become one since. In an
// inner loop, which is one place, any branch or choice is in doubt.
static bool needs_test(const Track *early, const Track *late) {
  bool are_constant = LLVMIsConstant(early->object) && LLVMIsConstant(late->object);
  bool are_same = is_same_object(early->object, late->object);
  bool is_in_doubt = early->placed.last && early->placed.last == late->placed.first
                         ? late->placed.node->index >= early->placed.node->end ||
                               early->is_chosen || late->is_chosen
                         : may_be_reversed(early->placed, late->placed);
  return (early->writes || late->writes) && is_in_doubt && are_same == are_constant;
}

static Tracks follow_all(Builder *b, const Body *body, Value lo, Value hi) {
  Map sure_loads = find_sure_loads(body);
  Tracks tracks = {0};
  EACH_BODY_INSTRUCTION (access, body, 0, body->nodes.count)
    if (is_plain_access(access))
      follow((Sampler){b, body, &sure_loads, .ways = 1}, lo, hi, access, &tracks);
  return tracks;
}

static bool is_sampled_exactly(const Body *body, Value value, int *budget) {
  if (!LLVMIsAInstruction(value) || value == body->index)
    return true;
  if (--*budget < 0 || LLVMIsAPHINode(value) || LLVMIsASelectInst(value) ||
      llvm_reads_memory(value) || !llvm_is_speculatable(value))
    return false;
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    if (!is_sampled_exactly(body, LLVMGetOperand(value, i), budget))
      return false;
  return true;
}

bool is_known_ahead(const Body *body, Value access) {
  int budget = MAX_ADDRESS_OPERATIONS;
  return is_plain_access(access) && body_is_surely_linear(body, accessed_pointer(access)) &&
         is_sampled_exactly(body, accessed_pointer(access), &budget);
}

// Whether the load may read what the store writes, in its own iteration or an earlier one.
static Value may_cross(Builder *b, const Body *body, Crossing crossing, Value lo, Value hi,
                       Value width) {
  Tracks both = {0};
  follow((Sampler){b, body, .ways = 1}, lo, hi, crossing.load, &both);
  follow((Sampler){b, body, .ways = 1}, lo, hi, crossing.store, &both);
  Value zero = ir_int(b->i64, 0), at_once = reaches(b, &both.items[0], &both.items[1], zero, zero);
  return build_or(b, at_once, may_meet(b, &both.items[0], &both.items[1], width));
}

static Value build_record_test(Builder *b, const Body *body, Value lo, Value hi, Value width) {
  Value overlaps = NULL;
  EACH_BODY_INSTRUCTION (store, body, 0, body->nodes.count) {
    if (!LLVMIsAStoreInst(store) || !is_known_ahead(body, store))
      continue;
    Crossings crossings = record_crossings(body, store);
    VEC_EACH (crossing, &crossings) {
      Value meets = may_cross(b, body, *crossing, lo, hi, width);
      overlaps = overlaps ? build_or(b, overlaps, meets) : meets;
    }
  }
  return overlaps;
}

Value build_overlap_test(Builder *b, const Body *body, const Plan *plan, Value lo, Value hi) {
  Value width = ir_int(b->i64, plan->strip ? plan->strip : (int64_t)plan->lanes * plan->parts);
  Value overlaps = plan->is_scalable ? NULL : build_record_test(b, body, lo, hi, width);
  Tracks tracks = body_is_simd(body) ? follow_all(b, body, lo, hi) : (Tracks){0};
  int pairs = 0;
  VEC_EACH (late, &tracks)
    for (const Track *early = tracks.items; early < late; early++)
      if (needs_test(early, late)) {
        if (pairs++ == MAX_PAIRS)
          return ir_int(b->i1, -1);
        Value meets = may_meet(b, early, late, width);
        overlaps = overlaps ? build_or(b, overlaps, meets) : meets;
      }
  return overlaps;
}

static bool keeps_steps_even(const Body *body, Value value) {
  switch (ir_opcode(value)) {
  case LLVMMul:
    return body_is_uniform(body, LLVMGetOperand(value, 0)) ||
           body_is_uniform(body, LLVMGetOperand(value, 1));
  case LLVMShl:
    return body_is_uniform(body, LLVMGetOperand(value, 1));
  case LLVMAdd:
  case LLVMSub:
  case LLVMGetElementPtr:
    return true;
  default:
    return body_shape(body, value).kind == SHAPE_LINEAR &&
           (body_is_surely_linear(body, value) || LLVMIsACastInst(value));
  }
}

// Whether the tracks through `value` are all that it may take. Multiplies `ways` by their number.
static bool is_foreseen(const Body *body, const Map *sure_loads, Value value, int *ways,
                        int *budget) {
  if (!LLVMIsAInstruction(value) || value == body->index || map_get(sure_loads, value))
    return true;
  int first = LLVMIsASelectInst(value) != NULL, count = LLVMGetNumOperands(value);
  const Node *node = map_get(&body->node_of, LLVMGetInstructionParent(value));
  bool is_followed = first || LLVMIsAPHINode(value)
                         ? (first || !node->latch) && (*ways *= count - first) <= MAX_WAYS
                         : !llvm_reads_memory(value) && llvm_is_speculatable(value) &&
                               keeps_steps_even(body, value);
  for (int i = first; is_followed && i < count; i++)
    is_followed =
        --*budget > 0 && is_foreseen(body, sure_loads, LLVMGetOperand(value, i), ways, budget);
  return is_followed;
}

typedef struct Suspect {
  Value access;
  Placed placed;
  bool is_foreseen;
} Suspect;

static bool may_clash(Evolution *evolution, Value store, Value other) {
  return LLVMIsAStoreInst(store) &&
         evolution_may_touch(evolution, store, true, other, accessed_pointer(other));
}

static bool is_private(Arena *arena, Value access) {
  Values objects = underlying_objects(arena, accessed_pointer(access));
  return objects.count == 1 && LLVMIsAAllocaInst(objects.items[0]);
}

const char *overlap_obstacle(PassContext *context, const Body *body, Value *at) {
  Map sure_loads = find_sure_loads(body);
  VEC(Suspect) suspects = {0};
  EACH_BODY_INSTRUCTION (access, body, 0, body->nodes.count) {
    int ways = 1, budget = 4 * MAX_ADDRESS_OPERATIONS;
    if (is_plain_access(access) && !is_private(body->arena, access))
      VEC_PUSH(body->arena, &suspects,
               (Suspect){access, body_place(body, access),
                         is_foreseen(body, &sure_loads, accessed_pointer(access), &ways, &budget)});
  }
  Evolution *evolution = evolution_create(context->host, body->function);
  Value clash = NULL;
  VEC_EACH (late, &suspects)
    for (const Suspect *early = suspects.items; !clash && early < late; early++)
      if (!(early->is_foreseen && late->is_foreseen) &&
          may_be_reversed(early->placed, late->placed) &&
          (may_clash(evolution, early->access, late->access) ||
           may_clash(evolution, late->access, early->access)))
        clash = *at = (early->is_foreseen ? late : early)->access;
  evolution_dispose(evolution);
  return clash
             ? "lanes could reverse two accesses that may meet, and one has an irregular address; "
               "declare the pointers restrict"
             : NULL;
}

// `a[i + 500] = f(a[i])` breaks a simd loop's promise, but no step is wide enough to notice, and a
// chunk must not either. Within one array, only accesses that move together can be told apart.
Value build_chunk_overlap_test(Builder *b, const Body *body, const Node *header, Value lo,
                               Value hi) {
  Tracks tracks = body_is_simd(body) ? follow_all(b, body, lo, hi) : (Tracks){0};
  Value overlaps = ir_int(b->i1, 0);
  int pairs = 0;
  VEC_EACH (late, &tracks)
    for (const Track *early = tracks.items;
         late->writes && early->placed.node->index <= header->latch->index; early++) {
      if (pairs++ == MAX_PAIRS)
        return ir_int(b->i1, -1);
      overlaps = build_or(b, overlaps, may_meet(b, early, late, build_sub(b, hi, lo)));
      if (is_same_object(early->object, late->object))
        overlaps =
            build_or(b, overlaps,
                     build_compare(b, moved(b, early, SECOND), LLVMIntNE, moved(b, late, SECOND)));
    }
  return overlaps;
}
