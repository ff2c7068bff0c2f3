// Where an access goes, as far as the language's own rules tell: which object, and whose part.
#ifndef PAGELANE_FRONTEND_DPC_PLACE_H
#define PAGELANE_FRONTEND_DPC_PLACE_H

#include "frontend/dpc/program.h"

// The code that is being looked at.
typedef struct Scope {
  Program *program;
  Arena *arena;
  Region *region;   // NULL in an ordinary function
  bool summarizing; // for its callers
} Scope;

typedef enum Root {
  ROOT_PRIVATE, // no other VP can reach it
  ROOT_MEMBER,
  ROOT_OBJECT,  // `variable` itself
  ROOT_POINTER, // what `variable` points into
  ROOT_UNKNOWN, // what some pointer points into
  ROOT_LIBRARY, // the C library's state
  ROOT_WORLD,
} Root;

typedef struct Place {
  Root root;
  Member *member;
  Variable *variable;
  CXType type; // invalid if unknown
  // Set if no two VPs get the same bytes. Accesses with equal keys overlap only within one VP.
  const char *key;
  bool steady;    // the key means the same throughout the region
  bool own;       // a member of the VP itself
  bool by_name;   // not through a pointer
  bool at_target; // just the object that `variable` points at
  const Term *vp; // of a member
} Place;

Place place_of(const Scope *scope, const Term *lvalue);
// What a callee may reach through a pointer: only its target, or all around it.
Place place_behind(const Scope *scope, const Term *pointer, bool only_target);
bool places_may_overlap(const Scope *scope, const Place *a, const Place *b);
// The VP of a member access, seen through variables and `&`.
const Term *member_vp(const Term *member);
bool member_is_own(const Region *region, const Term *member);

// A sum that selects one element of an array.
typedef struct Addend {
  const Term *term;
  bool negative;
} Addend;
typedef VEC(Addend) Subscript;

typedef struct Key {
  const char *text;
  bool steady;
  unsigned coordinates; // a bit for each that the subscripts so far give away
} Key;

// Adds the subscript to the key if it gives away any of the VP's coordinates.
void key_add_subscript(const Scope *scope, Key *key, const Subscript *subscript, const char *label);
void key_add_term(const Scope *scope, Key *key, const Term *term);
// A loop that steps its counter from `start` towards `bound`.
typedef struct Counting {
  const Term *start, *bound;
  const char *test;
} Counting;

// Whether the reference is to such a counter, in the loop's body.
bool counter_at(const Term *reference, Counting *counting);
// A term that code outside any VP can evaluate, and that is at least |offset|; or NULL.
Term *offset_reach(const Scope *scope, const Term *offset);
// Whether a term has the same value wherever in the region one VP evaluates it.
bool term_is_steady(const Scope *scope, const Term *term);

#endif
