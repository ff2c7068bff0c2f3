// Fortran passes everything by address, so a counter that is ever an argument lives in memory, and
// flang reads a descriptor again at each reference. Within a nest that calls nothing, both are read
// once:
//
//   do i = 1, n                    own_i = i;  base = a.base;  lower = a.lower
//     a(i) = ...           =>      do own_i = 1, n
//   end do                           base[own_i - lower] = ...
//   call f(i)                      i = own_i;  call f(i)
#include "passes/fortran/fortran.h"

#include "passes/fortran/descriptor.h"
#include "passes/fortran/loops.h"
#include "passes/fortran/records.h"
#include "passes/ir/evolution.h"
#include "passes/ir/names.h"
#include "passes/ir/utilities.h"
#include "passes/nest/nest.h"
#include "passes/stage/markers.h"

#include <string.h>

enum { MOST_ACCESSES = 4 * NEST_MAX_INSTRUCTIONS };

typedef struct Localizer {
  Arena *arena;
  Builder *b;
  Evolution *evolution;
  Namer namer;
  bool has_threads;
  FlowLoop *loop;
  Values touching; // the instructions of the nest that read or write memory
} Localizer;

static Value written_pointer(Value instruction) {
  return LLVMIsAStoreInst(instruction)      ? accessed_pointer(instruction)
         : LLVMIsAMemIntrinsic(instruction) ? LLVMGetOperand(instruction, 0)
                                            : NULL;
}

static bool survey(Localizer *l, FlowLoop *loop) {
  l->loop = loop;
  l->touching = (Values){0};
  EACH_LOOP_BLOCK (block, loop)
    EACH_INSTRUCTION (at, block) {
      if (is_hint(at) || marker_kind(at) || ir_calls_prefix(at, "__pagelane_") ||
          (!llvm_reads_memory(at) && !llvm_writes_memory(at)) ||
          (LLVMIsACallInst(at) && calls_libm(at)))
        continue;
      if ((!is_plain_access(at) && !LLVMIsAMemIntrinsic(at)) || l->touching.count == MOST_ACCESSES)
        return false;
      VEC_PUSH(l->arena, &l->touching, at);
    }
  return loop_is_simplified(loop) && loop_exiting_block(loop);
}

static void build_before_nest(const Localizer *l) {
  build_before(l->b, LLVMGetBasicBlockTerminator(loop_preheader(l->loop)));
}

// Whether `load` reads within a variable even if it never runs. An argument may yet be absent.
static bool is_always_there(const Localizer *l, Value load, Value root) {
  if (LLVMIsAArgument(root))
    return !may_be_array_of_records(root);
  Value object = LLVMIsAConstant(root) ? without_offsets(root) : root;
  if (!ir_is_fixed_local(object) && !LLVMIsAGlobalVariable(object))
    return false;
  Type type = (LLVMIsAAllocaInst(object) ? LLVMGetAllocatedType : LLVMGlobalGetValueType)(object);
  int64_t low, high;
  return address_range(l->evolution, formula_of(l->evolution, accessed_pointer(load)), &low,
                       &high) &&
         low >= 0 && high < (int64_t)LLVMABISizeOfType(l->b->layout, type);
}

static bool is_field(Value load) {
  return ir_is_kind(LLVMTypeOf(load), LLVMPointerTypeKind) ||
         ir_is_kind(LLVMTypeOf(load), LLVMIntegerTypeKind);
}

static bool may_change(const Localizer *l, Value descriptor) {
  Value root = without_offsets(descriptor);
  VEC_EACH (at, &l->touching) {
    Value target = written_pointer(*at) ? without_offsets(written_pointer(*at)) : NULL;
    if (target && !is_tagged(*at, "any data access") &&
        (target == root || !LLVMIsAAllocaInst(target)))
      return true;
  }
  return false;
}

static void hoist_field(const Localizer *l, Value load) {
  Builder *b = l->b;
  Value root = ir_strip_constant_offsets(accessed_pointer(load));
  build_before_nest(l);
  Value address = build_rerooted(b, accessed_pointer(load), root, root);
  LLVMSetOperand(load, 0, build_present_or_empty(b, root, address));
  llvm_move_before(load, LLVMGetBasicBlockTerminator(loop_preheader(l->loop)));
}

static void hoist_descriptors(Localizer *l) {
  static bool answers[] = {false, true};
  Map stays = {0};
  VEC_EACH (load, &l->touching) {
    if (!LLVMIsALoadInst(*load) || !is_tagged(*load, DESCRIPTOR_TAG) || !is_field(*load))
      continue;
    Value root = ir_strip_constant_offsets(accessed_pointer(*load));
    if (!is_always_there(l, *load, root))
      continue;
    if (!map_get(&stays, root))
      map_put(l->arena, &stays, root, &answers[!may_change(l, root)]);
    if (*(bool *)map_get(&stays, root))
      hoist_field(l, *load);
  }
}

// The phi of a DO loop that `store` puts into the user's variable, or NULL.
static Value counter_stored(Value store) {
  Value value = LLVMGetOperand(store, 0);
  value = ir_opcode(value) == LLVMTrunc ? LLVMGetOperand(value, 0) : value;
  return do_loop_trips(value) ? value : NULL;
}

// Debug information stays with the variable's memory.
static void name_after(const Localizer *l, Value value, Value address) {
  const char *name = namer_variable(&l->namer, address);
  name = *name ? arena_format(l->arena, "__value_of_%s.", name) : "";
  LLVMSetValueName2(value, name, strlen(name));
}

// Whether the nest reaches the scalar by no other address, and as no other type.
static bool stands_alone(const Localizer *l, Value store) {
  Value address = accessed_pointer(store);
  VEC_EACH (at, &l->touching)
    if (is_plain_access(*at) && accessed_pointer(*at) == address
            ? accessed_type(*at) != accessed_type(store)
            : evolution_may_touch(l->evolution, *at, true, store, address) ||
                  evolution_may_touch(l->evolution, *at, false, store, address))
      return false;
  return true;
}

static bool is_only_passed(Value local) {
  EACH_USE (use, local) {
    Value user = LLVMGetUser(use);
    if (!LLVMIsACallInst(user) && !LLVMIsALoadInst(user) &&
        (!LLVMIsAStoreInst(user) || LLVMGetOperand(user, 0) == local))
      return false;
  }
  return true;
}

// SROA takes any other local as it is.
static bool is_ever_passed(Value local) {
  EACH_USE (use, local) {
    Value user = LLVMGetUser(use);
    if (!is_plain_access(user) || (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) == local))
      return true;
  }
  return false;
}

static Value first_mention(Block block, Value local) {
  EACH_INSTRUCTION (at, block)
    for (int i = 0; i < LLVMGetNumOperands(at); i++)
      if (LLVMGetOperand(at, i) == local && !is_hint(at))
        return at;
  return NULL;
}

// Whether anything that names `local` may read what it holds at the start of `block`.
static bool is_live(Arena *arena, Value local, Block block) {
  Map seen = {0};
  Blocks pending = {0};
  VEC_PUSH(arena, &pending, block);
  while (pending.count) {
    block = VEC_POP(&pending);
    Value mention = map_get(&seen, block) ? NULL : first_mention(block, local);
    if (mention && !LLVMIsAStoreInst(mention))
      return true;
    for (int i = 0; !mention && !map_get(&seen, block) && i < ir_successor_count(block); i++)
      VEC_PUSH(arena, &pending, ir_successor(block, i));
    map_put(arena, &seen, block, block);
  }
  return false;
}

static Block exit_of(FlowLoop *loop) {
  Block exiting = loop_exiting_block(loop);
  return ir_successor(exiting, loop_contains(loop, ir_successor(exiting, 0)));
}

static void localize_scalar(Localizer *l, Value store, bool is_counter) {
  Builder *b = l->b;
  Value address = accessed_pointer(store);
  Type type = accessed_type(store);
  Block exit = exit_of(l->loop);
  // Only a variable with the TARGET attribute can be reached by an address that was passed earlier.
  bool is_private = is_counter && LLVMIsAAllocaInst(address) && is_only_passed(address) &&
                    is_tagged(store, "allocated data");
  bool is_wanted_after = !is_private || is_live(l->arena, address, exit);
  build_before_nest(l);
  Value own = build_local(b, type);
  if (is_wanted_after || is_live(l->arena, address, loop_header(l->loop)))
    LLVMBuildStore(b->llvm, LLVMBuildLoad2(b->llvm, type, address, ""), own);
  name_after(l, own, address);
  VEC_EACH (at, &l->touching)
    if (is_plain_access(*at) && accessed_pointer(*at) == address)
      LLVMSetOperand(*at, LLVMIsAStoreInst(*at) != NULL, own);
  build_before(b, llvm_first_insertion_point(exit));
  if (is_wanted_after)
    LLVMBuildStore(b->llvm, LLVMBuildLoad2(b->llvm, type, own, ""), address);
}

// The copy is written back even if the nest never changes it. No other thread can mind that of a
// local or a counter.
static void localize_scalars(Localizer *l) {
  Map tried = {0};
  VEC_EACH (store, &l->touching) {
    Value address = LLVMIsAStoreInst(*store) ? accessed_pointer(*store) : NULL;
    if (!address || map_get(&tried, address) || is_descriptor_type(accessed_type(*store)))
      continue;
    Value counter = counter_stored(*store);
    if (counter)
      name_after(l, counter, address);
    bool is_local = ir_is_fixed_local(address) && !l->has_threads &&
                    LLVMGetAllocatedType(address) == accessed_type(*store);
    if (is_local ? !is_ever_passed(address) : !counter || !LLVMIsAConstant(address))
      continue;
    map_put(l->arena, &tried, address, address);
    if (stands_alone(l, *store))
      localize_scalar(l, *store, counter);
  }
}

static bool starts_threads(Value function) {
  EACH_FUNCTION_INSTRUCTION (call, function)
    if (ir_calls_prefix(call, "__kmpc_omp_task"))
      return true;
  return false;
}

// Takes the outermost fit loop from `loop` outwards, once. Gives whether there is one.
static bool take_nest(Localizer *l, Map *verdicts, FlowLoop *loop) {
  static bool taken, refused;
  if (!loop)
    return false;
  if (take_nest(l, verdicts, loop_parent(loop)))
    return true;
  if (!map_get(verdicts, loop)) {
    bool is_fit = survey(l, loop);
    map_put(l->arena, verdicts, loop, is_fit ? &taken : &refused);
    if (is_fit) {
      localize_scalars(l);
      hoist_descriptors(l);
    }
  }
  return map_get(verdicts, loop) == &taken;
}

void fortran_localize(PassContext *context, Value function) {
  if (!ir_is_fortran(context->module))
    return;
  Localizer l = {context->arena, context->builder, evolution_create(context->host, function),
                 namer_create(context->arena, function), .has_threads = starts_threads(function)};
  Map verdicts = {0};
  EACH_BLOCK (block, function)
    take_nest(&l, &verdicts, evolution_loop_of(l.evolution, block));
  evolution_dispose(l.evolution);
}
