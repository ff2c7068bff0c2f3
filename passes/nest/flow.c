// Orders the blocks of each loop, and finds the iterations in which each one runs. A branch on the
// counters narrows that set; a branch on data makes what follows uncertain.
#include "passes/nest/reader.h"

enum { MAX_NODES = 64, MAX_PIECES = 8 };

static Node *node_for(Reader *r, ReadLoop *loop, Block block) {
  ReadLoop *owner = reader_loop(r, evolution_loop_of(r->evolution, block));
  Node *node = owner == loop ? map_get(&r->nodes, block) : owner->node;
  if (node)
    return node;
  node = ARENA_NEW(r->arena, Node);
  *node = (Node){.loop = loop, .inner = owner == loop ? NULL : owner, .block = block, .index = -1};
  if (owner == loop)
    map_put(r->arena, &r->nodes, block, node);
  else
    owner->node = node;
  return node;
}

// Lists the nodes from `node` on in reverse. `index` is -1 until a node is met, and -2 while open.
static bool visit(Reader *r, Node *node, Nodes *finished) {
  ReadLoop *loop = node->loop;
  Block last = node->inner ? node->inner->exiting : node->block;
  node->index = -2;
  for (int i = ir_successor_count(last) - 1; i >= 0; i--) {
    Block target = ir_successor(last, i);
    if (target == loop_header(loop->natural) || !loop_contains(loop->natural, target) ||
        (node->inner && loop_contains(node->inner->natural, target)))
      continue;
    Node *next = node_for(r, loop, target);
    if (next->index == -2 || (next->index == -1 && !visit(r, next, finished)))
      return false;
    VEC_PUSH(r->arena, &node->successors, next);
    VEC_PUSH(r->arena, &next->predecessors, node);
  }
  node->index = 0;
  VEC_PUSH(r->arena, finished, node);
  return finished->count <= MAX_NODES;
}

static Node *common_dominator(Node *left, Node *right) {
  while (left != right)
    if (left->index > right->index)
      left = left->dominator;
    else
      right = right->dominator;
  return left;
}

static void find_dominator(Node *node) {
  VEC_EACH (before, &node->predecessors) {
    node->dominator = node->dominator ? common_dominator(node->dominator, *before) : *before;
    node->ancestors |= (*before)->ancestors | 1ULL << (*before)->index;
  }
  node->rejoins = node->dominator;
  for (int i = 0; node->rejoins && i < node->index; i++) {
    const Node *between = node->loop->nodes.items[i];
    if (between == node->dominator || between->ancestors >> node->dominator->index & 1)
      VEC_EACH (next, &between->successors)
        node->rejoins &= (*next)->index <= node->index;
  }
}

static bool order_nodes(Reader *r, ReadLoop *loop) {
  Nodes finished = {0};
  if (!visit(r, node_for(r, loop, loop_header(loop->natural)), &finished))
    return reader_refuse(r, loop->loop.place, "its branches are too many or too tangled");
  while (finished.count) {
    VEC_LAST(&finished)->index = loop->nodes.count;
    VEC_PUSH(r->arena, &loop->nodes, VEC_POP(&finished));
  }
  VEC_EACH (node, &loop->nodes)
    find_dominator(*node);
  return true;
}

// A flag that holds throughout would leave the statements on one side of its test without
// instances.
static bool tests_flag(Reader *r, Value condition) {
  return is_invariant(r, condition) &&
         (!LLVMIsAICmpInst(condition) || LLVMGetICmpPredicate(condition) <= LLVMIntNE);
}

// Where `node` takes its first branch; NULL if that depends on data.
static isl_set *taken_set(Reader *r, const Node *node) {
  Value condition = LLVMGetCondition(LLVMGetBasicBlockTerminator(node->block));
  Needs needs = {0};
  isl_set *taken =
      tests_flag(r, condition) ? NULL : condition_of(r, condition, &node->loop->loop, &needs);
  if (!taken || isl_set_n_basic_set(taken) > MAX_PIECES)
    return isl_set_free(taken);
  needs_assume(r, &needs, node->domain);
  return taken;
}

static void pass_on_domain(Reader *r, const Node *node) {
  bool forks = node->successors.count == 2;
  isl_set *taken = forks ? keep_set(r->sets, taken_set(r, node)) : NULL;
  VEC_EACH (entry, &node->successors) {
    Node *next = *entry;
    if (next->rejoins)
      continue;
    isl_set *domain = isl_set_copy(node->domain);
    if (taken && next->block == ir_successor(node->block, 0))
      domain = isl_set_intersect(domain, isl_set_copy(taken));
    else if (taken)
      domain = isl_set_subtract(domain, isl_set_copy(taken));
    next->is_certain = node->is_certain && (taken || !forks) && (!next->domain || next->is_certain);
    domain = next->domain ? isl_set_union(domain, isl_set_copy(next->domain)) : domain;
    next->domain = keep_set(r->sets, isl_set_coalesce(domain));
  }
}

static void find_most_trips(Reader *r, ReadLoop *loop, isl_set *domain) {
  Poly counter = poly_of_counter(r->arena, &loop->loop);
  Poly back = poly_add(r->arena, loop->loop.start, -1, counter);
  int64_t least;
  if (poly_distance(r->arena, loop->loop.end, loop->loop.start, &least))
    loop->loop.most_trips = least;
  else if (back &&
           (least = set_least(domain, aff_of_poly(r->sets, back, loop->loop.depth, 0))) <= 0)
    loop->loop.most_trips = least > INT32_MIN / 2 ? 1 - least : 0;
}

static int take_positions(Reader *r) {
  r->position_count += NEST_MAX_INSTRUCTIONS;
  return r->position_count - NEST_MAX_INSTRUCTIONS;
}

static bool walk_loop(Reader *r, ReadLoop *loop);

static bool walk_node(Reader *r, Node *node) {
  if (node->rejoins) {
    node->domain = node->dominator->domain;
    node->is_certain = node->dominator->is_certain;
  }
  if (node->index) {
    node->entered = node->domain;
    node->context = r->nest->context;
  }
  node->start = take_positions(r);
  if (node->inner && !walk_loop(r, node->inner))
    return false;
  for (Value instruction = node->inner ? NULL : LLVMGetFirstInstruction(node->block); instruction;
       instruction = LLVMGetNextInstruction(instruction)) {
    int *position = ARENA_NEW(r->arena, int);
    *position = r->position_count++;
    map_put(r->arena, &r->positions, instruction, position);
    if (LLVMIsAStoreInst(instruction) && !node->index && !node->loop->tests_last)
      return reader_refuse(r, instruction, "a loop's test writes to memory");
  }
  node->end = take_positions(r);
  pass_on_domain(r, node);
  return true;
}

static bool walk_loop(Reader *r, ReadLoop *loop) {
  if (loop->loop.depth > NEST_MAX_DEPTH)
    return reader_refuse(r, loop->loop.place, "it is over 10 loops deep");
  if (!order_nodes(r, loop))
    return false;
  Node *header = loop->nodes.items[0];
  header->entered = loop->node->domain;
  header->context = r->nest->context;
  header->is_certain = loop->node->is_certain;
  header->domain = keep_set(r->sets, iterations_of(r, loop, loop->node->domain));
  if (!header->domain)
    return reader_refuse(r, loop->loop.place,
                         "a loop's bounds depend on data, or are not linear in the outer counters");
  find_most_trips(r, loop, header->domain);
  VEC_EACH (node, &loop->nodes)
    if (!walk_node(r, *node))
      return false;
  return true;
}

bool read_flow(Reader *r) {
  Node *whole = node_for(r, &r->root, loop_header(r->nest->natural));
  whole->index = 0;
  whole->is_certain = true;
  whole->domain = keep_set(r->sets, set_of_all(r->sets, 0));
  VEC_PUSH(r->arena, &r->root.nodes, whole);
  return walk_node(r, whole);
}

static const Node *node_within(const Node *node, const Loop *loop) {
  while (&node->loop->loop != loop)
    node = node->loop->node;
  return node;
}

static const Loop *loop_around(Site left, Site right) {
  return loop_in_common(&left.node->loop->loop, &right.node->loop->loop);
}

// Within one iteration of the loops around both.
static bool precedes(Site left, Site right) {
  const Node *first = node_within(left.node, loop_around(left, right));
  const Node *second = node_within(right.node, loop_around(left, right));
  return first == second ? left.position < right.position : second->ancestors >> first->index & 1;
}

bool site_is_between(Site from, Site middle, Site to) {
  return precedes(from, middle) &&
         ((to.is_guard ? middle.position < to.position : precedes(middle, to)) ||
          !loop_encloses(loop_around(middle, to), &from.node->loop->loop));
}
