#include "frontend/dpc/emit_file.h"

#include "frontend/dpc/print.h"
#include "frontend/dpc/rewrite.h"
#include "frontend/hidden_types.h"

#include <string.h>

typedef struct File {
  Program *program;
  Edits edits;
  Prelude prelude;
} File;

static Printer printer_for(File *file, Tokens *out, int at) {
  return (Printer){file->program, file->program->arena, &file->prelude, out, .at = at};
}

static Printer replacing(File *file, int first, int last, int at) {
  return printer_for(file, edits_replace(&file->edits, first, last), at);
}

static void emit_serial(File *file, const Term *term, bool own_math) {
  Tokens tokens = {0};
  Printer printer = printer_for(file, &tokens, term->at);
  printer.own_math = own_math && term->first >= file->program->translation->frozen;
  print_term(&printer, term);
  if (printer.changed)
    *edits_replace(&file->edits, term->first, term->last) = tokens;
}

static bool is_static(const Node *declaration) {
  return clang_getCursorLinkage(declaration->cursor) == CXLinkage_Internal;
}

static CXType result_type(const Function *function) {
  return clang_getCanonicalType(clang_getResultType(function->type));
}

static void put_alone_head(Printer *printer, const Function *function) {
  bool is_called = !function_is_inlined(function) || printer->program->translation->is_debugged;
  put(printer, "static __inline__ %s %Y %s__alone(const struct __dpc_view_%s *__dpc_view",
      is_called ? "" : "__attribute__((__always_inline__))", result_type(function), function->name,
      function->domain->tag);
  VEC_EACH (parameter, &function->alone->parameters)
    put(printer, ", %Y %s", (*parameter)->type, (*parameter)->name);
  put(printer, ")");
}

static void put_alone_body(Printer *printer, const Function *function) {
  put(printer, "{ const long __dpc_id = __dpc_view->id;"
               "const __dpc_shape __dpc_own_shape = __dpc_view->shape;"
               "const __dpc_row __dpc_here = __dpc_view->here;");
  debug_mark_scaffolding(printer);
  debug_open_vp(printer);
  put_users_code(printer, "%B", function->alone->body);
  debug_close_vp(printer);
  put(printer, "}");
}

// Poly arguments and results are planes, which the caller provides.
static void put_together_head(Printer *printer, const Function *function) {
  CXType result = result_type(function);
  put(printer, is_static(function->node) ? "static" : "");
  put(printer, function->mono_result ? "%Y" : "void", result);
  put(printer, "%s(const __dpc_team *__dpc_crew, const __dpc_flag *__dpc_mask", function->name);
  if (!function->mono_result && !type_is_void(result))
    put(printer, ", %Y *__dpc_result", result);
  int number = 0;
  VEC_EACH (child, &function->node->children)
    if ((*child)->kind == CXCursor_ParmDecl) {
      put(printer, ", %Y %s__dpc_argument%d", clang_getArgType(function->type, (unsigned)number),
          declaration_says(*child, "mono") ? "" : "*", number + 1);
      number++;
    }
  put(printer, ")");
}

static bool needs_together(const Function *function) {
  return function->called_together || !is_static(function->node);
}

static void emit_member_function(File *file, Function *function, const Tokens *together) {
  VEC_EACH (entry, &function->declarations) {
    const Node *node = *entry;
    bool is_definition = node == function->node && function->alone;
    if (!is_definition && !tokens_is(file->program->tokens, node->last + 1, ";"))
      translation_error(file->program->translation, node->at,
                        "a member function needs a declaration of its own");
    Printer printer = replacing(file, node->first, node->last + !is_definition, node->at);
    printer.region = function->alone;
    printer.own_math = true;
    put_together_head(&printer, function);
    put(&printer, ";");
    if (function_runs_alone(function)) {
      put_alone_head(&printer, function);
      if (is_definition)
        put_alone_body(&printer, function);
      else
        put(&printer, ";");
    }
    if (is_definition && together)
      tokens_append(printer.arena, printer.out, together, 0, together->count - 1);
  }
}

// Planning one function may show that another is called by the whole team.
static void emit_member_functions(File *file) {
  Program *program = file->program;
  Map together = {0};
  for (bool more = true; more;) {
    more = false;
    VEC_EACH (entry, &program->functions) {
      Function *function = *entry;
      if (!function->together || !needs_together(function) || map_get(&together, function))
        continue;
      Printer printer = printer_for(file, ARENA_NEW(program->arena, Tokens), function->node->at);
      map_put(program->arena, &together, function, printer.out);
      printer.region = function->together;
      printer.own_math = more = true;
      put_together_head(&printer, function);
      emit_together_body(&printer, plan_region(program, function->together));
    }
  }
  VEC_EACH (function, &program->functions)
    if ((*function)->kind == FUNCTION_MEMBER)
      emit_member_function(file, *function, map_get(&together, *function));
}

static void emit_array(File *file, const Domain *domain, const Node *array) {
  Printer printer = replacing(file, array->first, array->last + 1, array->at);
  bool is_extern = clang_Cursor_getStorageClass(array->cursor) == CX_SC_Extern;
  const char *name = domain_text(&printer, domain);
  put(&printer, "%s struct __dpc_store_%s %s;",
      is_extern          ? "extern"
      : is_static(array) ? "static"
                         : "",
      domain->tag, name);
  if (is_extern || !domain->fixed)
    return;
  put(&printer, "static __attribute__((__constructor__(101))) void __dpc_define%d(void) { if (",
      file->program->numbers++);
  print_create(&printer, domain, NULL);
  put(&printer, ") __dpc_out_of_memory(); }");
}

// A field of no bytes, which lies over the next and names its pointers for passes/ir/names.c.
static const char *overlay_text(Arena *arena, const Domain *domain, bool has_spares) {
  const char *text = "";
  VEC_EACH (member, &domain->members)
    for (int i = 0; i <= has_spares; i++)
      text = arena_format(arena, "%schar *__dpc_plane%d_%d_of_%s;", text, (*member)->index, i,
                          (*member)->name);
  return arena_format(arena, "struct { %s } __overlay[0];", text);
}

// The tag now names one byte, so that arithmetic on a pointer to a VP counts VPs. The user's
// members stay, for the types that they define.
static void emit_domain(File *file, const Domain *domain) {
  const Node *record = domain->record;
  edits_append_text(&file->edits, record->at, "{ char __dpc_byte; }; struct __dpc_members_%s",
                    domain->tag);
  Arena *arena = file->program->arena;
  int members = domain->members.count + !domain->members.count;
  edits_append_text(&file->edits, record->last,
                    "; struct __dpc_store_%s { __dpc_domain head; %s __dpc_member members[%d]; };"
                    "struct __dpc_view_%s { long id; __dpc_shape shape; __dpc_row here;"
                    "long distance[%d]; %s char *data[%d]; void *own[%d]; }",
                    domain->tag, overlay_text(arena, domain, true), members, domain->tag,
                    domain->view_neighbours.count + 1, overlay_text(arena, domain, false), members,
                    members);
  VEC_EACH (array, &domain->arrays)
    emit_array(file, domain, *array);
}

static void emit_main(File *file) {
  const Map *functions = &file->program->functions_by_name;
  const Function *entry = map_get_text(functions, "DPC_main"),
                 *main = map_get_text(functions, "main");
  if (!entry || !entry->body || (main && main->body))
    return;
  Printer printer =
      printer_for(file, edits_insert(&file->edits, entry->node->last + 1), entry->node->at);
  put(&printer, "int main(void) { DPC_main(); return 0; }");
}

static void emit_exposure(File *file) {
  Printer printer = printer_for(file, &file->prelude.tokens, file->program->translation->frozen);
  if (file->program->spreads && file->program->exposes_members)
    put(&printer, "static __attribute__((__constructor__(101))) void __dpc_expose(void) {"
                  "__dpc_exposing_files++; }");
}

static void check_scm_directive(Program *program, int open) {
  for (int index = open; program->tokens->items[index].kind != TOKEN_DIRECTIVE_END; index++)
    VEC_EACH (domain, &program->domains)
      if ((*domain)->name && tokens_is(program->tokens, index, (*domain)->name) &&
          !tokens_is_any(program->tokens, index - 1, ". ->") && index > open + 1)
        translation_error(program->translation, index, "a directive cannot name a domain's array");
}

// The prelude takes the place of the directive in <dpc.h>.
static void replace_directives(File *file) {
  const Tokens *tokens = file->program->tokens;
  for (int index = 0; index < tokens->count; index++)
    if (tokens->items[index].kind == TOKEN_DIRECTIVE && !strcmp(tokens->items[index].text, "dpc")) {
      *edits_replace(&file->edits, index, tokens_directive_end(tokens, index)) =
          file->prelude.tokens;
      file->prelude.tokens = (Tokens){0};
    } else if (tokens->items[index].kind == TOKEN_DIRECTIVE) {
      check_scm_directive(file->program, index);
    }
}

// An operator that is still marked stands where no term was made, such as in a type.
static void remove_marks(Translation *translation) {
  Tokens *tokens = &translation->tokens;
  int kept = 0;
  for (int index = 0; index < tokens->count; index++) {
    int mark = tokens->items[index].mark;
    if (mark == MARK_MINIMUM || mark == MARK_MAXIMUM || mark >= MARK_SCAN)
      translation_error(translation, index, "this operator cannot stand in a constant or a type");
    tokens->items[index].mark = MARK_NONE;
    if (mark != MARK_HIDDEN)
      tokens->items[kept++] = tokens->items[index];
  }
  tokens->count = kept;
}

void emit_file(Program *program) {
  File file = {.program = program, .edits = {.translation = program->translation}};
  VEC_EACH (function, &program->functions)
    if ((*function)->body)
      emit_serial(&file, (*function)->body, (*function)->reached);
  VEC_EACH (initializer, &program->initializers)
    emit_serial(&file, *initializer, false);
  emit_member_functions(&file);
  VEC_EACH (domain, &program->domains)
    emit_domain(&file, *domain);
  emit_main(&file);
  emit_exposure(&file);
  replace_directives(&file);
  declare_aliases(&program->tree, &file.edits);
  if (program->translation->failed)
    return;
  edits_apply(&file.edits);
  remove_marks(program->translation);
}
