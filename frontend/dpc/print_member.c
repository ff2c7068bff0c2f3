// Prints members, and variables that cross cuts. A scalar in one is an element of a plane; an array
// or struct is copied scalar by scalar wherever it is needed whole.
#include "frontend/dpc/print.h"

bool variable_has_planes(Printer *printer, const Variable *variable) {
  return variable->stored && !variable->address_taken && !variable->aligned && !variable->passed &&
         type_splits(printer->arena, variable->type);
}

bool term_is_planar(Printer *printer, const Term *term) {
  for (; term->kind == TERM_FIELD || term->kind == TERM_INDEX; term = term_child(term, 0))
    if (!type_splits(printer->arena, term_child(term, 0)->type) ||
        (term->kind == TERM_FIELD && type_is_array(term_child(term, 0)->type)))
      return false;
  if (term->kind == TERM_VARIABLE)
    return !term->children.count && variable_has_planes(printer, term->variable);
  return term->kind == TERM_MEMBER && !term->lent;
}

bool term_is_fetched(const Printer *printer, const Term *term) {
  return printer->program->spreads && !printer->region && term->kind == TERM_MEMBER && !term->lent;
}

// In bytes from the start of the member.
static void print_offset(Printer *printer, const Term *term) {
  if (term == term_whole(term)) {
    put(printer, "0");
    return;
  }
  const Term *whole = term_child(term, 0);
  print_offset(printer, whole);
  if (term->kind == TERM_FIELD) {
    put(printer, "+ %l", (long)term->value);
    return;
  }
  put(printer, "+ %l *", type_size(term->type));
  print_index(printer, term_child(term, 1),
              arena_format(printer->arena, "%lld", clang_getArraySize(whole->type)));
}

// `member` is NULL for a variable.
static const char *pitch_text(Printer *printer, const Member *member) {
  return arena_format(printer->arena, "%s.pitch",
                      shape_text(printer, member ? member->domain : printer->region->domain));
}

static void print_first_plane(Printer *printer, const Term *term) {
  Member *member = term_whole(term)->member;
  if (member)
    put(printer, "(%s", data_text(printer, member));
  else
    put(printer, "((char *)__dpc_plane%d", term_whole(term)->variable->number);
  if (term != term_whole(term)) {
    put(printer, "+ (");
    print_offset(printer, term);
    put(printer, ") * %s", pitch_text(printer, member));
  }
  put(printer, ")");
}

// One end of a copy: an ordinary object, or planes.
typedef struct Side {
  const char *object; // an lvalue, or the address of the first plane
  const char *position, *pitch;
  const Member *fetched; // then `object` is an offset in this member
} Side;

// The call's start, which the offset and the ID follow, and its end.
static const char *fetch_start(Printer *printer, const Member *member, CXType type) {
  return arena_format(printer->arena, "(*(%s%s *)__dpc_element(&%s.head, %d, %ld,",
                      clang_isVolatileQualifiedType(type) ? "volatile " : "",
                      spelling_of(printer, type), domain_text(printer, member->domain),
                      member->index, type_size(type));
}

static const char *fetch_end(Printer *printer, bool only_writes) {
  return arena_format(printer->arena, ", %d, __builtin_FILE(), (int)__builtin_LINE()))",
                      only_writes);
}

static Side side_part(Printer *printer, Side side, const char *selector, const char *offset) {
  side.object = side.position
                    ? arena_format(printer->arena, "%s + %s * %s", side.object, offset, side.pitch)
                    : arena_format(printer->arena, "%s%s", side.object, selector);
  return side;
}

static const char *side_scalar(Printer *printer, Side side, CXType type, bool is_target) {
  const char *name = spelling_of(printer, type);
  if (side.fetched)
    return arena_format(printer->arena, "%s %s, %s %s", fetch_start(printer, side.fetched, type),
                        side.object, side.position, fetch_end(printer, is_target));
  if (side.position)
    return arena_format(printer->arena, "((%s *)(%s))[%s]", name, side.object, side.position);
  return clang_isConstQualifiedType(type)
             ? arena_format(printer->arena, "*(%s *)&%s", name, side.object)
             : side.object;
}

static void print_copy(Printer *printer, CXType type, Side to, Side from, int depth) {
  Arena *arena = printer->arena;
  if (!type_splits(arena, type)) {
    // Fetching the source may move the target, so that comes first.
    const char *source = side_scalar(printer, from, type, false);
    const char *target = side_scalar(printer, to, type, true);
    if (to.fetched)
      put(printer, "{ %Y __dpc_leaf = %s; %s = __dpc_leaf; }", type, source, target);
    else
      put(printer, "%s = %s;", target, source);
  } else if (type_is_array(type)) {
    const char *selector = arena_format(arena, "[__dpc_k%d]", depth);
    const char *offset =
        arena_format(arena, "__dpc_k%d * %ld", depth, type_size(type_target(type)));
    put(printer, "for (long __dpc_k%d = 0; __dpc_k%d < %l; __dpc_k%d++) {", depth, depth,
        (long)clang_getArraySize(type), depth);
    print_copy(printer, type_target(type), side_part(printer, to, selector, offset),
               side_part(printer, from, selector, offset), depth + 1);
    put(printer, "}");
  } else {
    Cursors fields = type_fields(arena, type);
    VEC_EACH (field, &fields) {
      const char *name = tree_text(&printer->program->tree, clang_getCursorSpelling(*field));
      const char *selector = arena_format(arena, ".%s", name);
      const char *offset = arena_format(arena, "%lld", clang_Cursor_getOffsetOfField(*field) / 8);
      print_copy(printer, type_of(*field), side_part(printer, to, selector, offset),
                 side_part(printer, from, selector, offset), depth);
    }
  }
}

static Side planes_named(Printer *printer, const char *name, const Member *member) {
  const char *position = arena_format(printer->arena, "%s_at", name);
  if (printer->program->spreads && !printer->region)
    return (Side){name, position, "1", member};
  return (Side){name, position, pitch_text(printer, member), NULL};
}

// Declares variables that hold where the planes of a term are.
static Side open_planes(Printer *printer, const Term *term, const char *name) {
  bool is_fetched = term_is_fetched(printer, term_whole(term));
  put(printer, is_fetched ? "const long %s =" : "char *const %s =", name);
  (is_fetched ? print_offset : print_first_plane)(printer, term);
  put(printer, "; const long %s_at =", name);
  print_position(printer, term_whole(term));
  put(printer, ";");
  return planes_named(printer, name, term_whole(term)->member);
}

static Side open_side(Printer *printer, const Term *term, const char *role) {
  const char *name = arena_format(printer->arena, "__dpc_%s%d", role, printer->program->numbers++);
  if (term_is_planar(printer, term))
    return open_planes(printer, term, name);
  if (type_is_array(term->type))
    put(printer, "%Y *const %s = (void *)&%T;", term->type, name, term);
  else
    put(printer, "%Y %s[1] = {%T};", term->type, name, term);
  return (Side){.object = arena_format(printer->arena, "(*%s)", name)};
}

// The whole of an array or struct as an ordinary value.
static void print_gathered(Printer *printer, CXType type, Side from) {
  put(printer, "%Y __dpc_whole;", type);
  print_copy(printer, type, (Side){.object = "__dpc_whole"}, from, 0);
  put(printer, "__dpc_whole;");
}

void print_copy_assignment(Printer *printer, const Term *store) {
  put(printer, "({");
  Side from = open_side(printer, term_child(store, 1), "from");
  Side to = open_side(printer, term_child(store, 0), "to");
  print_copy(printer, store->type, to, from, 0);
  if (!store->discarded)
    print_gathered(printer, store->type, to);
  put(printer, "})");
}

static bool is_kept_apart(Printer *printer, const Term *term) {
  return term->kind == TERM_MEMBER && type_is_scalar(term->type) &&
         member_is_own(printer->region, term) &&
         (!printer->plan || (printer->sweep && VEC_HAS(&printer->sweep->promoted, term->member)));
}

static void print_fetched(Printer *printer, const Term *term) {
  const Term *parent = term->parent;
  bool only_writes = parent && term_is_op(parent, TERM_ASSIGN, "") && term_child(parent, 0) == term;
  put(printer, "%s", fetch_start(printer, term_whole(term)->member, term->type));
  print_offset(printer, term);
  put(printer, ",");
  print_position(printer, term_whole(term));
  put(printer, "%s", fetch_end(printer, only_writes));
}

void print_planar(Printer *printer, const Term *term) {
  if (type_splits(printer->arena, term->type)) {
    put(printer, "({");
    print_gathered(printer, term->type, open_side(printer, term, "from"));
    put(printer, "})");
  } else if (term_is_fetched(printer, term_whole(term))) {
    print_fetched(printer, term);
  } else if (!is_kept_apart(printer, term)) {
    put(printer, "((%s%Y *)", clang_isVolatileQualifiedType(term->type) ? "volatile " : "",
        term->type);
    print_first_plane(printer, term);
    put(printer, ")[");
    print_position(printer, term_whole(term));
    put(printer, "]");
  } else if (printer->plan) {
    put(printer, "(*((void)sizeof %T, &__dpc_own%d))", term_child(term, 0), term->member->number);
  } else {
    put(printer, "(*((void)sizeof %T, (%Y *)__dpc_view->own[%d]))", term_child(term, 0), term->type,
        term->member->index);
  }
}

static const char *loan_name(Printer *printer, const Term *loan) {
  return arena_format(printer->arena, "__dpc_lender%d", loan->at);
}

static Side loan_copy(Printer *printer, const Term *loan) {
  return (Side){.object = arena_format(printer->arena, "(*__dpc_loan%d)", loan->at)};
}

static bool is_too_large_for_stack(const Term *loan) { return type_size(loan->type) > 64 * 1024; }

// Two arguments that lead to one member of one VP share a copy.
static void open_loan(Printer *printer, const Term *call, const Term *loan) {
  Term member = *loan;
  member.lent = false;
  Side planes = open_planes(printer, &member, loan_name(printer, loan));
  if (is_too_large_for_stack(loan))
    put(printer, "%Y *const __dpc_room%d = __dpc_allocate(sizeof(%Y));", loan->type, loan->at,
        loan->type);
  else
    put(printer, "%Y __dpc_room%d[1];", loan->type, loan->at);
  put(printer, "%Y *const __dpc_loan%d =", loan->type, loan->at);
  for (Term **earlier = call->loans.items; *earlier != loan; earlier++)
    if ((*earlier)->member == loan->member)
      put(printer, "%s == %s_at ? __dpc_loan%d :", planes.position, loan_name(printer, *earlier),
          (*earlier)->at);
  put(printer, "__dpc_room%d;", loan->at);
}

static Side loan_planes(Printer *printer, const Term *loan) {
  return planes_named(printer, loan_name(printer, loan), loan->member);
}

// An argument may store to a member that is lent, so it runs before the copy is made.
static Term after_arguments_with_effects(Printer *printer, const Term *call) {
  Term rest = *call;
  rest.children = (Terms){0};
  VEC_EACH (argument, &call->children) {
    Term *value = *argument;
    if (term_any(value, term_has_effect)) {
      const char *name =
          arena_format(printer->arena, "__dpc_argument%d", printer->program->numbers++);
      put(printer, "__auto_type %s = ((void)0, %T);", name, value);
      value = term_of_pattern(printer->arena, value, value->used_as, name, NULL, NULL);
      value->first = (*argument)->first;
      value->last = (*argument)->last;
    }
    VEC_PUSH(printer->arena, &rest.children, value);
  }
  return rest;
}

static void close_loan(Printer *printer, const Term *call, const Term *loan) {
  Scope scope = {printer->program, printer->arena, printer->region, false};
  if (call_may_write_through(&scope, call, loan))
    print_copy(printer, loan->type, loan_planes(printer, loan), loan_copy(printer, loan), 0);
}

void print_call_with_loans(Printer *printer, const Term *call,
                           void (*print)(Printer *, const Term *)) {
  Terms loans = {0};
  VEC_EACH (loan, &call->loans)
    if ((*loan)->lent)
      VEC_PUSH(printer->arena, &loans, *loan);
  if (!loans.count) {
    print(printer, call);
    return;
  }
  bool has_value = !type_is_void(call->type) && !call->discarded;
  put(printer, "({");
  VEC_EACH (loan, &loans)
    open_loan(printer, call, *loan);
  Term rest = after_arguments_with_effects(printer, call);
  VEC_EACH (loan, &loans)
    print_copy(printer, (*loan)->type, loan_copy(printer, *loan), loan_planes(printer, *loan), 0);
  put(printer, has_value ? "__auto_type __dpc_value =" : "");
  print(printer, &rest);
  put(printer, ";");
  VEC_EACH (loan, &loans)
    close_loan(printer, call, *loan);
  VEC_EACH (loan, &loans)
    if (is_too_large_for_stack(*loan))
      put(printer, "__builtin_free(__dpc_room%d);", (*loan)->at);
  put(printer, has_value ? "__dpc_value; })" : "})");
}

void print_unshift(Printer *printer, Member *member) {
  const char *pitch = pitch_text(printer, member);
  Side to = {plane_name(printer, "spare", member), "__dpc_id", pitch, NULL};
  Side from = {data_text(printer, member),
               arena_format(printer->arena, "__dpc_id + %s", distance_text(printer, NULL, member)),
               pitch, NULL};
  print_copy(printer, member->type, to, from, 0);
}
