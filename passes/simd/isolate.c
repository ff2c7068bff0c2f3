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

// Positions count the function's instructions.
typedef struct Declaration {
  int position, first_use;
  bool is_fixed;
} Declaration;

bool is_outer_local(const SimdLoop *loop, Value local) {
  const Declaration *own = map_get(loop->declarations, local), *counter = loop->counter_declaration;
  return own && LLVMGetMetadata(local, tag_kind(local)) &&
         own->position < (own->is_fixed ? counter->position : counter->first_use);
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

static const Map *find_declarations(PassContext *context, Value function) {
  LLVMContextRef llvm = context->builder->context;
  Value tag = LLVMMetadataAsValue(llvm, LLVMMDNodeInContext2(llvm, NULL, 0));
  Map *declarations = ARENA_NEW(context->arena, Map);
  int position = 0;
  EACH_FUNCTION_INSTRUCTION (at, function) {
    position++;
    for (int i = 0; i < LLVMGetNumOperands(at); i++) {
      Declaration *used = map_get(declarations, LLVMGetOperand(at, i));
      if (used && !used->first_use)
        used->first_use = position;
    }
    if (!LLVMIsAAllocaInst(at))
      continue;
    Declaration *declaration = ARENA_NEW(context->arena, Declaration);
    *declaration = (Declaration){position, .is_fixed = ir_is_fixed_local(at)};
    map_put(context->arena, declarations, at, declaration);
    LLVMSetMetadata(at, tag_kind(at), tag);
  }
  return declarations;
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
static void forget_privates(PassContext *context, const SimdLoop *loop) {
  Builder *b = context->builder;
  Values locals = locals_used_in_body(context->arena, &loop->blocks);
  VEC_EACH (entry, &locals) {
    Value local = *entry;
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

// Loops take their rounds together, so that one analysis of the function serves all in a round.
static void open_bodies(PassContext *context, Value function, SimdLoops *loops) {
  for (int round = 0, inlined = true; inlined; round++) {
    Flow *flow = flow_create(function);
    VEC_EACH (loop, loops)
      if (loop->marker && !loop->obstacle)
        loop->obstacle = marked_loop_find(context->arena, flow, loop->marker, &loop->blocks);
    flow_dispose(flow);
    inlined = false;
    VEC_EACH (loop, loops)
      if (loop->marker && !loop->obstacle && round < MAX_INLINE_ROUNDS)
        inlined |= inline_round(context->arena, loop);
  }
  VEC_EACH (loop, loops)
    if (loop->marker && !loop->obstacle)
      forget_privates(context, loop);
}

static void prepare_copies(PassContext *context, Value function, SimdLoops *loops) {
  const Map *declarations = find_declarations(context, function);
  Flow *flow = flow_create(function);
  VEC_EACH (loop, loops)
    if (!loop->obstacle) {
      loop->declarations = declarations;
      loop->counter_declaration = map_get(declarations, loop->variable);
      wrap_start_values(context, flow, loop);
    }
  VEC_EACH (loop, loops)
    if (!loop->obstacle) {
      detach_reduction_copies(context, flow, loop);
      localize_conditional_records(context, flow, loop);
    }
  flow_dispose(flow);
}

static void mark_loop(PassContext *context, SimdLoop *loop, int number) {
  Builder *b = context->builder;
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
  prepare_copies(context, function, loops);
  VEC_EACH (loop, loops)
    if (!loop->obstacle)
      mark_loop(context, loop, (int)(loop - loops->items));
  llvm_remove_unreachable_blocks(function);
  find_markers(function, loops);
  open_bodies(context, function, loops);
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
