// What the vectorizer knows about the body of a VP loop: the order of its blocks, where lanes part
// and meet, and how each value differs from lane to lane.
#ifndef PAGELANE_PASSES_VECTORIZE_BODY_H
#define PAGELANE_PASSES_VECTORIZE_BODY_H

#include "passes/pipeline.h"
#include "support/map.h"

enum { MAX_WIDTH = 256 }; // iterations in one step

// A block, in the dominator tree. What follows an inner loop hangs from that loop's header.
typedef struct Node Node;
typedef VEC(Node *) Nodes;
struct Node {
  Block block;
  int index, end; // its subtree is nodes [index, end), and every forward edge leads to a later one
  Node *parent;
  Nodes children;  // for a header, those inside its loop
  Nodes followers; // for a header, those after its loop
  Node *latch;     // for a header; its loop is nodes [index, latch->index]
  bool certain;    // every lane at the parent gets here
  bool partial;    // some lanes at the parent may get here while others do not
  bool mixes;      // lanes may arrive by different edges, or from different iterations
  bool splits;     // lanes may leave by different edges
  bool divergent;  // for a header: lanes may leave its loop in different iterations
};

// Lane l of a linear value holds lane 0's value plus l * stride; stride 0 is uniform.
typedef struct Shape {
  enum { SHAPE_UNKNOWN, SHAPE_LINEAR, SHAPE_VARYING } kind;
  int64_t stride;
  // If not 0, it is linear only while nothing wraps, and made by this many operations from values
  // that are linear for sure.
  int doubt;
} Shape;

// A variable of the body that lives in memory.
typedef struct Private {
  Value local;
  int64_t bytes;
  int64_t element_bytes; // lanes are interleaved at this size; 0 if each has a plain copy
} Private;

typedef struct Body {
  Arena *arena;
  LLVMTargetDataRef layout;
  Value function, index; // `index` is the call that gives the iteration
  Value segment;         // what body_extract_guards gave
  Nodes nodes;
  Map node_of, shapes;
  VEC(Private *) privates;
  Map interleaved; // from pointers to the interleaved Private that they point into
} Body;

#define EACH_BODY_INSTRUCTION(instruction, body, from, to)                                         \
  for (int instruction##_node = (from); instruction##_node < (to); instruction##_node++)           \
    EACH_INSTRUCTION (instruction, (body)->nodes.items[instruction##_node]->block)

// normalize.c
// Before LLVM optimizes: keeps it from unrolling loops around one that lanes may leave early.
void body_keep_nests(Value function);
// Inlines the visible callees.
void body_simplify(PassContext *context, Value function);
// Leaves only two-way branches and simple loops, whose values leave through phis.
void body_normalize_flow(PassContext *context, Value function);

// choices.c: for accesses of at least `masked_bits`, unless that is 0.
void body_part_choices(PassContext *context, Value function, int masked_bits);

// narrow.c
void body_narrow_integers(PassContext *context, Value function);

// pieces.c: splits accesses of integers whose size is not that of an element.
void body_access_in_pieces(PassContext *context, const Body *body);

// privates.c
// Turns short memset and memcpy, and those of private arrays, into loads and stores.
void body_expand_copies(Body *body, Builder *b);
void body_find_privates(Body *body);
// Whether a vector of `type` is laid out like an array of it.
bool is_dense(const Body *body, Type type);

// graph.c
void body_build_graph(Body *body);
Node *body_successor(const Body *body, const Node *node, int index);
bool is_in_inner_loop(const Node *node);
bool always_runs(const Node *node);
// Records the consequences of a branch on which lanes disagree.
void body_split_at(Body *body, Node *node);

// source_order.c: for simd loops.
typedef struct Placed {
  const Node *node;
  int first, last; // of the places in the source that an access stands for; `last` is 0 if unknown
} Placed;
// Before LLVM optimizes the body.
void body_note_places(Arena *arena, Value function);
void body_forget_places(Arena *arena, Value function);
Placed body_place(const Body *body, Value access);
// Whether `early`, which a step runs first, may come after `late` in the source.
bool may_be_reversed(Placed early, Placed late);

// shapes.c
void body_find_shapes(Body *body);
Shape body_shape(const Body *body, Value value);
bool body_is_uniform(const Body *body, Value value);
bool body_is_varying(const Body *body, Value value);
bool body_is_surely_linear(const Body *body, Value value);
// Whether `instruction` keeps a linear operand linear only while that does not wrap.
bool may_wrap(Value instruction);

// exits.c: whether they have changed the body, which must then be analysed again.
bool body_rewrite_exits(const Body *body, Builder *b);
bool body_rotate_loops(PassContext *context, const Body *body);

// guards.c
// Takes the guards out of an analysed body, and gives NULL if it has none. Else it gives a function
// of the body's parameters, `lo` and `hi`: how many iterations from `lo` on fare alike at the
// guards, and whether they pass.
Value body_extract_guards(const Body *body, Builder *b);

// legality.c
// Each gives NULL, or why the body stays scalar and what to change, with the cause in `at`.
const char *function_obstacle(Value function);
const char *instructions_obstacle(Value function, Value *at);
const char *order_obstacle(const Body *body, Value *at);
const char *sharing_obstacle(const Body *body, Value *at);
// The number in one of the attributes that vectorize.h lists, or 0.
int64_t body_term(const Body *body, const char *attribute);
bool body_is_simd(const Body *body);
bool body_is_staged(const Body *body);
bool body_is_minor(const Body *body);
// Either of those: its mathematics is the C library's.
bool body_is_plain_c(const Body *body);
// Whether the order in which iterations run `instruction` can be observed.
bool is_ordered(Value instruction);
bool is_same_object(Value first, Value second);

#endif
