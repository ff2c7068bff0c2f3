// What a DPC file declares: domains, variables, functions, and its regions of parallel code.
#ifndef PAGELANE_FRONTEND_DPC_PROGRAM_H
#define PAGELANE_FRONTEND_DPC_PROGRAM_H

#include "frontend/dpc/term.h"

enum { MOST_DIMENSIONS = 3 };

typedef VEC(Member *) Members;

struct Member {
  const char *name;
  CXType type;
  Domain *domain;
  int index;  // in its domain
  int number; // in the file
};

struct Domain {
  const char *tag;
  const char *name; // of its array; NULL if the file declares none
  Node *record;
  Nodes arrays; // the declarations of its array
  int rank;
  bool fixed; // the extents are known
  bool interleaved;
  long extents[MOST_DIMENSIONS];
  Members members;
  Terms view_neighbours; // those that member functions find through their view
};

struct Variable {
  const char *name;
  CXType type;
  int number;
  Node *node;       // NULL for our own
  Region *region;   // the parallel code that declares it, if any
  Term *scope;      // the statement that declares it
  Terms references; // TERM_VARIABLE
  Terms stores;     // TERM_ASSIGN to it or a part, and a TERM_DEFINITION with an initializer
  Term *value;      // of a temporary
  Term *formula;    // of a mask that is computed wherever it is tested
  int parameter;    // its position, from 1; 0 for other variables
  bool automatic, external, thread_local, restricted, from_system;
  bool address_taken;
  bool aligned; // by its declaration; wherever we keep it, it starts a cache line
  bool escapes; // its address may outlast the call that receives it

  bool mono;       // by the language's rule
  bool per_vp;     // every VP has its own
  bool uniform;    // per_vp, yet the same on all active VPs
  bool distinct;   // no two active VPs have the same value
  bool lifted;     // uniform, and so kept once for all VPs
  bool hoisted;    // its declaration is ours, because its scope holds a cut
  bool stored;     // per_vp, and kept in a plane between sweeps
  bool passed;     // stored, in a plane that a member function takes
  bool replicated; // mono and declared in parallel code, but every thread keeps a copy
  Variable *enclosing_mask;
  const char *printed_name;
};

typedef enum FunctionKind {
  FUNCTION_UNSEEN,    // may do anything
  FUNCTION_LIBRARY,   // touches its arguments and the library's own state
  FUNCTION_STATELESS, // touches only its arguments
  FUNCTION_MATH,      // of numbers alone; mono if they are
  FUNCTION_VISIBLE,
  FUNCTION_MEMBER,
} FunctionKind;

struct Function {
  const char *name;
  FunctionKind kind;
  CXType type;
  Node *node; // the definition if there is one
  Nodes declarations;
  Term *body;
  Variables parameters;
  bool one_instruction;
  bool only_reads; // unseen, but declared pure
  bool from_libm;  // parallel code gets our own version
  bool reached;    // from parallel code
  bool recursive;
  bool may_move_members; // by running a block, or on nodes by fetching
  struct Summary *summary;

  // A member function has two translations, which do not share terms. One VP calls `alone`, where
  // VPs cannot meet in it; the whole team calls `together`.
  Domain *domain;
  Region *alone, *together;
  bool mono_result, called_together;
};

// A block, or the body of a member function.
struct Region {
  Domain *domain;
  Function *function; // if it is a member function
  Term *body;
  Variables parameters;
  Variables variables;     // those that it declares, and its temporaries
  Variables replaced;      // loop counters from outside, for which it has its own
  bool publishes_pointers; // so one VP may reach another's variables
};

struct Program {
  Translation *translation;
  Arena *arena;
  Tree tree;
  const Tokens *tokens;
  bool lockstep, threads;
  bool spreads;         // its domains over nodes
  bool has_accessors;   // functions other than main that touch members outside blocks
  bool exposes_members; // and another file may call them
  CXType long_type, flag_type, address_type;
  long cache_bytes; // 0 if only the running program can tell
  VEC(Domain *) domains;
  VEC(Function *) functions;
  Terms initializers; // at file scope
  Map by_node;        // the Member or Variable of a declaration
  Map functions_by_name;
  int numbers; // used so far, to make names unique
  int epoch;   // of the summaries
};

#define term_error(program, term, ...)                                                             \
  translation_error((program)->translation, (term)->at, __VA_ARGS__)

void program_find_domains(Program *program);
// The domain whose VPs have this type, or NULL.
Domain *program_domain(const Program *program, CXType type);
// The same for what a pointer or array leads to, through any number of arrays.
Domain *program_domain_behind(const Program *program, CXType type);
// Of the variable that holds a domain.
static inline const char *program_domain_prefix(const Program *program) {
  return program->spreads ? "__dpc_domain_on_nodes_" : "__dpc_domain_";
}
long domain_size(const Domain *domain); // if it is fixed

Variable *program_variable(Program *program, Node *declaration);
Variable *program_new_variable(Program *program, Node *declaration);
Variable *region_new_temporary(Program *program, Region *region, CXType type);
// Goes by the tokens, since planning moves terms out of their parents.
bool variable_is_stored_within(const Variable *variable, const Term *scope);
// The one value that a variable ever has, or NULL.
Term *variable_value(const Variable *variable);
// Looks through variables that have one value, and through casts that keep every ID.
const Term *term_resolved(const Term *term);
// Whether it is ID or the first coordinate.
bool term_is_leading_index(const Term *term);

Function *program_function(Program *program, Node *declaration);
// What is known about a function of the C library, or a builtin, by its name and type.
void function_classify_library(Function *function);
// Whether a declaration says `mono` or `poly`.
bool declaration_says(const Node *declaration, const char *qualifier);

// Makes terms of all the user's code.
void program_convert(Program *program);
// Reports what the language forbids, and notes whose address is taken and which members are lent.
void program_check(Program *program, Term *term, Region *region);
// Pins the members that might move while serial code uses them; on nodes, lends them as copies.
void program_pin_members(Program *program);

#endif
