// The expressions that DPC adds: members by name, neighbours, reductions and <dpc.h>.
#include "frontend/dpc/convert.h"

#include <string.h>

static Term *convert_new_parallel(Converter *converter, TermKind kind, Node *node,
                                  const char *what) {
  Term *term = convert_new(converter, kind, node);
  term->poly = true;
  if (converter->region)
    term->domain = converter->region->domain;
  else
    term_error(converter->program, term, "%s needs parallel code", what);
  return term;
}

Term *convert_stand_in(Converter *converter, Node *node) {
  const char *name = convert_token_text(converter, node->first);
  Term *this = convert_new_parallel(converter, TERM_THIS, node, name);
  VEC_EACH (member, &this->domain->members)
    if (strcmp((*member)->name, name) == 0) {
      Term *term = convert_new(converter, TERM_MEMBER, node);
      term->member = *member;
      this->type = this->used_as = converter->program->long_type;
      term_add(converter->arena, term, this);
      return term;
    }
  this->kind = strcmp(name, "this") == 0 ? TERM_THIS : TERM_ID;
  return this;
}

Term *convert_reduction(Converter *converter, TermKind kind, Node *node, const char *op) {
  Term *term = convert_new_parallel(converter, kind, node, "a reduction");
  Term *operand = convert_operand(converter, term, node_child(node, -1));
  term->op = op;
  term->poly = kind == TERM_SCAN;
  bool is_real = type_is_real(operand->type);
  if (is_any_word(op, "& | ^") ? !type_is_integer(operand->type)
                               : !is_real && is_any_word(op, "<? >? argmin argmax"))
    term_error(converter->program, term, "this reduction needs %s",
               is_real ? "integers" : "real numbers");
  return term;
}

Term *convert_neighbour(Converter *converter, Node *node, const Node *call) {
  Term *term = convert_new_parallel(converter, TERM_NEIGHBOUR, node, "a neighbour");
  for (int index = 1; index < call->children.count; index++)
    if (!type_is_integer(convert_operand(converter, term, node_child(call, index))->type))
      term_error(converter->program, term, "the offset of a neighbour must be an integer");
  bool is_ring = strstr(convert_token_text(converter, call->first), "ring");
  if (!is_ring && term->domain->name && term->children.count != term->domain->rank)
    term_error(converter->program, term, "this neighbour needs %d dimensions, but '%s' has %d",
               term->children.count, term->domain->name, term->domain->rank);
  term->op = is_ring || term->children.count == 1 ? "ring" : "grid";
  return term;
}

static Domain *domain_argument(Converter *converter, const Node *call) {
  Term *name = convert_expression(converter, node_child(call, 1));
  if (name->kind != TERM_DOMAIN)
    term_error(converter->program, name, "expected the name of a domain's array");
  return name->kind == TERM_DOMAIN ? name->domain : NULL;
}

// A dimension that is not a constant picks from the constant ones.
static Term *by_dimension(Converter *converter, Term *term, Node *argument) {
  Term *dimension = convert_expression(converter, argument);
  if (!term->domain)
    return term;
  if (term_is_integer(dimension, &term->value)) {
    if (term->value < 0 || term->value >= term->domain->rank)
      term_error(converter->program, dimension, "'%s' has dimensions 0 to %d", term->domain->name,
                 term->domain->rank - 1);
    return term;
  }
  Term *choice = convert_new(converter, TERM_OPERATION, term->node);
  const char *pattern = "({ long __dpc_d = $0;";
  term_add(converter->arena, choice, dimension);
  for (int index = 0; index < term->domain->rank; index++) {
    term->value = index;
    term_add(converter->arena, choice, term_copy(converter->arena, term));
    pattern = arena_format(converter->arena, "%s __dpc_d == %d ? $%d :", pattern, index, index + 1);
  }
  choice->pattern = arena_format(converter->arena, "%s 0L; })", pattern);
  return choice;
}

static Term *convert_lifetime(Converter *converter, Node *node, const char *name) {
  Term *term = convert_new(converter, TERM_LIFETIME, node);
  term->op = name;
  term->domain = domain_argument(converter, node);
  for (int index = 2; index < node->children.count; index++)
    if (!type_is_integer(convert_operand(converter, term, node_child(node, index))->type))
      term_error(converter->program, VEC_LAST(&term->children), "an extent must be an integer");
  if (converter->region)
    term_error(converter->program, term, "%s cannot stand in parallel code", name);
  else if (term->domain && term->domain->fixed)
    term_error(converter->program, term, "%s needs a domain declared with empty brackets", name);
  else if (term->domain && strcmp(name, "dpc_create") == 0 &&
           term->children.count != term->domain->rank)
    term_error(converter->program, term, "'%s' needs %d extents, not %d", term->domain->name,
               term->domain->rank, term->children.count);
  return term;
}

// The functions of <dpc.h>; NULL for any other.
Term *convert_builtin(Converter *converter, Node *node, const char *name) {
  if (is_any_word(name, "dpc_any dpc_all dpc_count dpc_first dpc_argmin dpc_argmax"))
    return convert_reduction(converter, TERM_REDUCTION, node, name + strlen("dpc_"));
  if (is_any_word(name, "dpc_create dpc_destroy"))
    return convert_lifetime(converter, node, name);
  if (strcmp(name, "dpc_index") == 0)
    return by_dimension(converter, convert_new_parallel(converter, TERM_COORDINATE, node, name),
                        node_child(node, 1));
  if (strcmp(name, "dpc_random") == 0) {
    Term *term = convert_new_parallel(converter, TERM_RANDOM, node, name);
    convert_operand(converter, term, node_child(node, 1));
    convert_operand(converter, term, node_child(node, 2));
    return term;
  }
  if (!is_any_word(name, "dpc_size dpc_extent"))
    return NULL;
  Term *term = convert_new(converter, TERM_EXTENT, node);
  term->domain = domain_argument(converter, node);
  term->value = -1;
  return node_child(node, 2) ? by_dimension(converter, term, node_child(node, 2)) : term;
}
