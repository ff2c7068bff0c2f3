// Estimates the cycles of a statement on a modelled machine with a vector unit. An instruction
// holds its pipe for the time that Hockney's formula gives, and the pipes and the scalar processor
// work side by side, so the busiest of them sets the pace. A stride costs nothing.
#include "config/hockney.h"
#include "passes/tile/costs.h"
#include "passes/uvp/repertoire.h"
#include "runtime/tiles/overheads.h"

#include <math.h>
#include <sys/param.h>

enum {
  COUNTING = 2,        // operations of a loop's iteration
  ISSUE = 2,           // for an instruction and an address or a scalar that it takes
  STRIP = 8,           // for each strip of a VP loop
  ENTRY = 20,          // for each run of one
  EXTENT = 8,          // to check one dimension of an array
  CALL = 15,           // for the tests before a nest
  LIBRARY_CALL = 25,   // the unit leaves it to the scalar processor
  SPARE_REGISTERS = 2, // for what passes from one pipe to the next
};

typedef enum Pipe { ADDER, MULTIPLIER, DIVIDER, LOGIC, MEMORY, PIPES } Pipe;

// For one instance.
typedef struct Tally {
  const Plan *plan;
  const Motion *motion;
  Arena arena;
  Map varies;               // by term
  double uses[PIPES];       // elements of 64 bits
  double waits;             // cycles of the memory pipe
  double starts[PIPES];     // instructions
  double uniform, lanewise; // cycles of the scalar processor: for a vector, and for each lane
} Tally;

static double scalar_operation_cycles(const Figures *figures, const Term *term) {
  double operation = (double)figures->processor.operation;
  if (is_library_call(term))
    return LIBRARY_CALL * operation;
  LLVMOpcode opcode = term->kind == TERM_OPERATION ? ir_opcode(term->value) : LLVMSelect;
  if (!ir_is_floating(term->type) || opcode == LLVMSelect || opcode == LLVMLoad)
    return operation;
  return (double)figures->processor.floating * (1 + ir_is_intrinsic(term->value, "llvm.fmuladd"));
}

static void use_pipe(Tally *t, Pipe pipe, double share, double width) {
  t->uses[pipe] += share * width;
  t->starts[pipe] += share;
}

// The unit goes past the cache, so it waits for memory in each load that is not from the chip.
static void use_memory(Tally *t, double share, int bytes, bool is_packed, bool is_write) {
  const Figures *figures = t->plan->target.figures;
  // Between equals, lanes go along the rows.
  double width = is_packed ? bytes / 8.0 : 1.01;
  use_pipe(t, MEMORY, share,
           MAX(width, (double)(bytes * figures->vector.pipes) / figures->memory.bandwidth));
  t->waits += is_write ? 0 : share * (double)figures->memory.latency;
}

// For scalar code on arrays that outgrow the cache: `share` of its accesses miss.
static void add_misses(Tally *t, double share) {
  const Figures *figures = t->plan->target.figures;
  if (!t->motion->is_near && !t->motion->vector &&
      (!t->motion->tiling || t->plan->target.is_direct))
    t->uniform += share * ((double)figures->memory.latency +
                           (double)figures->cache.line / figures->memory.bandwidth);
}

static void add_vector_operation(Tally *t, const Term *term) {
  const Figures *figures = t->plan->target.figures;
  LLVMOpcode opcode = term->kind == TERM_OPERATION ? ir_opcode(term->value) : LLVMSelect;
  double width = ir_is_kind(term->type, LLVMFloatTypeKind) ? 0.5 : 1;
  bool is_fused = opcode == LLVMCall && ir_is_intrinsic(term->value, "llvm.fmuladd");
  if (is_library_call(term))
    t->lanewise += scalar_operation_cycles(figures, term) + ISSUE * figures->processor.operation;
  else if (is_division(term) && uvp_easy_divisor(figures, term->value))
    use_pipe(t, ADDER, EASY_DIVISION_ADDS, 1);
  else if (is_division(term))
    use_pipe(t, DIVIDER, 1, (double)figures->vector.divide);
  else if (opcode == LLVMLoad)
    use_memory(t, 1, width < 1 ? sizeof(float) : sizeof(double), false, false);
  else if (opcode == LLVMFMul || opcode == LLVMMul || is_fused)
    use_pipe(t, MULTIPLIER, 1, width);
  else
    use_pipe(t, opcode == LLVMSelect || (opcode >= LLVMShl && opcode <= LLVMXor) ? LOGIC : ADDER, 1,
             width);
  if (is_fused)
    use_pipe(t, ADDER, 1, width);
}

static bool access_varies(const Access *access, const Motion *motion) {
  return motion->vector && dimension_moved(access, motion, motion->vector) != -1;
}

// Addresses and the widening of their indices fold into an access.
static bool does_work(const Term *term) {
  LLVMOpcode opcode = term->kind == TERM_OPERATION ? ir_opcode(term->value) : 0;
  return term->kind >= TERM_OPERATION && opcode != LLVMGetElementPtr && opcode != LLVMSExt &&
         opcode != LLVMZExt;
}

static bool answers[] = {false, true};

// Gives whether the term differs between lanes.
static bool add_term(Tally *t, const Term *term) {
  const bool *known = term ? map_get(&t->varies, term) : answers;
  if (known)
    return *known;
  bool varies = term->kind == TERM_READ ? access_varies(term->access, t->motion)
                                        : term->kind == TERM_COUNT && t->motion->vector;
  VEC_EACH (operand, &term->operands)
    varies |= add_term(t, *operand);
  for (int i = 0; term->kind == TERM_READ && i < term->access->edges.count; i++)
    add_term(t, term->access->edges.items[i].term);
  if (does_work(term) && varies)
    add_vector_operation(t, term);
  else if (does_work(term))
    t->uniform += scalar_operation_cycles(t->plan->target.figures, term);
  if (term->kind == TERM_OPERATION && LLVMIsALoadInst(term->value))
    add_misses(t, 0.5);
  map_put(&t->arena, &t->varies, term, &answers[varies]);
  return varies;
}

// Its inputs go through memory to the scalar processor, which does the rest for each lane.
static void add_chain(Tally *t, const Statement *statement, const Terms *inputs) {
  VEC_EACH (input, inputs) {
    add_term(t, *input);
    use_memory(t, 1, sizeof(double), true, true);
    map_put(&t->arena, &t->varies, *input, answers);
  }
  double before = t->uniform;
  add_term(t, statement->value);
  t->lanewise += t->uniform - before +
                 (1.0 + inputs->count) * (double)t->plan->target.figures->processor.operation;
  t->uniform = before;
}

// Whether the next copy of a jammed body reads the same elements through another access.
static bool is_read_by_next_copy(Tally *t, const Access *access) {
  const Motion *motion = t->motion;
  Poly next = poly_shift(&t->arena, poly_of_counter(&t->arena, motion->jam), 1);
  VEC_EACH (other, &access->statement->accesses) {
    bool is_same = *other != access && (*other)->array == access->array && (*other)->is_certain;
    for (int i = 0; is_same && i < access->array->rank; i++)
      is_same = poly_equal(use_of(motion->tiling, access)->subscripts[i],
                           poly_substitute(&t->arena, use_of(motion->tiling, *other)->subscripts[i],
                                           motion->jam, next));
    if (is_same)
      return true;
  }
  return false;
}

static void add_access(Tally *t, const Access *access) {
  const Motion *motion = t->motion;
  double trips = motion->innermost ? usual_trips(motion->innermost) : 1;
  double share = access_share(t->plan, access, motion, trips);
  if (motion->jam && access->array != access->statement->write->array && access->is_certain &&
      share == 1 && is_read_by_next_copy(t, access))
    share /= motion->copies;
  int bytes = access->array->element_bytes;
  const Figures *figures = t->plan->target.figures;
  if (!access_varies(access, motion)) {
    Stride along = stride_along(access, motion, motion->innermost, -1);
    t->uniform += share * (double)figures->processor.operation;
    if (along != STRIDE_NONE && !array_is_variable(access->array))
      add_misses(t,
                 along == STRIDE_FAR ? 1 : (double)bytes / (double)MAX(figures->cache.line, bytes));
    return;
  }
  bool is_packed = stride_along(access, motion, motion->vector, -1) == STRIDE_UNIT;
  if (wanted_unit(t->plan, access, motion) >= 0)
    use_pipe(t, MEMORY, share, is_packed ? bytes / 8.0 : 1);
  else
    use_memory(t, share, bytes, is_packed, access->is_write);
}

// The mean length of the vectors into which a loop is cut. A triangle's rows are half as long.
static double mean_length(const Plan *plan, const Loop *loop) {
  double most = (double)plan->target.figures->vector.length, trips = (double)loop->most_trips;
  double length = trips ? trips / ceil(trips / most) : most;
  bool is_ragged =
      !loop->start || !loop->end || poly_has_counters(loop->start) || poly_has_counters(loop->end);
  return is_ragged ? MAX(length / 2, 1) : length;
}

static double vector_cycles(const Tally *t) {
  static const double unhidden = 0.05; // of the work beside the busiest part
  const Figures *figures = t->plan->target.figures;
  const Motion *motion = t->motion;
  Hockney pipe = hockney_of_pipe(figures);
  double length = mean_length(t->plan, motion->vector), busiest = 0, all = 0, issued = 0;
  for (Pipe i = 0; i < PIPES; i++) {
    double cycles = t->starts[i] * hockney_cycles(pipe, 0) + t->uses[i] * length / pipe.rate;
    cycles = i == MEMORY ? (cycles + t->waits) / (double)figures->vector.ports : cycles;
    busiest = MAX(busiest, cycles);
    all += cycles;
    issued += ISSUE * t->starts[i];
  }
  double strip = STRIP + ENTRY / MAX(1, usual_trips(motion->vector) / length);
  issued += (motion->innermost ? COUNTING + strip / usual_trips(motion->innermost) : strip) /
            motion->copies;
  double scalar = t->uniform + issued * (double)figures->processor.operation;
  double pace = MAX(busiest, scalar);
  return (pace + unhidden * (all + scalar - pace)) / length + t->lanewise;
}

double unit_statement_cycles(const Plan *plan, const Statement *statement, const Motion *motion) {
  Tally t = {plan, .motion = motion};
  Terms inputs = {0};
  if (motion->vector && !access_varies(statement->write, motion) &&
      statement_fold(statement) == FOLD_LAST && find_chain_inputs(&t.arena, statement, &inputs))
    add_chain(&t, statement, &inputs);
  add_term(&t, statement->guard);
  add_term(&t, statement->value);
  VEC_EACH (access, &statement->accesses)
    add_access(&t, *access);
  arena_free(&t.arena);
  // A lookup's index is searched for its least and its greatest value.
  VEC_EACH (lookup, &plan->nest->lookups)
    if (lookup->statement == statement && lookup->is_measured)
      t.lanewise += 2.0 / (double)plan->target.figures->vector.pipes;
  if (motion->vector)
    return vector_cycles(&t);
  return t.uniform + COUNTING * (double)plan->target.figures->processor.operation;
}

// Short vectors also wait for the scalar processor.
double unit_half_length(const Plan *plan) {
  const Figures *figures = plan->target.figures;
  Hockney pipe = hockney_of_pipe(figures);
  double fixed = hockney_cycles(pipe, 0) +
                 (double)(figures->memory.latency + STRIP * figures->processor.operation);
  return hockney_of_line(fixed, MAX(1 / pipe.rate, sizeof(double) / figures->memory.bandwidth))
      .half;
}

double unit_least_length(const Plan *plan, double gain) {
  double half = unit_half_length(plan), length = (double)plan->target.figures->vector.length;
  Hockney vector = {gain * (half + length) / length, half};
  return MIN(hockney_crossover(vector, hockney_of_line(0, 1)), length);
}

int unit_room_for_sums(const Plan *plan) {
  return (int)plan->target.figures->vector.registers - SPARE_REGISTERS;
}

double unit_crossover(const Plan *plan, double written, double staged) {
  const Figures *figures = plan->target.figures;
  double operations = CALL + ENTRY * (1 + 2 * plan->nest->lookups.count);
  VEC_EACH (array, &plan->nest->arrays)
    operations += array_is_variable(*array)  ? 0
                  : is_checked_in_line(plan) ? EXTENT * (*array)->rank
                                             : OVERHEAD_SPAN + 2 * EXTENT;
  double fixed = operations * (double)figures->processor.operation;
  return hockney_crossover(
      hockney_of_line(fixed + hockney_cycles(hockney_of_pipe(figures), 0), staged),
      hockney_of_line(0, written));
}
