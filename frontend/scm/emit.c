// Writes a directive as a block that declares and calls its marker. Shapes are written with sizeof,
// so that variable-length arrays need nothing special.
#include "frontend/scm/directive.h"

#include <string.h>

typedef struct Writer {
  Tree *tree;
  Arena *arena;
  const Directive *directive;
  Tokens *output;
} Writer;

__attribute__((format(printf, 2, 3))) static void write_text(Writer *w, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int origin = w->tree->translation->tokens.items[w->directive->probe->first].origin;
  tokens_append_text(w->arena, w->output, origin, arena_vformat(w->arena, format, arguments));
  va_end(arguments);
}

// Clang has no business warning about the user's expression in a place that we chose.
static void write_node(Writer *w, const Node *node) {
  write_text(w, "(");
  for (int index = node->first; index <= node->last; index++) {
    VEC_PUSH(w->arena, w->output, w->tree->translation->tokens.items[index]);
    VEC_LAST(w->output).generated = true;
  }
  write_text(w, ")");
}

static void write_operand(Writer *w, int index) {
  write_text(w, ", (long)");
  write_node(w, w->directive->operands.items[index].node);
}

// The bytes of the array after `subscripts` subscripts.
static void write_bytes(Writer *w, int subscripts) {
  write_text(w, "(long)sizeof(");
  write_node(w, w->directive->operands.items->node);
  while (subscripts--)
    write_text(w, "[0]");
  write_text(w, ")");
}

static bool declares(Tree *tree, const Node *node, const char *name) {
  bool found =
      clang_isDeclaration(node->kind) && tokens_is(&tree->translation->tokens, node->at, name);
  VEC_EACH (child, &node->children)
    found = found || declares(tree, *child, name);
  return found;
}

// Whether `node` is plain arithmetic on names that nothing in `body` hides.
static bool can_repeat(Tree *tree, const Node *node, const Node *body) {
  const Tokens *tokens = &tree->translation->tokens;
  if (node->kind == CXCursor_DeclRefExpr)
    return !clang_isVolatileQualifiedType(node->type) &&
           !declares(tree, body, tokens->items[node->at].text);
  bool can = node->kind == CXCursor_IntegerLiteral || node->kind == CXCursor_ParenExpr ||
             node_is_implicit(node) ||
             (node->kind == CXCursor_BinaryOperator &&
              tokens_is_any(tokens, node_child(node, 0)->last + 1, "+ - *"));
  VEC_EACH (child, &node->children)
    can = can && can_repeat(tree, *child, body);
  return can;
}

// The expression in the first brackets of a parameter such as `a[n][m]`, or NULL.
static const Node *parameter_bound(Tree *tree, const Node *parameter) {
  const Tokens *tokens = &tree->translation->tokens;
  int close =
      tokens_is(tokens, parameter->at + 1, "[") ? tokens_partner(tokens, parameter->at + 1) : -1;
  VEC_EACH (child, &parameter->children)
    if ((*child)->last == close - 1 && can_repeat(tree, *child, node_child(parameter->parent, -1)))
      return *child;
  return NULL;
}

static void write_array_bytes(Writer *w, const ArrayShape *shape) {
  CXType type = shape->types[0];
  const Node *bound = shape->parameter ? parameter_bound(w->tree, shape->parameter) : NULL;
  if (!shape->parameter &&
      (type.kind == CXType_ConstantArray || type.kind == CXType_VariableArray)) {
    write_bytes(w, 0);
  } else if (bound || type.kind == CXType_ConstantArray) {
    write_bytes(w, 1);
    write_text(w, "* (long)");
    if (bound)
      write_node(w, bound);
    else
      write_text(w, "%lld", clang_getArraySize(type));
  } else {
    write_text(w, "-1L");
  }
}

static void write_dimension(Writer *w, const ArrayShape *shape, int dimension) {
  int rank = directive_rank(w->directive);
  bool is_flat = shape->depth == 1, is_fastest = dimension == rank - 1;
  write_operand(w, 1 + dimension);
  write_operand(w, 1 + rank + dimension);
  write_text(w, !is_flat ? "* 0," : ",");
  if (is_flat && !is_fastest)
    write_text(w, "0L");
  else
    write_bytes(w, is_flat ? 1 : dimension + 1);
  if (is_flat || !dimension) {
    write_text(w, ", -1L");
    return;
  }
  // An array with no elements has a pitch of 0.
  write_text(w, ",");
  write_bytes(w, dimension);
  write_text(w, "/ (");
  write_bytes(w, dimension + 1);
  write_text(w, "+ !");
  write_bytes(w, dimension + 1);
  write_text(w, ")");
}

static const char *escaped(Arena *arena, const char *text) {
  char *result = arena_alloc(arena, 2 * strlen(text) + 1), *end = result;
  for (; *text; *end++ = *text++)
    if (strchr("\"\\?", *text))
      *end++ = '\\';
  return result;
}

static void write_begin(Writer *w) {
  const Directive *begin = w->directive;
  ArrayShape shape = directive_shape(w->tree, begin);
  write_text(w, ", \"%s\",", escaped(w->arena, begin->array));
  write_bytes(w, shape.depth);
  write_text(w, ", %dL,", directive_buffers(begin));
  write_array_bytes(w, &shape);
  for (int dimension = 0; dimension < directive_rank(begin); dimension++)
    write_dimension(w, &shape, dimension);
}

static void write_part(Writer *w) {
  int rank = directive_rank(w->directive);
  write_text(w, ", (const void *)");
  write_node(w, w->directive->operands.items->node);
  for (int dimension = 1; dimension <= rank; dimension++) {
    write_operand(w, dimension);
    write_operand(w, rank + dimension);
  }
}

void directive_emit(Tree *tree, Edits *edits, const Directive *directive) {
  static const char *const parameters[VERB_COUNT] = {"int, ...", "int, ...",  "int, ...", "int",
                                                     "int",      "long, ...", "void"};
  Writer w = {tree, &tree->translation->arena, directive,
              edits_replace(edits, directive->probe->first, directive->probe->last)};
  const char *word = verb_words[directive->verb];
  write_text(&w, "{ extern void __pagelane_directive_%s(%s); __pagelane_directive_%s(", word,
             parameters[directive->verb], word);
  if (directive->array)
    write_text(&w, "%d", directive->id);
  if (directive->verb == VERB_BEGIN)
    write_begin(&w);
  else if (directive->verb <= VERB_PREFETCH)
    write_part(&w);
  for (int i = 0; directive->verb == VERB_TILE && i < directive->operands.count; i++) {
    write_text(&w, i ? ", (long)" : "(long)");
    write_node(&w, directive->operands.items[i].node);
  }
  write_text(&w, "); }");
}
