// At -O0 -g, tells the debugger where the user's names are. For each there is a pointer
// `__dpc_shown_NAME`, which passes/dpc/debug.c turns into a variable NAME. That pass also takes the
// lines from our own code, which it knows by the variables that mark its scopes.
#include "frontend/dpc/print.h"

#include "frontend/dpc/rewrite.h"

#include <string.h>

// Each scalar of a struct or array is a piece of debug information in every sweep.
enum { MOST_SHOWN_SCALARS = 512 };

static bool is_debugged(const Printer *printer) {
  return printer->program->translation->is_debugged;
}

// Their offsets and sizes. Once `*room` is used up, arrays give only their last element: gdb takes
// a gap for unknown, but a missing end for zeros.
static void list_scalars(Printer *printer, CXType type, long offset, int *room) {
  if (type_size(type) <= 0)
    return;
  if (!type_splits(printer->arena, type)) {
    put(printer, ", %l, %l", offset, type_size(type));
    --*room;
  } else if (type_is_array(type)) {
    CXType element = type_target(type);
    for (long index = 0, count = clang_getArraySize(type); index < count; index++) {
      index = *room > 0 ? index : count - 1;
      list_scalars(printer, element, offset + index * type_size(element), room);
    }
  } else {
    Cursors fields = type_fields(printer->arena, type);
    VEC_EACH (field, &fields)
      list_scalars(printer, type_of(*field), offset + clang_Cursor_getOffsetOfField(*field) / 8,
                   room);
  }
}

// Ends a declaration of `name` that has come as far as its `=`.
static void show_planes(Printer *printer, const char *name, CXType type, const char *planes,
                        const char *distance) {
  if (!type_splits(printer->arena, type)) {
    put(printer, "(void *)((char *)%s + (__dpc_id + %s) * %l);", planes, distance, type_size(type));
    return;
  }
  put(printer, "(void *)(long[]){(long)%s, __dpc_id + %s, __dpc_own_shape.pitch};", planes,
      distance);
  put(printer, "__pagelane_planes(&__dpc_shown_%s", name);
  list_scalars(printer, type, 0, &(int){MOST_SHOWN_SCALARS});
  put(printer, ");");
}

static void show_member(Printer *printer, Member *member) {
  put(printer,
      "__typeof__(((struct __dpc_members_%s *)0)->%s) *__dpc_shown_%s =", member->domain->tag,
      member->name, member->name);
  if (!printer->sweep && type_is_scalar(member->type))
    put(printer, "__dpc_view->own[%d];", member->index);
  else if (printer->sweep && VEC_HAS(&printer->sweep->promoted, member))
    put(printer, "(void *)&__dpc_own%d;", member->number);
  else
    show_planes(printer, member->name, member->type, data_text(printer, member),
                distance_text(printer, NULL, member));
}

static bool keeps_its_name(const Variable *variable) {
  return variable->printed_name == variable->name;
}

static bool is_hidden(const Printer *printer, const char *name) {
  const Region *region = printer->region;
  VEC_EACH (entry, printer->plan ? &region->variables : &region->parameters)
    if (strcmp((*entry)->name, name) == 0 &&
        (!printer->plan || ((*entry)->hoisted && keeps_its_name(*entry))))
      return true;
  return false;
}

static bool is_programs_id(const Term *term) {
  return term->kind == TERM_VARIABLE && strcmp(term->variable->name, "ID") == 0;
}

static void show_members(Printer *printer) {
  const Region *region = printer->region;
  bool has_own_id = printer->sweep ? sweep_any(printer->sweep->step, is_programs_id)
                                   : term_any(region->body, is_programs_id);
  VEC_EACH (member, &region->domain->members) {
    has_own_id |= strcmp((*member)->name, "ID") == 0;
    if (!is_hidden(printer, (*member)->name))
      show_member(printer, *member);
  }
  if (!has_own_id)
    put(printer, "const long *__dpc_shown_ID = &__dpc_id;");
}

static void show_variable(Printer *printer, Variable *variable) {
  const Step *sweep = printer->sweep ? printer->sweep->step : NULL;
  bool is_replicated = plan_replicates(printer->plan, variable);
  bool is_local = is_replicated ||
                  (sweep && VEC_HAS(&sweep->used, variable) && !variable_stays_in_plane(variable));
  bool is_in_plane = !is_local && variable->per_vp;
  if ((is_local && keeps_its_name(variable)) || (is_in_plane && !(sweep && variable->stored)))
    return;
  put(printer, "%Y *__dpc_shown_%s =", variable->type, variable->name);
  if (!is_in_plane)
    put(printer, "(void *)%s%s;", is_local ? "&" : "", variable->printed_name);
  else if (!variable_has_planes(printer, variable))
    put(printer, "(void *)&__dpc_plane%d[__dpc_id];", variable->number);
  else
    show_planes(printer, variable->name, variable->type,
                arena_format(printer->arena, "__dpc_plane%d", variable->number), "0");
}

static bool is_in_scope(const Variable *variable, int at) {
  return variable->scope && variable->scope->first <= at && at <= variable->scope->last &&
         (!variable->node || variable->node->at <= at);
}

// Each opens a scope, so that of two with one name the later hides the earlier. Gives how many.
static int show_variables(Printer *printer, int at, bool also_own_names) {
  int scopes = 0;
  VEC_EACH (variable, &printer->region->variables)
    if ((*variable)->hoisted && is_in_scope(*variable, at) &&
        (also_own_names || !keeps_its_name(*variable))) {
      put(printer, "{");
      show_variable(printer, *variable);
      scopes++;
    }
  return scopes;
}

void debug_mark_scaffolding(Printer *printer) {
  if (!is_debugged(printer))
    return;
  put(printer, "char __dpc_scaffolding;");
  const Function *function = printer->region->function;
  if (function)
    put(printer, "char __dpc_function_%s;",
        function->name + strlen(TAG_PREFIX "__") + strlen(function->domain->tag));
}

void debug_open_vp(Printer *printer) {
  if (!is_debugged(printer))
    return;
  put(printer, "{");
  show_members(printer);
  if (!printer->sweep)
    return;
  VEC_EACH (variable, &printer->region->variables) {
    bool is_seen = false;
    VEC_EACH (fragment, &printer->sweep->step->fragments)
      is_seen |= fragment->term && is_in_scope(*variable, fragment->term->at);
    if (is_seen && (*variable)->hoisted && keeps_its_name(*variable))
      show_variable(printer, *variable);
  }
}

void debug_close_vp(Printer *printer) {
  if (is_debugged(printer))
    put(printer, "}");
}

void put_users_code(Printer *outer, const char *format, const Term *term) {
  if (!is_debugged(outer)) {
    put(outer, format, term);
    return;
  }
  Printer printer = *outer;
  put(&printer, "{");
  int scopes = 1 + show_variables(&printer, term->at, !printer.sweep);
  printer.at = term->at;
  put(&printer, "{ char __dpc_users_code;");
  put(&printer, format, term);
  printer.at = term->last > term->at ? term->last : term->at;
  for (; scopes >= 0; scopes--)
    put(&printer, "}");
}

void put_users_test(Printer *printer, const Term *term) {
  if (!is_debugged(printer)) {
    put(printer, "if (%T)", term);
    return;
  }
  put(printer, "if (({ _Bool __dpc_holds;");
  put_users_code(printer, "__dpc_holds = %T;", term);
  put(printer, "__dpc_holds; }))");
}

// Naming it in the block must neither mean something else nor make an unused variable used.
static bool can_name(const Printer *printer, const Variable *variable) {
  const Term *body = printer->region->body;
  if (variable->region || variable->node->at > body->first || !variable->references.count ||
      !(variable->parameter || is_in_scope(variable, body->first)) ||
      type_is_variably_modified(variable->type) ||
      clang_Cursor_getStorageClass(variable->node->cursor) == CX_SC_Register)
    return false;
  int references = 0;
  VEC_EACH (reference, &variable->references)
    references += (*reference)->at <= body->last;
  return count_mentions(printer, variable->name, variable->node->at + 1, body->last) == references;
}

static Variables variables_around(const Printer *printer) {
  Variables variables = {0};
  int at = printer->region->body->first;
  VEC_EACH (entry, &printer->program->functions) {
    const Function *function = *entry;
    if (!function->body || at < function->body->first || at > function->body->last)
      continue;
    VEC_EACH (parameter, &function->parameters)
      VEC_PUSH(printer->arena, &variables, *parameter);
    Terms terms = term_list(printer->arena, function->body);
    VEC_EACH (term, &terms)
      if ((*term)->kind == TERM_DEFINITION)
        VEC_PUSH(printer->arena, &variables, (*term)->variable);
  }
  return variables;
}

void debug_show_surroundings(Printer *printer) {
  Variables variables = is_debugged(printer) ? variables_around(printer) : (Variables){0};
  VEC_EACH (entry, &variables)
    if (can_name(printer, *entry) && !plan_replicates(printer->plan, *entry))
      put(printer, "__auto_type __dpc_shown_%s = &%s;", (*entry)->name, (*entry)->name);
}
