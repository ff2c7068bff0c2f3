// Plans a loop for the µVP. Hockney's model of the body, beside its scalar cost, gives the length
// below which a run stays scalar.
#include "passes/vectorize/strips.h"

#include "config/hockney.h"
#include "config/uvp_timing.h"
#include "passes/ir/evolution.h"
#include "passes/lower/cost.h"
#include "passes/uvp/repertoire.h"
#include "passes/uvp/uvp.h"
#include "passes/vectorize/folds.h"
#include "passes/vectorize/vectorize.h"

enum {
  USUAL_TRIPS = 8,  // of an inner loop
  LONGEST_LANE = 2, // its trips in a divergent loop, over the mean
  // Operations of the scalar processor:
  STRIP_OPERATIONS = 8, // to open the unit, set the length, and go round
  LOOP_OPERATIONS = 2,  // to go round the scalar loop
  LANE_OPERATIONS = 6,  // to go round a loop over lanes, test the mask and put the result
};

static bool feeds_itself(Value phi) {
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    Value next = LLVMGetIncomingValue(phi, i);
    for (int k = 0; LLVMIsAInstruction(next) && k < LLVMGetNumOperands(next); k++)
      if (LLVMGetOperand(next, k) == phi)
        return true;
  }
  return false;
}

static bool needs_transfer(FlowLoop *loop) {
  EACH_PHI (phi, loop_header(loop))
    if (ir_is_floating(LLVMTypeOf(phi)) && feeds_itself(phi))
      return loop_is_innermost(loop) && !loop_has_unroll_hint(loop) && loop_can_copy(loop);
  return false;
}

// Where a result cannot replace its operand, a running sum must be moved back in each trip, which
// takes as long as the addition and cannot chain. Two trips in one pass it to and fro instead.
void strips_unroll_inner_loops(PassContext *context, Value function) {
  if (context->machine->figures.vector.in_place)
    return;
  Blocks headers = {0};
  Evolution *evolution = evolution_create(context->host, function);
  EACH_BLOCK (block, function) {
    FlowLoop *loop = evolution_loop_of(evolution, block);
    if (loop && loop_header(loop) == block && needs_transfer(loop))
      VEC_PUSH(context->arena, &headers, block);
  }
  VEC_EACH (header, &headers) {
    evolution_unroll(evolution, context->host, evolution_loop_of(evolution, *header), 2);
    evolution_dispose(evolution);
    evolution = evolution_create(context->host, function);
  }
  evolution_dispose(evolution);
  llvm_run_passes(context->host, function, "instsimplify,simplifycfg");
}

// Cycles, as a part for any length and a part for each element.
typedef struct Line {
  double fixed, each;
} Line;

typedef struct Estimate {
  const Figures *figures;
  Line pipes[PIPE_CONTROL];
  Line processor, waiting; // its own work beside the unit's, and what nothing overlaps
  double scalar;           // an iteration of the scalar loop
  bool diverges;
} Estimate;

static void add_to_pipe(Estimate *estimate, Value instruction, UvpOpcode opcode, double times) {
  enum { SAMPLE = 1 << 16 };
  const Figures *figures = estimate->figures;
  Type type = is_plain_access(instruction) ? accessed_type(instruction) : LLVMTypeOf(instruction);
  UvpInstruction work = {opcode, .type = is_fold(instruction) ? 64 : uvp_type_of(type)};
  UvpPipe pipe = uvp_facts(opcode)->pipe;
  estimate->processor.fixed += times * 2 * (double)figures->processor.operation;
  times /= pipe == PIPE_MEMORY ? (double)figures->vector.ports : 1;
  int64_t latency = opcode == UVP_VLD ? figures->memory.latency : 0;
  estimate->pipes[pipe].fixed += times * (double)(uvp_startup(figures, &work) + latency);
  estimate->pipes[pipe].each += times * (double)uvp_beats(figures, &work, SAMPLE) / SAMPLE;
}

// `times` is how often a strip runs the instruction, and `share` is the part of the lanes that want
// it.
static void add_instruction(Estimate *estimate, const Body *body, Value instruction, double times,
                            double share) {
  const Figures *figures = estimate->figures;
  double cycles = cost_cycles(figures, instruction) * times;
  estimate->scalar += cycles * share;
  UvpOpcode opcode = is_fold(instruction) ? UVP_VSUM : uvp_opcode_of(instruction);
  if (opcode == UVP_VSUM) // the processor waits for the total, and so for what feeds it
    estimate->waiting.fixed = MAX(estimate->waiting.fixed, (double)(figures->vector.sum_startup +
                                                                    3 * figures->vector.startup));
  if (!body_is_varying(body, instruction) || LLVMIsATerminatorInst(instruction))
    estimate->processor.fixed += cycles;
  else if (uvp_easy_divisor(figures, instruction))
    add_to_pipe(estimate, instruction, UVP_VADD, times * EASY_DIVISION_ADDS);
  else if (opcode && opcode != UVP_VMOV && !LLVMIsAGetElementPtrInst(instruction))
    add_to_pipe(estimate, instruction, opcode, times);
  else if (!opcode && !is_hint(instruction) && !LLVMIsAExtractValueInst(instruction))
    estimate->waiting.each +=
        cycles * share + times * (double)figures->processor.operation *
                             (LANE_OPERATIONS + LLVMGetNumOperands(instruction) - 1);
}

static void add_node(Estimate *estimate, const Body *body, const Node *node) {
  double times = 1, share = 1;
  for (const Node *above = node; above; above = above->parent) {
    if (above->latch && node->index <= above->latch->index)
      times = MIN(times * USUAL_TRIPS, INT32_MAX);
    share *= above->partial ? 0.75 : 1;
  }
  EACH_INSTRUCTION (instruction, node->block)
    add_instruction(estimate, body, instruction, times, share);
  double startup = (double)estimate->figures->vector.startup;
  if (node->partial) // what runs under a mask waits for the comparison and the logic on it
    estimate->waiting.fixed += times * startup;
  if (node->divergent) // each trip waits to hear whether a lane is left
    estimate->waiting.fixed += times * 3 * startup;
  estimate->diverges |= node->divergent;
}

static Estimate estimate_body(const Figures *figures, const Body *body) {
  double operation = (double)figures->processor.operation;
  Estimate estimate = {figures, .processor.fixed = STRIP_OPERATIONS * operation,
                       .scalar = LOOP_OPERATIONS * operation};
  VEC_EACH (node, &body->nodes)
    add_node(&estimate, body, *node);
  return estimate;
}

static double crossover_length(Estimate estimate) {
  Line busiest = estimate.processor;
  for (UvpPipe pipe = 0; pipe < PIPE_CONTROL; pipe++)
    busiest = (Line){MAX(busiest.fixed, estimate.pipes[pipe].fixed),
                     MAX(busiest.each, estimate.pipes[pipe].each)};
  double each = MAX(busiest.each + estimate.waiting.each, 1e-9);
  double fixed = (busiest.fixed + estimate.waiting.fixed) * (estimate.diverges ? LONGEST_LANE : 1);
  return hockney_crossover(hockney_of_line(fixed, each), hockney_of_line(0, estimate.scalar));
}

// A call may return several values.
static bool fits_unit(Type type) {
  if (!ir_is_kind(type, LLVMStructTypeKind))
    return ir_is_kind(type, LLVMVoidTypeKind) || uvp_type_of(type);
  for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
    if (!uvp_type_of(LLVMStructGetTypeAtIndex(type, i)))
      return false;
  return true;
}

static bool has_unit_types(const Body *body, Value instruction) {
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
    Value operand = LLVMGetOperand(instruction, i);
    if (!body_is_uniform(body, operand) && !fits_unit(LLVMTypeOf(operand)))
      return false;
  }
  if (is_plain_access(instruction))
    return uvp_type_of(accessed_type(instruction)) && is_dense(body, accessed_type(instruction));
  return fits_unit(LLVMTypeOf(instruction));
}

const char *plan_strips(PassContext *context, const Body *body, Plan *plan, Value *at) {
  const Figures *figures = &context->machine->figures;
  EACH_BODY_INSTRUCTION (instruction, body, 0, body->nodes.count)
    if (!body_is_uniform(body, instruction) && !is_hint(instruction) &&
        !has_unit_types(body, *at = instruction))
      return "the vector unit lacks this type; use float, double or integers of up to 64 bits";
  *at = NULL;
  int64_t trips = known_trip_count(body), most = plan_lanes_limit(body, figures->vector.length);
  if (most < 2)
    return "its private arrays are too large to have one for each lane; make them smaller";
  Estimate estimate = estimate_body(figures, body);
  double crossover =
      context->options->vectorize == VECTORIZE_ON ? 1 : MAX(crossover_length(estimate), 1);
  if (crossover >= (double)most && estimate.waiting.each == 0)
    return "the vector unit would be slower, as it divides slowly and runs every branch for all "
           "lanes; simplify it, or insist with --vectorize=on";
  if (crossover >= (double)most)
    return "the scalar processor would do too much of it, lane by lane; move that to a loop of its "
           "own, or insist with --vectorize=on";
  if (crossover >= (double)trips)
    return "it is too short to make up for the vector unit's start-up; make it longer";
  *plan = (Plan){.unit = {.bits = 64, .masked_bits = 8, .gathers = true, .divides = true},
                 .is_scalable = true,
                 .strip = (int)MIN(most, trips),
                 .lanes = 1,
                 .parts = 1,
                 .scalar_limit = (int)crossover};
  return NULL;
}

// Optimizations may neither copy a marker nor move it.
static Value build_marker(Builder *b, const char *name, Type result, Value *arguments, int count) {
  enum { OWN_MEMORY = 3 << 2 }; // memory(inaccessiblemem: readwrite)
  Value call = build_call(b, name, result, arguments, count);
  ir_add_attribute(ir_callee(call), "memory", OWN_MEMORY);
  ir_add_attribute(ir_callee(call), "noduplicate", 0);
  ir_add_attribute(ir_callee(call), "nounwind", 0);
  ir_add_attribute(ir_callee(call), "willreturn", 0);
  return call;
}

Value build_unit_test(Builder *b) { return build_marker(b, UNIT_MARKER, b->i1, NULL, 0); }

Value build_strip(Builder *b, Value left, int most) {
  return build_marker(b, STRIP_MARKER, b->i32, VALUES(left, ir_int(b->i32, most)));
}

LaneLoop begin_lanes(Builder *b, Value length, Value mask) {
  LaneLoop lanes = {.before = build_current_block(b)};
  lanes.loop = begin_loop(b, ir_int(b->i64, 0), LLVMBuildZExt(b->llvm, length, b->i64, ""));
  lanes.test = build_current_block(b);
  lanes.skipped =
      begin_if(b, mask ? LLVMBuildExtractElement(b->llvm, mask, lanes.loop.counter, "") : NULL);
  return lanes;
}

// The vector that collects one field of the lanes' results.
typedef struct Collector {
  Value phi, next;
} Collector;

static Collector collect(Builder *b, const LaneLoop *lanes, Value element) {
  Block block = build_current_block(b);
  LLVMPositionBuilderBefore(b->llvm, lanes->loop.counter);
  Value phi = LLVMBuildPhi(b->llvm, LLVMScalableVectorType(LLVMTypeOf(element), 1), "");
  ir_add_incoming(phi, LLVMGetUndef(LLVMTypeOf(phi)), lanes->before);
  build_at_end(b, block);
  return (Collector){phi, LLVMBuildInsertElement(b->llvm, phi, element, lanes->loop.counter, "")};
}

static void close_lanes(Builder *b, const LaneLoop *lanes, Collector *collectors, int count) {
  Block worked = build_current_block(b);
  end_if(b, lanes->skipped);
  for (int i = 0; i < count && lanes->skipped; i++) {
    Value either = LLVMBuildPhi(b->llvm, LLVMTypeOf(collectors[i].phi), "");
    ir_add_incoming(either, collectors[i].next, worked);
    ir_add_incoming(either, collectors[i].phi, lanes->test);
    collectors[i].next = either;
  }
  Block latch = end_loop(b, lanes->loop, ir_int(b->i64, 1));
  for (int i = 0; i < count; i++)
    ir_add_incoming(collectors[i].phi, collectors[i].next, latch);
}

Value end_lanes(Builder *b, const LaneLoop *lanes, Value element, Type type) {
  bool is_tuple = type && ir_is_kind(type, LLVMStructTypeKind);
  int count = is_tuple ? (int)LLVMCountStructElementTypes(type) : type != NULL;
  Collector collectors[count + 1];
  for (int i = 0; i < count; i++)
    collectors[i] =
        collect(b, lanes, is_tuple ? LLVMBuildExtractValue(b->llvm, element, i, "") : element);
  close_lanes(b, lanes, collectors, count);
  Value results = type ? LLVMGetPoison(type) : NULL;
  for (int i = 0; i < count; i++)
    results = is_tuple ? LLVMBuildInsertValue(b->llvm, results, collectors[i].phi, i, "")
                       : collectors[i].phi;
  return results;
}
