// What the steps of reading a nest share.
#ifndef PAGELANE_PASSES_NEST_READER_H
#define PAGELANE_PASSES_NEST_READER_H

#include "passes/nest/nest.h"
#include "support/map.h"

// That `poly` lies from `low` to `high`, without which some integer wraps around.
typedef struct Need {
  Poly poly;
  int64_t low, high;
} Need;
typedef VEC(Need) Needs;

// An integer or an address. It equals `poly` modulo the size of its type, if the needs are met.
typedef struct Count {
  Poly poly;     // NULL if it is no polynomial
  bool is_exact; // read as signed, it equals `poly`
  Needs needs;
} Count;

typedef struct Node Node;
typedef VEC(Node *) Nodes;

typedef struct ReadLoop {
  Loop loop;
  FlowLoop *natural;
  Block exiting;
  bool tests_last;
  bool has_start, has_end; // these have been looked for
  Needs needs;             // of `start`
  Node *node;              // that stands for it in its parent
  Nodes nodes;             // the header first, each after those that lead to it
} ReadLoop;

// A block, or an inner loop as a whole, within one iteration of `loop`.
struct Node {
  ReadLoop *loop, *inner;
  Block block; // the header of an inner loop
  int index;
  Nodes predecessors, successors;
  Node *dominator;
  uint64_t ancestors;         // a bit for each node that leads to it
  bool rejoins;               // it runs whenever its dominator does
  isl_set *domain;            // the iterations in which it may run
  bool is_certain;            // it runs in all of them
  isl_set *entered, *context; // it runs once at least if both hold for the parameters
  int start, end;             // positions around it, each with room for statements after it
};

typedef struct Site {
  const Node *node;
  int position;
  bool is_guard; // it is reached whichever arm of a branch has run
} Site;

// What becomes a statement.
typedef struct Assignment {
  Site site;
  Array *array;
  Value value;
  Value store;  // or NULL
  bool defines; // `array` stands for `value`, which is computed here
} Assignment;

// An access to memory, until its array's dimensions are known.
typedef struct Address {
  Access *access;
  Poly offset; // in bytes, from the base or from the last row pointer
} Address;

typedef struct Reader {
  Nest *nest;
  Arena *arena;
  Sets *sets;
  const Builder *b;
  Evolution *evolution;
  Obstacle obstacle;
  ReadLoop root;
  Map loops, nodes, positions; // by FlowLoop, block and instruction
  int position_count;
  Values markers;  // of VP loops
  Values accesses; // all loads and stores
  Map invariance, counts;
  VEC(const Symbol *) symbols;
  VEC(Address) addresses;
  bool allows_lookups;
  bool allows_edges; // in counts, which are then kept apart
  Map counts_with_edges;
  VEC(Edge *) edges;
  VEC(Assignment *) assignments;
  Map carriers, copies, late_copies, owners; // by value; see variables.c
} Reader;

// reader.c
// Records the first obstacle, and gives false.
bool reader_refuse(Reader *r, Value at, const char *reason);
bool reader_has(const Reader *r, Value value);
ReadLoop *reader_loop(Reader *r, FlowLoop *natural);
ReadLoop *reader_loop_of(Reader *r, Value instruction);
Node *reader_node_of(const Reader *r, Value instruction);
Site reader_site_of(const Reader *r, Value instruction);
bool is_header_phi(Reader *r, Value value);
// What a header's phi takes on entry, and from the iteration before.
Value phi_initial(Reader *r, Value phi);
Value phi_repeated(Reader *r, Value phi);
Array *reader_add_array(Reader *r, Array array);

// invariants.c
bool is_invariant(Reader *r, Value value);
const Symbol *symbol_of(Reader *r, Value value);
bool is_array_field(Value address);
bool read_hoisted(Reader *r);

// counts.c
// `value` as code in `user` sees it.
Count count_of(Reader *r, Value value, const Loop *user);
// Also needs the value to be what the polynomial says, read as signed or as unsigned.
Count count_interpreted(Reader *r, Count count, Type type, bool is_signed);
void needs_append(Reader *r, Needs *needs, const Needs *more);
// Narrows the nest's context to where the needs are met throughout `domain`.
void needs_assume(Reader *r, const Needs *needs, isl_set *domain);

// inductions.c
Value loop_test(const ReadLoop *loop);
void loop_count(Reader *r, ReadLoop *loop);
Count count_of_induction(Reader *r, Value phi);

// conditions.c: each gives NULL unless it is affine.
__isl_give isl_set *condition_of(Reader *r, Value condition, const Loop *user, Needs *needs);
__isl_give isl_set *iterations_of(Reader *r, ReadLoop *loop, isl_set *entered);
__isl_give isl_pw_aff *function_of_value(Reader *r, Value value, const Loop *user, Needs *needs);

// edges.c
Count count_of_edge(Reader *r, Value value);
// Once the array's dimensions are known.
void access_settle_edges(Reader *r, Access *access);

// flow.c
bool read_flow(Reader *r);
// Whether `middle` may run after `from` and before the next `to`.
bool site_is_between(Site from, Site middle, Site to);

// arrays.c
// Fills in the array of a load or store in `user`, and its rows' subscripts.
bool address_read(Reader *r, Access *access, const Loop *user);
bool is_lookup(Reader *r, Value instruction);
// NULL if it has no affine address.
Array *address_array(Reader *r, Value instruction);

// dimensions.c
bool read_dimensions(Reader *r);

// variables.c
bool read_assignments(Reader *r);
// The variable that `assignment` reads for `value`; NULL if it is to compute the value itself.
Array *variable_for(Reader *r, Value value, const Assignment *assignment);

// statements.c
bool read_statements(Reader *r);

// lookups.c: once it is known which arrays are written.
bool read_lookups(Reader *r);

// blocks.c
void find_block_loops(Nest *nest, ReadLoop *loop);

// folding.c
void fold_variables(Nest *nest);

#endif
