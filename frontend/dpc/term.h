// Statements and expressions as DPC sees them. A term from the source prints as the user's tokens,
// with each child printed in its place; one of our own prints by its pattern.
#ifndef PAGELANE_FRONTEND_DPC_TERM_H
#define PAGELANE_FRONTEND_DPC_TERM_H

#include "frontend/types.h"

typedef struct Domain Domain;
typedef struct Function Function;
typedef struct Member Member;
typedef struct Program Program;
typedef struct Region Region;
typedef struct Term Term;
typedef struct Variable Variable;
typedef VEC(Term *) Terms;
typedef VEC(Variable *) Variables;

typedef enum TermKind {
  // Expressions. Parentheses and implicit conversions are not terms.
  TERM_OPERATION, // evaluates all its children, in any order, and does nothing else
  TERM_CAST,
  TERM_EXTREMUM, // <? and >?
  TERM_VARIABLE,
  TERM_THIS,
  TERM_ID,
  TERM_COORDINATE, // `value` is the dimension
  TERM_NEIGHBOUR,  // a pointer; the children are offsets, `op` is "ring" or "grid"
  TERM_DOMAIN,     // the name of a domain's array
  TERM_VP,         // that name with all its subscripts, which are the children
  TERM_EXTENT,     // `value` is the dimension, or -1 for the size
  TERM_MEMBER,     // of the VP that the child is or points at
  TERM_FIELD,      // `op` is its name and `value` its offset; the child may be a pointer
  TERM_INDEX,      // array or pointer, then index
  TERM_DEREFERENCE,
  TERM_ADDRESS,
  TERM_ASSIGN, // `op` is "" for =, or the operation; ++ and -- have the second child 1
  TERM_AND,
  TERM_OR,
  TERM_CHOICE, // `a ?: b` has two children
  TERM_COMMA,
  TERM_CALL, // the children are the arguments, after the callee if there is no `function`
  TERM_RANDOM,
  TERM_LIFETIME,  // dpc_create and dpc_destroy
  TERM_REDUCTION, // `op` is an operation, "any", "all", "count", "first", "argmin" or "argmax"
  TERM_SCAN,
  TERM_STATEMENTS, // ({ … })
  TERM_MACHINE,    // may do anything: asm, atomics, va_arg

  TERM_FIRST_STATEMENT,
  TERM_STATEMENT = TERM_FIRST_STATEMENT, // runs its children in order
  TERM_COMPOUND,
  TERM_DECLARATION,
  TERM_DEFINITION, // of `variable`; the child is its initializer
  TERM_IF,
  TERM_LOOP,
  TERM_SWITCH,
  TERM_CASE, // or default; the last child is its `body`
  TERM_BREAK,
  TERM_CONTINUE,
  TERM_RETURN,
  TERM_BLOCK,
} TermKind;

struct Term {
  TermKind kind;
  int first, last; // the tokens that it takes the place of
  int at;          // the token to report at
  CXType type;
  CXType used_as; // after implicit conversions
  Term *parent;
  Terms children;
  const char *pattern; // C text, in which $0, $1… are the children
  const char *op;
  long long value;
  Variable *variable;
  Member *member;
  Domain *domain;
  Function *function;
  Region *region;
  Node *node;
  Node *excerpt; // its own tokens, if it takes the place of more, as the choice of a _Generic does

  Term *start, *condition, *step, *body; // those children of a loop, if, or switch
  Term *otherwise;
  Term *target;       // the loop or switch of a jump, or of a `fallthrough` attribute
  Terms jumps;        // to this loop or switch
  Terms loans;        // the members that this call gets pointers to
  Terms pinned;       // the members whose planes must stay in place while this runs
  Variables counters; // that this loop has in place of variables declared earlier

  bool poly;        // by the language's rule
  bool constant;    // to the C compiler; if an integer, `value` holds it
  bool discarded;   // nothing uses its value
  bool postfix;     // ++ or --
  bool tests_last;  // a do loop
  bool independent; // under the pragma
  bool lent;        // a member that a call receives as a copy
  bool gathers;     // a store that adds to a reduction: never fused, and it wraps
  bool in_step;     // a loop that all VPs go round together, outside any sweep
};

static inline Term *term_child(const Term *term, int index) { return term->children.items[index]; }
static inline bool term_is_statement(const Term *term) {
  return term->kind >= TERM_FIRST_STATEMENT;
}
bool term_is_op(const Term *term, TermKind kind, const char *op);
bool term_is_integer(const Term *term, long long *value);
bool term_contains(const Term *outer, const Term *inner);
// Whether `test` holds for the term or anything in it.
bool term_any(const Term *term, bool (*test)(const Term *));
// Lists the term and all in it, parents first.
Terms term_list(Arena *arena, Term *term);
// Whether it selects from its first child, and not from what that points at.
bool term_is_part(const Term *term);
// The object that an lvalue is a part of, without following pointers.
Term *term_whole(const Term *lvalue);
bool term_is_lvalue(const Term *term);
bool term_has_effect(const Term *term); // by itself, whatever its children do
bool term_is_constant_neighbour(const Term *vp);
bool term_calls_member_function(const Term *term);
bool term_may_act_by_call(const Term *term); // any call but a mathematical one
bool term_may_store(const Term *term);       // itself, whatever its operands do
// The whole object, if the term is an address or an array.
Term *term_pointed_at(const Term *term);
bool term_is_compound_literal(const Term *term);
// Text that two expressions share only if they are built alike.
const char *term_key(Arena *arena, const Term *term);

void term_add(Arena *arena, Term *parent, Term *child);
// Our own terms. They report at `like`.
Term *term_new(Arena *arena, TermKind kind, const Term *like);
Term *term_of_pattern(Arena *arena, const Term *like, CXType type, const char *pattern, Term *first,
                      Term *second);
Term *term_of_variable(Arena *arena, const Term *like, Variable *variable);
Term *term_of_assignment(Arena *arena, Term *target, const char *op, Term *value);
Term *term_copy(Arena *arena, const Term *term);
// Moves the term to a new address, and puts `replacement` in its place.
Term *term_replace(Arena *arena, Term *term, const Term *replacement);

#endif
