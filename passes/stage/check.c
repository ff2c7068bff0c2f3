// Prepares markers while the IR still has the shape of the source: reports on them, records `tile`
// and `off` on their nests, and puts an `end` on each way out of a region.
#include "passes/ir/evolution.h"
#include "passes/ir/report.h"
#include "passes/stage/advice.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

// Blocks are in source order, so a nest starts at the next loop header. `after` is left out.
static FlowLoop *next_nest(Flow *flow, Block block, FlowLoop *after) {
  while ((block = LLVMGetNextBasicBlock(block))) {
    FlowLoop *loop = flow_loop_of(flow, block);
    if (loop && loop_header(loop) == block && !(after && loop_contains(after, block)))
      return loop;
  }
  return NULL;
}

// The body of the parallel region that starts between `marker` and `nest`, or NULL.
static Value parallel_body(Value marker, FlowLoop *nest) {
  enum { FORK_BODY = 2 };
  for (Value at = marker; at && !(nest && LLVMGetInstructionParent(at) == loop_header(nest));
       at = ir_next_in_function(at))
    if (ir_calls_prefix(at, "__kmpc_fork_call"))
      return LLVMIsAFunction(LLVMGetOperand(at, FORK_BODY));
  return NULL;
}

// With debug information, clang's body only calls the real one.
static Value unwrapped(Value body) {
  EACH_FUNCTION_INSTRUCTION (call, body)
    if (ir_callee(call) && strstr(ir_name(ir_callee(call)), ".omp_outlined_debug__"))
      return ir_callee(call);
  return body;
}

static LLVMMetadataRef place_of(FlowLoop *loop) {
  return LLVMInstructionGetDebugLoc(LLVMGetBasicBlockTerminator(loop_header(loop)));
}

// One statement of Fortran can become several nests.
static bool share_statement(FlowLoop *first, FlowLoop *other) {
  return ir_is_fortran(LLVMGetGlobalParent(LLVMGetBasicBlockParent(loop_header(first)))) &&
         place_of(first) && place_of(other) &&
         LLVMDILocationGetLine(place_of(first)) == LLVMDILocationGetLine(place_of(other));
}

static void record_on_nests(Arena *arena, Flow *flow, FlowLoop *first, Value marker) {
  int count = (int)LLVMGetNumArgOperands(marker);
  int64_t *sizes = ARENA_ARRAY(arena, int64_t, count);
  const char *fault = first ? NULL : "no loop follows it";
  for (int i = 0; i < count; i++)
    if (!ir_constant(LLVMGetOperand(marker, i), &sizes[i]) || sizes[i] <= 0 || sizes[i] > INT32_MAX)
      fault = "its sizes must be positive constants of 32 bits";
  if (fault) {
    report(REPORT_WARNING, STAGE_PASS, "Misplaced", marker, "'%s' is ignored: %s",
           marker_word(marker), fault);
    return;
  }
  FlowLoop *nest = first;
  do {
    if (marker_kind(marker) == MARKER_OFF)
      loop_set_property(nest, STAGE_OFF_PROPERTY, 1);
    for (int i = 0; i < count; i++)
      loop_set_property(nest, arena_format(arena, STAGE_TILE_PROPERTY "%d", i), (unsigned)sizes[i]);
  } while ((nest = next_nest(flow, loop_header(nest), nest)) && share_statement(first, nest));
}

static void record_on_nest(Arena *arena, Flow *flow, Value marker) {
  FlowLoop *nest = next_nest(flow, LLVMGetInstructionParent(marker), NULL);
  Value body = parallel_body(marker, nest);
  Flow *inside = body && !LLVMIsDeclaration(body) ? flow_create(body = unwrapped(body)) : NULL;
  if (inside)
    nest = next_nest(inside, LLVMGetEntryBasicBlock(body), NULL);
  record_on_nests(arena, inside ? inside : flow, nest, marker);
  flow_dispose(inside);
}

static void settle_stray(Arena *arena, Flow *flow, Value marker) {
  if (marker_kind(marker) >= MARKER_TILE)
    record_on_nest(arena, flow, marker);
  else
    report(REPORT_WARNING, STAGE_PASS, "Misplaced", marker,
           "'%s' is ignored: no matching 'begin' can run before it in this function or parallel "
           "region",
           marker_word(marker));
  LLVMInstructionEraseFromParent(marker);
}

static void add_end(Builder *b, const Region *region, Value before) {
  build_before(b, before);
  build_located_at(b, region->begin);
  build_call(b, MARKER_PREFIX "end", b->void_type, VALUES(LLVMGetOperand(region->begin, 0)));
}

// A way out leads from the region to where none of its directives is to come. An extra `end` is
// harmless, so it may stand in a block that other paths share. If the frontend dropped the `end` as
// dead code, the region lasts until the function returns.
static void end_on_exits(PassContext *context, const Region *region) {
  Arena *arena = context->arena;
  Map open = region_span(arena, region, KIND(BEGIN), KIND(END));
  Map inside = region_approaches(arena, region, ~KIND(BEGIN));
  Map ended = {0};
  bool has_end = region_count(region, KIND(END));
  EACH_BLOCK (block, region->function) {
    Value last = LLVMGetBasicBlockTerminator(block);
    if (!map_get(&open, last))
      continue;
    if (!has_end && LLVMIsAReturnInst(last))
      add_end(context->builder, region, before_return(last));
    if (!has_end || (!map_get(&inside, block) && block != LLVMGetInstructionParent(region->begin)))
      continue;
    for (int i = 0; i < ir_successor_count(block); i++) {
      Block next = ir_successor(block, i);
      if (!map_get(&inside, next) && !map_get(&ended, next))
        add_end(context->builder, region, llvm_first_insertion_point(next));
      map_put(arena, &ended, next, next);
    }
  }
}

// Optimization must keep each id a constant, and need not fear for the array.
static void describe_to_optimizer(Builder *b, Value marker) {
  Value callee = ir_callee(marker);
  ir_add_attribute(callee, "nomerge", 0);
  ir_add_attribute(callee, "nounwind", 0);
  ir_add_attribute(callee, "nofree", 0);
  if (marker_kind(marker) == MARKER_LOAD || marker_kind(marker) == MARKER_PREFETCH) {
    unsigned captures = LLVMGetEnumAttributeKindForName("captures", strlen("captures"));
    LLVMAddCallSiteAttribute(marker, LOAD_ARRAY + 1,
                             LLVMCreateEnumAttribute(b->context, captures, 0));
  }
}

// Whether every part is one run of bytes, whatever the sizes turn out to be. A Fortran array whose
// pitch is unknown is nearly always contiguous.
static bool is_contiguous(Value begin) {
  int fastest = marker_rank(begin) - 1;
  int64_t value;
  for (int i = 0; i < fastest; i++)
    if (!ir_constant(marker_dimension(begin, i, DIMENSION_SIZE), &value) || value != 1)
      return false;
  Value pitch = marker_dimension(begin, fastest, DIMENSION_PITCH);
  return ir_constant(marker_dimension(begin, fastest, DIMENSION_GAP), &value) && !value &&
         (pitch == LLVMGetOperand(begin, BEGIN_ELEMENT) || !LLVMIsConstant(pitch));
}

// Without on-chip memory, all that a window can do for a CPU is to pack scattered data.
static bool windows_are_wanted(PassContext *context, const Region *region) {
  if (options_stage(context->options, context->level) == STAGE_OFF)
    return false;
  const Machine *machine = context->machine;
  if (machine->figures.onchip.size || (!machine->modelled && !is_contiguous(region->begin)))
    return true;
  if (machine->modelled)
    report(REPORT_MISSED, STAGE_PASS, "NoChip", region->begin,
           "%s: stays in main memory, since %s has no on-chip memory", region->name, machine->name);
  else
    report(REPORT_PASSED, STAGE_PASS, "InPlace", region->begin,
           "%s: used in place, since its parts are contiguous and %s has only caches", region->name,
           machine->name);
  return false;
}

// Tiles of its own would only push the user's window off the chip.
static void keep_tiles_away(Arena *arena, Flow *flow, const Region *region) {
  Map loaded = region_span(arena, region, KIND(LOAD), KIND(END));
  EACH_FUNCTION_INSTRUCTION (at, region->function)
    if (map_get(&loaded, at) && region_is_named_by(region, at))
      for (FlowLoop *loop = flow_loop_of(flow, LLVMGetInstructionParent(at));
           loop && map_get(&loaded, LLVMGetFirstInstruction(loop_header(loop)));
           loop = loop_parent(loop))
        if (!loop_has_marker(loop))
          loop_set_property(loop, STAGE_OFF_PROPERTY, 1);
}

static void check_function(PassContext *context, Value function) {
  Arena *arena = context->arena;
  Values strays = {0};
  Regions regions = regions_of(arena, function, &strays);
  Flow *flow = flow_create(function);
  VEC_EACH (region, &regions)
    advise_on_placement(arena, flow, *region);
  VEC_EACH (marker, &strays)
    settle_stray(arena, flow, *marker);
  VEC_EACH (region, &regions)
    end_on_exits(context, *region);
  regions = regions_of(arena, function, &strays);
  bool all_fit = advise_on_space(context, flow, &regions);
  VEC_EACH (region, &regions) {
    bool wanted = all_fit && windows_are_wanted(context, *region);
    if (wanted)
      region_hold_nests(arena, flow, *region);
    if (wanted && context->machine->figures.onchip.size && !machine_has_unit(context->machine))
      keep_tiles_away(arena, flow, *region);
    VEC_EACH (marker, &(*region)->markers)
      if (wanted)
        describe_to_optimizer(context->builder, *marker);
      else
        LLVMInstructionEraseFromParent(*marker);
  }
  flow_dispose(flow);
}

bool stage_check(PassContext *context) {
  Values functions = functions_with_markers(context->arena, context->module);
  VEC_EACH (function, &functions)
    check_function(context, *function);
  markers_drop_declarations(context->module);
  return functions.count;
}
