// Subscripts, dereferences and fields, in the forms that planes and VPs need.
#include "frontend/dpc/convert.h"

Term *convert_constant(Converter *converter, const Term *like, int value) {
  Term *term = term_of_pattern(converter->arena, like, converter->program->long_type,
                               arena_format(converter->arena, "%d", value), NULL, NULL);
  term->constant = true;
  term->value = value;
  return term;
}

// With all its subscripts, a domain's name is a VP.
static Term *finish_index(Converter *converter, Term *term) {
  Terms indices = {0};
  const Term *base = term;
  for (; base->kind == TERM_INDEX; base = term_child(base, 0))
    VEC_PUSH(converter->arena, &indices, term_child(base, 1));
  if (base->kind != TERM_DOMAIN || indices.count != base->domain->rank)
    return term;
  term->kind = TERM_VP;
  term->pattern = NULL;
  term->domain = base->domain;
  term->children = (Terms){0};
  while (indices.count)
    term_add(converter->arena, term, VEC_POP(&indices));
  return term;
}

bool term_is_address(const Term *term) {
  return type_is_pointer(term->type) || type_is_array(term->type);
}

// The pointer that the term adds to or subtracts from, or NULL.
static Term *moved_pointer(const Term *term) {
  if (!type_is_pointer(term->type) || term->children.count != 2 ||
      !(term_is_op(term, TERM_OPERATION, "+") || term_is_op(term, TERM_OPERATION, "-")))
    return NULL;
  return term_child(term, !term_is_address(term_child(term, 0)));
}

static bool points_into_member(const Term *pointer) {
  if (pointer->kind == TERM_ADDRESS)
    return term_whole(term_child(pointer, 0))->kind == TERM_MEMBER;
  while (moved_pointer(pointer))
    pointer = moved_pointer(pointer);
  return type_is_array(pointer->type) && term_whole(pointer)->kind == TERM_MEMBER;
}

// Planes can serve subscripts but not pointers, so `(list + i)[j]` becomes `list[j + i]`.
Term *convert_index(Converter *converter, Node *node, Term *left, Term *right, bool as_written) {
  if (term_is_address(right))
    return convert_index(converter, node, right, left, false);
  Term *pointer = moved_pointer(left);
  if (pointer && points_into_member(left)) {
    Term *sum = term_of_pattern(converter->arena, left, converter->program->long_type,
                                arena_format(converter->arena, "(long)$0 %s (long)$1", left->op),
                                right, term_child(left, pointer == term_child(left, 0)));
    return convert_index(converter, node, pointer, sum, false);
  }
  Term *term = convert_new(converter, TERM_INDEX, node);
  term_add(converter->arena, term, left);
  term_add(converter->arena, term, right);
  term->pattern = as_written ? NULL : "$0[$1]";
  return finish_index(converter, term);
}

// Gives the operand the place of the expression that it alone is left of.
Term *convert_in_place_of(const Node *whole, Term *operand) {
  operand->excerpt = operand->excerpt ? operand->excerpt : operand->node;
  operand->first = whole->first;
  operand->last = whole->last;
  return operand;
}

Term *convert_dereference(Converter *converter, Node *node, Term *operand) {
  Term *pointer = moved_pointer(operand);
  if (operand->kind == TERM_ADDRESS && points_into_member(operand))
    return convert_in_place_of(node, term_child(operand, 0));
  if (pointer && type_is_array(pointer->type) && operand->op[0] == '+')
    return convert_index(converter, node, term_child(operand, 0), term_child(operand, 1), false);
  if (type_is_array(operand->type) || points_into_member(operand))
    return convert_index(converter, node, operand, convert_constant(converter, operand, 0), false);
  Term *term = convert_new(converter, TERM_DEREFERENCE, node);
  term_add(converter->arena, term, operand);
  return term;
}

Term *convert_field(Converter *converter, Node *node) {
  Program *program = converter->program;
  Node *base = node_child(node, 0);
  // The step into an anonymous struct or union has no tokens of its own.
  while (base->kind == CXCursor_MemberRefExpr && base->last >= node->last)
    base = node_child(base, 0);
  Term *term = convert_new(converter, TERM_FIELD, node);
  Term *object = convert_expression(converter, base);
  term->at = node->last;
  term->op = convert_token_text(converter, node->last);
  if (points_into_member(object)) {
    CXType record = type_target(object->type);
    object = convert_dereference(converter, base, object);
    object->type = object->used_as = record;
    term->pattern = arena_format(converter->arena, "$0.%s", term->op);
  }
  term_add(converter->arena, term, object);
  if (program_domain(program, object->type) || program_domain_behind(program, object->type)) {
    term->kind = TERM_MEMBER;
    term->member = map_get(&program->by_node, tree_declaration(&program->tree, node));
    term->op = NULL;
    term->poly = converter->region;
  } else {
    term->value = clang_Cursor_getOffsetOfField(clang_getCursorReferenced(node->cursor)) / 8;
  }
  return term;
}
