// Prints terms. Most print as the user's own tokens, which so keep their places in the source.
#include "frontend/dpc/print.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static void put_text(Printer *printer, const char *text) {
  tokens_append_text(printer->arena, printer->out,
                     tokens_at(printer->program->tokens, printer->at)->origin, text);
}

const char *spelling_of(Printer *printer, CXType type) {
  const char *text = type_spelling(&printer->program->tree, type);
  if (!text && !printer->program->translation->failed)
    translation_error(printer->program->translation, printer->at,
                      "a value of this type must cross a cut, so the type needs a fixed size, "
                      "and a name that no local declaration hides");
  return text ? text : "int";
}

static void print_operand(Printer *printer, const Term *term, bool bare) {
  put_text(printer, bare ? "" : "(");
  print_term(printer, term);
  put_text(printer, bare ? "" : ")");
}

void put(Printer *printer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Arena *arena = printer->arena;
  const char *text = "";
  for (const char *mark; (mark = strchr(format, '%')); format = mark + 2) {
    const char *value = "";
    if (mark[1] == 's')
      value = va_arg(arguments, const char *);
    else if (mark[1] == 'd')
      value = arena_format(arena, "%d", va_arg(arguments, int));
    else if (mark[1] == 'l')
      value = arena_format(arena, "%ldL", va_arg(arguments, long));
    else if (mark[1] == 'Y')
      value = spelling_of(printer, va_arg(arguments, CXType));
    text = arena_format(arena, "%s%.*s%s", text, (int)(mark - format), format, value);
    if (mark[1] == 'T' || mark[1] == 'B') {
      put_text(printer, text);
      print_operand(printer, va_arg(arguments, const Term *), mark[1] == 'B');
      text = "";
    }
  }
  put_text(printer, arena_format(arena, "%s%s", text, format));
  va_end(arguments);
  printer->changed = true;
}

void print_tokens(Printer *printer, int first, int last) {
  tokens_append(printer->arena, printer->out, printer->program->tokens, first, last);
}

static void print_source(Printer *printer, const Term *term) {
  int next = term->excerpt ? term->excerpt->first : term->first;
  put_text(printer, term->excerpt ? "(" : "");
  VEC_EACH (child, &term->children) {
    print_tokens(printer, next, (*child)->first - 1);
    print_term(printer, *child);
    next = (*child)->last + 1;
  }
  print_tokens(printer, next, term->excerpt ? term->excerpt->last : term->last);
  put_text(printer, term->excerpt ? ")" : "");
}

// $$0 is a child without parentheses.
static void print_pattern(Printer *printer, const Term *term) {
  const char *pattern = term->pattern;
  bool is_bare = term_is_statement(term) || !term->children.count;
  put_text(printer, is_bare ? "" : "(");
  for (const char *mark = pattern; (mark = strchr(mark, '$'));) {
    bool bare = mark[1] == '$';
    if (!isdigit((unsigned char)mark[1 + bare])) {
      mark++;
      continue;
    }
    put_text(printer, arena_copy_text(printer->arena, pattern, (size_t)(mark - pattern)));
    char *end;
    const Term *child = term_child(term, (int)strtol(mark + 1 + bare, &end, 10));
    print_operand(printer, child, bare || term_is_statement(child));
    mark = pattern = end;
  }
  put_text(printer, pattern);
  put_text(printer, is_bare ? "" : ")");
}

static void print_as_written(Printer *printer, const Term *term) {
  (term->pattern ? print_pattern : print_source)(printer, term);
}

bool variable_stays_in_plane(const Variable *variable) {
  return variable->stored && (!type_is_scalar(variable->type) || variable->address_taken);
}

static void print_storage(Printer *printer, const Term *term) {
  const Variable *variable = term->variable;
  if (variable->formula)
    put(printer, "%T", variable->formula);
  else if (!variable->hoisted && term->node)
    print_tokens(printer, term->at, term->at);
  else if (!variable->hoisted)
    put(printer, "%s", variable->name);
  else if (variable_stays_in_plane(variable))
    put(printer, "__dpc_plane%d[__dpc_id]%s", variable->number, variable->aligned ? ".value" : "");
  else if (!variable->per_vp && !variable->replicated)
    put(printer, "(*%s)", variable->printed_name);
  else
    put(printer, "%s", variable->printed_name);
}

// A mention has children if its type has run-time sizes.
static void print_variable(Printer *printer, const Term *term) {
  if (!term->children.count) {
    print_storage(printer, term);
    return;
  }
  put(printer, "(*");
  print_pattern(printer, term);
  put(printer, type_is_array(term->type) ? "" : "&");
  print_storage(printer, term);
  put(printer, ")");
}

const char *unsigned_spelling(CXType type) {
  long size = type_size(type);
  return size == 1   ? "unsigned char"
         : size == 2 ? "unsigned short"
         : size == 4 ? "unsigned"
         : size == 8 ? "unsigned long long"
                     : "unsigned __int128";
}

static const char *extremum_builtin(const char *op, CXType type) {
  if (type_is_floating(type))
    return op[0] == '<' ? "__builtin_elementwise_minimumnum" : "__builtin_elementwise_maximumnum";
  return op[0] == '<' ? "__builtin_elementwise_min" : "__builtin_elementwise_max";
}

const char *combined_text(Printer *printer, const char *op, CXType type, const char *a,
                          const char *b) {
  if (op[1] == '?')
    return arena_format(printer->arena, "%s(%s, %s)", extremum_builtin(op, type), a, b);
  if (!type_is_signed(type))
    return arena_format(printer->arena, "(%s %s %s)", a, op, b);
  const char *wide = unsigned_spelling(type);
  return arena_format(printer->arena, "(%s)((%s)%s %s (%s)%s)", spelling_of(printer, type), wide, a,
                      op, wide, b);
}

static void print_extremum(Printer *printer, const char *op, CXType type, const Term *a,
                           const Term *b) {
  put(printer, "%s((%Y)%T, (%Y)%T)", extremum_builtin(op, type), type, a, type, b);
}

static void print_assignment(Printer *printer, const Term *term) {
  const Term *target = term_child(term, 0), *value = term_child(term, 1);
  CXType type = term->type, common = value->used_as;
  if (term->gathers) {
    put(printer, "({ %Y __dpc_more = %T; %Y *__dpc_all = &%T; *__dpc_all = %s; })", type, value,
        type, target, combined_text(printer, term->op, type, "*__dpc_all", "__dpc_more"));
  } else if (type_is_array(type) ||
             (term_is_planar(printer, target) && type_splits(printer->arena, type))) {
    print_copy_assignment(printer, term);
  } else if (type.kind == CXType_Record && term_is_fetched(printer, term_whole(target))) {
    // Else the target might be found first, and be gone when the value is there.
    put(printer, "({ __auto_type __dpc_value%d = %T; %T = __dpc_value%d; })", term->at, value,
        target, term->at);
  } else if (!term->node && type.kind == CXType_Record) {
    // This may stand for an initializer, so the struct may have const fields.
    put(printer, "__builtin_memcpy(&%T, (%Y[1]){%T}, sizeof(%Y))", target, type, value, type);
  } else if (!is_any_word(term->op, "<? >?")) {
    print_as_written(printer, term);
  } else if (target->kind == TERM_VARIABLE || target->kind == TERM_FIELD) {
    put(printer, "(%T = (%Y)", target, type);
    print_extremum(printer, term->op, common, target, value);
    put(printer, ")");
  } else {
    put(printer, "({ %Y __dpc_more = %T; __auto_type __dpc_all = &%T; *__dpc_all = (%Y)%s; })",
        common, value, target, type,
        combined_text(printer, term->op, common,
                      arena_format(printer->arena, "(%s)*__dpc_all", spelling_of(printer, common)),
                      "__dpc_more"));
  }
}

static const char *math_name(Printer *printer, const Function *function) {
  static const char builtin[] = "__builtin_";
  const char *name = function->name;
  name += strncmp(name, builtin, sizeof builtin - 1) == 0 ? sizeof builtin - 1 : 0;
  name = arena_format(printer->arena, "__pagelane_math_%s%s",
                      printer->program->translation->may_fuse ? "" : "unfused_", name);
  if (!map_get_text(&printer->prelude->names, name)) {
    map_put_text(printer->arena, &printer->prelude->names, name, printer);
    Printer top = *printer;
    top.out = &printer->prelude->tokens;
    put(&top, "extern %Y %s __attribute__((__const__, __nothrow__));", function->type, name);
  }
  return name;
}

static void print_plain_call(Printer *printer, const Term *term) {
  const Function *function = term->function;
  bool is_member = function && function->kind == FUNCTION_MEMBER;
  // Whichever node runs the code, a VP asks for its own.
  if (printer->region && printer->program->spreads && function &&
      !strcmp(function->name, "dpc_node")) {
    put(printer, "__dpc_owner(&%s.head, __dpc_id)", domain_text(printer, printer->region->domain));
    return;
  }
  // LLVM's loop vectorizer would give all its lanes the same memory.
  if (printer->region && function && is_any_word(function->name, "alloca __builtin_alloca")) {
    put(printer, "({ __asm__ __volatile__(\"\"); __builtin_alloca(%T); })", term_child(term, 0));
    return;
  }
  if (!is_member && !(function && function->from_libm && printer->own_math)) {
    print_as_written(printer, term);
    return;
  }
  if (is_member)
    put(printer, "%s__alone(__dpc_view", function->name);
  else
    put(printer, "%s(", math_name(printer, function));
  VEC_EACH (argument, &term->children)
    put(printer, is_member || argument != term->children.items ? ", %T" : "%T", *argument);
  put(printer, ")");
}

void print_index(Printer *printer, const Term *index, const char *bound) {
  if (bound && printer->program->lockstep)
    put(printer, "__dpc_check_index((long)%T, %s, %s, __builtin_FILE(), (int)__builtin_LINE())",
        index, bound, printer->sweep ? "__dpc_id" : "-1");
  else
    put(printer, "(long)%T", index);
}

static void print_subscript(Printer *printer, const Term *term) {
  const Term *array = term_child(term, 0);
  // Clang goes from left to right, and the index may move what was fetched.
  if (term_is_fetched(printer, term_whole(term))) {
    if (type_is_array(array->type))
      put(printer, "(%T)[%T]", term_child(term, 1), array);
    else // a vector
      put(printer, "(%T)[(%Y *)&%T]", term_child(term, 1), term->type, array);
    return;
  }
  if (!printer->program->lockstep || !printer->region || array->type.kind != CXType_ConstantArray ||
      array->kind == TERM_DOMAIN || clang_getArraySize(array->type) < 2 ||
      (term->parent && term->parent->kind == TERM_ADDRESS)) {
    print_as_written(printer, term);
    return;
  }
  put(printer, "%T[", array);
  print_index(printer, term_child(term, 1),
              arena_format(printer->arena, "%lld", clang_getArraySize(array->type)));
  put(printer, "]");
}

// The planner takes an asm statement for an expression.
static void print_machine(Printer *printer, const Term *term) {
  bool is_statement = printer->region && term->node->kind == CXCursor_AsmStmt;
  put_text(printer, is_statement ? "({" : "");
  print_source(printer, term);
  put_text(printer, is_statement ? "; })" : "");
}

static void print_loop(Printer *printer, const Term *loop) {
  if (!loop->counters.count) {
    print_source(printer, loop);
    return;
  }
  put(printer, "{");
  VEC_EACH (counter, &loop->counters)
    put(printer, "%Y %s;", (*counter)->type, (*counter)->name);
  print_source(printer, loop);
  put(printer, "}");
}

// References to a constant that parallel code declares are printed as its value.
static bool declares_constant(const Term *declaration) {
  VEC_EACH (child, &declaration->children)
    if ((*child)->kind == TERM_DEFINITION && clang_isConstQualifiedType((*child)->variable->type))
      return true;
  return false;
}

static void print_unwatched(Printer *printer, const Term *term) {
  if (term_is_planar(printer, term)) {
    print_planar(printer, term);
    return;
  }
  switch (term->kind) {
  case TERM_VARIABLE:
    print_variable(printer, term);
    break;
  case TERM_MEMBER:
    put(printer, "(*__dpc_loan%d)", term->at);
    break;
  case TERM_THIS:
  case TERM_ID:
  case TERM_COORDINATE:
  case TERM_NEIGHBOUR:
  case TERM_DOMAIN:
  case TERM_VP:
  case TERM_EXTENT:
  case TERM_LIFETIME:
    print_domain_term(printer, term);
    break;
  case TERM_RANDOM:
    put(printer, "__dpc_random((unsigned long long)%T, (unsigned long long)%T, __dpc_id)",
        term_child(term, 0), term_child(term, 1));
    break;
  case TERM_EXTREMUM:
    print_extremum(printer, term->op, term->type, term_child(term, 0), term_child(term, 1));
    break;
  case TERM_INDEX:
    print_subscript(printer, term);
    break;
  case TERM_ASSIGN:
    print_assignment(printer, term);
    break;
  case TERM_CALL:
    print_call_with_loans(printer, term, print_plain_call);
    break;
  case TERM_MACHINE:
    print_machine(printer, term);
    break;
  case TERM_LOOP:
    print_loop(printer, term);
    break;
  case TERM_BLOCK:
    emit_block(printer, term->region);
    break;
  default:
    if (term->kind == TERM_DECLARATION && printer->region && declares_constant(term))
      put(printer, "__attribute__((__unused__))");
    printer->changed |= term->pattern && term->constant;
    if (term->kind == TERM_OPERATION && print_border_test(printer, term))
      break;
    print_as_written(printer, term);
  }
}

// Whether --lockstep must record this access, to check `#pragma dpc independent`.
static bool is_watched(Printer *printer, const Term *term) {
  const Term *parent = term->parent;
  return printer->program->lockstep && printer->sweep && term->independent &&
         term_is_lvalue(term) && type_is_scalar(term->type) &&
         !(parent && (parent->kind == TERM_ADDRESS ||
                      (parent->kind == TERM_FIELD && !type_is_pointer(term->type)))) &&
         !(term->kind == TERM_FIELD &&
           clang_Cursor_isBitField(clang_getCursorReferenced(term->node->cursor))) &&
         place_of(&printer->plan->scope, term).root != ROOT_PRIVATE;
}

static void print_pins(Printer *printer, const Term *term, int change) {
  VEC_EACH (member, &term->pinned)
    put(printer, "__atomic_fetch_add(&%s.head.pins, %d, 0);",
        domain_text(printer, (*member)->member->domain), change);
}

static void print_pinned(Printer *printer, const Term *term) {
  bool has_value = !type_is_void(term->type) && !term->discarded;
  put(printer, "({");
  print_pins(printer, term, 1);
  put(printer, has_value ? "__auto_type __dpc_held%d = ((void)0," : "(void)(", term->at);
  print_unwatched(printer, term);
  put(printer, ");");
  print_pins(printer, term, -1);
  put(printer, has_value ? "__dpc_held%d; })" : "})", term->at);
}

void print_term(Printer *printer, const Term *term) {
  int outer = printer->at;
  printer->at = term->at;
  printer->changed |= term->excerpt != NULL;
  bool watched = is_watched(printer, term);
  if (watched)
    put(printer, "(*(%Y *)__dpc_touch(&(", term->type);
  (term->pinned.count ? print_pinned : print_unwatched)(printer, term);
  if (watched)
    put(printer, "), sizeof(%Y), %d, __dpc_id, __builtin_FILE(), (int)__builtin_LINE()))",
        term->type,
        term->parent && term->parent->kind == TERM_ASSIGN && term_child(term->parent, 0) == term);
  printer->at = outer;
}
