// Finds markers, groups them into regions, and follows control flow between them.
#include "passes/stage/markers.h"

#include "passes/ir/evolution.h"
#include "runtime/window/box.h"

#include <string.h>

static const char *const words[] = {
    [MARKER_BEGIN] = "begin", [MARKER_LOAD] = "load", [MARKER_PREFETCH] = "prefetch",
    [MARKER_STORE] = "store", [MARKER_END] = "end",   [MARKER_TILE] = "tile",
    [MARKER_OFF] = "off"};

static MarkerKind kind_of_function(Value function) {
  const char *name = ir_name(function);
  if (strncmp(name, MARKER_PREFIX, strlen(MARKER_PREFIX)) != 0)
    return MARKER_NONE;
  for (int kind = MARKER_BEGIN; kind < COUNT_OF(words); kind++)
    if (!strncmp(name + strlen(MARKER_PREFIX), words[kind], strlen(words[kind])))
      return kind;
  return MARKER_NONE;
}

MarkerKind marker_kind(Value value) {
  Value callee = ir_opcode(value) == LLVMCall ? ir_callee(value) : NULL;
  return callee ? kind_of_function(callee) : MARKER_NONE;
}

const char *marker_word(Value marker) { return words[marker_kind(marker)]; }

int marker_rank(Value marker) {
  bool is_begin = marker_kind(marker) == MARKER_BEGIN;
  int count = (int)LLVMGetNumArgOperands(marker);
  for (int i = 0; i < count; i++)
    if (!ir_is_kind(LLVMTypeOf(LLVMGetOperand(marker, i)),
                    i == LOAD_ARRAY ? LLVMPointerTypeKind : LLVMIntegerTypeKind))
      return 0;
  int listed = count - (is_begin ? BEGIN_DIMENSIONS : LOAD_RANGES);
  int each = is_begin ? DIMENSION_OPERANDS : 2;
  return listed > 0 && listed % each == 0 && listed / each <= BOX_MAX_RANK ? listed / each : 0;
}

Value marker_dimension(Value begin, int dimension, int operand) {
  return LLVMGetOperand(begin, BEGIN_DIMENSIONS + dimension * DIMENSION_OPERANDS + operand);
}

static const char *array_name(Arena *arena, Value begin) {
  Value global = LLVMIsAGlobalVariable(LLVMGetOperand(begin, BEGIN_NAME));
  Value text = global ? LLVMGetInitializer(global) : NULL;
  if (!text || !LLVMIsAConstantDataArray(text) || !LLVMIsConstantString(text))
    return "an array";
  size_t length;
  const char *characters = LLVMGetAsString(text, &length);
  return arena_copy_text(arena, characters, length);
}

static Value id_of(Value instruction) {
  MarkerKind kind = marker_kind(instruction);
  if (!kind || kind > MARKER_END || !LLVMGetNumArgOperands(instruction))
    return NULL;
  return LLVMIsAConstantInt(LLVMGetOperand(instruction, 0));
}

static bool belongs(const Region *region, Value marker) {
  return marker_kind(marker) > MARKER_PREFETCH || marker_rank(marker) == marker_rank(region->begin);
}

Regions regions_of(Arena *arena, Value function, Values *strays) {
  Regions regions = {0};
  Map by_id = {0};
  EACH_FUNCTION_INSTRUCTION (marker, function) {
    Value id = id_of(marker);
    if (!id || marker_kind(marker) != MARKER_BEGIN || !marker_rank(marker) || map_get(&by_id, id))
      continue;
    Region *region = ARENA_NEW(arena, Region);
    *region = (Region){.function = function, .begin = marker, .name = array_name(arena, marker)};
    VEC_PUSH(arena, &regions, region);
    map_put(arena, &by_id, id, region);
  }
  EACH_FUNCTION_INSTRUCTION (marker, function) {
    Region *region = id_of(marker) ? map_get(&by_id, id_of(marker)) : NULL;
    if (region && belongs(region, marker)) {
      VEC_PUSH(arena, &region->markers, marker);
      map_put(arena, &region->members, marker, marker);
    } else if (marker_kind(marker)) {
      VEC_PUSH(arena, strays, marker);
    }
  }
  return regions;
}

bool region_has(const Region *region, Value instruction, unsigned kinds) {
  return map_get(&region->members, instruction) && (kinds >> marker_kind(instruction) & 1);
}

int region_count(const Region *region, unsigned kinds) {
  int count = 0;
  VEC_EACH (marker, &region->markers)
    count += region_has(region, *marker, kinds);
  return count;
}

bool region_is_double_buffered(const Region *region) {
  int64_t buffers;
  return ir_constant(LLVMGetOperand(region->begin, BEGIN_BUFFERS), &buffers) && buffers > 1;
}

Map region_span(Arena *arena, const Region *region, unsigned from, unsigned to) {
  Map span = {0};
  Values work = {0};
  if (!from)
    VEC_PUSH(arena, &work, ir_first_in_function(region->function));
  VEC_EACH (marker, &region->markers)
    if (region_has(region, *marker, from))
      VEC_PUSH(arena, &work, LLVMGetNextInstruction(*marker));
  while (work.count)
    for (Value at = VEC_POP(&work); at && !map_get(&span, at); at = LLVMGetNextInstruction(at)) {
      map_put(arena, &span, at, at);
      if (region_has(region, at, to))
        break;
      for (unsigned i = 0; LLVMIsATerminatorInst(at) && i < LLVMGetNumSuccessors(at); i++)
        VEC_PUSH(arena, &work, LLVMGetFirstInstruction(LLVMGetSuccessor(at, i)));
    }
  return span;
}

Map region_approaches(Arena *arena, const Region *region, unsigned to) {
  Map blocks = {0};
  Values work = {0};
  VEC_EACH (marker, &region->markers)
    if (region_has(region, *marker, to))
      VEC_PUSH(arena, &work, *marker);
  while (work.count) {
    Value at = VEC_POP(&work);
    Block block = LLVMGetInstructionParent(at);
    while (at && !region_has(region, at, KIND(BEGIN)))
      at = LLVMGetPreviousInstruction(at);
    if (at || map_get(&blocks, block))
      continue;
    map_put(arena, &blocks, block, block);
    Blocks predecessors = ir_predecessors(arena, block);
    VEC_EACH (predecessor, &predecessors)
      VEC_PUSH(arena, &work, LLVMGetBasicBlockTerminator(*predecessor));
  }
  return blocks;
}

Value before_return(Value exit) {
  Value previous = LLVMGetPreviousInstruction(exit);
  bool is_tail = previous && LLVMIsACallInst(previous) &&
                 LLVMGetTailCallKind(previous) == LLVMTailCallKindMustTail;
  return is_tail ? previous : exit;
}

static const char held_property[] = "pagelane.stage.held";

static void set_held(FlowLoop *loop, bool held) {
  loop_set_property(loop, held_property, held);
  loop_set_property(loop, "llvm.loop.unroll.disable", held);
}

bool loop_has_marker(FlowLoop *loop) {
  EACH_LOOP_BLOCK (block, loop)
    EACH_INSTRUCTION (instruction, block)
      if (marker_kind(instruction))
        return true;
  return false;
}

void region_hold_nests(Arena *arena, Flow *flow, const Region *region) {
  Map loaded = region_span(arena, region, KIND(LOAD), KIND(END));
  EACH_BLOCK (block, region->function) {
    FlowLoop *loop = flow_loop_of(flow, block);
    if (loop && loop_header(loop) == block && map_get(&loaded, LLVMGetFirstInstruction(block)) &&
        !loop_has_unroll_hint(loop) && !loop_has_marker(loop) &&
        (!loop_parent(loop) || loop_has_marker(loop_parent(loop))))
      set_held(loop, true);
  }
}

void release_nest(FlowLoop *loop) {
  if (loop_has_property(loop, held_property))
    set_held(loop, false);
}

Values functions_with_markers(Arena *arena, LLVMModuleRef module) {
  Map callers = {0};
  EACH_FUNCTION (function, module)
    if (kind_of_function(function))
      EACH_USE (use, function)
        if (marker_kind(LLVMGetUser(use)))
          map_put(arena, &callers, ir_function_of(LLVMGetUser(use)), function);
  Values functions = {0};
  EACH_FUNCTION (function, module)
    if (map_get(&callers, function))
      VEC_PUSH(arena, &functions, function);
  return functions;
}

void markers_drop_declarations(LLVMModuleRef module) {
  EACH_FUNCTION (function, module)
    if (kind_of_function(function))
      ir_drop_unused_declaration(module, ir_name(function));
}
