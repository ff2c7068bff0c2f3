// Estimates the cycles of a statement, to compare ways of running it. On a scalar machine they are
// the model's operations. The figures for a vector unit are those of recent x86 and Arm cores.
#include "passes/tile/plan.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
  USUAL_TRIPS = 128,
  HELD_TRIPS = 48,     // over which a value in a register spreads its load and store
  STREAMED_ROWS = 8,   // that the processor prefetches at once
  LEAST_REUSE = 12,    // that pays for a copy
  CACHE_BANDWIDTH = 24 // bytes a cycle from the second level
};

typedef enum Stride { STRIDE_NONE, STRIDE_UNIT, STRIDE_SHORT, STRIDE_FAR } Stride;

typedef struct OperationCost {
  double scalar, vector, latency; // a vector's is 0 if it runs lane by lane
} OperationCost;

double usual_trips(const Loop *loop) {
  if (loop->is_block)
    return 1;
  return loop->most_trips ? (double)MIN(loop->most_trips, USUAL_TRIPS) : USUAL_TRIPS;
}

double instances_of(const Statement *statement, int outer) {
  double instances = 1;
  for (const Loop *loop = statement->loop; loop->depth > outer; loop = loop->parent)
    instances *= usual_trips(loop);
  return instances;
}

static bool is_library_intrinsic(Value call) {
  static const char *const prefixes[] = {"llvm.exp",  "llvm.log",  "llvm.pow",
                                         "llvm.sin",  "llvm.cos",  "llvm.tan",
                                         "llvm.asin", "llvm.acos", "llvm.atan"};
  for (int i = 0; i < COUNT_OF(prefixes); i++)
    if (ir_calls_prefix(call, prefixes[i]))
      return true;
  return false;
}

static OperationCost operation_cost(const Term *term) {
  LLVMOpcode opcode = term->kind == TERM_OPERATION ? ir_opcode(term->value) : LLVMSelect;
  Value callee = opcode == LLVMCall ? ir_callee(term->value) : NULL;
  if (term->kind < TERM_OPERATION || (callee && ir_calls_prefix(term->value, "__mul")))
    return (OperationCost){0, 0.01, 0};
  if (opcode == LLVMFDiv || (callee && (ir_calls_prefix(term->value, "llvm.sqrt") ||
                                        ir_calls_prefix(term->value, "sqrt"))))
    return (OperationCost){4.5, 9, 14};
  if (opcode >= LLVMUDiv && opcode <= LLVMSRem)
    return (OperationCost){4, 6, 12};
  if (opcode == LLVMFRem ||
      (callee && (!LLVMGetIntrinsicID(callee) || is_library_intrinsic(term->value))))
    return (OperationCost){25, 0, 40};
  bool is_slow = ir_is_floating(term->type) || opcode == LLVMMul || opcode == LLVMFCmp;
  return is_slow ? (OperationCost){0.5, 0.5, 3.5} : (OperationCost){0.3, 0.4, 1};
}

typedef struct Walk {
  Arena arena;
  Map seen;
} Walk;

// `lanes` is 0 on a scalar machine.
static double operation_cycles(Walk *walk, const Term *term, double lanes) {
  if (!term || map_get(&walk->seen, term))
    return 0;
  map_put(&walk->arena, &walk->seen, term, walk);
  OperationCost cost = operation_cost(term);
  double cycles = !lanes                     ? term->kind >= TERM_OPERATION
                  : lanes > 1 && cost.vector ? cost.vector / lanes
                                             : cost.scalar;
  VEC_EACH (operand, &term->operands)
    cycles += operation_cycles(walk, *operand, lanes);
  return cycles;
}

// The longest chain from `start`, or from any read if that is NULL; below 0 if there is none.
static double chain_cycles(Walk *walk, const Term *term, const Access *start) {
  double *longest = map_get(&walk->seen, term);
  if (longest)
    return *longest;
  longest = ARENA_NEW(&walk->arena, double);
  *longest = term->kind == TERM_READ && (!start || term->access == start) ? 0 : -1;
  VEC_EACH (operand, &term->operands) {
    double before = chain_cycles(walk, *operand, start);
    if (before >= 0)
      *longest = MAX(*longest, before + operation_cost(term).latency);
  }
  map_put(&walk->arena, &walk->seen, term, longest);
  return *longest;
}

static double statement_chain(const Statement *statement, const Access *start) {
  Walk walk = {0};
  double cycles = chain_cycles(&walk, statement->value, start);
  arena_free(&walk.arena);
  return MAX(cycles, 0);
}

double recurrence_cycles(const Dependence *dependence) {
  const Statement *source = dependence->source->statement, *target = dependence->target->statement;
  if (dependence->target->is_write || source->number < target->number)
    return 0;
  return MAX(1, statement_chain(target, dependence->target) +
                    (source == target ? 0 : statement_chain(source, NULL)));
}

bool is_reorderable_sum(const Dependence *dependence) {
  const Statement *statement = dependence->source->statement;
  const Term *sum = statement->value;
  if (statement != dependence->target->statement || statement->guard ||
      sum->kind != TERM_OPERATION || !access_same_element(dependence->source, dependence->target))
    return false;
  while (ir_opcode(sum->value) == LLVMTrunc && sum->operands.items[0]->kind == TERM_OPERATION)
    sum = sum->operands.items[0];
  if (ir_is_floating(sum->type))
    return LLVMCanValueUseFastMathFlags(sum->value) &&
           LLVMGetFastMathFlags(sum->value) & LLVMFastMathAllowReassoc;
  LLVMOpcode opcode = ir_opcode(sum->value);
  return opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMSelect || opcode == LLVMCall ||
         (opcode >= LLVMAnd && opcode <= LLVMXor);
}

int statement_lanes(const Plan *plan, const Statement *statement) {
  int bytes = 1;
  VEC_EACH (access, &statement->accesses)
    bytes = MAX(bytes, (*access)->array->element_bytes);
  return MAX(1, plan->target.vector_bits / 8 / MAX(bytes, 2));
}

static const Poly *subscripts_of(const Access *access, const Motion *motion) {
  return motion->tiling ? use_of(motion->tiling, access)->subscripts : access->subscripts;
}

// The one dimension that `loop` moves; -1 for none, and -2 for several.
static int dimension_moved(const Access *access, const Motion *motion, const Loop *loop) {
  int moved = -1;
  for (int i = 0; loop && i < access->array->rank; i++)
    if (poly_has_counter(subscripts_of(access, motion)[i], loop))
      moved = moved == -1 ? i : -2;
  return moved;
}

// `unit` is the contiguous dimension of a view, or -1 for main memory.
static Stride stride_along(const Access *access, const Motion *motion, const Loop *loop, int unit) {
  const Array *array = access->array;
  int moved = dimension_moved(access, motion, loop);
  int64_t pitch = array->element_bytes;
  if (moved == -1)
    return STRIDE_NONE;
  bool has_edges = access->edges.count && (!motion->tiling || motion->kernel == KERNEL_GENERAL);
  if (has_edges && loop == motion->vector &&
      (moved < 0 || !poly_equal(access->exact[moved], access->subscripts[moved])))
    return STRIDE_FAR;
  if (moved < array->tables && unit < 0)
    return STRIDE_FAR;
  if (moved < 0 ||
      (unit >= 0 ? moved != unit
                 : !array_is_variable(array) && !poly_is_constant(array->pitches[moved], &pitch)))
    return STRIDE_FAR;
  int64_t elements =
      llabs(poly_factor(subscripts_of(access, motion)[moved], loop)) * pitch / array->element_bytes;
  return elements == 1 ? STRIDE_UNIT : elements <= 4 ? STRIDE_SHORT : STRIDE_FAR;
}

bool is_held_in_register(const Access *access, const Motion *motion) {
  if (array_is_variable(access->array) &&
      (!motion->tiling || use_of(motion->tiling, access)->part->is_local))
    return true;
  // One that the loop may never touch cannot be loaded ahead.
  bool is_sure = array_is_variable(access->array);
  VEC_EACH (other, &access->statement->accesses)
    is_sure |= (*other)->is_certain && access_same_element(*other, access);
  return is_sure && motion->innermost && dimension_moved(access, motion, motion->innermost) == -1;
}

static bool is_reused(const Tiling *tiling, const PartPlan *part) {
  for (int axis = 0; axis < tiling->depth; axis++)
    if (!part_moves_along(part, axis) && usual_trips(&tiling->axes[axis]) >= LEAST_REUSE)
      return true;
  return false;
}

static bool may_pack(const Motion *motion, const PartPlan *part) {
  bool is_array_written = false;
  VEC_EACH (other, &motion->tiling->parts)
    is_array_written |= (*other)->array == part->array && (*other)->is_written;
  return part->can_copy &&
         (!is_array_written || part->is_written || motion->kernel == KERNEL_REGULAR);
}

// Such a copy is made anew for each box, so it pays only by turning rows into lanes.
bool is_copied_once(const Tiling *tiling, const PartPlan *part) {
  return !part->is_scratch && (part->is_written || !is_reused(tiling, part));
}

static bool can_be_turned(const Tiling *tiling, const PartPlan *part) {
  bool walks_rows = false;
  for (int axis = 0; axis < tiling->depth; axis++)
    walks_rows |= abs(part->factors[part->array->rank - 1][axis]) == 1 &&
                  usual_trips(&tiling->axes[axis]) >= LEAST_REUSE;
  return walks_rows && part->array->rank > 1 && part->array->element_bytes >= 4;
}

static int best_unit(const Access *access, const Motion *motion) {
  const Loop *loops[] = {motion->vector, motion->innermost, motion->jam};
  for (int i = 0; i < COUNT_OF(loops); i++) {
    int moved = dimension_moved(access, motion, loops[i]);
    if (moved != -1)
      return moved < 0 ? access->array->rank - 1 : moved;
  }
  return access->array->rank - 1;
}

int wanted_unit(const Plan *plan, const Access *access, const Motion *motion) {
  const PartPlan *part = motion->tiling ? use_of(motion->tiling, access)->part : NULL;
  if (!part || part->index < 0)
    return -1;
  if (plan->target.has_chip)
    return part->can_copy ? access->array->rank - 1 : -1;
  int unit = part->unit >= 0 ? part->unit : best_unit(access, motion);
  if (part->is_scratch)
    return unit;
  if (!may_pack(motion, part) || is_held_in_register(access, motion))
    return -1;
  if (is_copied_once(motion->tiling, part) && part->unit < 0 &&
      (stride_along(access, motion, motion->vector, -1) != STRIDE_FAR ||
       !can_be_turned(motion->tiling, part)))
    return -1;
  if (part->is_written && part->unit >= 0)
    return unit;
  if (stride_along(access, motion, motion->vector, -1) > STRIDE_UNIT)
    return stride_along(access, motion, motion->vector, unit) == STRIDE_UNIT ? unit : -1;
  if (stride_along(access, motion, motion->innermost, -1) != STRIDE_FAR)
    return -1;
  // Rows that are already contiguous are only brought closer together.
  bool is_contiguous = stride_along(access, motion, motion->jam, -1) == STRIDE_UNIT;
  return is_contiguous && part->unit < 0 && dimension_moved(access, motion, motion->vector) == -1
             ? access->array->rank - 1
             : unit;
}

bool streams_across_rows(const Access *access, const Motion *motion) {
  return motion->tiling && motion->vector && !array_is_variable(access->array) &&
         stride_along(access, motion, motion->vector, -1) != STRIDE_FAR &&
         !is_reused(motion->tiling, use_of(motion->tiling, access)->part) &&
         stride_along(access, motion, motion->vector, -1) != STRIDE_NONE &&
         stride_along(access, motion, motion->innermost, -1) == STRIDE_FAR;
}

// Whether the two lie in one row, the second `*distance` further on.
static bool are_in_row(const Access *first, const Access *second, int64_t *distance) {
  int last = first->array->rank - 1;
  bool is_near = first->array == second->array && last >= 0;
  for (int i = 0; is_near && i < last; i++)
    is_near = poly_equal(first->subscripts[i], second->subscripts[i]);
  Arena arena = {0};
  is_near =
      is_near && poly_distance(&arena, second->subscripts[last], first->subscripts[last], distance);
  arena_free(&arena);
  return is_near;
}

// Whether an earlier access of the statement brings in the same cache lines.
static bool follows_neighbour(const Access *access) {
  int64_t distance;
  for (Access *const *other = access->statement->accesses.items; *other != access; other++)
    if (are_in_row(access, *other, &distance))
      return true;
  return false;
}

static bool has_neighbour(const Access *access) {
  int64_t distance;
  VEC_EACH (other, &access->statement->accesses)
    if (are_in_row(access, *other, &distance) && distance == 1)
      return true;
  return false;
}

// The cycles that each part of the processor is busy.
typedef struct Load {
  double arithmetic, issue, fetch;
} Load;

static Load memory_load(const Plan *plan, const Access *access, const Motion *motion,
                        double lanes) {
  int unit = wanted_unit(plan, access, motion);
  Stride across = stride_along(access, motion, motion->vector, unit);
  Stride along = stride_along(access, motion, motion->innermost, unit);
  if (!plan->target.vector_bits)
    return (Load){.issue = 1 + (along == STRIDE_FAR) * (unit >= 0 ? 1 : 20)};
  if (across == STRIDE_NONE && along == STRIDE_NONE && !is_held_in_register(access, motion))
    return (Load){.issue = motion->vector ? 1 / usual_trips(motion->vector) : 0.5};
  double issue = access->is_write ? 1 : 0.5;
  double fetch = (double)access->array->element_bytes / CACHE_BANDWIDTH;
  // A line for each element, unless something walks along it. Without tiles it comes from afar.
  bool walks = across == STRIDE_UNIT || across == STRIDE_SHORT || along == STRIDE_UNIT ||
               along == STRIDE_SHORT ||
               stride_along(access, motion, motion->jam, unit) == STRIDE_UNIT;
  if (!walks)
    fetch = motion->tiling || motion->is_near ? 1.5 : 4;
  // The processor prefetches one long row better than several in turn.
  fetch *= follows_neighbour(access) ? 0 : streams_across_rows(access, motion) ? 1.6 : 1;
  // LLVM keeps what the iteration before has read or written in a register.
  if (!motion->vector && !motion->tiling && !access->is_write && along == STRIDE_UNIT &&
      has_neighbour(access))
    return (Load){0};
  if (!motion->vector)
    return (Load){0, issue, fetch};
  if (across == STRIDE_NONE)
    return (Load){0, issue / lanes / 2, fetch / lanes / 2};
  if (across == STRIDE_FAR)
    return (Load){0.5, 3.5 * issue, fetch};
  return across == STRIDE_UNIT ? (Load){0, issue / lanes, fetch}
                               : (Load){2 / lanes, 3 * issue / lanes, fetch};
}

// The share of a statement's instances that really go to memory for `access`.
static double access_share(const Plan *plan, const Access *access, const Motion *motion,
                           double trips) {
  double share =
      motion->jam && dimension_moved(access, motion, motion->jam) == -1 ? 1.0 / motion->copies : 1;
  share /= motion->broad && dimension_moved(access, motion, motion->broad) == -1 ? BREADTH : 1;
  // Copies share a load that they all make, but each stores for itself.
  if (!is_held_in_register(access, motion) &&
      (access->is_write || (!access->is_certain && !access->edges.count)))
    return 1;
  // See emit_trails.c. Jammed rows read each other's, but for the outer two.
  const Access *write = access->statement->write;
  int64_t distance;
  if (motion->tiling && access != write &&
      use_of(motion->tiling, access)->part == use_of(motion->tiling, write)->part &&
      stride_along(access, motion, motion->innermost, -1) == STRIDE_UNIT)
    return are_in_row(access, write, &distance) ? distance <= 0 : share / motion->copies;
  if (!is_held_in_register(access, motion))
    return share;
  return array_is_variable(access->array) && wanted_unit(plan, access, motion) < 0 ? 0
                                                                                   : share / trips;
}

// The first access of a part pays for transposing it into its view, and back.
static double turning_cycles(const Plan *plan, const Statement *statement, const Motion *motion) {
  static const double cycles_per_byte = 0.05, cycles_per_element = 0.35;
  double cycles = 0;
  for (int i = 0; motion->tiling && i < statement->accesses.count; i++) {
    const Access *access = statement->accesses.items[i];
    const PartPlan *part = use_of(motion->tiling, access)->part;
    if (part->accesses.items[0] == access && is_copied_once(motion->tiling, part) &&
        wanted_unit(plan, access, motion) >= 0)
      cycles += (1 + (part->is_written && part->accesses.count > 1)) *
                (cycles_per_element + cycles_per_byte * part->array->element_bytes);
  }
  return cycles;
}

double statement_cycles(const Plan *plan, const Statement *statement, const Motion *motion) {
  static const double unhidden = 0.3; // of the work beside the busiest part
  double lanes =
      motion->vector ? MIN(statement_lanes(plan, statement), usual_trips(motion->vector)) : 1;
  double trips = HELD_TRIPS;
  VEC_EACH (access, &statement->accesses)
    trips = streams_across_rows(*access, motion) ? STREAMED_ROWS : trips;
  trips = motion->innermost ? MIN(trips, usual_trips(motion->innermost)) : trips;
  Walk walk = {0};
  double width = plan->target.vector_bits ? lanes : 0;
  Load load = {.arithmetic = operation_cycles(&walk, statement->value, width) +
                             operation_cycles(&walk, statement->guard, width)};
  arena_free(&walk.arena);
  VEC_EACH (access, &statement->accesses) {
    double share = access_share(plan, *access, motion, trips);
    Load more = memory_load(plan, *access, motion, lanes);
    load = (Load){load.arithmetic + share * more.arithmetic, load.issue + share * more.issue,
                  load.fetch + share * more.fetch};
  }
  double all = load.arithmetic + load.issue + load.fetch;
  // A block that moves along its rows finds them only once.
  if (motion->broad && stride_along(statement->write, motion, motion->broad, -1) == STRIDE_FAR)
    all += 0.1;
  if (!plan->target.vector_bits)
    return all + 2.0 / motion->copies / (motion->broad ? BREADTH : 1);
  double busiest = MAX(load.arithmetic, MAX(load.issue, load.fetch));
  return turning_cycles(plan, statement, motion) + busiest + unhidden * (all - busiest) +
         (0.1 / lanes +
          (motion->vector && !motion->innermost ? 6 / usual_trips(motion->vector) : 0)) /
             motion->copies;
}

// LLVM unrolls tiny loops, and vectorizes the next one if nothing recurs in it.
double original_cycles(const Plan *plan, const Statement *statement, bool is_near) {
  const Loop *loop = statement->loop;
  while (loop->depth > 1 && loop_is_tiny(loop))
    loop = loop->parent;
  if (!loop->depth)
    return 1;
  for (const Loop *lanes = loop; lanes->depth && plan->target.vector_bits; lanes = lanes->parent)
    if (lanes->is_vp)
      return statement_cycles(plan, statement,
                              &(Motion){lanes, .innermost = loop, .copies = 1, .is_near = is_near});
  double chain = 0;
  VEC_EACH (entry, &plan->dependences) {
    const Dependence *dependence = *entry;
    if (dependence->is_carried && dependence->level == loop->depth - 1 &&
        loop_encloses(loop, dependence->source->statement->loop) && !is_reorderable_sum(dependence))
      chain = MAX(chain, recurrence_cycles(dependence));
  }
  int sharing = 0;
  VEC_EACH (other, &plan->nest->statements)
    sharing += loop_encloses(loop, (*other)->loop);
  double scalar = statement_cycles(plan, statement,
                                   &(Motion){.innermost = loop, .copies = 1, .is_near = is_near});
  if (!plan->target.vector_bits)
    return scalar;
  if (chain)
    return MAX(scalar, chain / sharing);
  return MIN(scalar,
             statement_cycles(plan, statement,
                              &(Motion){loop, .innermost = loop, .copies = 1, .is_near = is_near}));
}
