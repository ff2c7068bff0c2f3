// The rules by which a directive counts as misplaced. Variables are still in memory here.
#include "passes/stage/advice.h"

#include "passes/ir/evolution.h"
#include "passes/ir/report.h"
#include "passes/ir/utilities.h"

#include <inttypes.h>

enum { EXPRESSION_DEPTH_LIMIT = 8 };

#define WARN(at, ...) report(REPORT_WARNING, STAGE_PASS, "Misplaced", at, __VA_ARGS__)

static bool stands_in(FlowLoop *loop, Value instruction) {
  return loop_contains(loop, LLVMGetInstructionParent(instruction));
}

static bool variable_stays(Value variable, FlowLoop *loop) {
  if (!LLVMIsAAllocaInst(variable) || llvm_may_be_captured(variable))
    return false;
  EACH_USE (use, variable) {
    Value user = LLVMGetUser(use);
    if (!LLVMIsALoadInst(user) && (stands_in(loop, user) || LLVMIsAGetElementPtrInst(user)))
      return false;
  }
  return true;
}

static bool stays(Value value, FlowLoop *loop, int depth) {
  if (!LLVMIsAInstruction(value) || !stands_in(loop, value))
    return true;
  if (LLVMIsALoadInst(value))
    return variable_stays(LLVMGetOperand(value, 0), loop);
  if (!depth || LLVMIsAPHINode(value) || llvm_reads_memory(value))
    return false;
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    if (!stays(LLVMGetOperand(value, i), loop, depth - 1))
      return false;
  return true;
}

// Whether `load` starts at one place throughout its loop, and nothing there replaces its part.
static bool repeats_itself(Flow *flow, const Region *region, Value load) {
  FlowLoop *loop = flow_loop_of(flow, LLVMGetInstructionParent(load));
  if (!loop || !stays(LLVMGetOperand(load, LOAD_ARRAY), loop, EXPRESSION_DEPTH_LIMIT))
    return false;
  VEC_EACH (marker, &region->markers)
    if (*marker != load && region_has(region, *marker, KIND(BEGIN) | KIND(LOAD)) &&
        stands_in(loop, *marker))
      return false;
  for (int i = 0; i < marker_rank(load); i++)
    if (!stays(LLVMGetOperand(load, LOAD_RANGES + 2 * i), loop, EXPRESSION_DEPTH_LIMIT))
      return false;
  return true;
}

// The array, or the pointer variable, that an address is taken from.
typedef struct Root {
  Value object;
  bool is_variable;
} Root;

static Root root_of(Value address) {
  while (LLVMIsAGetElementPtrInst(address))
    address = LLVMGetOperand(address, 0);
  return LLVMIsALoadInst(address) ? (Root){LLVMGetOperand(address, 0), true}
                                  : (Root){address, false};
}

bool region_is_named_by(const Region *region, Value instruction) {
  if (!LLVMIsALoadInst(instruction) && !LLVMIsAStoreInst(instruction))
    return false;
  Root root = root_of(LLVMGetOperand(instruction, LLVMIsAStoreInst(instruction) ? 1 : 0));
  VEC_EACH (marker, &region->markers)
    if (region_has(region, *marker, KIND(LOAD))) {
      Value array = LLVMGetOperand(*marker, LOAD_ARRAY);
      Root own = root_of(array);
      // A member shares its root with the other members of its struct.
      bool is_member = LLVMIsAGetElementPtrInst(array) &&
                       ir_is_kind(LLVMGetGEPSourceElementType(array), LLVMStructTypeKind);
      return !is_member && own.object == root.object && own.is_variable == root.is_variable;
    }
  return false;
}

static void advise_on_references(Arena *arena, const Region *region, const Map *loaded) {
  Map open = region_span(arena, region, KIND(BEGIN), KIND(END));
  bool warned_early = false, warned_unstored = region_count(region, KIND(STORE));
  EACH_FUNCTION_INSTRUCTION (at, region->function) {
    if (!map_get(&open, at) || !region_is_named_by(region, at))
      continue;
    if (!map_get(loaded, at) && !warned_early) {
      WARN(at, "this reference to '%s' comes before any 'load', so it goes to main memory",
           region->name);
      warned_early = true;
    } else if (map_get(loaded, at) && LLVMIsAStoreInst(at) && !warned_unstored) {
      WARN(at, "'%s' changes but has no 'store'; it is written back at the next 'load' or 'end'",
           region->name);
      warned_unstored = true;
    }
  }
}

void advise_on_placement(Arena *arena, Flow *flow, const Region *region) {
  const char *name = region->name;
  if (!region_count(region, KIND(LOAD)))
    WARN(region->begin, "no 'load' fills the window of '%s', so it stays in main memory", name);
  Map loaded = region_span(arena, region, KIND(LOAD), KIND(BEGIN) | KIND(END));
  Map unopened = region_span(arena, region, 0, KIND(BEGIN) | KIND_TRANSFER_IN);
  VEC_EACH (entry, &region->markers) {
    Value marker = *entry;
    MarkerKind kind = marker_kind(marker);
    if (region_has(region, marker, KIND_TRANSFER_IN) && map_get(&unopened, marker))
      WARN(marker, "this '%s' can be reached without the 'begin' of '%s', and then does nothing",
           marker_word(marker), name);
    else if (kind == MARKER_STORE && !map_get(&loaded, marker))
      WARN(marker, "no 'load' of '%s' comes before this 'store', so it does nothing", name);
    else if (kind == MARKER_PREFETCH && !region_is_double_buffered(region))
      WARN(marker, "'prefetch' does nothing unless the 'begin' of '%s' has 'buffers(2)'", name);
    else if (kind == MARKER_LOAD && repeats_itself(flow, region, marker))
      WARN(marker,
           "this 'load' of '%s' starts at the same place in every iteration; check its indices, "
           "or move it out of the loop",
           name);
  }
  advise_on_references(arena, region, &loaded);
}

int64_t window_constant_bytes(Value begin, int buffers) {
  int64_t bytes, size, extent;
  if (!ir_constant(LLVMGetOperand(begin, BEGIN_ELEMENT), &bytes))
    return 0;
  bytes *= buffers;
  for (int i = 0; i < marker_rank(begin); i++) {
    if (!ir_constant(marker_dimension(begin, i, DIMENSION_SIZE), &size) || size <= 0)
      return 0;
    if (ir_constant(marker_dimension(begin, i, DIMENSION_EXTENT), &extent) && extent >= 0)
      size = size < extent ? size : extent;
    if (__builtin_mul_overflow(bytes, size, &bytes))
      return INT64_MAX;
  }
  return bytes;
}

bool advise_on_space(PassContext *context, Flow *flow, const Regions *regions) {
  int64_t chip = context->machine->figures.onchip.size;
  int64_t *taken = ARENA_ARRAY(context->arena, int64_t, regions->count);
  bool all_fit = true;
  for (int i = 0; chip && i < regions->count; i++) {
    const Region *region = regions->items[i];
    int64_t bytes = window_constant_bytes(region->begin, 1 + region_is_double_buffered(region));
    if (bytes > chip - taken[i]) {
      report(REPORT_ERROR, STAGE_PASS, "Overflow", region->begin,
             "the window of '%s' overflows the chip: it needs %" PRId64
             " bytes, and %s has %" PRId64 " of its %" PRId64 " free here",
             region->name, bytes, context->machine->name, chip - taken[i], chip);
      all_fit = false;
      continue;
    }
    Map open = region_span(context->arena, region, KIND(BEGIN), KIND(END));
    for (int j = i + 1; j < regions->count; j++) {
      Value later = regions->items[j]->begin;
      if (map_get(&open, later) && flow_dominates(flow, LLVMGetInstructionParent(region->begin),
                                                  LLVMGetInstructionParent(later)))
        taken[j] += bytes;
    }
  }
  return all_fit;
}
