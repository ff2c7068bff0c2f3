// Instruction selection: walks the function, and turns its vector code into steps. A run of steps
// is issued just before the next scalar instruction that it must precede, so that it can be
// scheduled as a whole.
#include "passes/ir/utilities.h"
#include "passes/lower/cost.h"
#include "passes/uvp/repertoire.h"
#include "passes/uvp/selector.h"

enum { LOOP_OPERATIONS = 2 }; // that scalar code spends on going round

static bool has_lanes(Value value) {
  return ir_is_kind(LLVMTypeOf(value), LLVMScalableVectorTypeKind);
}

static Virtual *select_sum(Selector *s, Value call) {
  Step step = {{UVP_VSUM, uvp_type_of(LLVMTypeOf(call)), .detail = uvp_reduction_of(call)},
               .uses = {scalar_operand(s, LLVMGetOperand(call, 0))}};
  step.uses[1] = vector_operand(s, LLVMGetOperand(call, 1));
  step.uses[USE_MASK] = mask_of(s, LLVMGetOperand(call, 2));
  return add_step(s, FILE_SCALAR, step);
}

static void fetch(Selector *s, UvpOpcode opcode, Virtual *from, Value lane) {
  add_step(s, FILE_NONE, (Step){{opcode, .type = from->type}, .uses = {from}, .value = lane});
}

static bool repeats_inner_loop(const Selector *s, Value vote) {
  VEC_EACH (next, &s->stretch->successors)
    if (s->stretch->depth > MAX((*next)->depth, s->strip->depth))
      return ir_only_user(vote) == LLVMGetBasicBlockTerminator(s->stretch->block);
  return false;
}

static void select_vote(Selector *s, Value call) {
  Virtual *mask = register_of(s, LLVMGetOperand(call, 1));
  UvpInstruction vote = {UVP_MANY, UVP_MASK_BIT, .detail = repeats_inner_loop(s, call)};
  fetch(s, UVP_SGET, add_step(s, FILE_SCALAR, (Step){vote, .uses = {mask}}), NULL);
}

static Virtual *select_insertion(Selector *s, Value insertion) {
  Value vector = LLVMGetOperand(insertion, 0);
  UvpType type = uvp_type_of(LLVMTypeOf(insertion));
  Step step = {{UVP_VPUT, .type = type},
               .uses = {scalar_operand(s, LLVMGetOperand(insertion, 1))},
               .value = LLVMGetOperand(insertion, 2)};
  step.uses[USE_KEPT] = LLVMIsUndef(vector) ? NULL : register_of(s, vector);
  return add_step(s, type == UVP_MASK_BIT ? FILE_MASK : FILE_VECTOR, step);
}

// NULL for a splat, which is a scalar operand wherever it is used.
static Virtual *select_vector(Selector *s, Value instruction) {
  Linear linear = linear_of(&s->linears, instruction);
  if (linear.base)
    return linear.stride ? sequence_of(s, linear) : NULL;
  if (LLVMIsAGetElementPtrInst(instruction))
    return select_address(s, instruction);
  if (LLVMIsAInsertElementInst(instruction))
    return select_insertion(s, instruction);
  return uvp_opcode_of(instruction) == UVP_VLD ? select_access(s, instruction)
                                               : select_operation(s, instruction);
}

static bool is_fetch(const Selector *s, Value instruction) {
  return ir_opcode(instruction) == LLVMFreeze &&
         map_get(s->resident, LLVMGetOperand(instruction, 0));
}

static Virtual *select_instruction(Selector *s, Value instruction) {
  if (has_lanes(instruction))
    return select_vector(s, instruction);
  if (map_get(s->resident, instruction))
    return select_sum(s, instruction);
  if (uvp_reduction_of(instruction))
    select_vote(s, instruction);
  else if (is_fetch(s, instruction))
    fetch(s, UVP_SGET, scalar_operand(s, LLVMGetOperand(instruction, 0)), NULL);
  else if (LLVMIsAExtractElementInst(instruction) && has_lanes(LLVMGetOperand(instruction, 0)))
    fetch(s, UVP_VGET, register_of(s, LLVMGetOperand(instruction, 0)),
          LLVMGetOperand(instruction, 1));
  else if (ir_is_intrinsic(instruction, "llvm.vp.scatter"))
    select_access(s, instruction);
  return NULL;
}

static bool is_elementwise(const Step *step) {
  return uvp_facts(step->instruction.opcode)->pipe != PIPE_CONTROL;
}

static uint16_t loop_cycles(const Selector *s) {
  return LOOP_OPERATIONS * s->code->figures->processor.operation;
}

// For the report, which sets the unit's time beside the scalar processor's. Masks replace nothing.
static void note_replaced_work(Selector *s, Step *last) {
  if (is_elementwise(last) && last->instruction.type != UVP_MASK_BIT)
    last->instruction.number += cost_cycles(s->code->figures, s->origin);
}

static bool is_store(const Step *step) { return !step->result && is_elementwise(step); }

static bool must_follow_steps(Value instruction, const Step *first, const Step *end) {
  if (first == end)
    return false;
  if (end[-1].origin == instruction)
    return !end[-1].result && !is_store(end - 1);
  if (LLVMIsATerminatorInst(instruction) || llvm_has_side_effects(instruction))
    return true;
  for (const Step *step = first; step < end && llvm_reads_memory(instruction); step++)
    if (is_store(step))
      return true;
  return false;
}

static void select_stretch(Selector *s, Value marker) {
  int placed = 0;
  EACH_INSTRUCTION (instruction, s->stretch->block) {
    if (LLVMIsAPHINode(instruction))
      continue;
    s->origin = s->linears.position = instruction;
    int before = s->steps->count;
    Virtual *result = select_instruction(s, instruction);
    if (result)
      map_put(s->code->arena, &s->virtuals, instruction, result);
    if (s->steps->count > before)
      note_replaced_work(s, &VEC_LAST(s->steps));
    bool is_scalar_code = !has_lanes(instruction);
    if (is_scalar_code &&
        must_follow_steps(instruction, s->steps->items + placed, s->steps->items + s->steps->count))
      for (; placed < s->steps->count; placed++)
        s->steps->items[placed].before = instruction;
    if (instruction == marker)
      add_step(s, FILE_NONE, (Step){{UVP_VLEN, .number = loop_cycles(s)}, .value = marker});
  }
}

static void declare_joins(Selector *s, Stretch *stretch) {
  EACH_PHI (phi, stretch->block) {
    if (!has_lanes(phi) && !map_get(s->resident, phi))
      continue;
    UvpType type = uvp_type_of(LLVMTypeOf(phi));
    UvpFile file = !has_lanes(phi) ? FILE_SCALAR : type == UVP_MASK_BIT ? FILE_MASK : FILE_VECTOR;
    Join join = {code_add_virtual(s->code, file, type, stretch),
                 ARENA_ARRAY(s->code->arena, Virtual *, stretch->predecessors.count)};
    join.result->web = join.result;
    map_put(s->code->arena, &s->virtuals, phi, join.result);
    VEC_PUSH(s->code->arena, &stretch->joins, join);
  }
}

static bool is_join_of(const Stretch *stretch, const Virtual *value) {
  VEC_EACH (join, &stretch->joins)
    if (join->result == value)
      return true;
  return false;
}

// A join that takes another of its stretch takes a copy, so that their moves can go in any order.
static Virtual *select_incoming(Selector *s, const Join *join, Value value) {
  if (LLVMIsUndef(value))
    return NULL;
  Virtual *incoming = register_of(s, value);
  if (incoming != join->result && is_join_of(join->result->home, incoming)) {
    incoming = add_step(s, incoming->file, step_move(join->result, incoming));
    VEC_LAST(s->steps).before = s->origin;
  }
  if (!incoming->web && !incoming->recipe)
    incoming->web = join->result->web;
  else if (incoming->web && incoming->home->index < join->result->home->index &&
           !join->result->home->is_header)
    join->result->web = incoming->web;
  return incoming;
}

static void connect_joins(Selector *s, Stretch *stretch, Steps *all) {
  Join *join = stretch->joins.items;
  EACH_PHI (phi, stretch->block) {
    if (!map_get(&s->virtuals, phi))
      continue;
    for (int i = 0; i < stretch->predecessors.count; i++) {
      s->stretch = stretch->predecessors.items[i];
      s->steps = &all[s->stretch->index];
      s->origin = s->linears.position = LLVMGetBasicBlockTerminator(s->stretch->block);
      join->incoming[i] = select_incoming(s, join, ir_incoming(phi, s->stretch->block));
    }
    join++;
  }
}

// Addresses and the first halves of masked operations may have lost their users.
static void drop_unused_steps(const Code *code, Steps *all) {
  bool *is_used = ARENA_ARRAY(code->arena, bool, code->virtuals.count + 1);
  VEC_EACH (stretch, &code->stretches)
    VEC_EACH (join, &(*stretch)->joins)
      for (int i = 0; i < (*stretch)->predecessors.count; i++)
        is_used[join->incoming[i] ? join->incoming[i]->number : code->virtuals.count] = true;
  for (Steps *steps = all + code->stretches.count; steps-- > all;) {
    int first = steps->count;
    for (int i = steps->count; i--;) {
      Step step = steps->items[i];
      if (step.result && !is_used[step.result->number])
        continue;
      for (int use = 0; use < STEP_USES; use++)
        is_used[step.uses[use] ? step.uses[use]->number : code->virtuals.count] = true;
      steps->items[--first] = step;
    }
    if (first)
      *steps = (Steps){steps->items + first, steps->count - first, steps->count - first};
  }
}

static void note_inner_loop(const Selector *s, Steps *steps) {
  VEC_EACH (step, steps)
    if (is_elementwise(step)) {
      step->instruction.number += loop_cycles(s);
      return;
    }
}

Steps *select_steps(Code *code, Builder *b, Value marker, const Map *resident) {
  Steps *all = code_empty_steps(code);
  Selector s = {code,
                b,
                {code->arena, b, .flow = code->flow},
                resident,
                .strip = map_get(&code->stretch_of, LLVMGetInstructionParent(marker)),
                .fuses = llvm_target_has(ir_function_of(marker), "+fma") ||
                         llvm_target_has(ir_function_of(marker), "+fma4")};
  VEC_EACH (stretch, &code->stretches) {
    declare_joins(&s, *stretch);
    s.stretch = *stretch;
    s.steps = &all[s.stretch->index];
    select_stretch(&s, marker);
  }
  VEC_EACH (stretch, &code->stretches)
    connect_joins(&s, *stretch, all);
  drop_unused_steps(code, all);
  VEC_EACH (stretch, &code->stretches)
    if ((*stretch)->is_header && (*stretch)->depth > s.strip->depth)
      note_inner_loop(&s, &all[(*stretch)->index]);
  return all;
}
