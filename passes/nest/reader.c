// The steps of reading a nest, and the questions that all of them ask.
#include "passes/nest/reader.h"

#include "passes/stage/stage.h"
#include "passes/vectorize/vectorize.h"

bool loop_encloses(const Loop *outer, const Loop *inner) {
  return inner->depth >= outer->depth && loop_at_depth(inner, outer->depth) == outer;
}

const Loop *loop_at_depth(const Loop *loop, int depth) {
  while (loop->depth > depth)
    loop = loop->parent;
  return loop;
}

const Loop *loop_in_common(const Loop *left, const Loop *right) {
  while (!loop_encloses(left, right))
    left = left->parent;
  return left;
}

static const Loop *deepest_counter(Poly poly) {
  const Loop *deepest = NULL;
  VEC_EACH (addend, &poly->addends)
    if (addend->counter && (!deepest || addend->counter->depth > deepest->depth))
      deepest = addend->counter;
  return deepest;
}

Poly poly_bound(Arena *arena, Poly poly, int depth, bool is_upper) {
  for (const Loop *loop; poly && (loop = deepest_counter(poly)) && loop->depth > depth;) {
    Poly rest = poly_substitute(arena, poly, loop, poly_of_constant(arena, 0));
    VEC_EACH (addend, &poly->addends) {
      if (addend->counter != loop)
        continue;
      Poly end = (addend->factor > 0) == is_upper ? poly_shift(arena, loop->end, -1) : loop->start;
      Poly factor = poly_of_addend(arena, (Addend){addend->factor, NULL, addend->monomial});
      rest = poly_add(arena, rest, 1, poly_multiply(arena, factor, end));
    }
    poly = rest;
  }
  return poly;
}

bool access_same_element(const Access *left, const Access *right) {
  bool same = left->array == right->array;
  for (int i = 0; same && i < left->array->rank; i++)
    same = poly_equal(left->subscripts[i], right->subscripts[i]);
  return same;
}

Accesses nest_accesses_to(const Nest *nest, const Array *array) {
  Accesses accesses = {0};
  VEC_EACH (statement, &nest->statements)
    VEC_EACH (access, &(*statement)->accesses)
      if ((*access)->array == array)
        VEC_PUSH(nest->arena, &accesses, *access);
  return accesses;
}

bool array_is_variable(const Array *array) { return array->home; }

bool reader_refuse(Reader *r, Value at, const char *reason) {
  if (!r->obstacle.reason)
    r->obstacle = (Obstacle){reason, at};
  return false;
}

bool reader_has(const Reader *r, Value value) {
  return LLVMIsAInstruction(value) &&
         loop_contains(r->nest->natural, LLVMGetInstructionParent(value));
}

// The latch may be an empty block after the test.
static bool tests_last(FlowLoop *loop) {
  Block latch = loop_latch(loop), exiting = loop_exiting_block(loop);
  if (!exiting || exiting == latch)
    return exiting;
  return LLVMIsATerminatorInst(LLVMGetFirstInstruction(latch)) &&
         !LLVMGetNextUse(LLVMGetFirstUse(LLVMBasicBlockAsValue(latch))) &&
         (ir_successor(exiting, 0) == latch || ir_successor(exiting, 1) == latch);
}

ReadLoop *reader_loop(Reader *r, FlowLoop *natural) {
  if (natural == loop_parent(r->nest->natural))
    return &r->root;
  ReadLoop *loop = map_get(&r->loops, natural);
  if (loop)
    return loop;
  const Loop *parent = &reader_loop(r, loop_parent(natural))->loop;
  Block exiting = loop_exiting_block(natural);
  loop = ARENA_NEW(r->arena, ReadLoop);
  *loop =
      (ReadLoop){.loop = {parent, parent->depth + 1, .place = LLVMGetBasicBlockTerminator(exiting)},
                 .natural = natural,
                 .exiting = exiting,
                 .tests_last = tests_last(natural)};
  for (int above = 0; natural && !loop->loop.tile_size; natural = loop_parent(natural), above++)
    loop->loop.tile_size =
        loop_property(natural, arena_format(r->arena, STAGE_TILE_PROPERTY "%d", above));
  map_put(r->arena, &r->loops, loop->natural, loop);
  return loop;
}

ReadLoop *reader_loop_of(Reader *r, Value instruction) {
  if (!reader_has(r, instruction))
    return &r->root;
  return reader_loop(r, evolution_loop_of(r->evolution, LLVMGetInstructionParent(instruction)));
}

Node *reader_node_of(const Reader *r, Value instruction) {
  return map_get(&r->nodes, LLVMGetInstructionParent(instruction));
}

Site reader_site_of(const Reader *r, Value instruction) {
  return (Site){reader_node_of(r, instruction),
                .position = *(int *)map_get(&r->positions, instruction)};
}

bool is_header_phi(Reader *r, Value value) {
  return LLVMIsAPHINode(value) && reader_has(r, value) &&
         loop_header(reader_loop_of(r, value)->natural) == LLVMGetInstructionParent(value);
}

Value phi_initial(Reader *r, Value phi) {
  return ir_incoming(phi, loop_preheader(reader_loop_of(r, phi)->natural));
}

Value phi_repeated(Reader *r, Value phi) {
  return ir_incoming(phi, loop_latch(reader_loop_of(r, phi)->natural));
}

Array *reader_add_array(Reader *r, Array array) {
  Array *added = ARENA_NEW(r->arena, Array);
  *added = array;
  added->number = r->nest->arrays.count;
  VEC_PUSH(r->arena, &r->nest->arrays, added);
  return added;
}

// A branch that the user wrote out of the nest or a loop in it, or else the header's.
static Value early_exit(const Reader *r, FlowLoop *nest) {
  EACH_LOOP_BLOCK (block, nest) {
    FlowLoop *loop = evolution_loop_of(r->evolution, block);
    Value branch = LLVMGetBasicBlockTerminator(block);
    for (int i = 0; block != loop_header(loop) && i < ir_successor_count(block); i++)
      if (!loop_contains(loop, ir_successor(block, i)) && LLVMGetDebugLocLine(branch))
        return branch;
  }
  return LLVMGetBasicBlockTerminator(loop_header(nest));
}

static bool read_loops(Reader *r) {
  EACH_LOOP_BLOCK (block, r->nest->natural) {
    FlowLoop *loop = evolution_loop_of(r->evolution, block);
    Block exiting = loop_exiting_block(loop);
    if (!loop_is_simplified(loop) || (exiting != loop_header(loop) && !tests_last(loop)) ||
        evolution_loop_of(r->evolution, exiting) != loop)
      return reader_refuse(r, early_exit(r, loop),
                           "a loop can end early; give it one test, at its top");
    EACH_INSTRUCTION (instruction, block)
      if (ir_calls_prefix(instruction, VP_LOOP_MARKER))
        VEC_PUSH(r->arena, &r->markers, instruction);
      else if (is_plain_access(instruction))
        VEC_PUSH(r->arena, &r->accesses, instruction);
  }
  return true;
}

// Deeper statements come first, since they matter more if not all can have instances at once.
static bool assume_instances(Reader *r) {
  Nest *nest = r->nest;
  for (int depth = NEST_MAX_DEPTH; depth >= 0; depth--)
    VEC_EACH (entry, &nest->statements) {
      Statement *statement = *entry;
      if (statement->loop->depth != depth)
        continue;
      isl_set *context = isl_set_intersect(isl_set_params(isl_set_copy(statement->domain)),
                                           isl_set_copy(nest->context));
      if (set_has_points(isl_set_copy(keep_set(r->sets, context))))
        nest->context = keep_set(r->sets, isl_set_coalesce(isl_set_copy(context)));
      else
        statement->domain = NULL;
    }
  int kept = 0;
  VEC_EACH (statement, &nest->statements)
    if ((*statement)->domain)
      nest->statements.items[kept++] = *statement;
  nest->statements.count = kept;
  return kept || reader_refuse(r, nest->outermost->place, "it does nothing, or its counters wrap");
}

// Calls of libm write there unseen.
static bool avoids_errno(Reader *r) {
  VEC_EACH (array, &r->nest->arrays)
    if ((*array)->base && ir_calls_prefix((*array)->base, "__errno_location"))
      return reader_refuse(r, r->nest->outermost->place, "it uses errno; test that after the nest");
  return true;
}

static void number_statements(Nest *nest) {
  VEC_EACH (statement, &nest->statements) {
    (*statement)->number = (int)(statement - nest->statements.items);
    (*statement)->write->array->is_written = true;
  }
}

Obstacle nest_read(Nest *nest, Sets *sets, const Builder *b, Evolution *evolution, FlowLoop *loop,
                   bool allows_lookups) {
  Reader *r = ARENA_NEW(sets->arena, Reader);
  *r = (Reader){
      nest, sets->arena, sets, b, .evolution = evolution, .allows_lookups = allows_lookups};
  *nest = (Nest){.arena = sets->arena, .sets = sets, .natural = loop, .root = &r->root.loop};
  nest->context = keep_set(sets, isl_set_params(set_of_all(sets, 0)));
  if (!read_loops(r))
    return r->obstacle;
  nest->outermost = &reader_loop(r, loop)->loop;
  VEC_EACH (marker, &r->markers)
    reader_loop_of(r, *marker)->loop.is_vp = true;
  nest->preheader = loop_preheader(loop);
  nest->exiting = loop_exiting_block(loop);
  nest->exit = ir_successor(nest->exiting, loop_contains(loop, ir_successor(nest->exiting, 0)));
  if (read_flow(r) && read_assignments(r) && read_statements(r) && assume_instances(r) &&
      read_dimensions(r) && read_hoisted(r) && avoids_errno(r)) {
    fold_variables(nest);
    number_statements(nest);
    nest->loose_context =
        keep_set(sets, isl_set_from_basic_set(isl_set_simple_hull(isl_set_copy(nest->context))));
    if (read_lookups(r) && !nest->lookups.count)
      find_block_loops(nest, &r->root);
  }
  return r->obstacle;
}
