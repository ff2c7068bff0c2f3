// What is declared in a scope that holds a cut moves to the top of the region, where every sweep
// sees it. A name that would then hide another, or clash with it, is changed.
#include "frontend/dpc/print.h"

int count_mentions(const Printer *printer, const char *name, int first, int last) {
  const Tokens *tokens = printer->program->tokens;
  int count = 0;
  for (int index = first; index <= last; index++)
    count += tokens_is(tokens, index, name) && !tokens_is_any(tokens, index - 1, ". ->");
  return count;
}

// A hoisted variable keeps its name, for the debugger, unless something else here has it too.
static void name_variables(Printer *printer) {
  const Term *body = printer->region->body;
  VEC_EACH (entry, &printer->region->variables) {
    Variable *variable = *entry;
    variable->printed_name = variable->name;
    if (variable->hoisted && variable->scope &&
        count_mentions(printer, variable->name, body->first, body->last) !=
            variable->references.count + (variable->node && !variable->parameter))
      variable->printed_name =
          arena_format(printer->arena, "__dpc_%s_%d", variable->name, variable->number);
  }
}

static void rename_within(Program *program, const Node *node, const Node *declared,
                          const char *name) {
  bool is_mention = node->kind == CXCursor_DeclRefExpr || node->kind == CXCursor_TypeRef;
  if (node == declared || (is_mention && tree_declaration(&program->tree, node) == declared)) {
    Token *token = &program->translation->tokens.items[node->at];
    token->text = name;
    token->generated = true;
  }
  VEC_EACH (child, &node->children)
    rename_within(program, *child, declared, name);
}

// The spelling of a type comes from libclang, which knows only the name that the user gave.
static bool spells_a_type(const Node *declared) {
  return declared->kind == CXCursor_StructDecl || declared->kind == CXCursor_UnionDecl ||
         declared->kind == CXCursor_EnumDecl ||
         (declared->kind == CXCursor_TypedefDecl && declared != node_child(declared->parent, 0) &&
          declared->type.kind == CXType_Record);
}

static void keep_name_apart(Printer *printer, const Node *declared, const Node *scope) {
  Program *program = printer->program;
  const Term *body = printer->region->body;
  const Token *name = &program->tokens->items[declared->at];
  VEC_EACH (part, &declared->children)
    if ((*part)->kind == CXCursor_EnumConstantDecl)
      keep_name_apart(printer, *part, scope);
  bool is_linked =
      (declared->kind == CXCursor_VarDecl || declared->kind == CXCursor_FunctionDecl) &&
      clang_getCursorLinkage(declared->cursor) >= CXLinkage_Internal;
  if (is_linked || name->kind != TOKEN_IDENTIFIER ||
      !(count_mentions(printer, name->text, body->first, declared->first - 1) +
        count_mentions(printer, name->text, scope->last + 1, body->last)))
    return;
  if (spells_a_type(declared))
    translation_error(program->translation, declared->at,
                      "VPs meet in the scope of '%s', so no other use of that name may share "
                      "its block; rename it",
                      name->text);
  else
    rename_within(program, scope, declared,
                  arena_format(printer->arena, "__dpc_%s_%d", name->text, declared->at));
}

static void emit_declaration(Printer *printer, const Term *declaration) {
  bool has_automatic = false;
  VEC_EACH (child, &declaration->children)
    has_automatic |= (*child)->kind == TERM_DEFINITION && (*child)->variable->automatic;
  VEC_EACH (entry, &declaration->node->children) {
    const Node *declared = *entry;
    if (has_automatic && declared->kind == CXCursor_VarDecl)
      continue;
    keep_name_apart(printer, declared, declaration->node->parent);
    if (has_automatic) {
      print_tokens(printer, declared->first, declared->last);
      put(printer, ";");
    }
  }
  if (!has_automatic)
    put(printer, "%B", declaration);
}

void emit_hoisted_declarations(Printer *printer) {
  name_variables(printer);
  VEC_EACH (declaration, &printer->plan->declarations)
    emit_declaration(printer, *declaration);
}
