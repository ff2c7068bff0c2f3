// Questions about isl's syntax trees, whose getters all give references that must be freed.
#include "passes/tile/emit.h"

isl_ast_expr *operand_of(Coder *c, isl_ast_expr *expression, int index) {
  return keep_expression(c->plan->sets, isl_ast_expr_op_get_arg(expression, index));
}

isl_id *id_in(isl_ast_expr *expression) {
  isl_id *id = isl_ast_expr_id_get_id(expression);
  isl_id_free(id);
  return id;
}

TreeNodes children_of(Coder *c, isl_ast_node *node) {
  Sets *sets = c->plan->sets;
  TreeNodes children = {0};
  switch (isl_ast_node_get_type(node)) {
  case isl_ast_node_for:
    VEC_PUSH(c->arena, &children, keep_node(sets, isl_ast_node_for_get_body(node)));
    break;
  case isl_ast_node_mark:
    VEC_PUSH(c->arena, &children, keep_node(sets, isl_ast_node_mark_get_node(node)));
    break;
  case isl_ast_node_if:
    VEC_PUSH(c->arena, &children, keep_node(sets, isl_ast_node_if_get_then_node(node)));
    if (isl_ast_node_if_has_else_node(node))
      VEC_PUSH(c->arena, &children, keep_node(sets, isl_ast_node_if_get_else_node(node)));
    break;
  case isl_ast_node_block: {
    isl_ast_node_list *list = isl_ast_node_block_get_children(node);
    for (int i = 0; i < isl_ast_node_list_size(list); i++)
      VEC_PUSH(c->arena, &children, keep_node(sets, isl_ast_node_list_get_at(list, i)));
    isl_ast_node_list_free(list);
    break;
  }
  default:
    break;
  }
  return children;
}

const Placement *placement_called(Coder *c, isl_ast_expr *call) {
  return isl_id_get_user(id_in(operand_of(c, call, 0)));
}

const Piece *piece_marked(isl_ast_node *mark) {
  isl_id *id = isl_ast_node_mark_get_id(mark);
  isl_id_free(id);
  return isl_id_get_user(id);
}

static int depth_of_iterator(const Coder *c, isl_id *id) {
  for (int depth = 0; depth < MAX_ITERATORS; depth++)
    if (c->plan->names.iterators[depth] == id)
      return depth;
  return -1;
}

int depth_of_loop(Coder *c, isl_ast_node *loop) {
  return depth_of_iterator(
      c, id_in(keep_expression(c->plan->sets, isl_ast_node_for_get_iterator(loop))));
}

static bool uses(Coder *c, isl_ast_expr *expression, int first, int last) {
  if (isl_ast_expr_get_type(expression) == isl_ast_expr_id) {
    int depth = depth_of_iterator(c, id_in(expression));
    return depth >= first && depth <= last;
  }
  bool is_operation = isl_ast_expr_get_type(expression) == isl_ast_expr_op;
  for (int i = 0; is_operation && i < isl_ast_expr_op_get_n_arg(expression); i++)
    if (uses(c, operand_of(c, expression, i), first, last))
      return true;
  return false;
}

bool control_uses(Coder *c, isl_ast_node *node, int first, int last) {
  Sets *sets = c->plan->sets;
  if (isl_ast_node_get_type(node) == isl_ast_node_if)
    return uses(c, keep_expression(sets, isl_ast_node_if_get_cond(node)), first, last);
  if (isl_ast_node_get_type(node) != isl_ast_node_for)
    return false;
  return uses(c, keep_expression(sets, isl_ast_node_for_get_init(node)), first, last) ||
         uses(c, operand_of(c, keep_expression(sets, isl_ast_node_for_get_cond(node)), 1), first,
              last);
}
