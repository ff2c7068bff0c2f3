// The processing elements as the front end sees them. This side knows nothing of ECL.
#ifndef PAGELANE_TOOLS_TUPLE_PES_PES_H
#define PAGELANE_TOOLS_TUPLE_PES_PES_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

// The word of a datum is 0 for NIL and T, and the bits of a float. A symbol or another object of
// the front end is a number that the front end has given to it.
typedef enum Tag {
  TAG_NIL,
  TAG_T,
  TAG_FIXNUM,
  TAG_SINGLE,
  TAG_DOUBLE,
  TAG_CHARACTER,
  TAG_SYMBOL,
  TAG_FRONT,
  TAG_CONS,
  TAG_VECTOR,
  TAG_FUNCTION,
  TAG_BOX,     // holds a variable that closures share
  TAG_UNBOUND, // or an optional argument that was left out
  TAG_TRUTH,   // these two describe planes; see value.h
  TAG_MIXED,
} Tag;

typedef struct Datum {
  Tag tag;
  int64_t word;
} Datum;

// The front end's own range, so that a fixnum is the same thing on both sides.
enum { FIXNUM_BITS = 62, CHARACTER_LIMIT = 0x110000, MOST_ARGUMENTS = 256 };

// A run takes little more of the C stack than this.
enum { PES_STACK_BYTES = 48 << 20 };

// With its numbers, and after a semicolon its children. lisp/emit.lisp has the names.
#define EACH_OP(OP)                                                                                \
  OP(CONSTANT)   /* tag, word */                                                                   \
  OP(LOCAL)      /* slot */                                                                        \
  OP(ACTIVE)     /* the mask of the active PEs */                                                  \
  OP(GLOBAL)     /* cell; name */                                                                  \
  OP(FUNCTION)   /* cell; name */                                                                  \
  OP(SET_LOCAL)  /* slot, and that of the mask of the PEs that have bound it; value */             \
  OP(LET)        /* slot; value, body */                                                           \
  OP(SET_GLOBAL) /* cell; name, value */                                                           \
  OP(DEFINE)     /* cell; value */                                                                 \
  OP(BIND)       /* cell; value, body */                                                           \
  OP(PROGN)      /* ; forms */                                                                     \
  OP(IF)         /* whether the value is used; test, then, else */                                 \
  OP(EXIF)       /* ; test, then, else */                                                          \
  OP(BLOCK)      /* slot; body */                                                                  \
  OP(RETURN)     /* slot; value */                                                                 \
  OP(TAGBODY)    /* slot; segments */                                                              \
  OP(GO)         /* slot, segment */                                                               \
  OP(LAMBDA)     /* required, optional, rest, slots; name, body, captured values */                \
  OP(CALL)       /* ; function, arguments */

#define AS_OP(name) OP_##name,
typedef enum Op { EACH_OP(AS_OP) OP_COUNT, OP_LAST_LEAF = OP_FUNCTION } Op;
#undef AS_OP

enum { NODE_NUMBERS = 4 };
enum { LAMBDA_REQUIRED, LAMBDA_OPTIONAL, LAMBDA_REST, LAMBDA_SLOTS };
enum { LAMBDA_NAME, LAMBDA_BODY, LAMBDA_CAPTURED };

typedef struct Node {
  Op op;
  int count;
  int64_t numbers[NODE_NUMBERS];
  const struct Node *children;
} Node;

#define EACH_FAILURE(FAILURE)                                                                      \
  FAILURE(INDEX)        /* the culprit is not a fixnum from 0 to below the detail */               \
  FAILURE(FUNCTION)     /* it is no function */                                                    \
  FAILURE(ARGUMENTS)    /* the function cannot take so many */                                     \
  FAILURE(UNDEFINED)    /* it names no function */                                                 \
  FAILURE(UNASSIGNABLE) /* it names no PE variable */                                              \
  FAILURE(INACTIVE)     /* that PE has no such value */                                            \
  FAILURE(STRANGER)     /* the closure was made while this PE was inactive */                      \
  FAILURE(EXIT)         /* the block or tagbody has ended */                                       \
  FAILURE(CELLS)        /* all of so many are in use */                                            \
  FAILURE(MEMORY)                                                                                  \
  FAILURE(DEPTH)                                                                                   \
  FAILURE(INTERRUPT)

#define AS_FAILURE(name) FAILURE_##name,
typedef enum Failure { EACH_FAILURE(AS_FAILURE) FAILURE_COUNT } Failure;
#undef AS_FAILURE

// Any of these may leave by a long jump, after which pes_reset must be called.
typedef struct Front {
  void (*set_traps)(bool are_on); // of floating point; they are on for calls
  Datum (*call)(Datum function, long pe, const Datum *arguments, int count);
  void (*fail)(Failure failure, long pe, Datum culprit, long detail); // never returns
  Datum (*value_of)(Datum symbol, long pe);
  Datum (*function_of)(Datum symbol, long pe);
  // For a collection. The first calls pes_hold with each object of ours that the front end has.
  void (*list_held)(bool is_urgent);
  long (*object_count)(void);
  void (*keep_only)(const uint8_t *marks);
} Front;

// `cells` is 0 for a heap that grows. Gives false if memory is short.
bool pes_start(const Front *front, long count, long cells);

// NULL after the last.
const char *pes_primitive_name(int index);
// `fallback` is the front end's function for the arguments that the primitive does not take.
Datum pes_make_primitive(int index, Datum name, Datum fallback);
// Takes `nodes`, which come from malloc and start with a lambda that captures nothing.
Datum pes_make_function(Node *nodes, long count);
Datum pes_function_name(Datum function);

// The results last until the next run.
void pes_run(Datum function, const Datum *arguments, int count);
Datum pes_result(long pe);
void pes_reset(void);
extern volatile sig_atomic_t pes_are_interrupted;

Datum pes_car(Datum cons);
Datum pes_cdr(Datum cons);
long pes_vector_length(Datum vector);
Datum pes_vector_element(Datum vector, long index);

void pes_hold(Datum datum);
// Brings the next collection nearer, as the front end has taken so much for our sake.
void pes_note_allocation(long bytes);

#endif
