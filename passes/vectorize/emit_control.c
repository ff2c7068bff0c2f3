// Control flow. The dominator tree becomes nested statements, so every value still dominates its
// uses:
//
//   node:  if (lanes arrived) { instructions; edges; children }
//   loop:  do { instructions; edges; children } while (lanes arrived again); followers
//
// An edge only records, in variables of its target, who arrived and what the phis take. Where all
// lanes go the same way that record is one flag, which LLVM threads back into a plain branch.
#include "passes/vectorize/emitter.h"

// Whether arrivals are a mask, not a flag.
static bool counts_lanes(const Node *node) { return node->latch ? node->divergent : node->partial; }

// The variables, one for each part or one for all, that belong to a phi or a node.
typedef struct Variable {
  Type type;
  int count;
  Value locals[MAX_PARTS];
} Variable;

static Variable *variable_for(Emitter *e, const void *owner, Type type, bool per_lane) {
  Variable *variable = map_get(&e->variables, owner);
  if (variable)
    return variable;
  variable = ARENA_NEW(e->arena, Variable);
  *variable =
      (Variable){.type = per_lane ? lanes_type(e, type) : type, .count = per_lane ? e->parts : 1};
  for (int i = 0; i < variable->count; i++)
    variable->locals[i] = build_local(e->b, variable->type);
  map_put(e->arena, &e->variables, owner, variable);
  return variable;
}

static Variable *arrivals(Emitter *e, const Node *node) {
  return variable_for(e, node, e->b->i1, counts_lanes(node));
}

// Whether anyone took a header's back edge.
static Variable *repeats(Emitter *e, const Node *header) {
  return variable_for(e, header->block, e->b->i1, false);
}

static Variable *phi_variable(Emitter *e, Value phi) {
  return variable_for(e, phi, LLVMTypeOf(phi), body_is_varying(e->body, phi));
}

static Value get(Emitter *e, const Variable *variable, int part) {
  return LLVMBuildLoad2(e->b->llvm, variable->type, variable->locals[part], "");
}

static void set(Emitter *e, const Variable *variable, int part, Value value) {
  LLVMBuildStore(e->b->llvm, value, variable->locals[part]);
}

static void fill(Emitter *e, const Variable *variable, Value (*constant)(Type)) {
  for (int part = 0; part < variable->count; part++)
    set(e, variable, part, constant(variable->type));
}

// Poison lets LLVM drop the blend on the first edge into a phi.
static void expect(Emitter *e, const Node *node) {
  fill(e, arrivals(e, node), LLVMConstNull);
  EACH_PHI (phi, node->block)
    fill(e, phi_variable(e, phi), LLVMGetPoison);
}

void expect_all(Emitter *e, const Nodes *nodes) {
  VEC_EACH (node, nodes)
    expect(e, *node);
}

Mask arrived_lanes(Emitter *e, const Node *node) {
  Mask mask = {0};
  EACH_PART (e)
    mask.parts[e->part] = get(e, arrivals(e, node), e->part);
  return mask;
}

void lanes_arrive(Emitter *e, const Node *node, Value lanes) {
  set(e, arrivals(e, node), e->part, lanes);
}

static int part_of(const Emitter *e, Value phi) {
  return body_is_varying(e->body, phi) ? e->part : 0;
}

Value phi_passed(Emitter *e, Value phi) { return get(e, phi_variable(e, phi), part_of(e, phi)); }

void phi_pass(Emitter *e, Value phi, Value value) {
  set(e, phi_variable(e, phi), part_of(e, phi), value);
}

static Value anyone_arrived(Emitter *e, const Node *node) {
  if (!counts_lanes(node))
    return get(e, arrivals(e, node), 0);
  Mask mask = arrived_lanes(e, node);
  return mask_any(e, &mask);
}

typedef struct Edge {
  const Node *from, *to;
  Mask mask;
  Value taken;   // by any lane
  bool is_whole; // taken by all active lanes or by none
} Edge;

static Edge make_edge(Emitter *e, const Node *from, int index) {
  Builder *b = e->b;
  Edge edge = {from, body_successor(e->body, from, index), e->mask, ir_int(b->i1, -1),
               e->mask.occupied && !from->splits};
  if (ir_successor_count(from->block) > 1) {
    Value condition = LLVMGetCondition(LLVMGetBasicBlockTerminator(from->block));
    EACH_PART (e) {
      Value holds = vector_of(e, condition);
      edge.mask.parts[e->part] =
          lanes_blend(e, index ? build_not(b, holds) : holds, LLVMConstNull(LLVMTypeOf(holds)));
    }
    if (edge.is_whole)
      edge.taken = index ? build_not(b, scalar_of(e, condition)) : scalar_of(e, condition);
  }
  if (!edge.is_whole)
    edge.taken = mask_any(e, &edge.mask);
  return edge;
}

// A count that lanes take out of a loop needs no blend: subtracting the mask keeps it up to date in
// the lanes that are still there.
typedef struct Counter {
  const Node *from; // of the edge that counts
  int64_t step;
} Counter;

static Value without_constant(Value value, int64_t *constant) {
  *constant = 0;
  return ir_opcode(value) == LLVMAdd && ir_constant(LLVMGetOperand(value, 1), constant)
             ? LLVMGetOperand(value, 0)
             : value;
}

// Counts `phi` at `from`, if it takes a uniform variable of the loop that moves by one from there.
static bool start_counter(Emitter *e, const Node *header, const Node *from, Value phi) {
  Value value = ir_incoming(phi, from->block);
  int64_t offset, step;
  Value variable = value ? without_constant(value, &offset) : NULL;
  if (!variable || !LLVMIsAPHINode(variable) || !body_is_uniform(e->body, variable) ||
      LLVMGetInstructionParent(variable) != header->block ||
      without_constant(ir_incoming(variable, header->latch->block), &step) != variable ||
      (step != 1 && step != -1) || LLVMGetIntTypeWidth(LLVMTypeOf(phi)) > 64)
    return false;
  Counter *counter = ARENA_NEW(e->arena, Counter);
  *counter = (Counter){from, step};
  map_put(e->arena, &e->counters, phi, counter);
  Value before = build_add(e->b, get(e, phi_variable(e, variable), 0),
                           ir_wrapped_int(LLVMTypeOf(phi), (int64_t)((uint64_t)offset - step)));
  EACH_PART (e)
    set(e, phi_variable(e, phi), e->part, lanes_splat(e, before));
  return true;
}

// Only a node that lanes pass once in each iteration can count.
static void start_counters(Emitter *e, const Node *header) {
  VEC_EACH (follower, &header->followers)
    EACH_PHI (phi, (*follower)->block)
      for (const Node *from = header->latch;
           body_is_varying(e->body, phi) && from != header->parent; from = from->parent)
        if (from->splits && (from == header || !from->latch) && start_counter(e, header, from, phi))
          break;
}

// Other edges must leave the counts of the lanes that stay alone.
static void pass_to_counter(Emitter *e, const Edge *edge, Value phi, const Counter *counter) {
  Builder *b = e->b;
  Variable *variable = phi_variable(e, phi);
  EACH_PART (e) {
    Value count = get(e, variable, e->part);
    if (edge->from == counter->from)
      count = (counter->step > 0 ? build_sub : build_add)(
          b, count, LLVMBuildSExt(b->llvm, lanes_mask(e), variable->type, ""));
    else
      count = build_select(b, edge->mask.parts[e->part],
                           vector_of(e, ir_incoming(phi, edge->from->block)), count);
    set(e, variable, e->part, count);
  }
}

// Lanes that are active but take another edge may as well write too: either they come later and
// write again, or they never read.
static void pass_to_phi(Emitter *e, const Edge *edge, Value phi) {
  Variable *variable = phi_variable(e, phi);
  Value value = ir_incoming(phi, edge->from->block);
  bool varies = body_is_varying(e->body, phi);
  for (e->part = 0; e->part < variable->count; e->part++) {
    Value passed = varies ? vector_of(e, value) : scalar_of(e, value);
    Value old = get(e, variable, e->part);
    if (edge->to->latch) // lanes that do not take a header's edge have left its loop
      set(e, variable, e->part, passed);
    else if (varies && (edge->to->mixes || !edge->is_whole))
      set(e, variable, e->part, lanes_blend(e, passed, old));
    else
      set(e, variable, e->part, build_select(e->b, edge->taken, passed, old));
  }
}

static void record_edge(Emitter *e, const Edge *edge) {
  EACH_PHI (phi, edge->to->block) {
    const Counter *counter = map_get(&e->counters, phi);
    if (counter)
      pass_to_counter(e, edge, phi, counter);
    else
      pass_to_phi(e, edge, phi);
  }
  Variable *variable = arrivals(e, edge->to);
  if (edge->to->latch) {
    set(e, repeats(e, edge->to), 0, edge->taken);
    for (int part = 0; edge->to->divergent && part < e->parts; part++)
      set(e, variable, part, (edge->is_whole ? e->mask : edge->mask).parts[part]);
    return;
  }
  for (int part = 0; part < variable->count; part++)
    set(e, variable, part,
        build_or(e->b, get(e, variable, part),
                 counts_lanes(edge->to) ? edge->mask.parts[part] : edge->taken));
}

static bool leaves_divergent_loop(const Edge *edge) {
  for (const Node *above = edge->from; above; above = above->parent)
    if (above->divergent && edge->from->index <= above->latch->index &&
        edge->to->index > above->latch->index)
      return true;
  return false;
}

static void emit_edge(Emitter *e, const Node *from, int index) {
  Edge edge = make_edge(e, from, index);
  if (!edge.is_whole || !leaves_divergent_loop(&edge)) {
    record_edge(e, &edge);
    return;
  }
  // Such as a limit on the count: its blends need not run in every iteration.
  Choice choice = choice_begin(e, build_not(e->b, edge.taken));
  choice_otherwise(e, &choice, NULL);
  edge.mask = e->mask;
  record_edge(e, &edge);
  choice_end(e, &choice, NULL);
}

static void emit_exit_as_branch(Emitter *e, const Node *latch, int back) {
  Edge leaving = make_edge(e, latch, !back);
  Edge all = {latch, body_successor(e->body, latch, back), e->mask, ir_int(e->b->i1, -1), true};
  record_edge(e, &all);
  Choice choice = choice_begin(e, build_not(e->b, leaving.taken));
  choice_otherwise(e, &choice, NULL);
  record_edge(e, &leaving);
  emit_edge(e, latch, back);
  choice_end(e, &choice, NULL);
}

static bool branches_on_exit(const Emitter *e, const Node *header) {
  return !(e->detour && e->detour->leaves_often) && plan_branches_on_exit(e->body, e->plan, header);
}

static void emit_edges(Emitter *e, const Node *node) {
  int edges = ir_successor_count(node->block);
  for (int edge = 0; edge < edges; edge++) {
    const Node *target = body_successor(e->body, node, edge);
    if (target->latch == node && target->index <= node->index && e->mask.occupied &&
        branches_on_exit(e, target)) {
      emit_exit_as_branch(e, node, edge);
      return;
    }
  }
  for (int edge = 0; edge < edges; edge++)
    emit_edge(e, node, edge);
}

static void receive_phis(Emitter *e, const Node *node) {
  EACH_PHI (phi, node->block) {
    Variable *variable = phi_variable(e, phi);
    Map *values = body_is_varying(e->body, phi) ? e->vectors : &e->scalars;
    for (int part = 0; part < variable->count; part++)
      map_put(e->arena, &values[part], phi, get(e, variable, part));
  }
}

static void emit_node(Emitter *e, const Node *node);

static void emit_nodes(Emitter *e, const Nodes *nodes) {
  VEC_EACH (node, nodes)
    emit_node(e, *node);
}

static void emit_block(Emitter *e, const Node *node) {
  EACH_INSTRUCTION (instruction, node->block)
    if (!LLVMIsAPHINode(instruction) && !LLVMIsATerminatorInst(instruction) &&
        !is_hint(instruction) && !scalar_of(e, instruction))
      emit_instruction(e, instruction);
  build_located_at(e->b, LLVMGetBasicBlockTerminator(node->block));
  emit_prefetches(e, node->block);
  expect_all(e, &node->children);
  emit_edges(e, node);
  emit_nodes(e, &node->children);
}

Value emit_trips(Emitter *e, const Node *header, Value (*goes_on)(Emitter *e)) {
  Builder *b = e->b;
  Mask entering = e->mask;
  expect_all(e, &header->followers);
  if (header->divergent && !branches_on_exit(e, header))
    start_counters(e, header);
  Block top = build_block(b, "inner");
  LLVMBuildBr(b->llvm, top);
  build_at_end(b, top);
  if (header->divergent) {
    e->mask = arrived_lanes(e, header);
    e->mask.occupied = true;
  } else {
    expect_all(e, &header->followers); // only the last iteration has anything to tell them
  }
  receive_phis(e, header);
  expect(e, header);
  fill(e, repeats(e, header), LLVMConstNull);
  emit_block(e, header);
  Block done = build_block(b, "");
  Value again = get(e, repeats(e, header), 0);
  LLVMBuildCondBr(b->llvm, goes_on ? build_and(b, again, goes_on(e)) : again, top, done);
  build_at_end(b, done);
  e->mask = entering;
  return again;
}

static void emit_loop(Emitter *e, const Node *header) {
  if (e->detour && e->detour->header == header)
    e->detour->emit(e);
  else
    emit_trips(e, header, NULL);
  emit_nodes(e, &header->followers);
}

static void emit_node(Emitter *e, const Node *node) {
  Builder *b = e->b;
  Mask outer = e->mask;
  Block skip = NULL;
  if (e->detour && e->detour->is_last && node->index > e->detour->header->index)
    return;
  if (node->partial)
    e->mask = arrived_lanes(e, node);
  if (node->partial ? plan_skips(e->body, e->plan, node) : !node->certain) {
    skip = build_block(b, "");
    Block run = build_block(b, "active");
    LLVMBuildCondBr(b->llvm, anyone_arrived(e, node), run, skip);
    build_at_end(b, run);
    e->mask.occupied = true;
  }
  if (node->latch) {
    emit_loop(e, node);
  } else {
    receive_phis(e, node);
    emit_block(e, node);
  }
  if (skip) {
    LLVMBuildBr(b->llvm, skip);
    build_at_end(b, skip);
  }
  e->mask = outer;
}

void emit_body(Emitter *e) {
  emit_privates(e);
  emit_node(e, e->body->nodes.items[0]);
}
