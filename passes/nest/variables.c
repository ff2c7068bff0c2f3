// Decides what the statements of a nest are. Each store is one. Other values are computed by the
// statements that use them, unless they need a variable:
//  - a phi that carries data round a loop,
//  - a costly value that several statements or an inner loop use, and
//  - a value read from an array or variable that is overwritten before the value is used.
#include "passes/nest/reader.h"

enum { MAX_CHEAP_OPERATIONS = 2 };

static const Loop *loop_of(Reader *r, Value value) { return &reader_loop_of(r, value)->loop; }

static bool is_count(Reader *r, Value value) { return count_of(r, value, loop_of(r, value)).poly; }

static bool is_join(Reader *r, Value value) {
  return LLVMIsAPHINode(value) && reader_has(r, value) && !is_header_phi(r, value);
}

static Array *add_variable(Reader *r, Value value, const Loop *home) {
  Type type = LLVMTypeOf(value);
  return reader_add_array(r, (Array){.home = home,
                                     .type = type,
                                     .first_value = value,
                                     .element_bytes = (int)LLVMABISizeOfType(r->b->layout, type),
                                     .rank = home->depth});
}

static void add_assignment(Reader *r, Assignment assignment) {
  Assignment *added = ARENA_NEW(r->arena, Assignment);
  *added = assignment;
  VEC_PUSH(r->arena, &r->assignments, added);
}

// A site of its own, in the room that follows `position`.
static Site site_after(const Reader *r, const Node *node, int position) {
  return (Site){node,
                .position = position + 1 + r->assignments.count % (NEST_MAX_INSTRUCTIONS - 1)};
}

static bool has_one_use(Value value) { return !LLVMGetNextUse(LLVMGetFirstUse(value)); }

// Whether `value` is a phi that only feeds the end of `node`, and whose edges each have a block.
static bool joins_arms(Reader *r, Value value, const Node *node) {
  if (!node || !is_join(r, value) || !has_one_use(value))
    return false;
  const Node *join = reader_node_of(r, value);
  while (node != join && node->rejoins && node->predecessors.count == 1 && !node->dominator->inner)
    node = node->dominator;
  VEC_EACH (arm, &join->predecessors)
    if ((*arm)->inner || (*arm)->successors.count != 1)
      return false;
  return node == join;
}

// Each arm of a branch assigns for itself, so that an arm which changes nothing costs nothing.
static void assign_at_end(Reader *r, Array *variable, Value value, Block block) {
  const Node *node = map_get(&r->nodes, block);
  if (joins_arms(r, value, node)) {
    for (unsigned i = 0; i < LLVMCountIncoming(value); i++)
      assign_at_end(r, variable, LLVMGetIncomingValue(value, i), LLVMGetIncomingBlock(value, i));
    return;
  }
  const Node *whole = r->root.nodes.items[0];
  Site site = node ? site_after(r, node, node->end) : site_after(r, whole, whole->start);
  add_assignment(r, (Assignment){site, variable, .value = value});
}

// A sum that goes on in an inner or a later loop stays in its variable.
static Array *continued_variable(Reader *r, Value phi) {
  Value before = phi_initial(r, phi);
  Array *variable = reader_has(r, before) ? map_get(&r->carriers, before) : NULL;
  const Loop *around = loop_of(r, phi)->parent;
  if (!variable || (loop_of(r, before) != around && loop_of(r, before)->parent != around))
    return NULL;
  EACH_USE (use, before) {
    Value user = LLVMGetUser(use);
    const Loop *loop = loop_of(r, user);
    bool is_own = loop_of(r, before) != around && loop_encloses(loop_of(r, before), loop);
    if (user != phi && !is_join(r, user) && !is_own && loop_encloses(around, loop))
      return NULL;
  }
  return variable;
}

static void read_carriers(Reader *r, const ReadLoop *loop) {
  EACH_PHI (phi, loop_header(loop->natural)) {
    if (is_count(r, phi))
      continue;
    Array *variable = continued_variable(r, phi);
    variable = variable ? variable : add_variable(r, phi, loop->loop.parent);
    map_put(r->arena, &r->carriers, phi, variable);
    assign_at_end(r, variable, phi_initial(r, phi), loop_preheader(loop->natural));
    assign_at_end(r, variable, phi_repeated(r, phi), loop_latch(loop->natural));
  }
  VEC_EACH (node, &loop->nodes)
    if ((*node)->inner)
      read_carriers(r, (*node)->inner);
}

static void read_results(Reader *r) {
  const Node *whole = r->root.nodes.items[0];
  EACH_LOOP_BLOCK (block, r->nest->natural)
    EACH_INSTRUCTION (value, block) {
      bool is_result = false;
      EACH_USE (use, value)
        is_result |= !reader_has(r, LLVMGetUser(use));
      if (!is_result)
        continue;
      Array *variable = add_variable(r, value, r->nest->root);
      VEC_PUSH(r->arena, &r->nest->results, (Result){value, variable});
      add_assignment(r, (Assignment){site_after(r, whole, whole->end), variable, .value = value});
    }
}

bool read_assignments(Reader *r) {
  VEC_EACH (store, &r->accesses) {
    if (!LLVMIsAStoreInst(*store))
      continue;
    Array *array = address_array(r, *store);
    if (!array)
      return false;
    add_assignment(r, (Assignment){reader_site_of(r, *store), array, LLVMGetOperand(*store, 0),
                                   .store = *store});
  }
  read_carriers(r, (const ReadLoop *)r->nest->outermost);
  read_results(r);
  return true;
}

static bool is_operation(Reader *r, Value value) {
  return reader_has(r, value) && !LLVMIsALoadInst(value) && !is_header_phi(r, value);
}

static int operations_in(Reader *r, Value value, int budget) {
  if (!is_operation(r, value) || is_count(r, value))
    return 0;
  LLVMOpcode opcode = ir_opcode(value);
  if (budget <= 0 || opcode == LLVMPHI || (opcode >= LLVMUDiv && opcode <= LLVMFRem) ||
      (opcode == LLVMCall && !ir_is_intrinsic(value, "llvm.fmuladd")))
    return MAX_CHEAP_OPERATIONS + 1;
  int count = !LLVMIsACastInst(value);
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    count += operations_in(r, LLVMGetOperand(value, i), budget - 1);
  return count;
}

static Value owner_of(Reader *r, Value value);

static bool is_shared(Reader *r, Value value) {
  return is_operation(r, value) && owner_of(r, value) == value &&
         operations_in(r, value, 2 * MAX_CHEAP_OPERATIONS) > MAX_CHEAP_OPERATIONS;
}

// The store, phi or shared value in the same loop for which alone `value` is computed; else itself.
static Value owner_of(Reader *r, Value value) {
  Value owner = map_get(&r->owners, value);
  if (owner)
    return owner;
  bool is_alone = true;
  EACH_USE (use, value) {
    Value user = LLVMGetUser(use), root = user;
    if (!reader_has(r, user) || LLVMIsAGetElementPtrInst(user))
      continue;
    if (!LLVMIsAStoreInst(user) && !is_header_phi(r, user) && !LLVMIsABranchInst(user)) {
      root = is_shared(r, user) ? user : owner_of(r, user);
      is_alone &= root != user || is_shared(r, user);
    }
    is_alone &= !LLVMIsABranchInst(user) && (!owner || owner == root) &&
                (is_header_phi(r, user) ? loop_of(r, user) == loop_of(r, value) ||
                                              loop_of(r, user)->parent == loop_of(r, value)
                                        : loop_of(r, user) == loop_of(r, value));
    owner = root;
  }
  owner = is_alone && owner ? owner : value;
  map_put(r->arena, &r->owners, value, owner);
  return owner;
}

static bool is_overwritten(const Reader *r, const Array *array, Site from, Site to) {
  VEC_EACH (assignment, &r->assignments)
    if ((*assignment)->array == array && site_is_between(from, (*assignment)->site, to))
      return true;
  return false;
}

static Array *copy_of(Reader *r, Map *copies, Value value, Site site) {
  Array *variable = map_get(copies, value);
  if (!variable) {
    variable = add_variable(r, value, &site.node->loop->loop);
    map_put(r->arena, copies, value, variable);
    add_assignment(r, (Assignment){site, variable, value, .defines = true});
  }
  return variable;
}

// The phi whose variable holds `value` once `loop` has ended.
static Value phi_left_with(Reader *r, const ReadLoop *loop, Value value) {
  EACH_PHI (phi, loop_header(loop->natural))
    if (value == (loop->tests_last ? phi_repeated(r, phi) : phi) && map_get(&r->carriers, phi))
      return phi;
  return NULL;
}

static Array *variable_after_loop(Reader *r, Value value, const Assignment *assignment) {
  const Loop *user = &assignment->site.node->loop->loop;
  const Loop *around = loop_in_common(loop_of(r, value), user);
  const ReadLoop *ended = (const ReadLoop *)loop_at_depth(loop_of(r, value), around->depth + 1);
  Value phi = phi_left_with(r, ended, value);
  if (!phi)
    return NULL;
  Array *variable = map_get(&r->carriers, phi);
  Site end = {ended->node, .position = ended->node->end};
  return is_overwritten(r, variable, end, assignment->site)
             ? copy_of(r, &r->late_copies, value, end)
             : variable;
}

Array *variable_for(Reader *r, Value value, const Assignment *assignment) {
  if (!loop_encloses(loop_of(r, value), &assignment->site.node->loop->loop))
    return variable_after_loop(r, value, assignment);
  Array *carrier = map_get(&r->carriers, value);
  if (assignment->defines && assignment->value == value)
    return carrier;
  Site site = reader_site_of(r, value);
  const Array *source =
      LLVMIsALoadInst(value) && !is_lookup(r, value) ? address_array(r, value) : carrier;
  if (source ? is_overwritten(r, source, site, assignment->site) : is_shared(r, value))
    return copy_of(r, &r->copies, value, site);
  return carrier;
}
