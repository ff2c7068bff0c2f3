// Tells the model which loop nest is running. A nest is an outermost loop; code outside the nests
// of its own function belongs to the nest that called it.
#include "passes/lower/lowering.h"

#include "passes/ir/flow.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

typedef struct Nest {
  FlowLoop *loop;
  Values arrays; // their names, as constants
  Map listed;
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

static void list_arrays(Lowering *lowering, Nest *nest, Block block) {
  EACH_INSTRUCTION (instruction, block) {
    Names *names = map_get_text(&lowering->arrays, ir_place(lowering->arena, instruction));
    for (int i = 0; names && i < names->count; i++) {
      Value name = lowering_text(lowering, names->items[i]);
      if (!map_get(&nest->listed, name))
        VEC_PUSH(lowering->arena, &nest->arrays, name);
      map_put(lowering->arena, &nest->listed, name, name);
    }
  }
}

// Laid out as the runtime's Nest.
static Value describe(Lowering *lowering, Nest *nest, Value function) {
  Builder *b = lowering->b;
  Value null = LLVMConstNull(b->pointer);
  VEC_PUSH(lowering->arena, &nest->arrays, null);
  Value arrays = LLVMConstArray2(b->pointer, nest->arrays.items, nest->arrays.count);
  SourceLocation location = loop_location(lowering, nest->loop);
  Value fields[] = {lowering_text(lowering, location.file),
                    lowering_text(lowering, ir_name(function)),
                    lowering_private_global(lowering, "pagelane.arrays", arrays),
                    ir_int(b->i64, location.line), null};
  Value global = lowering_private_global(
      lowering, "pagelane.nest",
      LLVMConstStructInContext(b->context, fields, COUNT_OF(fields), false));
  LLVMSetGlobalConstant(global, false);
  return global;
}

// Maps each outermost loop to its description.
static Map describe_nests(Lowering *lowering, Flow *flow, Value function) {
  Map nests = {0}, descriptions = {0};
  VEC(Nest *) in_order = {0};
  EACH_BLOCK (block, function) {
    FlowLoop *loop = outermost_loop(flow, block);
    if (!loop)
      continue;
    Nest *nest = map_get(&nests, loop);
    if (!nest) {
      nest = ARENA_NEW(lowering->arena, Nest);
      nest->loop = loop;
      map_put(lowering->arena, &nests, loop, nest);
      VEC_PUSH(lowering->arena, &in_order, nest);
    }
    list_arrays(lowering, nest, block);
  }
  VEC_EACH (nest, &in_order)
    map_put(lowering->arena, &descriptions, (*nest)->loop, describe(lowering, *nest, function));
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

void instrument_nests(Lowering *lowering, Value function) {
  if (is_generated(function))
    return;
  Builder *b = lowering->b;
  Flow *flow = flow_create(function);
  Map descriptions = describe_nests(lowering, flow, function);
  if (descriptions.count) {
    build_at_start(b, LLVMGetEntryBasicBlock(function));
    Value running = lowering_variable(lowering, "__pagelane_model_nest", b->pointer);
    Value callers = LLVMBuildLoad2(b->llvm, b->pointer, running, "");
    EACH_BLOCK (block, function)
      if (changes_nest(lowering, flow, block)) {
        FlowLoop *loop = outermost_loop(flow, block);
        build_at_start(b, block);
        build_call(b, "__pagelane_model_enter", b->void_type,
                   VALUES(loop ? map_get(&descriptions, loop) : callers));
      }
  }
  flow_dispose(flow);
}
