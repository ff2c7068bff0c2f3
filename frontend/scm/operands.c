// The rules for operands that need C's types.
#include "frontend/scm/directive.h"

#include "frontend/types.h"

#define ERROR(node, ...) translation_error(tree->translation, (node)->first, __VA_ARGS__)

static Node *operand(const Directive *directive, int index) {
  return directive->operands.items[index].node;
}

static enum CXChildVisitResult find_purity(CXCursor cursor, CXCursor parent, CXClientData is_pure) {
  (void)parent;
  *(bool *)is_pure |= cursor.kind == CXCursor_ConstAttr || cursor.kind == CXCursor_PureAttr;
  return CXChildVisit_Continue;
}

static bool calls_pure_function(const Node *call) {
  bool is_pure = false;
  clang_visitChildren(clang_getCursorReferenced(call->cursor), find_purity, &is_pure);
  return is_pure;
}

static bool is_side_effect(Tree *tree, const Node *node) {
  long long value;
  switch (node->kind) {
  case CXCursor_UnaryOperator:
    return clang_getCursorUnaryOperatorKind(node->cursor) <= CXUnaryOperator_PreDec;
  case CXCursor_BinaryOperator:
    return clang_getCursorBinaryOperatorKind(node->cursor) == CXBinaryOperator_Assign;
  case CXCursor_CompoundAssignOperator:
    return true;
  case CXCursor_CallExpr:
    return !calls_pure_function(node) && !node_integer_value(node, &value);
  case CXCursor_UnexposedExpr: // va_arg and the atomic builtins
    return !node_is_implicit(node) && !node_integer_value(node, &value) &&
           tokens_is(&tree->translation->tokens, node->first + 1, "(");
  default:
    return clang_isStatement(node->kind) && node->kind != CXCursor_CompoundStmt &&
           node->kind != CXCursor_DeclStmt;
  }
}

static const Node *find_side_effect(Tree *tree, const Node *node) {
  long long value;
  if (node->kind == CXCursor_UnaryExpr && node_integer_value(node, &value))
    return NULL; // sizeof evaluates nothing
  bool reads_volatile = node_is_implicit(node) &&
                        clang_isVolatileQualifiedType(node_child(node, 0)->type) &&
                        clang_getArrayElementType(node_child(node, 0)->type).kind == CXType_Invalid;
  if (reads_volatile || is_side_effect(tree, node))
    return node;
  VEC_EACH (child, &node->children) {
    const Node *found = find_side_effect(tree, *child);
    if (found)
      return found;
  }
  return NULL;
}

ArrayShape directive_shape(Tree *tree, const Directive *begin) {
  Node *array = node_bare(operand(begin, 0));
  Node *declaration = array->kind == CXCursor_DeclRefExpr ? tree_declaration(tree, array) : NULL;
  ArrayShape shape = {.types = {array->type}};
  if (declaration && declaration->kind == CXCursor_ParmDecl) {
    shape.parameter = declaration;
    shape.types[0] = declaration->type;
  }
  while (shape.depth < SCM_MAX_RANK) {
    CXType type = shape.types[shape.depth];
    CXType inner = !shape.depth && type.kind == CXType_Pointer ? clang_getPointeeType(type)
                                                               : clang_getArrayElementType(type);
    if (inner.kind == CXType_Invalid)
      break;
    shape.types[++shape.depth] = clang_getCanonicalType(inner);
  }
  return shape;
}

static bool check_array(Tree *tree, const Directive *begin, const ArrayShape *shape) {
  const Node *array = operand(begin, 0);
  CXType element = shape->types[shape->depth];
  int rank = directive_rank(begin);
  bool is_volatile = false;
  for (int i = shape->types[0].kind == CXType_Pointer; i <= shape->depth; i++)
    is_volatile |= clang_isVolatileQualifiedType(shape->types[i]);
  if (!shape->depth)
    ERROR(array, "'%s' is not an array or a pointer", begin->array);
  else if (element.kind == CXType_Void || element.kind == CXType_FunctionProto ||
           element.kind == CXType_FunctionNoProto || clang_Type_getSizeOf(element) < 0)
    ERROR(array, "the elements of '%s' have no size", begin->array);
  else if (is_volatile)
    ERROR(array, "'%s' is volatile, so copying it on chip would be a side effect", begin->array);
  else if (rank > 1 && shape->depth == 1 && element.kind == CXType_Pointer)
    ERROR(array, "the rows of '%s' lie behind pointers; give a row a window of its own",
          begin->array);
  else
    return directive_check_rank(tree->translation, begin);
  return false;
}

static bool read_shape(Tree *tree, Directive *begin) {
  ArrayShape shape = directive_shape(tree, begin);
  begin->array_rank = shape.depth;
  if (!check_array(tree, begin, &shape))
    return false;
  long long element = clang_Type_getSizeOf(shape.types[shape.depth]);
  for (int i = 0; element && i < shape.depth; i++) {
    long long bytes = clang_Type_getSizeOf(shape.types[i + 1]);
    begin->pitches[i] = bytes > 0 ? bytes / element : 0;
  }
  return true;
}

static void check_against_begin(Tree *tree, const Directive *directive) {
  const Node *array = node_bare(operand(directive, 0));
  const Node *own = node_bare(operand(directive->begin, 0));
  if (!clang_equalCursors(clang_getCanonicalCursor(clang_getCursorReferenced(array->cursor)),
                          clang_getCanonicalCursor(clang_getCursorReferenced(own->cursor))))
    ERROR(array, SCM_OTHER_ARRAY, directive->array);
}

void directive_check_operands(Tree *tree, Directive *directive) {
  int reported = tree->translation->messages.count;
  VEC_EACH (each, &directive->operands) {
    each->first = each->node->first, each->last = each->node->last; // the probes have moved it
    const Node *effect = find_side_effect(tree, each->node);
    if (effect)
      ERROR(effect, SCM_SIDE_EFFECT);
    else if (each == directive->operands.items && directive->array)
      continue;
    else if (!type_is_integer(each->node->type))
      ERROR(each->node, SCM_NO_INTEGER);
    else
      each->is_constant = node_integer_value(each->node, &each->value);
  }
  if (reported != tree->translation->messages.count ||
      (directive->verb == VERB_BEGIN && !read_shape(tree, directive)))
    return;
  if (directive->array && directive->verb != VERB_BEGIN)
    check_against_begin(tree, directive);
  directive_check_figures(tree->translation, directive);
}
