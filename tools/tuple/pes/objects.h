// What all PEs share: functions, their code and captured variables, and the bodies of vectors.
#ifndef PAGELANE_TOOLS_TUPLE_PES_OBJECTS_H
#define PAGELANE_TOOLS_TUPLE_PES_OBJECTS_H

#include "tools/tuple/pes/value.h"

#pragma GCC visibility push(hidden)

typedef enum ObjectKind {
  OBJECT_PRIMITIVE,
  OBJECT_CLOSURE,
  OBJECT_CODE,
  OBJECT_BOX,
  OBJECT_VECTORS
} ObjectKind;

// A function's first value is its name.
enum { FUNCTION_NAME, PRIMITIVE_FALLBACK };
enum { CLOSURE_CODE = 1, CLOSURE_MAKERS, CLOSURE_CAPTURED };

typedef struct Object {
  ObjectKind kind;
  bool is_scanned;
  long bytes;
  union {
    const struct Primitive *primitive;
    const Node *lambda;
    struct {
      Node *nodes;
      long node_count;
    };
    // The vectors that the PEs made together, one after the other. Their heads have the tag NIL.
    struct {
      long word_count;
      int64_t *words;
      uint8_t *tags;
    };
  };
  int value_count;
  Value values[];
} Object;

extern Object **objects;

// The word of a vector is the address of this head, which its elements' words follow.
typedef struct Vector {
  int32_t length, object;
  uint8_t *tags;
} Vector;

static inline const Vector *vector_at(int64_t word) {
  return (const Vector *)word; // NOLINT(performance-no-int-to-ptr)
}

// The word of any other object is its number.
static inline Object *object_of(Value value) { return objects[value.word]; }
static inline long object_number(Tag tag, int64_t word) {
  return tag == TAG_VECTOR ? vector_at(word)->object : word;
}

// NULL for any other value.
static inline const struct Primitive *primitive_of(Value function) {
  const Object *object = function.tag == TAG_FUNCTION ? object_of(function) : NULL;
  return object && object->kind == OBJECT_PRIMITIVE ? object->primitive : NULL;
}

// Pushes a reference to a new object whose values are NIL. `extra` bytes follow those.
Value make_object(ObjectKind kind, int value_count, long extra);

// `is_urgent` also has the front end collect, which may free conses that it held.
void collect(bool is_urgent);
// Called by a collection for each value outside the stack that must stay.
typedef void Visitor(Value value);
void visit_globals(Visitor *visit);

#pragma GCC visibility pop

#endif
