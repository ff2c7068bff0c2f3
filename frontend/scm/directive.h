// A directive on its way through the steps of scm.c.
#ifndef PAGELANE_FRONTEND_SCM_DIRECTIVE_H
#define PAGELANE_FRONTEND_SCM_DIRECTIVE_H

#include "frontend/edits.h"
#include "frontend/tree.h"

typedef enum Verb {
  VERB_BEGIN,
  VERB_LOAD,
  VERB_PREFETCH,
  VERB_STORE,
  VERB_END,
  VERB_TILE,
  VERB_OFF,
  VERB_COUNT,
} Verb;
extern const char *const verb_words[VERB_COUNT];

enum { SCM_MAX_RANK = 7 };

#define SCM_SIDE_EFFECT "an operand of a directive cannot have side effects"
#define SCM_NO_INTEGER "this operand must be an integer"
#define SCM_NO_STATEMENT "no statement can stand here"
#define SCM_NO_LOOP "no loop follows it"
#define SCM_OTHER_ARRAY "this '%s' is not the one that 'begin' named"

typedef struct Operand {
  int first, last; // tokens
  Node *node;      // once the operands have been parsed
  bool is_constant;
  long long value;
} Operand;

typedef struct Directive Directive;
struct Directive {
  Verb verb;
  int first, last;       // its delimiters
  VEC(Operand) operands; // that of `buffers` comes last
  bool has_buffers;
  const char *array; // as spelt

  const void *scope, *function; // in the tree of the file; only compared
  int place;                    // the token that its statement goes before
  int body_end;                 // the end of the unbraced body that it starts, or 0
  bool is_ignored;

  Directive *begin; // of its region
  int id;
  Node *probe; // the statement that has its operands
  // Of the array: its dimensions, and the elements from one index to the next, or 0 if unknown.
  int array_rank;
  long long pitches[SCM_MAX_RANK];
};
typedef VEC(Directive) Directives;

static inline int directive_rank(const Directive *directive) {
  return (directive->operands.count - directive->has_buffers - 1) / 2;
}

static inline int directive_buffers(const Directive *directive) {
  return directive->has_buffers ? (int)VEC_LAST(&directive->operands).value : 1;
}

// What the type of the operand of a `begin` says.
typedef struct ArrayShape {
  int depth;                      // subscripts up to an element
  CXType types[SCM_MAX_RANK + 1]; // of the array after that many subscripts
  Node *parameter;                // its declaration, if it is a parameter
} ArrayShape;

// Each step reports its own errors.
Directives directives_parse(Translation *translation);
void directives_place(Tree *tree, Directives *directives);
void directives_match(Translation *translation, Directives *directives);
void directive_check_operands(Tree *tree, Directive *directive);
// The rules that hold in every language, for operands that are listed slowest dimension first.
bool directive_check_rank(Translation *translation, const Directive *begin);
void directive_check_figures(Translation *translation, const Directive *directive);
void directive_ignore(Translation *translation, Directive *directive, const char *fault);
ArrayShape directive_shape(Tree *tree, const Directive *begin);
void directive_emit(Tree *tree, Edits *edits, const Directive *directive);

#endif
