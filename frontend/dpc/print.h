// Writes terms and plans as C tokens.
#ifndef PAGELANE_FRONTEND_DPC_PRINT_H
#define PAGELANE_FRONTEND_DPC_PRINT_H

#include "frontend/dpc/plan.h"

// A distance from each VP to an element of a member, which is fixed within a run.
typedef struct Cursor {
  const Term *neighbour; // NULL for the VP itself
  const Member *shifted;
  const char *key;
} Cursor;

// What the code of one sweep turns out to need around it.
typedef struct SweepNeeds {
  const Step *step;
  Members promoted; // own members that are kept in variables
  VEC(Cursor) cursors;
  Terms margins; // within these distances of an edge, each column is a run of its own
  Terms borders; // runs end where the last coordinate passes one of these
  bool row;
} SweepNeeds;

// Helper functions, each written once at the top of the file.
typedef struct Prelude {
  Tokens tokens;
  Map names;
} Prelude;

typedef struct Printer {
  Program *program;
  Arena *arena;
  Prelude *prelude;
  Tokens *out;
  int at;            // generated tokens stand at this token's place
  Region *region;    // NULL in serial code
  Plan *plan;        // NULL there, and in a member function that one VP calls alone
  SweepNeeds *sweep; // NULL outside a sweep
  Members *planes;   // those whose address a variable holds; NULL to ask the domain every time
  bool own_math;     // calls of libm become ours
  bool changed;      // the output differs from the source
} Printer;

// Knows %s, %d and %l (a long); %Y spells a CXType, %T prints a term in parentheses and %B bare.
void put(Printer *printer, const char *format, ...);
void print_term(Printer *printer, const Term *term);
void print_tokens(Printer *printer, int first, int last);
const char *spelling_of(Printer *printer, CXType type);
// `a op b` for a reduction's operation: integers wrap.
const char *combined_text(Printer *printer, const char *op, CXType type, const char *a,
                          const char *b);
const char *unsigned_spelling(CXType type);
// The variable is an element of its plane, and no local copy stands for it.
bool variable_stays_in_plane(const Variable *variable);

// Or it has a plane for each scalar in it.
bool variable_has_planes(Printer *printer, const Variable *variable);

// Domains and members.
const char *domain_text(Printer *printer, const Domain *domain);
const char *shape_text(Printer *printer, const Domain *domain);
const char *new_shape_text(Printer *printer, const Domain *domain);
// The variable for the "data" or "spare" plane. Remarks take the member's name from its end.
const char *plane_name(Printer *printer, const char *kind, const Member *member);
const char *data_text(Printer *printer, Member *member);
const char *distance_text(Printer *printer, const Term *neighbour, const Member *member);
int view_slot(Printer *printer, const Term *neighbour);
void print_domain_term(Printer *printer, const Term *term);
// Where in its planes the VP of a member access is.
void print_position(Printer *printer, const Term *term);
// Prints a comparison of the last coordinate so that it is the same throughout a run, if it is one.
bool print_border_test(Printer *printer, const Term *term);
void print_create(Printer *printer, const Domain *domain, const Term *call);
// Whether the lvalue is a member, a stored array or struct, or a part of one with planes of its
// own.
bool term_is_planar(Printer *printer, const Term *term);
// Whether it is a member that serial code gets from the runtime, since it may be on another node.
bool term_is_fetched(const Printer *printer, const Term *term);
void print_planar(Printer *printer, const Term *term);
void print_copy_assignment(Printer *printer, const Term *store);
void print_call_with_loans(Printer *printer, const Term *call,
                           void (*print)(Printer *, const Term *));
void print_unshift(Printer *printer, Member *member);
// An index, which --lockstep checks against `bound` if that is not NULL.
void print_index(Printer *printer, const Term *index, const char *bound);

// Plans.
void emit_sweep(Printer *outer, const Step *step);
// Without what it says to other nodes.
void emit_sweep_loops(Printer *outer, const Step *step);
void emit_after_sweep(Printer *printer, const Step *step);
void emit_log_start(Printer *printer, const Tiling *tiling);
void emit_log_check(Printer *printer, const Tiling *tiling);
void emit_log_entry(Printer *printer, const Tiling *tiling, const Step *sweep);
void emit_log_replay(Printer *printer, const Tiling *tiling);
// Declares the range of VPs for which the sweep does anything, if that is not all of them.
bool emit_range(Printer *printer, const Step *step);
// A comma, and a value that is the same for all VPs, as a long.
void emit_offset(Printer *printer, const Term *offset);
void emit_one_vp(Printer *printer, const Step *step);
// Hands the VP's part to its reduction.
void emit_contribution(Printer *printer, const Step *step, const Combination *combination);
void emit_reduction_start(Printer *printer, const Step *step);
void emit_chunk_end(Printer *printer, const Step *step);
void emit_reduction_end(Printer *printer, const Step *step);
void emit_results(Printer *printer, const Step *step);
void emit_hoisted_declarations(Printer *printer);
void emit_steps(Printer *printer, const Steps *steps);
void emit_block(Printer *outer, Region *region);
void emit_together_body(Printer *p, Plan *plan);
// With its sign.
void print_shift_amount(Printer *printer, const Step *shift);
// How often an ordinary identifier stands among these tokens.
int count_mentions(const Printer *printer, const char *name, int first, int last);

// For the debugger. Unless the file is compiled with -O0 -g, these add nothing.
// Declares that the present scope is our code, apart from what put_users_code puts in it.
void debug_mark_scaffolding(Printer *printer);
// Shows the variables of the function around a block, which is about to be outlined.
void debug_show_surroundings(Printer *printer);
// Between these, one VP's members, variables and ID are shown.
void debug_open_vp(Printer *printer);
void debug_close_vp(Printer *printer);
// Like put, for whole statements made of one term.
void put_users_code(Printer *outer, const char *format, const Term *term);
// `if (term)`
void put_users_test(Printer *printer, const Term *term);

// Nodes.
void print_form(Printer *printer, CXType type);
void emit_wants(Printer *printer, const Step *step);
// A step that posts its store, and what one VP does in it.
void emit_posting(Printer *printer, const Step *step);
void emit_post(Printer *printer, const Term *store);
// Whether every node runs all of the region.
const char *whole_text(Printer *printer);
void emit_taking_over(Printer *printer);

// Reductions.
const char *identity_text(Printer *printer, const char *op, CXType type);
// Whether the order of a reduction cannot change its result.
bool fold_is_exact(const char *op, CXType type);
int fold_lanes(CXType type);
// Defines NAME_row; NAME_pair, which combines two rows; NAME_chunk, which reduces values to a row;
// and NAME_all, which reduces rows to a value. Gives NAME.
const char *fold_name(Printer *printer, const char *op, CXType type);

#endif
