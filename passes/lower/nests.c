// Tells the model which loop nest is running. A nest is an outermost loop; code outside the nests
// of its own function belongs to the nest that called it. The call of a staged nest stands for its
// loops.
#include "passes/lower/lowering.h"

#include "passes/ir/flow.h"
#include "passes/tile/tile.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

typedef struct Nest {
  SourceLocation location;
  Values arrays; // their names, as constants
  Map listed;    // those, and the staged functions that have been searched
} Nest;

static FlowLoop *outermost_loop(Flow *flow, Block block) {
  FlowLoop *loop = flow_loop_of(flow, block);
  while (loop && loop_parent(loop))
    loop = loop_parent(loop);
  return loop;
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

static SourceLocation loop_location(Lowering *lowering, FlowLoop *loop) {
  Block header = loop_header(loop);
  SourceLocation location = ir_location(lowering->arena, LLVMGetBasicBlockTerminator(header));
  Blocks predecessors = ir_predecessors(lowering->arena, header);
  VEC_EACH (latch, &predecessors) {
    LLVMMetadataRef start = statement_location(lowering->b, LLVMGetBasicBlockTerminator(*latch));
    LLVMMetadataRef file = start ? LLVMDIScopeGetFile(LLVMDILocationGetScope(start)) : NULL;
    if (!file || !loop_contains(loop, *latch))
      continue;
    unsigned length;
    const char *name = LLVMDIFileGetFilename(file, &length);
    location.file = arena_copy_text(lowering->arena, name, length);
    location.line = LLVMDILocationGetLine(start);
  }
  return location;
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

static void list_arrays(Lowering *lowering, Nest *nest, Value instruction) {
  Names *names = map_get_text(&lowering->arrays, ir_place(lowering->arena, instruction));
  for (int i = 0; names && i < names->count; i++) {
    Value name = lowering_text(lowering, names->items[i]);
    if (is_new_to(lowering, nest, name))
      VEC_PUSH(lowering->arena, &nest->arrays, name);
  }
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
    Value operand = LLVMGetOperand(instruction, i);
    if (is_staged(lowering, operand) && is_new_to(lowering, nest, operand))
      EACH_FUNCTION_INSTRUCTION (inner, operand)
        list_arrays(lowering, nest, inner);
  }
}

// Laid out as the runtime's Nest.
static Value describe(Lowering *lowering, Nest *nest, Value function) {
  Builder *b = lowering->b;
  Value null = LLVMConstNull(b->pointer);
  VEC_PUSH(lowering->arena, &nest->arrays, null);
  Value arrays = LLVMConstArray2(b->pointer, nest->arrays.items, nest->arrays.count);
  Value fields[] = {lowering_text(lowering, nest->location.file),
                    lowering_text(lowering, ir_name(function)),
                    ir_private_constant(lowering->b->module, "pagelane.arrays", arrays),
                    ir_int(b->i64, nest->location.line), null};
  Value global =
      ir_private_constant(lowering->b->module, "pagelane.nest",
                          LLVMConstStructInContext(b->context, fields, COUNT_OF(fields), false));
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
      map_put(lowering->arena, &nests, loop, nest);
      VEC_PUSH(lowering->arena, &in_order, loop);
    }
    EACH_INSTRUCTION (instruction, block)
      list_arrays(lowering, nest, instruction);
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

static Values staged_calls_outside_loops(Lowering *lowering, Flow *flow, Value function) {
  Values calls = {0};
  EACH_FUNCTION_INSTRUCTION (call, function)
    if (LLVMIsACallInst(call) && is_staged(lowering, ir_callee(call)) &&
        !flow_loop_of(flow, LLVMGetInstructionParent(call)))
      VEC_PUSH(lowering->arena, &calls, call);
  return calls;
}

static void enter(Builder *b, Value nest) {
  build_call(b, "__pagelane_model_enter", b->void_type, VALUES(nest));
}

static void enclose_staged_call(Lowering *lowering, Value function, Value call, Value callers) {
  Nest nest = {.location = ir_location(lowering->arena, call)};
  list_arrays(lowering, &nest, call);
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
