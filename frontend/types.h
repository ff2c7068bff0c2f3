// Questions about libclang's canonical types.
#ifndef PAGELANE_FRONTEND_TYPES_H
#define PAGELANE_FRONTEND_TYPES_H

#include "frontend/tree.h"

typedef VEC(CXCursor) Cursors;

bool type_is_integer(CXType type); // enums and _Bool too
bool type_is_signed(CXType type);
bool type_is_floating(CXType type); // real
bool type_is_real(CXType type);
bool type_is_pointer(CXType type);
bool type_is_callback(CXType type); // a function, or a pointer to one
bool type_is_array(CXType type);
bool type_is_variably_modified(CXType type);
bool type_is_scalar(CXType type); // complex numbers and vectors too
bool type_is_void(CXType type);
bool type_equal(CXType a, CXType b); // apart from qualifiers
long type_size(CXType type);         // negative if it is not constant
CXType type_target(CXType type);     // of a pointer or array
CXType type_of(CXCursor cursor);
Cursors type_fields(Arena *arena, CXType type);

// Whether a member of this type has a plane for each part. A union or a struct with bit-fields
// stays whole.
bool type_splits(Arena *arena, CXType type);
// Whether C's aliasing rules keep objects of these types apart.
bool types_are_distinct(CXType a, CXType b);

// Text that declares an unqualified variable of the type if a name follows it; NULL if the type
// cannot be named away from its declaration.
const char *type_spelling(Tree *tree, CXType type);

#endif
