// The body of a VP loop: what the VP keeps in variables is loaded, the fragments run, and what
// changed is stored.
#include "frontend/dpc/print.h"

static bool is_worth_promoting(const Step *step, const Member *member) {
  bool in_loop = false, all_own = true;
  VEC_EACH (access, &step->effects.accesses)
    if (access->place.member == member) {
      in_loop |= access->in_loop;
      all_own &= access->place.own;
    }
  return VEC_HAS(&step->effects.renamed, member) ||
         (in_loop && all_own && type_is_scalar(member->type) &&
          !clang_isVolatileQualifiedType(member->type));
}

// LLVM cannot tell planes apart, so it would not keep a member in a register through a loop.
static Members members_to_promote(Arena *arena, const Step *step) {
  Members promoted = {0};
  VEC_EACH (access, &step->effects.accesses)
    if (access->place.own && !step->ordered && !VEC_HAS(&promoted, access->place.member) &&
        is_worth_promoting(step, access->place.member))
      VEC_PUSH(arena, &promoted, access->place.member);
  return promoted;
}

static bool writes(const Step *step, const Member *member) {
  VEC_EACH (access, &step->effects.accesses)
    if (access->place.member == member && access->mode == MODE_WRITE)
      return true;
  return false;
}

static const char *own_element(Printer *printer, Member *member, bool in_spare) {
  const char *data = data_text(printer, member);
  return arena_format(
      printer->arena, "((%s *)%s)[__dpc_id + %s]", spelling_of(printer, member->type),
      in_spare ? plane_name(printer, "spare", member) : data, distance_text(printer, NULL, member));
}

static bool callee_needs_row(const Term *term) {
  return term_calls_member_function(term) && term->function->summary->uses_coordinates;
}

static void add_to_view(Printer *printer, Member *member) {
  put(printer, "__dpc_view->data[%d] = %s;", member->index, data_text(printer, member));
  if (VEC_HAS(&printer->sweep->promoted, member))
    put(printer, "__dpc_view->own[%d] = &__dpc_own%d;", member->index, member->number);
  else if (type_is_scalar(member->type))
    put(printer, "__dpc_view->own[%d] = &%s;", member->index, own_element(printer, member, false));
}

// What member functions know of the VP and the sweep. It vanishes when they are inlined.
static void emit_view(Printer *printer, const Step *step) {
  const Domain *domain = printer->region->domain;
  put(printer, "struct __dpc_view_%s __dpc_view[1]; __dpc_view->id = __dpc_id;", domain->tag);
  put(printer, "__dpc_view->shape = %s;", shape_text(printer, domain));
  if (sweep_any(step, callee_needs_row) && domain->rank > 1) {
    printer->sweep->row = true;
    put(printer, "__dpc_view->here = __dpc_here;");
  }
  if (printer->program->translation->is_debugged)
    VEC_EACH (member, &domain->members)
      if (!type_is_scalar((*member)->type) ||
          type_spelling(&printer->program->tree, (*member)->type))
        add_to_view(printer, *member);
  VEC_EACH (access, &step->effects.accesses) {
    Member *member = access->place.member;
    if (access->callee != FUNCTION_MEMBER || !member || member->domain != domain)
      continue;
    add_to_view(printer, member);
    if (term_is_constant_neighbour(access->place.vp))
      put(printer, "__dpc_view->distance[%d] = %s;", view_slot(printer, access->place.vp),
          distance_text(printer, access->place.vp, NULL));
  }
}

static void emit_loads(Printer *printer, const Step *step) {
  VEC_EACH (entry, &step->used) {
    const Variable *variable = *entry;
    if (variable_stays_in_plane(variable))
      continue;
    put(printer, "%Y %s %s", variable->type, variable->printed_name,
        variable->aligned ? "__attribute__((__aligned__(64)))" : "");
    if (variable->stored && !VEC_HAS(&step->fresh, variable))
      put(printer, "= __dpc_plane%d[__dpc_id]", variable->number);
    else if (type_is_scalar(variable->type)) // inactive VPs store it too
      put(printer, "= 0");
    put(printer, ";");
  }
  VEC_EACH (member, &printer->sweep->promoted)
    put(printer, "%Y __dpc_own%d = %s;", (*member)->type, (*member)->number,
        own_element(printer, *member, false));
  VEC_EACH (combination, &step->combinations)
    put(printer, "%Y %s = %s;", combination->part->type, combination->part->name,
        identity_text(printer, combination->op, combination->part->type));
  if (sweep_any(step, term_calls_member_function))
    emit_view(printer, step);
}

static void emit_stores(Printer *printer, const Step *step) {
  VEC_EACH (variable, &step->used)
    if ((*variable)->stored && !variable_stays_in_plane(*variable) &&
        VEC_HAS(&step->written, *variable))
      put(printer, "__dpc_plane%d[__dpc_id] = %s;", (*variable)->number, (*variable)->printed_name);
  VEC_EACH (member, &printer->sweep->promoted)
    if (writes(step, *member))
      put(printer, "%s = __dpc_own%d;",
          own_element(printer, *member, VEC_HAS(&step->effects.renamed, *member)),
          (*member)->number);
  VEC_EACH (combination, &step->combinations)
    emit_contribution(printer, step, combination);
}

static void emit_fragment(Printer *printer, const Fragment *fragment) {
  if (fragment->mask)
    put(printer, "if (%T)", term_of_variable(printer->arena, fragment->term, fragment->mask));
  if (printer->sweep->step->posts)
    emit_post(printer, fragment->term);
  else
    put_users_code(printer, term_is_statement(fragment->term) ? "{ %B }" : "{ (void)%T; }",
                   fragment->term);
  if (fragment->label)
    put(printer, "__dpc_end%d:;", fragment->label);
}

void emit_one_vp(Printer *printer, const Step *step) {
  printer->sweep->promoted = members_to_promote(printer->arena, step);
  emit_loads(printer, step);
  debug_open_vp(printer);
  VEC_EACH (fragment, &step->fragments)
    if (fragment->term)
      emit_fragment(printer, fragment);
  debug_close_vp(printer);
  if (step->kind == STEP_UNSHIFT)
    print_unshift(printer, step->member);
  emit_stores(printer, step);
}
