// Orders the blocks of a body, and finds where lanes that part at a branch meet again.
#include "passes/ir/flow.h"
#include "passes/vectorize/body.h"

static Node *node_of(const Body *body, Block block) { return map_get(&body->node_of, block); }

Node *body_successor(const Body *body, const Node *node, int index) {
  return node_of(body, ir_successor(node->block, index));
}

bool is_in_inner_loop(const Node *node) {
  for (const Node *above = node; above; above = above->parent)
    if (above->latch && node->index <= above->latch->index)
      return true;
  return false;
}

bool always_runs(const Node *node) { return !node || (node->certain && always_runs(node->parent)); }

// LLVM inverts branches freely, but leaves their sides in the order of the source.
static bool stands_before(Block first, Block second) {
  while (first && first != second)
    first = LLVMGetNextBasicBlock(first);
  return first;
}

static void visit_postorder(Body *body, Block block, Nodes *postorder) {
  if (node_of(body, block))
    return;
  Node *node = ARENA_NEW(body->arena, Node);
  node->block = block;
  map_put(body->arena, &body->node_of, block, node);
  int count = ir_successor_count(block);
  bool is_swapped = count == 2 && body_is_simd(body) &&
                    stands_before(ir_successor(block, 1), ir_successor(block, 0));
  for (int i = count - 1; i >= 0; i--)
    visit_postorder(body, ir_successor(block, i ^ is_swapped), postorder);
  VEC_PUSH(body->arena, postorder, node);
}

static void attach(Body *body, Flow *flow, Node *node) {
  FlowLoop *own = flow_loop_of(flow, node->block), *left = NULL;
  if (own && loop_header(own) == node->block)
    node->latch = node_of(body, loop_latch(own));
  Block dominator = flow_immediate_dominator(flow, node->block);
  for (FlowLoop *loop = flow_loop_of(flow, dominator); loop && !loop_contains(loop, node->block);
       loop = loop_parent(loop))
    left = loop;
  node->parent = node_of(body, left ? loop_header(left) : dominator);
  Nodes *siblings = left ? &node->parent->followers : &node->parent->children;
  VEC_PUSH(body->arena, siblings, node);
}

static void number(Body *body, Node *node) {
  node->index = body->nodes.count;
  VEC_PUSH(body->arena, &body->nodes, node);
  VEC_EACH (child, &node->children)
    number(body, *child);
  VEC_EACH (follower, &node->followers)
    number(body, *follower);
  node->end = body->nodes.count;
}

// Follows all paths from one node, in order, until they have met.
typedef struct Walk {
  Body *body;
  Node *start;
  bool marks;     // the paths are taken by different lanes
  Node **origins; // for each node reached, where the paths to it last parted or met
  int open;       // nodes reached but not yet passed
} Walk;

static void reach(Walk *walk, Node *node, Node *origin) {
  Node **known = &walk->origins[node->index];
  walk->open += !*known;
  if (*known && *known != origin) {
    node->mixes |= walk->marks;
    origin = node;
  }
  *known = origin;
}

static void reach_exits(Walk *walk, Node *header) {
  for (int i = header->index; i <= header->latch->index; i++) {
    Node *node = walk->body->nodes.items[i];
    for (int edge = 0; edge < ir_successor_count(node->block); edge++) {
      Node *target = body_successor(walk->body, node, edge);
      if (target->index > header->latch->index) {
        target->mixes |= walk->marks;
        reach(walk, target, target);
      }
    }
  }
}

static void pass(Walk *walk, Node *node) {
  int edges = ir_successor_count(node->block);
  walk->open += !edges; // a path that ends meets no other
  for (int edge = 0; edge < edges; edge++) {
    Node *target = body_successor(walk->body, node, edge);
    if (target->index > node->index) {
      reach(walk, target, node == walk->start ? target : walk->origins[node->index]);
    } else if (target->index <= walk->start->index) {
      target->divergent |= walk->marks;
      reach_exits(walk, target);
    }
  }
}

// Where all paths from `start`, or from the whole loop that it heads, meet; NULL if nowhere.
static Node *meeting_point(Body *body, Node *start, bool whole_loop, bool marks) {
  Arena arena = {0};
  Walk walk = {body, start, marks, ARENA_ARRAY(&arena, Node *, body->nodes.count), 0};
  if (whole_loop)
    reach_exits(&walk, start);
  else
    pass(&walk, start);
  Node *meeting = NULL;
  for (int i = start->index + 1; i < body->nodes.count && !meeting; i++) {
    Node *node = body->nodes.items[i];
    if (!walk.origins[i])
      continue;
    if (--walk.open == 0) {
      meeting = node;
    } else {
      node->partial |= marks && node->parent->index <= start->index;
      pass(&walk, node);
    }
  }
  arena_free(&arena);
  return meeting;
}

void body_split_at(Body *body, Node *node) {
  node->splits = true;
  meeting_point(body, node, false, true);
}

static void mark_certain(const Nodes *nodes, const Node *meeting) {
  VEC_EACH (node, nodes)
    (*node)->certain = *node == meeting;
}

void body_build_graph(Body *body) {
  Nodes postorder = {0};
  visit_postorder(body, LLVMGetEntryBasicBlock(body->function), &postorder);
  Node *root = VEC_POP(&postorder);
  Flow *flow = flow_create(body->function);
  while (postorder.count)
    attach(body, flow, VEC_POP(&postorder));
  flow_dispose(flow);
  number(body, root);
  root->certain = true;
  VEC_EACH (node, &body->nodes) {
    mark_certain(&(*node)->children, meeting_point(body, *node, false, false));
    if ((*node)->latch)
      mark_certain(&(*node)->followers, meeting_point(body, *node, true, false));
  }
}
