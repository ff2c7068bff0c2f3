// Gives each nest a copy that tests its addresses one by one. The copy runs when a reference lies
// only partly in a loaded part, and so could not be sent to the chip as a whole.
//
//   for (k...) x[k - 1]   =>   if (resolve(&reference)) for (k...) x[k - 1]   // hoisted
//                              else                     for (k...) x[k - 1]   // roaming
#include "passes/stage/staging.h"

typedef struct Copy {
  Arena *arena;
  Map values;
} Copy;

static Block copied_block(const Copy *copy, Block block) {
  return LLVMValueAsBasicBlock(map_get(&copy->values, LLVMBasicBlockAsValue(block)));
}

static void add_moving_path(Copy *copy, Group *group, Path path, Accesses accesses) {
  path.accesses = accesses;
  for (Motion *motion = path.motions; motion < path.motions + path.depth; motion++) {
    motion->header = copied_block(copy, motion->header);
    motion->preheader = copied_block(copy, motion->preheader);
    motion->latch = copied_block(copy, motion->latch);
    motion->counter = motion->counter ? map_get(&copy->values, motion->counter) : NULL;
  }
  VEC_PUSH(copy->arena, &group->paths, path);
}

// The loops' lengths stay, since they tell whether a part is worth loading again.
static void add_roaming_paths(Builder *b, Arena *arena, Group *group, Path path,
                              Accesses accesses) {
  path.start_value = LLVMConstNull(b->pointer);
  for (int level = 0; level < path.depth; level++)
    path.motions[level].step_value = ir_int(b->size, 0);
  for (int i = 0; i < accesses.count; i++) {
    path.accesses = (Accesses){.items = &accesses.items[i], .count = 1};
    path.flags = REFERENCE_ROAMS | (accesses.items[i].writes ? REFERENCE_WRITES : 0);
    VEC_PUSH(arena, &group->paths, path);
  }
}

static void copy_path(Builder *b, Copy *copy, Group *group, const Path *path) {
  Accesses accesses = {0};
  VEC_EACH (access, &path->accesses) {
    VEC_PUSH(copy->arena, &accesses, *access);
    VEC_LAST(&accesses).instruction = map_get(&copy->values, access->instruction);
  }
  if (path_can_roam(path))
    add_roaming_paths(b, copy->arena, group, *path, accesses);
  else
    add_moving_path(copy, group, *path, accesses);
}

static Group copy_group(Staging *staging, Group *group) {
  Builder *b = staging->context->builder;
  Copy copy = {staging->context->arena, {0}};
  Block preheader = LLVMGetInstructionParent(group->before), header = ir_successor(preheader, 0);
  build_before(b, group->before);
  Block entrance = build_block(b, "window.tested");
  loop_copy(copy.arena, group->nest, preheader, entrance, &copy.values);
  // The condition is the result of resolving, which is yet to be built.
  group->fork = LLVMBuildCondBr(b->llvm, LLVMGetPoison(b->i1), header, entrance);
  LLVMInstructionEraseFromParent(group->before);
  group->before = group->fork;
  build_at_end(b, entrance);
  Group tested = {.before = LLVMBuildBr(b->llvm, copied_block(&copy, header)),
                  .fork = group->fork,
                  .nest = group->nest,
                  .exits = group->exits};
  VEC_EACH (path, &group->paths)
    copy_path(b, &copy, &tested, path);
  return tested;
}

static bool deserves_copy(const Group *group) {
  VEC_EACH (path, &group->paths)
    if (group->nest && !(path->flags & REFERENCE_ROAMS))
      return loop_can_copy(group->nest);
  return false;
}

void copy_nests(Staging *staging) {
  int count = staging->groups.count;
  // This needs the loops as they were analysed, so it precedes every change of a branch.
  VEC_EACH (group, &staging->groups)
    if (deserves_copy(group))
      evolution_close_loop(staging->evolution, group->nest);
  for (int i = 0; i < count; i++)
    if (deserves_copy(&staging->groups.items[i]))
      VEC_PUSH(staging->context->arena, &staging->groups,
               copy_group(staging, &staging->groups.items[i]));
}
