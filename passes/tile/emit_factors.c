// Computes factors into tables on the stack, with a row for each copy of the body; see factors.c.
#include "passes/tile/emit.h"

enum { ROW_LENGTH = MAX_FACTOR_RUN + 16 }; // so that the rows fall into different sets of a cache

static Value entry_address(Coder *c, const FactorTable *table, int copy) {
  Value index = build_sub(c->b, map_get(&c->names, table->iterator), table->first);
  index = build_add(c->b, index, ir_int(c->b->i64, (int64_t)copy * ROW_LENGTH));
  return LLVMBuildGEP2(c->b->llvm, table->factor->term->type, table->entries, &index, 1, "");
}

Value load_factor(Coder *c, const FactorTable *table, int copy) {
  return LLVMBuildLoad2(c->b->llvm, table->factor->term->type, entry_address(c, table, copy), "");
}

static void fill_table(Coder *c, const Factor *factor, isl_ast_node *node, int depth) {
  Builder *b = c->b;
  Occurrence occurrence;
  isl_ast_node *inner = sole_inner_loop(c, node, depth, factor->statement, &occurrence);
  if (!inner)
    return;
  Type rows = LLVMArrayType2(factor->term->type, (uint64_t)c->copies * ROW_LENGTH);
  FactorTable table = {factor, build_local(b, rows),
                       .iterator = c->plan->names.iterators[depth + 1]};
  LLVMSetAlignment(table.entries, c->plan->target.vector_bits / 8);
  Value end;
  emit_loop_bounds(c, inner, &table.first, &end);
  Block after = begin_if(b, emit_reached(c, &occurrence));
  CountedLoop loop = begin_loop(b, table.first, end);
  mark_vp_loop(c, factor->statement->place);
  coder_name(c, c->plan->names.iterators[depth], ir_int(b->i64, 0)); // any lane will do
  coder_name(c, table.iterator, loop.counter);
  for (int copy = 0; copy < c->copies; copy++) {
    Instance instance = instance_of_call(c, occurrence.call, copy);
    Value value = emit_term(c, factor->term, &instance);
    LLVMBuildStore(b->llvm, value, entry_address(c, &table, copy));
  }
  end_loop(b, loop, ir_int(b->i64, 1));
  end_if(b, after);
  VEC_PUSH(c->arena, &c->tables, table);
}

void tabulate_factors(Coder *c, isl_ast_node *node, int depth) {
  VEC_EACH (factor, &c->tiling->factors)
    if (factor->piece == c->piece)
      fill_table(c, factor, node, depth);
}
