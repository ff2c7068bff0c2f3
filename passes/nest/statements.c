// Builds each statement's terms. Branches on data become guards and choices.
#include "passes/nest/reader.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/param.h>

enum { MAX_TERMS = 4 * NEST_MAX_INSTRUCTIONS };

typedef struct Maker {
  Reader *r;
  const Assignment *assignment;
  Statement *statement;
  Map terms; // by value
  int *budget;
} Maker;

static const Term *term_of(Maker *m, Value value);

static Term *add_term(Maker *m, Term term) {
  if (--*m->budget < 0)
    reader_refuse(m->r, m->statement->place, "its statements are too large");
  Term *added = ARENA_NEW(m->r->arena, Term);
  *added = term;
  added->position = INT_MAX;
  return added;
}

static Term *invariant_term(Maker *m, Value value) {
  return add_term(m, (Term){TERM_INVARIANT, LLVMTypeOf(value), .value = value});
}

static const Term *truth(Maker *m, bool holds) {
  return invariant_term(m, ir_int(m->r->b->i1, -holds));
}

static Term *choice(Maker *m, const Term *condition, const Term *yes, const Term *no) {
  Term *term = add_term(m, (Term){TERM_CHOICE, .type = yes->type});
  VEC_PUSH(m->r->arena, &term->operands, condition);
  VEC_PUSH(m->r->arena, &term->operands, yes);
  VEC_PUSH(m->r->arena, &term->operands, no);
  return term;
}

// For conditions, NULL means true.
static const Term *both(Maker *m, const Term *first, const Term *second) {
  if (!first || !second)
    return first ? first : second;
  return choice(m, first, second, truth(m, false));
}

static const Term *reach(Maker *m, const Node *node, const Node *top);

static const Term *edge(Maker *m, const Node *from, const Node *to, const Node *top) {
  const Term *taken = NULL;
  if (from->successors.count == 2) {
    taken = term_of(m, LLVMGetCondition(LLVMGetBasicBlockTerminator(from->block)));
    if (ir_successor(from->block, 0) != to->block)
      taken = choice(m, taken, truth(m, false), truth(m, true));
  }
  return both(m, reach(m, from, top), taken);
}

// Whether `node` runs, given that `top` does; without a `top`, given that its domain allows it.
static const Term *reach(Maker *m, const Node *node, const Node *top) {
  if (node == top || (!top && node->is_certain) || m->r->obstacle.reason)
    return NULL;
  if (!node->index)
    return reach(m, node->loop->node, top);
  const Term *any = NULL;
  for (int i = 0; !node->rejoins && i < node->predecessors.count; i++) {
    const Term *taken = edge(m, node->predecessors.items[i], node, node->dominator);
    taken = taken ? taken : truth(m, true);
    any = any ? choice(m, any, truth(m, true), taken) : taken;
  }
  return both(m, reach(m, node->dominator, top), any);
}

static Access *add_access(Maker *m, Access access) {
  Access *added = ARENA_NEW(m->r->arena, Access);
  *added = access;
  added->statement = m->statement;
  added->domain = added->domain ? added->domain : m->statement->domain;
  VEC_PUSH(m->r->arena, &m->statement->accesses, added);
  return added;
}

static Access *access_variable(Maker *m, Array *variable, bool is_write) {
  Access *access = add_access(m, (Access){variable, .type = variable->type, .is_write = is_write});
  access->alignment = LLVMABIAlignmentOfType(m->r->b->layout, variable->type);
  access->is_certain = m->assignment->site.node->is_certain;
  for (const Loop *loop = variable->home; loop->depth; loop = loop->parent)
    access->subscripts[loop->depth - 1] = poly_of_counter(m->r->arena, loop);
  return access;
}

static Access *access_memory(Maker *m, Value instruction) {
  const Node *node = reader_node_of(m->r, instruction);
  Statement *statement = m->statement;
  Access *access = add_access(m, (Access){.instruction = instruction,
                                          .type = accessed_type(instruction),
                                          .is_write = LLVMIsAStoreInst(instruction),
                                          .is_certain = node->is_certain});
  if (node->domain != statement->domain)
    access->domain =
        keep_set(m->r->sets,
                 isl_set_intersect(set_resize(isl_set_copy(node->domain), statement->loop->depth),
                                   isl_set_copy(statement->domain)));
  if (address_read(m->r, access, statement->loop))
    access->alignment = MIN(LLVMGetAlignment(instruction), (unsigned)access->array->element_bytes);
  return access;
}

static Term *read_term(Maker *m, Access *access) {
  VEC_EACH (use, &access->edges) {
    if (!loop_encloses(&reader_loop_of(m->r, use->edge->value)->loop, m->statement->loop))
      reader_refuse(m->r, use->edge->value,
                    "a value from a loop's last iteration is used after it");
    use->term = term_of(m, use->edge->value);
  }
  return add_term(m, (Term){TERM_READ, access->type, .access = access});
}

static Term *count_term(Maker *m, Value value) {
  Count count = count_of(m->r, value, m->statement->loop);
  Poly offset;
  bool is_address = ir_is_kind(LLVMTypeOf(value), LLVMPointerTypeKind);
  const Symbol *base =
      count.poly && is_address ? poly_split_address(m->r->arena, count.poly, &offset) : NULL;
  if (!count.poly || (is_address && (!base || base->is_row))) {
    reader_refuse(m->r, value, "a value from a loop's last iteration is used after it");
    return invariant_term(m, value);
  }
  needs_assume(m->r, &count.needs, m->statement->domain);
  return add_term(m, (Term){TERM_COUNT, LLVMTypeOf(value), .poly = count.poly});
}

static Term *join_term(Maker *m, Value phi) {
  const Node *node = reader_node_of(m->r, phi);
  const Term *chosen = NULL;
  VEC_EACH (entry, &node->predecessors) {
    const Node *from = *entry;
    const Term *value =
        term_of(m, ir_incoming(phi, from->inner ? from->inner->exiting : from->block));
    const Term *taken = chosen ? edge(m, from, node, node->dominator) : NULL;
    if (taken) {
      Term *either = choice(m, taken, value, chosen);
      either->fork = node->dominator->end;
      value = either;
    }
    chosen = value;
  }
  return add_term(m, *chosen);
}

static Term *term_afresh(Maker *m, Value value) {
  Reader *r = m->r;
  if (!reader_has(r, value) || r->obstacle.reason)
    return invariant_term(m, value);
  Array *variable = variable_for(r, value, m->assignment);
  if (variable)
    return read_term(m, access_variable(m, variable, false));
  if (is_header_phi(r, value) ||
      !loop_encloses(&reader_loop_of(r, value)->loop, m->statement->loop))
    return count_term(m, value);
  if (LLVMIsALoadInst(value) && !is_lookup(r, value))
    return read_term(m, access_memory(m, value));
  if (LLVMIsAPHINode(value))
    return join_term(m, value);
  Term *operation = add_term(m, (Term){TERM_OPERATION, LLVMTypeOf(value), .value = value});
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    VEC_PUSH(r->arena, &operation->operands, term_of(m, LLVMGetOperand(value, i)));
  if (LLVMIsALoadInst(value))
    VEC_PUSH(r->arena, &r->nest->lookups, ((Lookup){m->statement, .load = operation}));
  return operation;
}

static const Term *term_of(Maker *m, Value value) {
  Term *term = map_get(&m->terms, value);
  if (term)
    return term;
  term = term_afresh(m, value);
  if (reader_has(m->r, value))
    term->position = reader_site_of(m->r, value).position;
  map_put(m->r->arena, &m->terms, value, term);
  return term;
}

static bool changes_nothing(Reader *r, const Assignment *assignment) {
  return reader_has(r, assignment->value) &&
         variable_for(r, assignment->value, assignment) == assignment->array;
}

static bool is_rectangular(const Node *node) {
  for (; node->loop->node; node = node->loop->node) {
    const Loop *loop = &node->loop->loop;
    if (node->domain != node->loop->nodes.items[0]->domain || !loop->start || !loop->end ||
        poly_has_counters(loop->start) || poly_has_counters(loop->end))
      return false;
  }
  return true;
}

static Statement *statement_of(Reader *r, const Assignment *assignment, int *budget) {
  if (changes_nothing(r, assignment))
    return NULL;
  const Node *node = assignment->site.node;
  Statement *statement = ARENA_NEW(r->arena, Statement);
  Value place = assignment->store ? assignment->store : assignment->value;
  *statement =
      (Statement){assignment->site.position, &node->loop->loop, node->domain, is_rectangular(node),
                  .place = reader_has(r, place) ? place : r->nest->outermost->place};
  Maker m = {r, assignment, statement, .budget = budget};
  statement->write = assignment->store ? access_memory(&m, assignment->store)
                                       : access_variable(&m, assignment->array, true);
  // The guard comes first, since the value may share its terms but needs less care.
  Assignment test = *assignment;
  test.site.is_guard = true;
  m.assignment = &test;
  statement->guard = reach(&m, node, NULL);
  m.assignment = assignment;
  statement->value = term_of(&m, assignment->value);
  return statement;
}

static int compare_positions(const void *left, const void *right) {
  return (*(Statement *const *)left)->number - (*(Statement *const *)right)->number;
}

bool read_statements(Reader *r) {
  Statements *statements = &r->nest->statements;
  int budget = MAX_TERMS;
  for (int i = 0; i < r->assignments.count && !r->obstacle.reason; i++) {
    Statement *statement = statement_of(r, r->assignments.items[i], &budget);
    if (statement)
      VEC_PUSH(r->arena, statements, statement);
    if (statements->count > NEST_MAX_STATEMENTS)
      reader_refuse(r, r->nest->outermost->place, "it has over 64 statements; split it");
  }
  if (statements->count)
    qsort(statements->items, statements->count, sizeof(Statement *), compare_positions);
  return !r->obstacle.reason;
}
