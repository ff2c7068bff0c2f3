// Tells the model which loop nest is running. A nest is an outermost loop; code outside the nests
// of its own function belongs to the nest that called it. The call of a staged nest stands for its
// loops.
#include "passes/lower/lowering.h"

#include "passes/tile/tile.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

typedef struct Nest {
  SourceLocation location;
  bool is_made;  // by a pass, and so has no statement of its own
  Values arrays; // their names, as constants
  Values spans;  // of the source's nests whose code it holds
  Map listed;    // those, and the staged functions that have been searched
  Map places;    // that have been looked up
} Nest;

static FlowLoop *outermost_loop(Flow *flow, Block block) {
  return loop_outermost(flow_loop_of(flow, block));
}

// Clang notes where a loop statement starts in the metadata of its back edge.
static LLVMMetadataRef statement_location(Builder *b, Value branch) {
  static const char kind[] = "llvm.loop";
  Value node = LLVMGetMetadata(branch, LLVMGetMDKindIDInContext(b->context, kind, strlen(kind)));
  if (!node || LLVMGetMDNodeNumOperands(node) < 2)
    return NULL;
  Value operands[LLVMGetMDNodeNumOperands(node)];
  LLVMGetMDNodeOperands(node, operands);
  LLVMMetadataRef start = operands[1] ? LLVMValueAsMetadata(operands[1]) : NULL;
  return start && LLVMGetMetadataKind(start) == LLVMDILocationMetadataKind ? start : NULL;
}

static LLVMMetadataRef loop_statement(Lowering *lowering, FlowLoop *loop) {
  LLVMMetadataRef found = NULL;
  Blocks predecessors = ir_predecessors(lowering->arena, loop_header(loop));
  VEC_EACH (latch, &predecessors) {
    LLVMMetadataRef start = statement_location(lowering->b, LLVMGetBasicBlockTerminator(*latch));
    if (start && LLVMDIScopeGetFile(LLVMDILocationGetScope(start)) && loop_contains(loop, *latch))
      found = start;
  }
  return found;
}

SourceLocation loop_location(Lowering *lowering, FlowLoop *loop) {
  LLVMMetadataRef start = loop_statement(lowering, loop);
  if (!start)
    return ir_location(lowering->arena, LLVMGetBasicBlockTerminator(loop_header(loop)));
  return ir_location_in(lowering->arena, lowering->b->module, start);
}

static bool is_staged(Lowering *lowering, Value value) {
  return value && LLVMIsAFunction(value) &&
         ir_text_attribute(lowering->arena, value, STAGED_ATTRIBUTE);
}

static bool is_new_to(Lowering *lowering, Nest *nest, Value value) {
  bool is_new = !map_get(&nest->listed, value);
  map_put(lowering->arena, &nest->listed, value, value);
  return is_new;
}

static void list_place(Lowering *lowering, Nest *nest, Value instruction) {
  const char *place = ir_place(lowering->arena, instruction);
  if (map_get_text(&nest->places, place))
    return;
  map_put_text(lowering->arena, &nest->places, place, nest);
  Texts *names = map_get_text(&lowering->arrays, place);
  for (int i = 0; names && i < names->count; i++) {
    Value name = lowering_text(lowering, names->items[i]);
    if (is_new_to(lowering, nest, name))
      VEC_PUSH(lowering->arena, &nest->arrays, name);
  }
  Values spans = spans_around(lowering, ir_location(lowering->arena, instruction));
  VEC_EACH (span, &spans)
    if (is_new_to(lowering, nest, *span))
      VEC_PUSH(lowering->arena, &nest->spans, *span);
}

static void list_contents(Lowering *lowering, Nest *nest, Value instruction) {
  list_place(lowering, nest, instruction);
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
    Value operand = LLVMGetOperand(instruction, i);
    if (is_staged(lowering, operand) && is_new_to(lowering, nest, operand))
      EACH_FUNCTION_INSTRUCTION (inner, operand)
        list_contents(lowering, nest, inner);
  }
}

// A loop that a pass has made belongs to the source's nest whose code it has.
static Value start_of(Lowering *lowering, const Nest *nest) {
  Values spans = nest->location.line ? spans_around(lowering, nest->location) : nest->spans;
  return nest->is_made && spans.count ? spans.items[0] : span_of_line(lowering, nest->location);
}

// Laid out as the runtime's Nest.
static Value describe(Lowering *lowering, Nest *nest, Value function) {
  Value global =
      lowering_record(lowering, "pagelane.nest",
                      VALUES(start_of(lowering, nest), lowering_text(lowering, ir_name(function)),
                             lowering_list(lowering, "pagelane.arrays", nest->arrays),
                             lowering_list(lowering, "pagelane.spans", nest->spans),
                             LLVMConstNull(lowering->b->pointer)));
  LLVMSetGlobalConstant(global, false);
  return global;
}

// Maps each outermost loop to its description.
static Map describe_nests(Lowering *lowering, Flow *flow, Value function) {
  Map nests = {0}, descriptions = {0};
  VEC(FlowLoop *) in_order = {0};
  EACH_BLOCK (block, function) {
    FlowLoop *loop = outermost_loop(flow, block);
    if (!loop)
      continue;
    Nest *nest = map_get(&nests, loop);
    if (!nest) {
      nest = ARENA_NEW(lowering->arena, Nest);
      nest->location = loop_location(lowering, loop);
      nest->is_made = !loop_statement(lowering, loop);
      map_put(lowering->arena, &nests, loop, nest);
      VEC_PUSH(lowering->arena, &in_order, loop);
    }
    EACH_INSTRUCTION (instruction, block)
      list_contents(lowering, nest, instruction);
  }
  VEC_EACH (loop, &in_order)
    map_put(lowering->arena, &descriptions, *loop,
            describe(lowering, map_get(&nests, *loop), function));
  return descriptions;
}

static bool changes_nest(Lowering *lowering, Flow *flow, Block block) {
  Blocks predecessors = ir_predecessors(lowering->arena, block);
  VEC_EACH (predecessor, &predecessors)
    if (outermost_loop(flow, *predecessor) != outermost_loop(flow, block))
      return true;
  return false;
}

static void build_at_start(Builder *b, Block block) {
  Value first = LLVMGetFirstInstruction(block);
  while (LLVMIsAPHINode(first) || LLVMIsALandingPadInst(first))
    first = LLVMGetNextInstruction(first);
  build_before(b, first);
}

// Such as DPC's helpers: the user's lines are elsewhere.
static bool is_generated(Value function) {
  return !LLVMGetSubprogram(function) &&
         LLVMGetNamedMetadataNumOperands(LLVMGetGlobalParent(function), "llvm.dbg.cu");
}

// A streamed loop opens its buffers before it starts.
static bool starts_staged_nest(Lowering *lowering, Value call) {
  return is_staged(lowering, ir_callee(call)) || ir_calls_prefix(call, "__pagelane_streams_open");
}

static Values staged_calls_outside_loops(Lowering *lowering, Flow *flow, Value function) {
  Values calls = {0};
  EACH_FUNCTION_INSTRUCTION (call, function)
    if (LLVMIsACallInst(call) && starts_staged_nest(lowering, call) &&
        !flow_loop_of(flow, LLVMGetInstructionParent(call)))
      VEC_PUSH(lowering->arena, &calls, call);
  return calls;
}

static void enter(Builder *b, Value nest) {
  build_call(b, "__pagelane_model_enter", b->void_type, VALUES(nest));
}

static void enclose_staged_call(Lowering *lowering, Value function, Value call, Value callers) {
  Nest nest = {.location = ir_location(lowering->arena, call)};
  list_contents(lowering, &nest, call);
  build_before(lowering->b, call);
  enter(lowering->b, describe(lowering, &nest, function));
  build_before(lowering->b, LLVMGetNextInstruction(call));
  enter(lowering->b, callers);
}

void instrument_nests(Lowering *lowering, Value function) {
  if (is_generated(function) || is_staged(lowering, function))
    return;
  Builder *b = lowering->b;
  Flow *flow = flow_create(function);
  Map descriptions = describe_nests(lowering, flow, function);
  Values staged_calls = staged_calls_outside_loops(lowering, flow, function);
  if (descriptions.count || staged_calls.count) {
    build_at_start(b, LLVMGetEntryBasicBlock(function));
    Value running = lowering_variable(lowering, "__pagelane_model_nest", b->pointer);
    Value callers = LLVMBuildLoad2(b->llvm, b->pointer, running, "");
    EACH_BLOCK (block, function)
      if (changes_nest(lowering, flow, block)) {
        FlowLoop *loop = outermost_loop(flow, block);
        build_at_start(b, block);
        enter(b, loop ? map_get(&descriptions, loop) : callers);
      }
    VEC_EACH (call, &staged_calls)
      enclose_staged_call(lowering, function, *call, callers);
  }
  flow_dispose(flow);
}
