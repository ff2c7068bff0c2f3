#include "frontend/types.h"

#include "frontend/hidden_types.h"

#include <string.h>

static CXType without_enum(CXType type) {
  if (type.kind != CXType_Enum)
    return type;
  return clang_getCanonicalType(clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type)));
}

bool type_is_integer(CXType type) {
  return (type.kind >= CXType_Bool && type.kind <= CXType_Int128) || type.kind == CXType_Enum;
}

bool type_is_signed(CXType type) {
  type = without_enum(type);
  return type.kind >= CXType_Char_S && type.kind <= CXType_Int128;
}

bool type_is_floating(CXType type) {
  return (type.kind >= CXType_Float && type.kind <= CXType_LongDouble) ||
         type.kind == CXType_Float128 || type.kind == CXType_Float16 ||
         type.kind == CXType_BFloat16;
}

bool type_is_real(CXType type) { return type_is_integer(type) || type_is_floating(type); }
bool type_is_pointer(CXType type) { return type.kind == CXType_Pointer; }

bool type_is_callback(CXType type) {
  type = type_is_pointer(type) ? type_target(type) : type;
  return type.kind == CXType_FunctionProto || type.kind == CXType_FunctionNoProto;
}
bool type_is_void(CXType type) { return type.kind == CXType_Void; }

bool type_is_array(CXType type) {
  return type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray ||
         type.kind == CXType_VariableArray;
}

bool type_is_scalar(CXType type) {
  return type_is_real(type) || type_is_pointer(type) || type.kind == CXType_Complex;
}

bool type_equal(CXType a, CXType b) {
  return clang_equalTypes(clang_getUnqualifiedType(a), clang_getUnqualifiedType(b));
}

long type_size(CXType type) { return (long)clang_Type_getSizeOf(type); }

CXType type_target(CXType type) {
  return clang_getCanonicalType(type_is_pointer(type) ? clang_getPointeeType(type)
                                                      : clang_getArrayElementType(type));
}

CXType type_of(CXCursor cursor) { return clang_getCanonicalType(clang_getCursorType(cursor)); }

typedef struct FieldVisit {
  Arena *arena;
  Cursors fields;
} FieldVisit;

static enum CXVisitorResult add_field(CXCursor field, CXClientData data) {
  FieldVisit *visit = data;
  VEC_PUSH(visit->arena, &visit->fields, field);
  return CXVisit_Continue;
}

Cursors type_fields(Arena *arena, CXType type) {
  FieldVisit visit = {arena, {0}};
  clang_Type_visitFields(type, add_field, &visit);
  return visit.fields;
}

bool type_splits(Arena *arena, CXType type) {
  if (type.kind != CXType_Record)
    return type.kind == CXType_ConstantArray;
  Cursors fields = type_fields(arena, type);
  VEC_EACH (field, &fields)
    if (clang_Cursor_isBitField(*field) || type_size(type_of(*field)) <= 0 ||
        clang_Cursor_isAnonymousRecordDecl(clang_getTypeDeclaration(type_of(*field))))
      return false;
  return clang_getTypeDeclaration(type).kind == CXCursor_StructDecl;
}

static bool is_plain_scalar(CXType type) {
  return (type_is_real(type) || type_is_pointer(type)) && type_size(type) > 1;
}

bool types_are_distinct(CXType a, CXType b) {
  return is_plain_scalar(a) && is_plain_scalar(b) &&
         (type_size(a) != type_size(b) || type_is_floating(a) != type_is_floating(b) ||
          type_is_pointer(a) != type_is_pointer(b));
}

bool type_is_variably_modified(CXType type) {
  for (; type_is_pointer(type) || type_is_array(type); type = type_target(type))
    if (type.kind == CXType_VariableArray)
      return true;
  return false;
}

const char *type_spelling(Tree *tree, CXType type) {
  Arena *arena = &tree->translation->arena;
  type = without_enum(clang_getUnqualifiedType(type));
  if (type.kind == CXType_Bool)
    return "_Bool";
  if (type.kind == CXType_ConstantArray) {
    const char *element = type_spelling(tree, type_target(type));
    return element ? arena_format(arena, "__typeof__(%s[%lld])", element, clang_getArraySize(type))
                   : NULL;
  }
  const char *text = with_aliases(tree, type, tree_text(tree, clang_getTypeSpelling(type)));
  if (!text || strstr(text, "(unnamed") || strstr(text, "(anonymous") ||
      type_is_variably_modified(type))
    return NULL;
  return strpbrk(text, "*(") ? arena_format(arena, "__typeof__(%s)", text) : text;
}
