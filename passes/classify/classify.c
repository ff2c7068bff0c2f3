// Works on a copy of each function, in which variables become values but no access is optimized
// away, so that the remarks speak of the nest as it was written.
#include "passes/classify/classify.h"

#include "passes/classify/pattern.h"
#include "passes/fortran/fortran.h"
#include "passes/ir/names.h"
#include "passes/ir/report.h"
#include "passes/ir/utilities.h"
#include "passes/stage/stage.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>
#include <sys/param.h>

enum { MAX_HELPER_SIZE = 100, HELPER_ROUNDS = 3, MAX_COMPARED_USES = 64, MAX_RECORD_BYTES = 4096 };

// An access, and the block in which it was written.
typedef struct Mention {
  Value access;
  Block block;
} Mention;

typedef struct Array {
  const char *name;
  VEC(Mention) mentions;
} Array;

typedef struct Nest {
  LLVMMetadataRef start;
  VEC(Array *) arrays;
  Map by_name;
} Nest;
typedef VEC(Nest *) Nests;

static bool has_loop(Value function) {
  Flow *flow = flow_create(function);
  bool found = false;
  EACH_BLOCK (block, function)
    found |= flow_loop_of(flow, block) != NULL;
  flow_dispose(flow);
  return found;
}

// A small function without loops, such as one that computes a subscript, is part of the nest.
static void inline_helpers(Arena *arena, Value function) {
  Values calls = {0};
  Flow *flow = flow_create(function);
  EACH_FUNCTION_INSTRUCTION (call, function) {
    Value callee = ir_callee(call);
    if (callee && flow_loop_of(flow, LLVMGetInstructionParent(call)) &&
        ir_can_inline(function, callee) && ir_instruction_count(callee) <= MAX_HELPER_SIZE &&
        !has_loop(callee))
      VEC_PUSH(arena, &calls, call);
  }
  flow_dispose(flow);
  VEC_EACH (call, &calls)
    llvm_inline_call(*call);
}

// The assignment of a record is a call of memcpy, and becomes a load and a store.
static void expand_copies(Builder *b, Value function) {
  enum { TO, FROM, LENGTH };
  int64_t bytes;
  EACH_FUNCTION_INSTRUCTION (copy, function)
    if (LLVMIsAMemCpyInst(copy) && ir_constant(LLVMGetOperand(copy, LENGTH), &bytes) && bytes > 0 &&
        bytes <= MAX_RECORD_BYTES) {
      build_before(b, copy);
      Value record =
          LLVMBuildLoad2(b->llvm, LLVMVectorType(b->i8, bytes), LLVMGetOperand(copy, FROM), "");
      LLVMBuildStore(b->llvm, record, LLVMGetOperand(copy, TO));
      LLVMInstructionEraseFromParent(copy);
    }
}

// Without any names, parameters go by their position.
static const char *array_name(const Survey *survey, const Namer *namer, Value access) {
  const char *name = namer_array(namer, access);
  Value function = ir_function_of(access);
  Formula address = formula_of(survey->evolution, accessed_pointer(access));
  bool lacks_names = !namer->variables.count && strncmp(ir_name(function), "__", 2) != 0;
  for (unsigned i = 0; !*name && lacks_names && i < LLVMCountParams(function); i++)
    if (LLVMGetParam(function, i) == formula_base(survey->evolution, address))
      name = arena_format(survey->arena, "argument %u", i + 1);
  return name;
}

static void add_mention(const Survey *survey, Nest *nest, const char *name, Value access) {
  Array *array = map_get_text(&nest->by_name, name);
  if (!array) {
    array = ARENA_NEW(survey->arena, Array);
    array->name = name;
    map_put_text(survey->arena, &nest->by_name, name, array);
    VEC_PUSH(survey->arena, &nest->arrays, array);
  }
  VEC_PUSH(survey->arena, &array->mentions, (Mention){access, LLVMGetInstructionParent(access)});
}

static Nests find_nests(const Survey *survey, Value function) {
  Namer namer = namer_create(survey->arena, function);
  Nests nests = {0};
  Map by_loop = {0};
  EACH_FUNCTION_INSTRUCTION (access, function) {
    FlowLoop *loop = evolution_loop_of(survey->evolution, LLVMGetInstructionParent(access));
    if (!loop || (!LLVMIsALoadInst(access) && !LLVMIsAStoreInst(access)))
      continue;
    Nest *nest = map_get(&by_loop, loop_outermost(loop));
    if (!nest) {
      nest = ARENA_NEW(survey->arena, Nest);
      nest->start = loop_start(loop_outermost(loop));
      map_put(survey->arena, &by_loop, loop_outermost(loop), nest);
      VEC_PUSH(survey->arena, &nests, nest);
    }
    const char *name = array_name(survey, &namer, access);
    if (*name)
      add_mention(survey, nest, name, access);
  }
  return nests;
}

// Differently written addresses count as different, as they do for whoever reads the source.
static void find_changing_loads(Survey *survey, Value function) {
  Map stored = {0}; // the formula of an address -> the loops that store there
  EACH_FUNCTION_INSTRUCTION (store, function) {
    FlowLoop *loop = evolution_loop_of(survey->evolution, LLVMGetInstructionParent(store));
    if (!loop || !LLVMIsAStoreInst(store))
      continue;
    Formula address = formula_of(survey->evolution, accessed_pointer(store));
    if (!map_get(&stored, address))
      map_put(survey->arena, &stored, address, ARENA_NEW(survey->arena, Map));
    map_put(survey->arena, map_get(&stored, address), loop_outermost(loop), store);
  }
  EACH_FUNCTION_INSTRUCTION (load, function) {
    FlowLoop *loop = evolution_loop_of(survey->evolution, LLVMGetInstructionParent(load));
    if (!loop || !LLVMIsALoadInst(load))
      continue;
    Map *nests = map_get(&stored, formula_of(survey->evolution, accessed_pointer(load)));
    if (LLVMGetVolatile(load) || (nests && map_get(nests, loop_outermost(loop))))
      map_put(survey->arena, &survey->changing, load, load);
  }
}

static bool may_leave(const Survey *survey, Value instruction, FlowLoop *loop) {
  if (!loop_preheader(loop) || map_get(&survey->changing, instruction) ||
      !(LLVMIsALoadInst(instruction) || LLVMIsAGetElementPtrInst(instruction) ||
        LLVMIsACastInst(instruction) || LLVMIsABinaryOperator(instruction)))
    return false;
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
    if (loop_defines(loop, LLVMGetOperand(instruction, i)))
      return false;
  return true;
}

// The load of `m->data` moves out of its loops, and all loads of it become one. The copy never
// runs, so that needs no proof.
static void hoist_invariants(const Survey *survey, Value function) {
  Map first_loads = {0};
  EACH_FUNCTION_INSTRUCTION (instruction, function) {
    FlowLoop *loop = evolution_loop_of(survey->evolution, LLVMGetInstructionParent(instruction));
    if (!loop)
      continue;
    for (; loop && may_leave(survey, instruction, loop); loop = loop_parent(loop))
      llvm_move_before(instruction, LLVMGetBasicBlockTerminator(loop_preheader(loop)));
    if (!LLVMIsALoadInst(instruction) || map_get(&survey->changing, instruction))
      continue;
    Formula address = formula_of(survey->evolution, accessed_pointer(instruction));
    Value first = map_get(&first_loads, address);
    Block here = LLVMGetInstructionParent(instruction);
    if (first && first != instruction && LLVMTypeOf(first) == LLVMTypeOf(instruction) &&
        evolution_dominates(survey->evolution, LLVMGetInstructionParent(first), here))
      LLVMReplaceAllUsesWith(instruction, first);
    else
      map_put(survey->arena, &first_loads, address, instruction);
  }
}

static bool is_pointer_access(const Use *use) {
  return ir_is_kind(accessed_type(use->access), LLVMPointerTypeKind);
}

// The uses that move. Those of a table of rows count only if the rows themselves are not used.
static Uses moving_uses(const Survey *survey, const Array *array) {
  Uses uses[2] = {0};
  VEC_EACH (mention, &array->mentions) {
    Use use = {mention->access, accessed_pointer(mention->access),
               evolution_loop_of(survey->evolution, mention->block)};
    if (use_pattern(survey, &use) != PATTERN_STILL)
      VEC_PUSH(survey->arena, &uses[is_pointer_access(&use)], use);
  }
  return uses[!uses[0].count];
}

// Among regular uses, those that move in the deepest loop decide.
static Pattern pattern_of(const Survey *survey, const Uses *uses) {
  Pattern pattern = PATTERN_STILL;
  int deepest = 0;
  VEC_EACH (use, uses) {
    Pattern own = use_pattern(survey, use);
    if (own == PATTERN_IRREGULAR)
      return own;
    int depth = 0;
    for (FlowLoop *loop = use_moving_loop(survey, use); loop; loop = loop_parent(loop))
      depth++;
    if (depth >= deepest)
      pattern = depth > deepest ? own : MAX(pattern, own);
    deepest = MAX(deepest, depth);
  }
  return pattern;
}

static bool has_reuse(const Survey *survey, const Uses *uses, Pattern pattern) {
  if (pattern == PATTERN_IRREGULAR) {
    VEC_EACH (use, uses)
      if (use_pattern(survey, use) == PATTERN_IRREGULAR && !use_has_known_range(survey, use))
        return false;
    return true;
  }
  VEC_EACH (use, uses)
    for (int i = 0; i < MAX_COMPARED_USES && use + i < uses->items + uses->count; i++)
      if (uses_meet_again(survey, use, use + i))
        return true;
  return false;
}

static void report_array(const Survey *survey, const Array *array, Value at) {
  static const char *const words[] = {
      [PATTERN_STREAM] = "stream", [PATTERN_STRIDE] = "stride", [PATTERN_IRREGULAR] = "irregular"};
  Uses uses = moving_uses(survey, array);
  Pattern pattern = pattern_of(survey, &uses);
  if (pattern != PATTERN_STILL)
    report(REPORT_ANALYSIS, CLASSIFY_PASS, "Array", at, "%s: %s, %s", array->name, words[pattern],
           has_reuse(survey, &uses, pattern) ? "reuse" : "no reuse");
}

// A remark names the function of its instruction, so a stand-in goes into the original.
static void report_nest(Builder *b, const Survey *survey, const Nest *nest, Value original) {
  build_before(b, ir_first_in_function(original));
  Value at = LLVMBuildUnreachable(b->llvm);
  LLVMInstructionSetDebugLoc(at, nest->start);
  VEC_EACH (array, &nest->arrays)
    report_array(survey, *array, at);
  LLVMInstructionEraseFromParent(at);
}

static void take_as_expected(Value function) {
  EACH_FUNCTION_INSTRUCTION (call, function)
    if (ir_is_intrinsic(call, "llvm.expect") && ir_is_fortran(LLVMGetGlobalParent(function)))
      ir_replace(call, LLVMGetOperand(call, 1));
}

static void classify_function(PassContext *context, Value function) {
  Arena arena = {0};
  Value last = LLVMGetLastFunction(context->module), copy = llvm_clone_function(function);
  ir_remove_attribute(copy, "optnone");
  expand_copies(context->builder, copy);
  names_attach(&arena, copy);
  for (int round = 0; round < HELPER_ROUNDS; round++)
    inline_helpers(&arena, copy);
  fortran_expect_contiguous(context, copy);
  take_as_expected(copy);
  fortran_localize(context, copy);
  llvm_run_passes(context->host, copy, "sroa<preserve-cfg>,instsimplify");
  Survey survey = {&arena, context->builder->layout, evolution_create(context->host, copy), {0}};
  Nests nests = find_nests(&survey, copy);
  find_changing_loads(&survey, copy);
  hoist_invariants(&survey, copy);
  evolution_dispose(survey.evolution);
  survey.evolution = evolution_create(context->host, copy);
  VEC_EACH (nest, &nests)
    report_nest(context->builder, &survey, *nest, function);
  evolution_dispose(survey.evolution);
  delete_functions_after(context->host, last);
  arena_free(&arena);
}

bool classify_run(PassContext *context) {
  if (report_is_wanted(context->module, CLASSIFY_PASS))
    EACH_FUNCTION (function, context->module)
      if (!LLVMIsDeclaration(function) && has_loop(function))
        classify_function(context, function);
  if (!report_is_wanted(context->module, STAGE_PASS) && !context->options->print_plan)
    return false;
  EACH_FUNCTION (function, context->module)
    names_attach(context->arena, function);
  return true;
}
