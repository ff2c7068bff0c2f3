// Expressions become terms, each of which knows whether it is poly and whether it is constant.
#include "frontend/dpc/convert.h"

#include "frontend/dpc/rewrite.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *token_text(const Converter *converter, int index) {
  return tokens_at(converter->program->tokens, index)->text;
}

static Term *add(Converter *converter, Term *term, Node *operand) {
  Term *child = convert_expression(converter, operand);
  term_add(converter->arena, term, child);
  return child;
}

static int compare_places(const void *left, const void *right) {
  return (*(Node *const *)left)->first - (*(Node *const *)right)->first;
}

static bool mentions_member(const Term *term) { return term->kind == TERM_MEMBER; }

// The operand of sizeof or typeof is not evaluated, and in parallel code may not even be in scope.
static Term *convert_unevaluated(Converter *converter, Node *node) {
  Term *operand = convert_expression(converter, node);
  const char *type = type_spelling(&converter->program->tree, operand->type);
  if (!type || !(converter->region || term_any(operand, mentions_member)))
    return operand;
  Term *term = convert_new(converter, TERM_OPERATION, node);
  term->pattern = arena_format(converter->arena, "(%s)", type);
  term->constant = true;
  return term;
}

void convert_children(Converter *converter, Term *term, const Node *node) {
  Nodes operands = {0};
  VEC_EACH (child, &node->children)
    if (clang_isExpression((*child)->kind))
      VEC_PUSH(converter->arena, &operands, *child);
  if (operands.count)
    qsort(operands.items, (size_t)operands.count, sizeof(Node *), compare_places);
  VEC_EACH (operand, &operands) {
    // libclang shows some operands twice.
    if (term->children.count && (*operand)->first <= VEC_LAST(&term->children)->last)
      continue;
    bool unevaluated = is_any_word(token_text(converter, (*operand)->first - 1),
                                   "sizeof typeof __typeof__ __typeof __alignof__ _Alignof");
    term_add(converter->arena, term,
             (unevaluated ? convert_unevaluated : convert_expression)(converter, *operand));
  }
}

static Term *convert_whole(Converter *converter, TermKind kind, Node *node) {
  Term *term = convert_new(converter, kind, node);
  convert_children(converter, term, node);
  return term;
}

static Term *fold(Term *term) {
  term->constant = true;
  VEC_EACH (child, &term->children)
    term->constant &= (*child)->constant;
  if (term->constant && type_is_integer(term->type))
    term->constant = node_integer_value(term->node, &term->value);
  return term;
}

static Term *new_parallel(Converter *converter, TermKind kind, Node *node, const char *what) {
  Term *term = convert_new(converter, kind, node);
  term->poly = true;
  if (converter->region)
    term->domain = converter->region->domain;
  else
    term_error(converter->program, term, "%s needs parallel code", what);
  return term;
}

// A const variable that parallel code declares is printed as its value, so that it stays a
// constant to clang when a cut moves the declaration.
static void fold_variable(Converter *converter, Term *term) {
  const Variable *variable = term->variable;
  if (!clang_isConstQualifiedType(variable->type) || !type_is_real(variable->type) ||
      type_size(variable->type) > 8 || clang_isVolatileQualifiedType(variable->type) ||
      tokens_is(converter->program->tokens, term->first - 1, "&"))
    return;
  if (variable->automatic &&
      !(variable->stores.count && term_child(variable->stores.items[0], 0)->constant))
    return;
  CXEvalResult result = clang_Cursor_Evaluate(term->node->parent->cursor);
  if (!result || !node_is_implicit(term->node->parent)) {
    clang_EvalResult_dispose(result);
    return;
  }
  const char *type = type_spelling(&converter->program->tree, term->type), *text = NULL;
  if (clang_EvalResult_getKind(result) == CXEval_Int) {
    term->value = clang_EvalResult_getAsLongLong(result);
    text = arena_format(converter->arena, "((%s)%lluULL)", type, (unsigned long long)term->value);
  } else if (isfinite(clang_EvalResult_getAsDouble(result))) {
    text = arena_format(converter->arena, "((%s)%a)", type, clang_EvalResult_getAsDouble(result));
  }
  clang_EvalResult_dispose(result);
  if (text) {
    term->kind = TERM_OPERATION;
    term->constant = true;
    term->pattern = variable->region ? text : NULL;
  }
}

static Term *convert_stand_in(Converter *converter, Node *node) {
  const char *name = token_text(converter, node->first);
  Term *this = new_parallel(converter, TERM_THIS, node, name);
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

static Term *convert_reference(Converter *converter, Node *node) {
  Program *program = converter->program;
  CXCursor named = clang_getCursorReferenced(node->cursor);
  Node *declaration = tree_declaration(&program->tree, node);
  Term *term = convert_new(converter, TERM_OPERATION, node);
  if (named.kind == CXCursor_FunctionDecl) {
    term->function = program_function(program, node);
    if (term->function->kind == FUNCTION_MEMBER || strncmp(term->function->name, "dpc_", 4) == 0)
      if (term->function->kind != FUNCTION_VISIBLE && term->function->kind != FUNCTION_UNSEEN)
        term_error(program, term, "this function can only be called");
    return fold(term);
  }
  if (named.kind == CXCursor_EnumConstantDecl || !declaration)
    return fold(term);
  if (convert_mark(converter, declaration->at) == MARK_STAND_IN)
    return convert_stand_in(converter, node);
  if (declaration->kind == CXCursor_VarDecl && type_is_array(node->type) &&
      (term->domain = program_domain_behind(program, node->type))) {
    term->kind = TERM_DOMAIN;
    return term;
  }
  term->kind = TERM_VARIABLE;
  term->variable = program_variable(program, declaration);
  if (term->variable->parameter)
    term->type = term->variable->type;
  term->poly = !term->variable->mono;
  fold_variable(converter, term);
  if (term->kind == TERM_VARIABLE)
    VEC_PUSH(converter->arena, &term->variable->references, term);
  return term;
}

static Term *constant_term(Converter *converter, const Term *like, int value) {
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

static bool is_address(const Term *term) {
  return type_is_pointer(term->type) || type_is_array(term->type);
}

// The pointer that the term adds to or subtracts from, or NULL.
static Term *moved_pointer(const Term *term) {
  if (!type_is_pointer(term->type) || term->children.count != 2 ||
      !(term_is_op(term, TERM_OPERATION, "+") || term_is_op(term, TERM_OPERATION, "-")))
    return NULL;
  return term_child(term, !is_address(term_child(term, 0)));
}

static bool points_into_member(const Term *pointer) {
  if (pointer->kind == TERM_ADDRESS)
    return term_whole(term_child(pointer, 0))->kind == TERM_MEMBER;
  while (moved_pointer(pointer))
    pointer = moved_pointer(pointer);
  return type_is_array(pointer->type) && term_whole(pointer)->kind == TERM_MEMBER;
}

// Planes can serve subscripts but not pointers, so `(list + i)[j]` becomes `list[j + i]`.
static Term *make_index(Converter *converter, Node *node, Term *left, Term *right,
                        bool as_written) {
  if (is_address(right))
    return make_index(converter, node, right, left, false);
  Term *pointer = moved_pointer(left);
  if (pointer && points_into_member(left)) {
    Term *sum = term_of_pattern(converter->arena, left, converter->program->long_type,
                                arena_format(converter->arena, "(long)$0 %s (long)$1", left->op),
                                right, term_child(left, pointer == term_child(left, 0)));
    return make_index(converter, node, pointer, sum, false);
  }
  Term *term = convert_new(converter, TERM_INDEX, node);
  term_add(converter->arena, term, left);
  term_add(converter->arena, term, right);
  term->pattern = as_written ? NULL : "$0[$1]";
  return finish_index(converter, term);
}

// Gives the operand the place of the expression that it alone is left of.
static Term *in_place_of(const Node *whole, Term *operand) {
  operand->excerpt = operand->excerpt ? operand->excerpt : operand->node;
  operand->first = whole->first;
  operand->last = whole->last;
  return operand;
}

static Term *convert_dereference(Converter *converter, Node *node, Term *operand) {
  Term *pointer = moved_pointer(operand);
  if (operand->kind == TERM_ADDRESS && points_into_member(operand))
    return in_place_of(node, term_child(operand, 0));
  if (pointer && type_is_array(pointer->type) && operand->op[0] == '+')
    return make_index(converter, node, term_child(operand, 0), term_child(operand, 1), false);
  if (type_is_array(operand->type) || points_into_member(operand))
    return make_index(converter, node, operand, constant_term(converter, operand, 0), false);
  Term *term = convert_new(converter, TERM_DEREFERENCE, node);
  term_add(converter->arena, term, operand);
  return term;
}

static Term *convert_field(Converter *converter, Node *node) {
  Program *program = converter->program;
  Node *base = node_child(node, 0);
  // The step into an anonymous struct or union has no tokens of its own.
  while (base->kind == CXCursor_MemberRefExpr && base->last >= node->last)
    base = node_child(base, 0);
  Term *term = convert_new(converter, TERM_FIELD, node);
  Term *object = convert_expression(converter, base);
  term->at = node->last;
  term->op = token_text(converter, node->last);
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

static void note_store(Converter *converter, Term *term) {
  Term *whole = term_whole(term_child(term, 0));
  if (whole->kind == TERM_VARIABLE)
    VEC_PUSH(converter->arena, &whole->variable->stores, term);
}

static Term *convert_reduction(Converter *converter, TermKind kind, Node *node, const char *op) {
  Term *term = new_parallel(converter, kind, node, "a reduction");
  Term *operand = add(converter, term, node_child(node, -1));
  term->op = op;
  term->poly = kind == TERM_SCAN;
  bool is_real = type_is_real(operand->type);
  if (is_any_word(op, "& | ^") ? !type_is_integer(operand->type)
                               : !is_real && is_any_word(op, "<? >? argmin argmax"))
    term_error(converter->program, term, "this reduction needs %s",
               is_real ? "integers" : "real numbers");
  return term;
}

static Term *convert_unary(Converter *converter, Node *node) {
  int mark = convert_mark(converter, node->first);
  bool postfix = node->first == node_child(node, 0)->first;
  const char *op = token_text(converter, postfix ? node->last : node->first);
  if (!postfix && mark >= MARK_REDUCTION)
    return convert_reduction(converter, TERM_REDUCTION, node,
                             reduction_operators[mark - MARK_REDUCTION]);
  if (!postfix && mark == MARK_SCAN)
    return convert_reduction(converter, TERM_SCAN, node, "+");
  Term *operand = convert_expression(converter, node_child(node, 0));
  if (strcmp(op, "*") == 0)
    return convert_dereference(converter, node, operand);
  Term *term = convert_new(converter, TERM_OPERATION, node);
  term_add(converter->arena, term, operand);
  term->op = op;
  if (is_any_word(op, "++ --")) {
    term->kind = TERM_ASSIGN;
    term->op = op + 1;
    term->postfix = postfix;
    term->pattern = arena_format(converter->arena, postfix ? "$0%s" : "%s$0", op);
    term_add(converter->arena, term, constant_term(converter, term, 1));
    note_store(converter, term);
    return term;
  }
  if (strcmp(op, "&") == 0)
    term->kind = TERM_ADDRESS;
  else if (strcmp(op, "__extension__") == 0)
    term->kind = TERM_CAST;
  else if (is_any_word(op, "__real__ __imag__ __real __imag") && term_is_lvalue(operand)) {
    term->kind = TERM_FIELD;
    return term;
  }
  term->poly |= mark == MARK_POLY_CAST;
  return fold(term);
}

static Term *convert_neighbour(Converter *converter, Node *node, const Node *call) {
  Term *term = new_parallel(converter, TERM_NEIGHBOUR, node, "a neighbour");
  for (int index = 1; index < call->children.count; index++)
    if (!type_is_integer(add(converter, term, node_child(call, index))->type))
      term_error(converter->program, term, "the offset of a neighbour must be an integer");
  bool is_ring = strstr(token_text(converter, call->first), "ring");
  if (!is_ring && term->domain->name && term->children.count != term->domain->rank)
    term_error(converter->program, term, "this neighbour needs %d dimensions, but '%s' has %d",
               term->children.count, term->domain->name, term->domain->rank);
  term->op = is_ring || term->children.count == 1 ? "ring" : "grid";
  return term;
}

static TermKind binary_kind(const char *op, int mark) {
  if (op[strlen(op) - 1] == '=' && !is_any_word(op, "== != <= >="))
    return TERM_ASSIGN;
  if (mark == MARK_MINIMUM || mark == MARK_MAXIMUM)
    return TERM_EXTREMUM;
  if (is_any_word(op, "&& ||"))
    return op[0] == '&' ? TERM_AND : TERM_OR;
  return op[0] == ',' ? TERM_COMMA : TERM_OPERATION;
}

static Term *convert_binary(Converter *converter, Node *node) {
  Node *right = node_child(node, 1);
  if (is_any_word(token_text(converter, right->first), "__dpc_ring_offset __dpc_grid_offset"))
    return convert_neighbour(converter, node, right);
  int at = tokens_skip_pragmas(converter->program->tokens, node_child(node, 0)->last + 1);
  int mark = convert_mark(converter, at);
  const char *op = token_text(converter, at);
  Term *term = convert_new(converter, binary_kind(op, mark), node);
  Term *left = add(converter, term, node_child(node, 0));
  add(converter, term, right);
  term->at = at;
  term->op = term->kind == TERM_ASSIGN ? arena_copy_text(converter->arena, op, strlen(op) - 1) : op;
  if (mark == MARK_MINIMUM || mark == MARK_MAXIMUM) {
    term->op = mark == MARK_MINIMUM ? "<?" : ">?";
    if (!type_is_real(left->type) || !type_is_real(term_child(term, 1)->type))
      term_error(converter->program, term, "'%s' needs real numbers", term->op);
  }
  left->discarded = term->kind == TERM_COMMA;
  if (term->kind != TERM_ASSIGN)
    return term->kind == TERM_EXTREMUM ? term : fold(term);
  term->type = term->used_as = left->type;
  note_store(converter, term);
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
    if (!type_is_integer(add(converter, term, node_child(node, index))->type))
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
static Term *convert_builtin(Converter *converter, Node *node, const char *name) {
  if (is_any_word(name, "dpc_any dpc_all dpc_count dpc_first dpc_argmin dpc_argmax"))
    return convert_reduction(converter, TERM_REDUCTION, node, name + strlen("dpc_"));
  if (is_any_word(name, "dpc_create dpc_destroy"))
    return convert_lifetime(converter, node, name);
  if (strcmp(name, "dpc_index") == 0)
    return by_dimension(converter, new_parallel(converter, TERM_COORDINATE, node, name),
                        node_child(node, 1));
  if (strcmp(name, "dpc_random") == 0) {
    Term *term = new_parallel(converter, TERM_RANDOM, node, name);
    add(converter, term, node_child(node, 1));
    add(converter, term, node_child(node, 2));
    return term;
  }
  if (!is_any_word(name, "dpc_size dpc_extent"))
    return NULL;
  Term *term = convert_new(converter, TERM_EXTENT, node);
  term->domain = domain_argument(converter, node);
  term->value = -1;
  return node_child(node, 2) ? by_dimension(converter, term, node_child(node, 2)) : term;
}

// Looks through parentheses, implicit conversions, _Generic and __builtin_choose_expr.
static Node *chosen_operand(const Converter *converter, const Node *outer) {
  Node *node = node_bare(outer), *probe = node_child(node, -1);
  long long value;
  if (node->first < converter->program->translation->frozen)
    return node;
  if (node->kind == CXCursor_GenericSelectionExpr && node_integer_value(probe, &value))
    return chosen_operand(converter, node_child(node, (int)value - probe->children.count));
  if (node->kind == CXCursor_UnexposedExpr && node->children.count == 3 &&
      tokens_is(converter->program->tokens, node->first, "__builtin_choose_expr") &&
      node_integer_value(node_child(node, 0), &value))
    return chosen_operand(converter, node_child(node, value ? 1 : 2));
  return node;
}

static const char *call_pattern(Converter *converter, const Term *call) {
  const char *pattern = arena_format(converter->arena, "%s(", call->function->name);
  for (int index = 0; index < call->children.count; index++)
    pattern = arena_format(converter->arena, "%s%s$%d", pattern, index ? ", " : "", index);
  return arena_format(converter->arena, "%s)", pattern);
}

static Term *convert_call(Converter *converter, Node *node) {
  Node *callee = chosen_operand(converter, node_child(node, 0));
  Term *term = convert_new(converter, TERM_CALL, node);
  if (callee->kind == CXCursor_DeclRefExpr &&
      clang_getCursorReferenced(callee->cursor).kind == CXCursor_FunctionDecl) {
    term->function = program_function(converter->program, callee);
    Term *builtin = convert_builtin(converter, node, term->function->name);
    if (builtin)
      return builtin;
  }
  for (int index = term->function ? 1 : 0; index < node->children.count; index++)
    add(converter, term, node_child(node, index));
  if (term->function && callee != node_bare(node_child(node, 0)))
    term->pattern = call_pattern(converter, term);
  if (term->function && term->function->kind == FUNCTION_MATH)
    return term;
  term->poly = converter->region && !(term->function && term->function->mono_result);
  return term;
}

static Term *convert_statements(Converter *converter, Node *node) {
  Term *term = convert_new(converter, TERM_STATEMENTS, node);
  Term *body = convert_statement(converter, node_child(node, 0));
  term_add(converter->arena, term, body);
  if (!type_is_void(term->type))
    for (Term *last = VEC_LAST(&body->children); last->children.count;) {
      last = VEC_LAST(&last->children);
      last->discarded = false;
      if (last->kind != TERM_COMMA && !term_is_statement(last))
        break;
    }
  return term;
}

// libclang gives no names to these.
static Term *convert_unexposed(Converter *converter, Node *node) {
  const Tokens *tokens = converter->program->tokens;
  const char *first = token_text(converter, node->first);
  Node *operand = node_child(node, 0);
  if (operand && operand->first == node->first && tokens_is(tokens, operand->last + 1, "="))
    return convert_binary(converter, node);
  if (operand && operand->first == node->first &&
      tokens_is_any(tokens, operand->last + 1, ". ->")) {
    Term *lanes = convert_whole(converter, TERM_FIELD, node);
    lanes->op = token_text(converter, node->last);
    return lanes;
  }
  if (strstr(first, "atomic_") || strcmp(first, "__builtin_va_arg") == 0)
    return convert_whole(converter, TERM_MACHINE, node);
  if (operand && tokens_is(tokens, operand->last + 1, "?"))
    return fold(convert_whole(converter, TERM_CHOICE, node));
  return fold(convert_whole(converter, TERM_OPERATION, node));
}

static Term *convert_size(Converter *converter, Node *node) {
  const Tokens *tokens = converter->program->tokens;
  Node *operand = node_child(node, -1);
  bool of_pointer =
      operand && !clang_isExpression(operand->kind) && tokens_is(tokens, operand->last + 1, "*");
  if (operand && !of_pointer &&
      (program_domain(converter->program, operand->type) ||
       (type_is_array(operand->type) && program_domain_behind(converter->program, operand->type))))
    translation_error(converter->program->translation, node->first,
                      "a domain has no size in bytes; dpc_size gives its number of VPs");
  Term *term = convert_whole(converter, TERM_OPERATION, node);
  if ((term->constant = node_integer_value(node, &term->value)))
    term->poly = false;
  return term;
}

static Term *convert_bare(Converter *converter, Node *node) {
  switch (node->kind) {
  case CXCursor_DeclRefExpr:
    return convert_reference(converter, node);
  case CXCursor_MemberRefExpr:
    return convert_field(converter, node);
  case CXCursor_ArraySubscriptExpr: {
    Term *left = convert_expression(converter, node_child(node, 0));
    return make_index(converter, node, left, convert_expression(converter, node_child(node, 1)),
                      true);
  }
  case CXCursor_UnaryOperator:
    return convert_unary(converter, node);
  case CXCursor_BinaryOperator:
  case CXCursor_CompoundAssignOperator:
    return convert_binary(converter, node);
  case CXCursor_ConditionalOperator:
    return fold(convert_whole(converter, TERM_CHOICE, node));
  case CXCursor_CStyleCastExpr:
    return fold(convert_whole(converter, TERM_CAST, node));
  case CXCursor_CallExpr:
    return convert_call(converter, node);
  case CXCursor_StmtExpr:
    return convert_statements(converter, node);
  case CXCursor_UnaryExpr:
    return convert_size(converter, node);
  case CXCursor_UnexposedExpr:
    return convert_unexposed(converter, node);
  case CXCursor_CompoundLiteralExpr:
    return convert_whole(converter, TERM_OPERATION, node);
  default:
    return fold(convert_whole(converter, TERM_OPERATION, node));
  }
}

Term *convert_expression(Converter *converter, Node *node) {
  Node *bare = node_bare(node), *chosen = chosen_operand(converter, node);
  Term *term = convert_bare(converter, chosen);
  if (chosen != bare)
    in_place_of(bare, term);
  // libclang shows the type of a parameter as it was written, also in what is made from it.
  bool is_object = term_is_lvalue(term) || term->kind == TERM_VP;
  VEC_EACH (child, &term->children)
    if (type_is_array(term->type) && !is_object && type_is_pointer((*child)->type) &&
        type_equal(type_target(term->type), type_target((*child)->type)) &&
        (term->op || term->kind != TERM_OPERATION))
      term->type = (*child)->type;
  if (node->type.kind != CXType_Dependent && !(type_is_array(node->type) && is_address(term)))
    term->used_as = node->type;
  else
    term->used_as = term->type;
  return term;
}
