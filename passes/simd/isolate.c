// Brings simd loops from clang's form, where every variable is in memory, to one in which all that
// an iteration hands to the next is a phi. No clause survives in IR, but the order of declarations
// tells a clause's copies from the program's own variables: they follow clang's counter.
#include "passes/fortran/fortran.h"
#include "passes/ir/utilities.h"
#include "passes/simd/simd_loop.h"
#include "passes/vectorize/body.h"
#include "passes/vectorize/vector_abi.h"

enum { MAX_INLINE_ROUNDS = 8, MAX_SPLIT_BYTES = 512 };
enum { SMALL_CALLEE = 100, MAX_INLINED = 12000 }; // instructions, before any optimization

// Twice, for variables that are reached through references. Instcombine would blur the updates.
static const char simplify[] = "sroa<modify-cfg>,early-cse<memssa>,simplifycfg,sroa<modify-cfg>,"
                               "early-cse<memssa>,simplifycfg,adce,loop-simplify";

// A variable that SROA makes may get the address of one that it has deleted, but not its tag.
static unsigned tag_kind(Value local) {
  return ir_metadata_kind(LLVMGetValueContext(local), "pagelane.declared");
}

bool is_outer_local(const SimdLoop *loop, Value local) {
  return map_get(&loop->outer_locals, local) && LLVMGetMetadata(local, tag_kind(local));
}

static bool is_lifetime(Value instruction) {
  return ir_is_intrinsic(instruction, "llvm.lifetime.start") ||
         ir_is_intrinsic(instruction, "llvm.lifetime.end");
}

bool is_private_local(const SimdLoop *loop, Value local) {
  if (!ir_is_fixed_local(local) || is_outer_local(loop, local))
    return false;
  bool used = false;
  EACH_USE (use, local) {
    if (is_lifetime(LLVMGetUser(use)))
      continue;
    if (!marked_loop_body_has(&loop->blocks, LLVMGetUser(use)))
      return false;
    used = true;
  }
  return used;
}

bool is_shared_copy(const SimdLoop *loop, Value local) {
  return LLVMIsAAllocaInst(local) && !is_outer_local(loop, local) &&
         !is_private_local(loop, local) && !marked_loop_body_has(&loop->blocks, local);
}

static void note_outer_locals(PassContext *context, SimdLoop *loop) {
  LLVMContextRef llvm = context->builder->context;
  Value tag = LLVMMetadataAsValue(llvm, LLVMMDNodeInContext2(llvm, NULL, 0));
  bool passed_variable = false;
  EACH_FUNCTION_INSTRUCTION (local, ir_function_of(loop->variable)) {
    passed_variable |= local == loop->variable;
    for (int i = 0; i < LLVMGetNumOperands(local); i++)
      if (LLVMGetOperand(local, i) == loop->variable)
        return;
    if (LLVMIsAAllocaInst(local) && !(passed_variable && ir_is_fixed_local(local))) {
      map_put(context->arena, &loop->outer_locals, local, local);
      LLVMSetMetadata(local, tag_kind(local), tag);
    }
  }
}

static Value call_scaffolding(Builder *b, const char *name, Type result, Value argument) {
  Value call = build_call(b, name, result, VALUES(argument));
  declare_opaque(ir_callee(call));
  return call;
}

static bool starts_copy(const SimdLoop *loop, Value store) {
  Value local = LLVMGetOperand(store, 1), value = LLVMGetOperand(store, 0);
  while (LLVMIsAGetElementPtrInst(local))
    local = LLVMGetOperand(local, 0);
  return (LLVMIsAConstantInt(value) || LLVMIsAConstantFP(value)) && LLVMIsAAllocaInst(local) &&
         local != loop->variable && !is_outer_local(loop, local);
}

static void wrap_start_values(PassContext *context, Flow *flow, const SimdLoop *loop) {
  for (Block block = loop->preheader; block; block = flow_immediate_dominator(flow, block))
    EACH_INSTRUCTION (store, block)
      if (LLVMIsAStoreInst(store) && starts_copy(loop, store)) {
        Value value = LLVMGetOperand(store, 0);
        build_before(context->builder, store);
        LLVMSetOperand(store, 0,
                       call_scaffolding(context->builder, SIMD_START, LLVMTypeOf(value), value));
      }
}

const char *find_blocks(Arena *arena, SimdLoop *loop) {
  Flow *flow = flow_create(ir_function_of(loop->marker));
  const char *obstacle = marked_loop_find(arena, flow, loop->marker, &loop->blocks);
  flow_dispose(flow);
  return obstacle;
}

// Such as the constructor of an iterator, which would keep that in memory.
static void add_calls_on_copies(Arena *arena, const SimdLoop *loop, Values *calls) {
  Map seen = {0};
  Values locals = locals_used_in_body(arena, &loop->blocks);
  VEC_EACH (local, &locals)
    EACH_USE (use, *local) {
      Value call = LLVMGetUser(use);
      if (is_outer_local(loop, *local) || !ir_callee(call) || map_get(&seen, call) ||
          marked_loop_body_has(&loop->blocks, call))
        continue;
      map_put(arena, &seen, call, call);
      VEC_PUSH(arena, calls, call);
    }
}

static bool inline_round(Arena *arena, SimdLoop *loop) {
  Values calls = {0};
  EACH_LOOP_INSTRUCTION (call, loop)
    if (ir_callee(call)) {
      VEC_PUSH(arena, &calls, call);
      if (LLVMIsAInvokeInst(call) && calls_declared_simd(arena, call))
        ir_call_add_attribute(call, "nounwind");                    // OpenMP forbids it to throw
      loop->is_ordered |= ir_calls_prefix(call, "__captured_stmt"); // clang's name for the region
    }
  add_calls_on_copies(arena, loop, &calls);
  bool inlined = false;
  VEC_EACH (call, &calls) {
    int size = ir_instruction_count(ir_callee(*call));
    if (loop->inlined + size <= MAX_INLINED && may_inline(*call) && llvm_inline_call(*call)) {
      loop->inlined += size;
      loop->has_large_callee |= size > SMALL_CALLEE;
      inlined = true;
    }
  }
  return inlined;
}

static bool has_structs(Type type) {
  return ir_is_kind(type, LLVMArrayTypeKind) ? has_structs(LLVMGetElementType(type))
                                             : ir_is_kind(type, LLVMStructTypeKind);
}

// Says that a private variable holds nothing when an iteration starts, or SROA would carry it.
static void forget_privates(Builder *b, const SimdLoop *loop) {
  EACH_INSTRUCTION (local, LLVMGetEntryBasicBlock(ir_function_of(loop->marker))) {
    if (!is_private_local(loop, local))
      continue;
    EACH_USE (use, local)
      if (!marked_loop_body_has(&loop->blocks, LLVMGetUser(use)))
        LLVMInstructionEraseFromParent(LLVMGetUser(use));
    Type type = LLVMGetAllocatedType(local);
    build_before(b, LLVMGetNextInstruction(loop->marker));
    uint64_t bytes = LLVMABISizeOfType(b->layout, type);
    if (!bytes || bytes > MAX_SPLIT_BYTES)
      continue;
    if (has_structs(type)) // whose padding a store of the type would leave out
      type = LLVMIntTypeInContext(b->context, 8 * bytes);
    LLVMSetAlignment(LLVMBuildStore(b->llvm, LLVMGetUndef(type), local), LLVMGetAlignment(local));
  }
}

static const char *open_body(PassContext *context, SimdLoop *loop) {
  const char *obstacle = find_blocks(context->arena, loop);
  for (int i = 0; !obstacle && i < MAX_INLINE_ROUNDS && inline_round(context->arena, loop); i++)
    obstacle = find_blocks(context->arena, loop);
  if (!obstacle)
    forget_privates(context->builder, loop);
  return obstacle;
}

static void mark_loop(PassContext *context, SimdLoop *loop, int number) {
  Builder *b = context->builder;
  note_outer_locals(context, loop);
  Flow *flow = flow_create(ir_function_of(loop->variable));
  wrap_start_values(context, flow, loop);
  detach_reduction_copies(context, flow, loop);
  localize_conditional_records(context, flow, loop);
  flow_dispose(flow);
  split_into_rows(context, loop);
  build_before(b, LLVMGetFirstInstruction(ir_successor(loop->header, 0)));
  build_located_at(b, simd_loop_place(loop));
  loop->marker = call_scaffolding(b, SIMD_MARKER, b->void_type, ir_int(b->i32, number));
  ir_add_attribute(ir_callee(loop->marker), "noduplicate", 0);
}

// LLVM deletes the markers of loops that never run.
static void find_markers(Value function, SimdLoops *loops) {
  Value marker_function = LLVMGetNamedFunction(LLVMGetGlobalParent(function), SIMD_MARKER);
  VEC_EACH (loop, loops)
    loop->marker = NULL;
  EACH_FUNCTION_INSTRUCTION (call, function)
    if (marker_function && ir_callee(call) == marker_function)
      loops->items[LLVMConstIntGetZExtValue(LLVMGetOperand(call, 0))].marker = call;
}

void isolate_loops(PassContext *context, Value function, SimdLoops *loops) {
  VEC_EACH (loop, loops)
    if (!loop->obstacle)
      mark_loop(context, loop, (int)(loop - loops->items));
  llvm_remove_unreachable_blocks(function);
  find_markers(function, loops);
  VEC_EACH (loop, loops)
    if (loop->marker)
      loop->obstacle = open_body(context, loop);
  fortran_localize(context, function);
  llvm_run_passes(context->host, function, simplify);
  fortran_widen_counters(context, function);
  find_markers(function, loops);
}

void remove_scaffolding(PassContext *context, Value function, const SimdLoops *loops) {
  VEC_EACH (loop, loops)
    if (loop->marker)
      LLVMInstructionEraseFromParent(loop->marker);
  Value start_function = LLVMGetNamedFunction(context->module, SIMD_START);
  EACH_FUNCTION_INSTRUCTION (instruction, function)
    if (LLVMIsAAllocaInst(instruction))
      LLVMSetMetadata(instruction, tag_kind(instruction), NULL);
    else if (start_function && ir_callee(instruction) == start_function)
      ir_replace(instruction, LLVMGetOperand(instruction, 0));
}
