// Finds where each directive's statement can stand without changing the meaning of the code around
// it. A compiler that ignores the directive defines that meaning.
#include "frontend/scm/directive.h"

#include <string.h>

static bool is_label(const Node *node) {
  return node->kind == CXCursor_LabelStmt || node->kind == CXCursor_CaseStmt ||
         node->kind == CXCursor_DefaultStmt;
}

// Whether the token `next` starts the statement that `node` controls or labels.
static bool starts_body(const Node *node, int next) {
  const Node *body = node_child(node, node->kind == CXCursor_DoStmt ? 0 : -1);
  if (node->kind == CXCursor_IfStmt && node_child(node, 1) && node_child(node, 1)->first == next)
    return true;
  return body && body->first == next &&
         (is_label(node) || node->kind == CXCursor_IfStmt || node->kind == CXCursor_ForStmt ||
          node->kind == CXCursor_WhileStmt || node->kind == CXCursor_DoStmt ||
          node->kind == CXCursor_SwitchStmt);
}

// The first of the pragmas and directives that lead up to `index`.
static int start_of_run(const Tokens *tokens, int index) {
  while (tokens_at(tokens, index - 1)->kind >= TOKEN_PRAGMA)
    if (tokens->items[--index].kind == TOKEN_DIRECTIVE_END)
      while (tokens->items[index].kind != TOKEN_DIRECTIVE)
        index--;
  return index;
}

// A loop hint or an OpenMP construct applies to the next statement, which must not become ours.
static int place_before_constructs(const Tokens *tokens, int directive) {
  for (int index = start_of_run(tokens, directive); index < directive; index++) {
    const Token *token = &tokens->items[index];
    if (token->kind == TOKEN_PRAGMA &&
        (strstr(token->text, "openmp") || strstr(token->text, "loop")))
      return index;
  }
  return directive;
}

// Gives the reason why the directive cannot stand where it does, or NULL.
static const char *place(Tree *tree, Directive *directive) {
  const Tokens *tokens = &tree->translation->tokens;
  int next = tokens_skip_pragmas(tokens, directive->first);
  Node *node = tree_node_at(tree, directive->first);
  directive->scope = node;
  for (Node *outer = node; outer->parent; outer = outer->parent)
    directive->function = outer;
  bool is_body = starts_body(node, next);
  if (!is_body && node->kind != CXCursor_CompoundStmt)
    return SCM_NO_STATEMENT;
  if (!is_body && node->parent->kind == CXCursor_StmtExpr && next == node->last)
    return "it would replace the value of the statement expression";
  if (directive->verb >= VERB_TILE && !tokens_is_any(tokens, next, "for while do"))
    return SCM_NO_LOOP;
  directive->place = place_before_constructs(tokens, directive->first);
  if (directive->place < tree->translation->frozen)
    return "put it before the pragma above it";
  while (is_label(node))
    node = node->parent;
  if (node->kind != CXCursor_CompoundStmt)
    directive->body_end = tokens_statement_end(tokens, next);
  return directive->body_end < 0 ? "no statement follows it" : NULL;
}

void directives_place(Tree *tree, Directives *directives) {
  VEC_EACH (directive, directives) {
    const char *fault = place(tree, directive);
    if (fault)
      directive_ignore(tree->translation, directive, fault);
  }
}
