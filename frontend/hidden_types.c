#include "frontend/hidden_types.h"

#include "frontend/types.h"

#include <ctype.h>
#include <string.h>
#include <sys/param.h>

typedef struct Alias {
  const char *original, *name; // the same if nothing hides it; no name if it can have no alias
  int declared_at;
} Alias;

typedef struct HiddenTypes {
  Map local_tags, local_names; // for each name, the Nodes that declare it in a function
  Map aliases;                 // by the token that declares the type
  VEC(Alias *) needed;
} HiddenTypes;

static bool is_tag(const Node *node) {
  return node->kind == CXCursor_StructDecl || node->kind == CXCursor_UnionDecl ||
         node->kind == CXCursor_EnumDecl;
}

static void note_locals(Tree *tree, Node *node, bool is_local) {
  Arena *arena = &tree->translation->arena;
  if (is_local && clang_isDeclaration(node->kind) && node->kind != CXCursor_FieldDecl) {
    Map *names = is_tag(node) ? &tree->hidden_types->local_tags : &tree->hidden_types->local_names;
    const char *name = tree->translation->tokens.items[node->at].text;
    if (!map_get_text(names, name))
      map_put_text(arena, names, name, ARENA_NEW(arena, Nodes));
    VEC_PUSH(arena, (Nodes *)map_get_text(names, name), node);
  }
  VEC_EACH (child, &node->children)
    note_locals(tree, *child, is_local || node->kind == CXCursor_FunctionDecl);
}

// NULL at file scope.
static const Node *scope_of(const Node *node) {
  while (node && node->kind != CXCursor_CompoundStmt)
    node = node->parent;
  return node;
}

static bool is_hidden(const Tree *tree, CXType type, const char *spelling, const Node *node) {
  const char *space = strchr(spelling, ' ');
  const HiddenTypes *all = tree->hidden_types;
  const Nodes *rivals =
      space ? map_get_text(&all->local_tags, space + 1) : map_get_text(&all->local_names, spelling);
  const Node *scope = scope_of(node);
  for (int i = 0; rivals && i < rivals->count; i++) {
    const Node *rival = rivals->items[i];
    bool is_same = (space || rival->kind == CXCursor_TypedefDecl) && type_equal(rival->type, type);
    if (!is_same && (!scope || (node->at < rival->at && rival->at < scope->last)))
      return true;
  }
  return false;
}

static const Alias *alias_of(Tree *tree, CXType type) {
  Arena *arena = &tree->translation->arena;
  if (!tree->hidden_types) {
    tree->hidden_types = ARENA_NEW(arena, HiddenTypes);
    note_locals(tree, &tree->root, false);
  }
  CXCursor declaration = clang_getCanonicalCursor(clang_getTypeDeclaration(type));
  int at = tree_token_of(tree, declaration);
  Alias *alias = map_get(&tree->hidden_types->aliases, &tree->offsets[at]);
  if (alias)
    return alias;
  const char *spelling = tree_text(tree, clang_getTypeSpelling(type));
  const Node *node = tree_node_of(tree, declaration);
  alias = ARENA_NEW(arena, Alias);
  *alias = (Alias){spelling, spelling, at};
  map_put(arena, &tree->hidden_types->aliases, &tree->offsets[at], alias);
  if (!is_hidden(tree, type, spelling, node))
    return alias;
  alias->name = scope_of(node) ? NULL : arena_format(arena, "__dpc_type%d", at);
  if (alias->name)
    VEC_PUSH(arena, &tree->hidden_types->needed, alias);
  return alias;
}

static bool is_in_name(char letter) {
  return isalnum((unsigned char)letter) || letter == '_' || letter == '$' || letter & 0x80;
}

static const char *renamed(Arena *arena, const char *text, const Alias *alias) {
  size_t length = strlen(alias->original);
  for (const char *found = text; (found = strstr(found, alias->original)); found++)
    if ((found == text || !is_in_name(found[-1])) && !is_in_name(found[length]))
      return arena_format(arena, "%.*s%s%s", (int)(found - text), text, alias->name,
                          found + length);
  return text;
}

const char *with_aliases(Tree *tree, CXType type, const char *text) {
  if (!text)
    return NULL;
  if (type_is_pointer(type) || type_is_array(type))
    return with_aliases(tree, type_target(type), text);
  if (type_is_callback(type)) {
    text = with_aliases(tree, clang_getResultType(type), text);
    for (int i = 0; i < clang_getNumArgTypes(type); i++)
      text = with_aliases(tree, clang_getArgType(type, (unsigned)i), text);
    return text;
  }
  if (type.kind == CXType_Atomic)
    return with_aliases(tree, clang_Type_getValueType(type), text);
  if (type.kind != CXType_Record && type.kind != CXType_Enum)
    return text;
  const Alias *alias = alias_of(tree, clang_getUnqualifiedType(type));
  return alias->name ? renamed(&tree->translation->arena, text, alias) : NULL;
}

// The semicolon of the declaration at file scope that holds the token `at`.
static int declaration_end(const Tree *tree, int at) {
  const Tokens *tokens = &tree->translation->tokens;
  VEC_EACH (node, &tree->root.children)
    if ((*node)->first <= at && at <= (*node)->last)
      at = (*node)->last;
  while (at + 1 < tokens->count && !tokens_is(tokens, at, ";"))
    at = tokens_is(tokens, at, "{") ? tokens_partner(tokens, at) : at + 1;
  return at;
}

void declare_aliases(const Tree *tree, Edits *edits) {
  if (tree->hidden_types)
    VEC_EACH (alias, &tree->hidden_types->needed)
      edits_insert_text(
          edits, MAX(declaration_end(tree, (*alias)->declared_at) + 1, tree->translation->frozen),
          "typedef %s %s;", (*alias)->original, (*alias)->name);
}
