// The rules for operands, which need their types.
#include "frontend/scm/directive.h"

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

static bool is_integer(CXType type) {
  return (type.kind >= CXType_Bool && type.kind <= CXType_Int128) || type.kind == CXType_Enum;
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
  else if (shape->depth > 1 && rank != shape->depth)
    ERROR(array, "wrong number of operands: '%s' has %d dimensions, so 'begin' takes %d",
          begin->array, shape->depth, 1 + 2 * shape->depth);
  else if (rank > 1 && shape->depth == 1 && element.kind == CXType_Pointer)
    ERROR(array, "the rows of '%s' lie behind pointers; give a row a window of its own",
          begin->array);
  else
    return true;
  return false;
}

// Where the faster dimensions make no single run, or a figure is unknown, the type alone counts.
static void check_strides(Tree *tree, const Directive *begin, const ArrayShape *shape) {
  int rank = shape->depth;
  long long element = clang_Type_getSizeOf(shape->types[rank]), run = 1;
  for (int i = rank; i--;) {
    long long size, stride, pitch = clang_Type_getSizeOf(shape->types[i + 1]);
    if (pitch <= 0 || (pitch /= element) < run)
      return;
    const Node *node = operand(begin, 1 + rank + i);
    if (node_integer_value(node, &stride) && stride && stride != pitch - run)
      ERROR(node, "stride %lld contradicts the declared shape of '%s', whose gap here is %lld",
            stride, begin->array, pitch - run);
    if (!node_integer_value(operand(begin, 1 + i), &size) || (size > 1 && pitch != run) ||
        __builtin_mul_overflow(run, size, &run))
      return;
  }
}

static void check_begin(Tree *tree, const Directive *begin) {
  ArrayShape shape = directive_shape(tree, begin);
  if (!check_array(tree, begin, &shape))
    return;
  int rank = directive_rank(begin);
  long long value;
  for (int i = 1; i <= 2 * rank; i++)
    if (node_integer_value(operand(begin, i), &value) && value < (i <= rank))
      ERROR(operand(begin, i),
            i <= rank ? "a size must be positive" : "a stride cannot be negative");
  if (shape.depth > 1)
    check_strides(tree, begin, &shape);
  const Node *buffers = VEC_LAST(&begin->operands).node;
  if (begin->has_buffers && (!node_integer_value(buffers, &value) || value < 1 || value > 2))
    ERROR(buffers, "the number of buffers must be the constant 1 or 2");
}

static void check_against_begin(Tree *tree, const Directive *directive) {
  const Directive *begin = directive->begin;
  const Node *array = node_bare(operand(directive, 0)), *own = node_bare(operand(begin, 0));
  if (!clang_equalCursors(clang_getCanonicalCursor(clang_getCursorReferenced(array->cursor)),
                          clang_getCanonicalCursor(clang_getCursorReferenced(own->cursor))))
    ERROR(array, "this '%s' is not the one that 'begin' named", directive->array);
  int rank = directive_rank(directive);
  for (int i = 1; i <= rank; i++) {
    long long size, reserved;
    const Node *node = operand(directive, rank + i);
    if (node_integer_value(node, &size) && node_integer_value(operand(begin, i), &reserved) &&
        size > reserved)
      ERROR(node, "size %lld is larger than the %lld that 'begin' reserved for '%s'", size,
            reserved, directive->array);
  }
}

void directive_check_operands(Tree *tree, const Directive *directive) {
  int reported = tree->translation->messages.count;
  for (int i = 0; i < directive->operands.count; i++) {
    const Node *node = operand(directive, i), *effect = find_side_effect(tree, node);
    long long value;
    if (effect)
      ERROR(effect, "an operand of a directive cannot have side effects");
    else if ((i || !directive->array) && !is_integer(node->type))
      ERROR(node, "this operand must be an integer");
    else if (directive->verb == VERB_TILE && node_integer_value(node, &value) && value <= 0)
      ERROR(node, "a size must be positive");
  }
  if (reported != tree->translation->messages.count || !directive->array)
    return;
  if (directive->verb == VERB_BEGIN)
    check_begin(tree, directive);
  else
    check_against_begin(tree, directive);
}
