// Prints what concerns domains: shapes, VPs, and the way to a neighbour.
#include "frontend/dpc/print.h"

#include "frontend/dpc/rewrite.h"
#include "frontend/dpc/uniform.h"

#include <string.h>

const char *domain_text(Printer *printer, const Domain *domain) {
  if (!domain->name && !printer->program->translation->failed)
    translation_error(printer->program->translation, printer->at,
                      "the array of domain '%s' is not declared in this file", domain->tag);
  // Files that disagree on whether domains are spread must not link.
  return arena_format(printer->arena, "%s%s", program_domain_prefix(printer->program),
                      domain->name ? domain->name : "");
}

// The runtime's shapes have three dimensions, of which a domain uses the last.
static int slot_of(const Domain *domain, long long dimension) {
  return (int)dimension + MOST_DIMENSIONS - domain->rank;
}

static const char *stored_extent_text(Printer *printer, const Domain *domain, int slot) {
  int dimension = slot - slot_of(domain, 0);
  if (dimension < 0 || domain->fixed)
    return arena_format(printer->arena, "%ldL", dimension < 0 ? 1 : domain->extents[dimension]);
  return arena_format(printer->arena, "%s.head.extent[%d]", domain_text(printer, domain), slot);
}

const char *new_shape_text(Printer *printer, const Domain *domain) {
  return arena_format(
      printer->arena, "__dpc_shape_of(%s, %s, %s)", stored_extent_text(printer, domain, 0),
      stored_extent_text(printer, domain, 1), stored_extent_text(printer, domain, 2));
}

const char *shape_text(Printer *printer, const Domain *domain) {
  bool is_own = printer->region && printer->region->domain == domain;
  return is_own && !domain->fixed ? "__dpc_own_shape" : new_shape_text(printer, domain);
}

static const char *extent_text(Printer *printer, const Domain *domain, long long dimension) {
  if (domain->fixed)
    return arena_format(printer->arena, "%ldL",
                        dimension < 0 ? domain_size(domain) : domain->extents[dimension]);
  if (dimension < 0)
    return arena_format(printer->arena, "(%s.size + 0)", shape_text(printer, domain));
  return arena_format(printer->arena, "(%s.extent[%d] + 0)", shape_text(printer, domain),
                      slot_of(domain, dimension));
}

const char *data_text(Printer *printer, Member *member) {
  if (printer->region && !printer->plan && member->domain == printer->region->domain)
    return arena_format(printer->arena, "__dpc_view->data[%d]", member->index);
  if (!printer->planes)
    return arena_format(printer->arena, "%s.members[%d].data", domain_text(printer, member->domain),
                        member->index);
  VEC_ADD(printer->arena, printer->planes, member);
  return plane_name(printer, "data", member);
}

const char *plane_name(Printer *printer, const char *kind, const Member *member) {
  return arena_format(printer->arena, "__dpc_%s%d_of_%s", kind, member->number, member->name);
}

static const char *coordinate_text(Printer *printer, int slot) {
  if (printer->region->domain->rank == 1)
    return "__dpc_id";
  if (printer->sweep)
    printer->sweep->row = true;
  return slot == 2 ? "(__dpc_id - __dpc_here.start)"
                   : arena_format(printer->arena, "__dpc_here.index%d", slot);
}

int view_slot(Printer *printer, const Term *neighbour) {
  Terms *known = &printer->region->domain->view_neighbours;
  const char *key = term_key(printer->arena, neighbour);
  for (int slot = 0; slot < known->count; slot++)
    if (strcmp(term_key(printer->arena, known->items[slot]), key) == 0)
      return slot;
  VEC_PUSH(printer->arena, known, (Term *)neighbour);
  return known->count - 1;
}

static bool is_shifted(const Printer *printer, const Member *member) {
  return printer->plan && member && VEC_HAS(&printer->plan->shifted, member);
}

const char *distance_text(Printer *printer, const Term *neighbour, const Member *member) {
  const Member *shifted = is_shifted(printer, member) ? member : NULL;
  if (!neighbour && !shifted)
    return "0";
  if (!printer->sweep)
    return arena_format(printer->arena, "__dpc_view->distance[%d]", view_slot(printer, neighbour));
  Cursor cursor = {neighbour, shifted, neighbour ? term_key(printer->arena, neighbour) : ""};
  int number = 0;
  VEC_EACH (known, &printer->sweep->cursors) {
    if (known->shifted == shifted && strcmp(known->key, cursor.key) == 0)
      break;
    number++;
  }
  if (number == printer->sweep->cursors.count)
    VEC_PUSH(printer->arena, &printer->sweep->cursors, cursor);
  printer->sweep->row |= neighbour && term_is_op(neighbour, TERM_NEIGHBOUR, "grid");
  return arena_format(printer->arena, "__dpc_distance%d", number);
}

// `column`, if given, stands for the last coordinate.
static void print_neighbour_from(Printer *printer, const Term *vp, const char *column) {
  const char *shape = shape_text(printer, vp->domain);
  if (term_is_op(vp, TERM_NEIGHBOUR, "ring")) {
    put(printer, "__dpc_move(%s, (long)%T, %s.size)", column ? column : "__dpc_id",
        term_child(vp, 0), shape);
    return;
  }
  put(printer, vp->domain->rank == 2 ? "(__dpc_neighbor(%s, 0" : "(__dpc_neighbor(%s", shape);
  for (int dimension = 0; dimension < vp->domain->rank - 1; dimension++)
    put(printer, ", %s + (long)%T", coordinate_text(printer, slot_of(vp->domain, dimension)),
        term_child(vp, dimension));
  put(printer, ", 0) + __dpc_move(%s, (long)%T, %s.extent[2]))",
      column ? column : coordinate_text(printer, MOST_DIMENSIONS - 1), VEC_LAST(&vp->children),
      shape);
}

// An offset that changes but stays small wraps alike throughout a run, once the margins are split
// off. The neighbour is then found for the run's first VP only, and lanes stay adjacent.
static void print_neighbour_id(Printer *printer, const Term *vp) {
  SweepNeeds *sweep = printer->sweep;
  bool is_grid = term_is_op(vp, TERM_NEIGHBOUR, "grid");
  Term *reach = sweep && !sweep->step->ordered && !printer->program->lockstep &&
                        (is_grid || vp->domain->rank == 1)
                    ? offset_reach(&printer->plan->scope, VEC_LAST(&vp->children))
                    : NULL;
  if (!reach) {
    print_neighbour_from(printer, vp, NULL);
    return;
  }
  VEC_PUSH(printer->arena, &sweep->margins, reach);
  put(printer, "(__dpc_id - __dpc_skip - __dpc_lo +");
  print_neighbour_from(printer, vp, is_grid ? "__dpc_lo - __dpc_top.start" : "__dpc_lo");
  put(printer, ")");
}

static void print_indexed_id(Printer *printer, const Term *vp, bool must_exist) {
  for (int dimension = 0; dimension < vp->children.count; dimension++)
    put(printer, "(");
  for (int dimension = 0; dimension < vp->children.count; dimension++) {
    const char *extent = extent_text(printer, vp->domain, dimension);
    if (dimension)
      put(printer, "* %s +", extent);
    print_index(printer, term_child(vp, dimension), must_exist ? extent : NULL);
    put(printer, ")");
  }
}

// The ID of a VP, or of the one that a pointer leads to.
static void print_id(Printer *printer, const Term *vp, const Domain *domain) {
  if (vp->kind == TERM_NEIGHBOUR) {
    print_neighbour_id(printer, vp);
    return;
  }
  if (vp->kind == TERM_VP) {
    print_indexed_id(printer, vp, true);
    return;
  }
  Arena *arena = printer->arena;
  bool from_this = vp->kind == TERM_OPERATION && vp->children.count == 2 && vp->op &&
                   term_child(vp, 0)->kind == TERM_THIS;
  const char *pattern = from_this ? arena_format(arena, "__dpc_id %s (long)$0", vp->op)
                        : program_domain(printer->program, vp->type) ? "(long)&$0 - __dpc_first_vp"
                                                                     : "(long)$0 - __dpc_first_vp";
  Term *operand = (Term *)(from_this ? term_child(vp, 1) : vp);
  Term id = {.at = vp->at, .pattern = pattern, .children = {&operand, 1, 1}};
  print_index(printer, &id, extent_text(printer, domain, -1));
}

static bool follows_cursor(const Printer *printer, const Term *vp) {
  if (!printer->sweep)
    return term_is_constant_neighbour(vp);
  VEC_EACH (offset, &vp->children)
    if (!term_is_shared(*offset) || !term_is_safe(*offset))
      return false;
  return vp->kind == TERM_NEIGHBOUR && !printer->program->lockstep;
}

void print_position(Printer *printer, const Term *term) {
  if (term->kind == TERM_VARIABLE) {
    put(printer, "__dpc_id");
    return;
  }
  const Term *vp = member_vp(term), *written = term_child(term, 0);
  const Member *member = term->member;
  bool is_own = member_is_own(printer->region, term);
  // A variable that only led us to the VP still counts as used.
  if (written->kind != TERM_THIS && written->kind != TERM_NEIGHBOUR &&
      (is_own || vp->kind == TERM_NEIGHBOUR))
    put(printer, "((void)sizeof %T,", written);
  else
    put(printer, "(");
  if (is_own || follows_cursor(printer, vp)) {
    put(printer, "__dpc_id + %s", distance_text(printer, is_own ? NULL : vp, member));
  } else if (is_shifted(printer, member)) {
    put(printer, "__dpc_wrap(__dpc_shift%d +", member->number);
    print_id(printer, vp, member->domain);
    put(printer, ", %s.size)", shape_text(printer, member->domain));
  } else {
    print_id(printer, vp, member->domain);
  }
  put(printer, ")");
}

static bool is_last_coordinate(const Printer *printer, const Term *term) {
  int rank = printer->region->domain->rank;
  const Term *value = term_resolved(term);
  return type_is_signed(term->used_as) &&
         (value->kind == TERM_ID ? rank == 1
                                 : value->kind == TERM_COORDINATE && value->value == rank - 1);
}

// A guard at the boundary of a domain so becomes a branch for a whole run, and needs no mask.
bool print_border_test(Printer *printer, const Term *term) {
  enum { MOST_BORDERS = 6 };
  SweepNeeds *sweep = printer->sweep;
  if (!sweep || sweep->step->ordered || printer->program->lockstep || !term->op ||
      !is_any_word(term->op, "< <= > >= == !="))
    return false;
  int side = is_last_coordinate(printer, term_child(term, 1));
  Term *border = term_child(term, !side);
  if (!is_last_coordinate(printer, term_child(term, side)) || !term_is_shared(border) ||
      !term_is_safe(border) || type_size(border->used_as) > (long)sizeof(long))
    return false;
  int number = 0;
  for (const char *key = term_key(printer->arena, term); number < sweep->borders.count; number++)
    if (strcmp(term_key(printer->arena, sweep->borders.items[number]), key) == 0)
      break;
  if (number == MOST_BORDERS)
    return false;
  if (number == sweep->borders.count)
    VEC_PUSH(printer->arena, &sweep->borders, (Term *)term);
  sweep->row |= printer->region->domain->rank > 1;
  put(printer, "((void)sizeof %T, __dpc_side%d)", term_child(term, side), number);
  return true;
}

void print_create(Printer *printer, const Domain *domain, const Term *call) {
  const char *name = domain_text(printer, domain);
  bool spreads = printer->program->spreads;
  put(printer, "__dpc_create%s(&%s.head, %s.members, %d, (const long[]){", spreads ? "_spread" : "",
      name, name, domain->members.count);
  VEC_EACH (member, &domain->members)
    put(printer, "%l,", type_size((*member)->type));
  put(printer, "0}");
  for (int slot = 0; slot < MOST_DIMENSIONS; slot++)
    if (call && slot >= slot_of(domain, 0))
      put(printer, ", (long)%T", term_child(call, slot - slot_of(domain, 0)));
    else
      put(printer, ", %s", stored_extent_text(printer, domain, slot));
  if (spreads) {
    put(printer, ", (const long[]){");
    VEC_EACH (member, &domain->members)
      print_form(printer, (*member)->type);
    put(printer, "0}, %d", domain->interleaved ? slot_of(domain, 0) : -1);
  }
  put(printer, ")");
}

static void print_array_name(Printer *printer, const Domain *domain) {
  put(printer, "((struct " TAG_PREFIX "%s (*)", domain->tag);
  for (int dimension = 1; dimension < domain->rank; dimension++)
    put(printer, "[%s]", extent_text(printer, domain, dimension));
  put(printer, ")__dpc_first_vp)");
}

void print_domain_term(Printer *printer, const Term *term) {
  const Domain *domain = term->domain;
  switch (term->kind) {
  case TERM_ID:
    put(printer, "__dpc_id");
    break;
  case TERM_COORDINATE:
    put(printer, "%s", coordinate_text(printer, slot_of(domain, term->value)));
    break;
  case TERM_EXTENT:
    put(printer, "%s", extent_text(printer, domain, term->value));
    break;
  case TERM_DOMAIN:
    print_array_name(printer, domain);
    break;
  case TERM_LIFETIME:
    if (strcmp(term->op, "dpc_create") == 0)
      print_create(printer, domain, term);
    else
      put(printer, "__dpc_destroy%s(&%s.head)", printer->program->spreads ? "_spread" : "",
          domain_text(printer, domain));
    break;
  default:
    put(printer, "(%s(struct " TAG_PREFIX "%s *)(__dpc_first_vp +",
        term->kind == TERM_VP ? "*" : "", domain->tag);
    if (term->kind == TERM_THIS)
      put(printer, "__dpc_id");
    else if (term->kind == TERM_VP)
      print_indexed_id(printer, term, false);
    else
      print_neighbour_id(printer, term);
    put(printer, "))");
  }
}
