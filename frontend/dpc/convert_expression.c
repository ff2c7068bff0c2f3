// Expressions become terms, each of which knows whether it is poly and whether it is constant.
#include "frontend/dpc/convert.h"

#include "frontend/dpc/rewrite.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *convert_token_text(const Converter *converter, int index) {
  return tokens_at(converter->program->tokens, index)->text;
}

Term *convert_operand(Converter *converter, Term *term, Node *operand) {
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
    bool unevaluated = is_any_word(convert_token_text(converter, (*operand)->first - 1),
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

static void note_store(Converter *converter, Term *term) {
  Term *whole = term_whole(term_child(term, 0));
  if (whole->kind == TERM_VARIABLE)
    VEC_PUSH(converter->arena, &whole->variable->stores, term);
}

static Term *convert_unary(Converter *converter, Node *node) {
  int mark = convert_mark(converter, node->first);
  bool postfix = node->first == node_child(node, 0)->first;
  const char *op = convert_token_text(converter, postfix ? node->last : node->first);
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
    term_add(converter->arena, term, convert_constant(converter, term, 1));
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
  if (is_any_word(convert_token_text(converter, right->first),
                  "__dpc_ring_offset __dpc_grid_offset"))
    return convert_neighbour(converter, node, right);
  int at = tokens_skip_pragmas(converter->program->tokens, node_child(node, 0)->last + 1);
  int mark = convert_mark(converter, at);
  const char *op = convert_token_text(converter, at);
  Term *term = convert_new(converter, binary_kind(op, mark), node);
  Term *left = convert_operand(converter, term, node_child(node, 0));
  convert_operand(converter, term, right);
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
    convert_operand(converter, term, node_child(node, index));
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
  const char *first = convert_token_text(converter, node->first);
  Node *operand = node_child(node, 0);
  if (operand && operand->first == node->first && tokens_is(tokens, operand->last + 1, "="))
    return convert_binary(converter, node);
  if (operand && operand->first == node->first &&
      tokens_is_any(tokens, operand->last + 1, ". ->")) {
    Term *lanes = convert_whole(converter, TERM_FIELD, node);
    lanes->op = convert_token_text(converter, node->last);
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
    return convert_index(converter, node, left, convert_expression(converter, node_child(node, 1)),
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
    convert_in_place_of(bare, term);
  // libclang shows the type of a parameter as it was written, also in what is made from it.
  bool is_object = term_is_lvalue(term) || term->kind == TERM_VP;
  VEC_EACH (child, &term->children)
    if (type_is_array(term->type) && !is_object && type_is_pointer((*child)->type) &&
        type_equal(type_target(term->type), type_target((*child)->type)) &&
        (term->op || term->kind != TERM_OPERATION))
      term->type = (*child)->type;
  if (node->type.kind != CXType_Dependent && !(type_is_array(node->type) && term_is_address(term)))
    term->used_as = node->type;
  else
    term->used_as = term->type;
  return term;
}
