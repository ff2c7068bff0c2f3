// Emits a VP loop beside statements that must keep their order, such as a floating sum. Lanes
// compute what each of those takes in, and a scalar loop follows them strip by strip:
//
//   for each strip:  VP loop:  t = ...; b[i] = t; inputs[i - first] = t - a[i];
//                    loop:     sum = sum + inputs[i - first] * inputs[i - first];
#include "passes/tile/emit.h"
#include "passes/vectorize/outline.h"

typedef struct Chain {
  const Statement *statement;
  Terms inputs;
  Values buffers; // one for each input
} Chain;

struct Chains {
  VEC(Chain) all;
  Value place; // of the present iteration in its strip
};

static Type kept_type(const Builder *b, const Term *input) {
  return input->type == b->i1 ? b->i32 : input->type;
}

static Value slot_of(Coder *c, const Chain *chain, int input) {
  return LLVMBuildGEP2(c->b->llvm, kept_type(c->b, chain->inputs.items[input]),
                       chain->buffers.items[input], &c->chains->place, 1, "");
}

static Chains *find_chains(Coder *c) {
  Chains *chains = ARENA_NEW(c->arena, Chains);
  VEC_EACH (member, &c->piece->members) {
    Chain chain = {.statement = (*member)->statement};
    if (!is_total(c, chain.statement) || statement_fold(chain.statement) != FOLD_LAST ||
        !find_chain_inputs(c->arena, chain.statement, &chain.inputs))
      continue;
    uint64_t length = c->plan->target.figures->vector.length;
    VEC_EACH (input, &chain.inputs)
      VEC_PUSH(c->arena, &chain.buffers,
               build_local(c->b, LLVMArrayType2(kept_type(c->b, *input), length)));
    VEC_PUSH(c->arena, &chains->all, chain);
  }
  return chains;
}

bool emit_chain_inputs(Coder *c, const Statement *statement, const Instance *instance) {
  for (int k = 0; c->chains && k < c->chains->all.count; k++) {
    const Chain *chain = &c->chains->all.items[k];
    if (chain->statement != statement)
      continue;
    for (int i = 0; i < chain->inputs.count; i++) {
      Value value = emit_term(c, chain->inputs.items[i], instance);
      value = LLVMBuildZExt(c->b->llvm, value, kept_type(c->b, chain->inputs.items[i]), "");
      LLVMBuildStore(c->b->llvm, value, slot_of(c, chain, i));
    }
    return true;
  }
  return false;
}

static void emit_link(Coder *c, const Chain *chain) {
  Map given = {0};
  for (int i = 0; i < chain->inputs.count; i++) {
    const Term *input = chain->inputs.items[i];
    Value value = LLVMBuildLoad2(c->b->llvm, kept_type(c->b, input), slot_of(c, chain, i), "");
    map_put(c->arena, &given, input, LLVMBuildTrunc(c->b->llvm, value, input->type, ""));
  }
  emit_assignment_from(c, chain->statement, given);
}

static bool only_calls(Coder *c, isl_ast_node *node) {
  bool calls = isl_ast_node_get_type(node) == isl_ast_node_user ||
               isl_ast_node_get_type(node) == isl_ast_node_block;
  TreeNodes children = children_of(c, node);
  VEC_EACH (child, &children)
    calls &= only_calls(c, *child);
  return calls;
}

static void emit_strip(Coder *c, isl_ast_node *body, int depth, Value first, Value end) {
  enum { UNROLLING = 4 };
  Builder *b = c->b;
  Value one = ir_int(b->i64, 1);
  CountedLoop lanes = begin_loop(b, first, end);
  mark_vp_loop(c, c->tiling->axes[c->piece->shape.vector].place);
  coder_name(c, c->plan->names.iterators[depth], lanes.counter);
  c->chains->place = build_sub(b, lanes.counter, first);
  c->locals = (Map){0};
  emit_tree(c, body);
  end_loop(b, lanes, one);
  CountedLoop in_order = begin_loop(b, ir_int(b->i64, 0), build_sub(b, end, first));
  c->chains->place = in_order.counter;
  VEC_EACH (chain, &c->chains->all)
    emit_link(c, chain);
  seal_loop_unrolled(b, end_loop(b, in_order, one), UNROLLING);
}

ChainOutcome emit_with_chains(Coder *c, isl_ast_node *body, int depth, Value first, Value end) {
  Builder *b = c->b;
  Chains *chains = find_chains(c);
  if (!chains->all.count)
    return CHAINS_NONE;
  if (!only_calls(c, body))
    return CHAINS_FORBID_LANES;
  Value length = ir_int(b->i64, c->plan->target.figures->vector.length);
  CountedLoop strips = begin_loop(b, first, end);
  c->chains = chains;
  emit_strip(c, body, depth, strips.counter,
             build_intrinsic(b, "llvm.smin", TYPES(b->i64),
                             VALUES(build_add(b, strips.counter, length), end)));
  c->chains = NULL;
  seal_loop(b, end_loop(b, strips, length), false);
  return CHAINS_EMITTED;
}
