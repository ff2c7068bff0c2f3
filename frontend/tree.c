#include "frontend/tree.h"

#include <string.h>

const char *tree_text(Tree *tree, CXString string) {
  const char *text = arena_format(&tree->translation->arena, "%s", clang_getCString(string));
  clang_disposeString(string);
  return text;
}

// One token to a line, since libclang's column arithmetic is slow on long ones.
static struct CXUnsavedFile write_text(Tree *tree) {
  Arena *arena = &tree->translation->arena;
  const Tokens *tokens = &tree->translation->tokens;
  size_t bytes = 1;
  VEC_EACH (token, tokens)
    bytes += strlen(token->text) + 1;
  char *text = arena_alloc(arena, bytes);
  char *end = text;
  tree->offsets = ARENA_ARRAY(arena, unsigned, tokens->count);
  for (int index = 0, visible = 0; index < tokens->count; index++) {
    tree->offsets[index] = (unsigned)(end - text);
    if (visible <= index)
      visible = tokens_skip_pragmas(tokens, index);
    if (visible == index || !strncmp(tokens->items[index].text, PACK_PRAGMA, strlen(PACK_PRAGMA)))
      end = stpcpy(stpcpy(end, tokens->items[index].text), "\n");
  }
  return (struct CXUnsavedFile){"pagelane-input.c", text, (unsigned long)(end - text)};
}

// The token that holds the character `shift` places from `location`.
static int token_at(const Tree *tree, CXSourceLocation location, int shift) {
  unsigned offset;
  clang_getFileLocation(location, NULL, NULL, NULL, &offset);
  int low = 0;
  for (int high = tree->translation->tokens.count - 1; low < high;) {
    int middle = (low + high + 1) / 2;
    if ((long)tree->offsets[middle] <= (long)offset + shift)
      low = middle;
    else
      high = middle - 1;
  }
  return low;
}

int tree_token_of(const Tree *tree, CXCursor cursor) {
  return token_at(tree, clang_getCursorLocation(cursor), 0);
}

// Names a declaration for as long as the translation unit lives.
static const void *declaration_key(CXCursor declaration) { return declaration.data[0]; }

typedef struct Visit {
  Tree *tree;
  Node *parent;
  int depth;
} Visit;

static Node *node_new(Tree *tree, Node *parent, CXCursor cursor) {
  Arena *arena = &tree->translation->arena;
  CXSourceRange extent = clang_getCursorExtent(cursor);
  Node *node = ARENA_NEW(arena, Node);
  *node = (Node){.kind = cursor.kind,
                 .cursor = cursor,
                 .type = clang_getCanonicalType(clang_getCursorType(cursor)),
                 .first = token_at(tree, clang_getRangeStart(extent), 0),
                 .last = token_at(tree, clang_getRangeEnd(extent), -1),
                 .at = tree_token_of(tree, cursor),
                 .parent = parent};
  VEC_PUSH(arena, &parent->children, node);
  if (clang_isDeclaration(cursor.kind))
    map_put(arena, &tree->declarations, declaration_key(cursor), node);
  return node;
}

static enum CXChildVisitResult add_node(CXCursor cursor, CXCursor parent, CXClientData data) {
  (void)parent;
  const Visit *visit = data;
  Tree *tree = visit->tree;
  // A type defined inside a declaration is visited both beside and inside it.
  if (clang_isDeclaration(cursor.kind) && tree_node_of(tree, cursor))
    return CXChildVisit_Continue;
  if (clang_isAttribute(cursor.kind) || clang_Range_isNull(clang_getCursorExtent(cursor)))
    return CXChildVisit_Continue;
  Node *node = node_new(tree, visit->parent, cursor);
  if (visit->depth == TREE_DEPTH_LIMIT) {
    if (!tree->translation->failed)
      translation_error(tree->translation, node->at,
                        "code nests deeper than the limit of %d levels", TREE_DEPTH_LIMIT);
    return CXChildVisit_Break;
  }
  if (visit->depth || !tree->translation->tokens.items[node->at].in_system_header)
    clang_visitChildren(cursor, add_node, &(Visit){tree, node, visit->depth + 1});
  return CXChildVisit_Continue;
}

static void report_errors(Tree *tree) {
  for (unsigned number = 0; number < clang_getNumDiagnostics(tree->unit); number++) {
    CXDiagnostic diagnostic = clang_getDiagnostic(tree->unit, number);
    if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error)
      translation_error(tree->translation,
                        token_at(tree, clang_getDiagnosticLocation(diagnostic), 0), "%s",
                        tree_text(tree, clang_getDiagnosticSpelling(diagnostic)));
    clang_disposeDiagnostic(diagnostic);
  }
}

bool tree_parse(Tree *tree, Translation *translation) {
  *tree = (Tree){.translation = translation, .index = clang_createIndex(0, 0)};
  tree->root = (Node){.kind = CXCursor_TranslationUnit, .last = translation->tokens.count - 1};
  struct CXUnsavedFile file = write_text(tree);
  if (clang_parseTranslationUnit2(tree->index, file.Filename, translation->parse_arguments.items,
                                  translation->parse_arguments.count, &file, 1,
                                  CXTranslationUnit_None, &tree->unit) != CXError_Success) {
    translation_error(translation, translation->frozen, "libclang cannot parse this file");
    return false;
  }
  report_errors(tree);
  clang_visitChildren(clang_getTranslationUnitCursor(tree->unit), add_node,
                      &(Visit){tree, &tree->root, 0});
  return !translation->failed;
}

void tree_free(Tree *tree) {
  clang_disposeTranslationUnit(tree->unit);
  clang_disposeIndex(tree->index);
}

Node *tree_node_of(const Tree *tree, CXCursor declaration) {
  if (!clang_isDeclaration(declaration.kind))
    return NULL;
  return map_get(&tree->declarations, declaration_key(declaration));
}

Node *tree_declaration(const Tree *tree, const Node *node) {
  CXCursor named = clang_getCursorReferenced(node->cursor);
  // The very first declaration of a library function is clang's own, and has no node.
  Node *first = tree_node_of(tree, clang_getCanonicalCursor(named));
  return first ? first : tree_node_of(tree, named);
}

Node *tree_definition(const Tree *tree, const Node *node) {
  return tree_node_of(tree, clang_getCursorDefinition(node->cursor));
}

Node *tree_node_at(Tree *tree, int index) {
  for (Node *node = &tree->root;;) {
    Node *inner = NULL;
    VEC_EACH (child, &node->children)
      if ((*child)->first <= index && index <= (*child)->last)
        inner = *child;
    if (!inner)
      return node;
    node = inner;
  }
}

Node *node_child(const Node *node, int index) {
  index += index < 0 ? node->children.count : 0;
  return index >= 0 && index < node->children.count ? node->children.items[index] : NULL;
}

bool node_is_implicit(const Node *node) {
  return node->kind == CXCursor_UnexposedExpr && node->children.count == 1 &&
         node->first == node_child(node, 0)->first && node->last == node_child(node, 0)->last;
}

Node *node_bare(const Node *node) {
  while (node->kind == CXCursor_ParenExpr || node_is_implicit(node))
    node = node_child(node, 0);
  return (Node *)node;
}

bool node_integer_value(const Node *node, long long *value) {
  CXEvalResult result = clang_Cursor_Evaluate(node->cursor);
  bool is_integer = result && clang_EvalResult_getKind(result) == CXEval_Int;
  if (is_integer)
    *value = clang_EvalResult_getAsLongLong(result);
  clang_EvalResult_dispose(result);
  return is_integer;
}
