// Finds the domains, and keeps one record for each variable and function.
#include "frontend/dpc/program.h"

#include "frontend/dpc/rewrite.h"

#include "frontend/openmp.h"

#include <string.h>

static const char *name_of(Program *program, const Node *node) {
  return tree_text(&program->tree, clang_getCursorSpelling(node->cursor));
}

static Node *first_declaration(const Program *program, Node *node) {
  Node *first = tree_declaration(&program->tree, node);
  return first ? first : node;
}

Domain *program_domain(const Program *program, CXType type) {
  VEC_EACH (domain, &program->domains)
    if (type.kind == CXType_Record && type_equal((*domain)->record->type, type))
      return *domain;
  return NULL;
}

Domain *program_domain_behind(const Program *program, CXType type) {
  if (!type_is_pointer(type) && !type_is_array(type))
    return NULL;
  do
    type = type_target(type);
  while (type_is_array(type));
  return program_domain(program, type);
}

long domain_size(const Domain *domain) {
  long size = 1;
  for (int dimension = 0; dimension < domain->rank; dimension++)
    size *= domain->extents[dimension];
  return size;
}

static void add_member(Program *program, Domain *domain, CXCursor field) {
  Node *node = tree_node_of(&program->tree, field);
  if (!node || clang_Cursor_isBitField(field) || type_size(type_of(field)) <= 0) {
    translation_error(program->translation, node ? node->at : domain->record->at,
                      "a member needs a name and a fixed size, and cannot be a bit-field");
    return;
  }
  Member *member = ARENA_NEW(program->arena, Member);
  *member = (Member){name_of(program, node), node->type, domain, domain->members.count,
                     program->numbers++};
  VEC_PUSH(program->arena, &domain->members, member);
  map_put(program->arena, &program->by_node, node, member);
}

static void add_domain(Program *program, Node *record) {
  Domain *domain = ARENA_NEW(program->arena, Domain);
  *domain = (Domain){.tag = name_of(program, record) + strlen(TAG_PREFIX), .record = record};
  VEC_PUSH(program->arena, &program->domains, domain);
  Cursors fields = type_fields(program->arena, record->type);
  VEC_EACH (field, &fields)
    add_member(program, domain, *field);
}

static const char *read_shape(Program *program, Domain *domain, const Node *array) {
  int rank = 0, open = 0;
  long extents[MOST_DIMENSIONS] = {0};
  for (CXType type = array->type; type_is_array(type); type = type_target(type)) {
    if (rank == MOST_DIMENSIONS)
      return "a domain has at most three dimensions";
    extents[rank++] = (long)clang_getArraySize(type);
  }
  for (int index = array->at; index <= array->last; index++)
    open += program->tokens->items[index].mark == MARK_OPEN_EXTENT &&
            tokens_is(program->tokens, index, "1");
  if (open && open != rank)
    return "give all the extents of a domain, or none";
  domain->rank = rank;
  domain->fixed |= !open;
  if (!open)
    memcpy(domain->extents, extents, sizeof extents);
  return NULL;
}

static void add_array(Program *program, Domain *domain, Node *array) {
  const char *name = name_of(program, array);
  const char *fault = read_shape(program, domain, array);
  if (domain->name && strcmp(domain->name, name) != 0)
    fault = arena_format(program->arena, "domain '%s' already has the array '%s'", domain->tag,
                         domain->name);
  else if (!clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(array->cursor)))
    fault = "a domain takes no initializer: its members start at zero";
  else if (!tokens_is(program->tokens, array->last + 1, ";") ||
           tokens_is(program->tokens, array->at - 1, ","))
    fault = "a domain's array needs a declaration of its own";
  if (fault)
    translation_error(program->translation, array->at, "%s", fault);
  domain->name = name;
  VEC_PUSH(program->arena, &domain->arrays, array);
}

void program_find_domains(Program *program) {
  VEC_EACH (entry, &program->tree.root.children) {
    Node *node = *entry;
    const char *name = program->tokens->items[node->at].text;
    Domain *domain = program_domain_behind(program, node->type);
    if (node->kind == CXCursor_StructDecl && clang_isCursorDefinition(node->cursor) &&
        strncmp(name, TAG_PREFIX, strlen(TAG_PREFIX)) == 0)
      add_domain(program, node);
    else if (node->kind == CXCursor_VarDecl && domain && type_is_array(node->type))
      add_array(program, domain, node);
    else if (node->kind == CXCursor_TypedefDecl && strcmp(name, "__dpc_long") == 0)
      program->long_type = node->type;
    else if (node->kind == CXCursor_TypedefDecl && strcmp(name, "__dpc_flag") == 0)
      program->flag_type = node->type;
    else if (node->kind == CXCursor_TypedefDecl && strcmp(name, "__dpc_address") == 0)
      program->address_type = node->type;
  }
}

typedef struct AttributeSearch {
  enum CXCursorKind kind;
  const char *text; // if it matters
  bool found;
} AttributeSearch;

static enum CXChildVisitResult match_attribute(CXCursor child, CXCursor parent, CXClientData data) {
  (void)parent;
  AttributeSearch *search = data;
  if (child.kind == search->kind) {
    CXString text = clang_getCursorSpelling(child);
    search->found |= !search->text || strcmp(clang_getCString(text), search->text) == 0;
    clang_disposeString(text);
  }
  return CXChildVisit_Continue;
}

static bool has_attribute(const Node *declaration, enum CXCursorKind kind, const char *text) {
  AttributeSearch search = {kind, text, false};
  clang_visitChildren(declaration->cursor, match_attribute, &search);
  return search.found;
}

bool declaration_says(const Node *declaration, const char *qualifier) {
  return has_attribute(declaration, CXCursor_AnnotateAttr, qualifier);
}

Variable *program_new_variable(Program *program, Node *declaration) {
  Variable *variable = ARENA_NEW(program->arena, Variable);
  bool from_system = program->tokens->items[declaration->at].in_system_header &&
                     declaration->parent == &program->tree.root;
  *variable = (Variable){
      .name = name_of(program, declaration),
      .type = declaration->type,
      .number = program->numbers++,
      .node = declaration,
      .automatic = clang_Cursor_hasVarDeclGlobalStorage(declaration->cursor) != 1,
      .external = clang_getCursorLinkage(declaration->cursor) == CXLinkage_External,
      .thread_local = clang_getCursorTLSKind(declaration->cursor) != CXTLS_None ||
                      openmp_is_thread_private(program->translation, name_of(program, declaration)),
      .from_system = from_system,
      .aligned = has_attribute(declaration, CXCursor_AlignedAttr, NULL),
      .mono = true,
  };
  variable->restricted =
      clang_isRestrictQualifiedType(declaration->type) ||
      (tokens_is(program->tokens, declaration->at + 1, "[") &&
       tokens_is_any(program->tokens, declaration->at + 2, "restrict __restrict __restrict__"));
  map_put(program->arena, &program->by_node, first_declaration(program, declaration), variable);
  return variable;
}

Variable *program_variable(Program *program, Node *declaration) {
  Variable *variable = map_get(&program->by_node, first_declaration(program, declaration));
  return variable ? variable : program_new_variable(program, declaration);
}

Variable *region_new_temporary(Program *program, Region *region, CXType type) {
  Variable *variable = ARENA_NEW(program->arena, Variable);
  *variable = (Variable){.name = arena_format(program->arena, "__dpc_t%d", program->numbers),
                         .type = clang_getUnqualifiedType(type),
                         .number = program->numbers,
                         .region = region,
                         .automatic = true,
                         .per_vp = true,
                         .hoisted = true};
  program->numbers++;
  VEC_PUSH(program->arena, &region->variables, variable);
  return variable;
}

bool variable_is_stored_within(const Variable *variable, const Term *scope) {
  VEC_EACH (store, &variable->stores)
    if (scope->first <= (*store)->at && (*store)->at <= scope->last)
      return true;
  return false;
}

Term *variable_value(const Variable *variable) {
  if (variable->value)
    return variable->value;
  if (!variable->automatic || variable->address_taken || variable->stores.count != 1 ||
      variable->stores.items[0]->kind != TERM_DEFINITION || !type_is_scalar(variable->type))
    return NULL;
  Term *definition = variable->stores.items[0];
  // `int i = i;` is valid C.
  return variable->references.count && term_contains(definition, variable->references.items[0])
             ? NULL
             : term_child(definition, 0);
}

static bool holds_any_id(CXType type) {
  return type_is_integer(type) &&
         type_size(type) >= (long)(type_is_signed(type) ? sizeof(int) : sizeof(long));
}

const Term *term_resolved(const Term *term) {
  for (;;) {
    const Term *inner = NULL;
    if (term->kind == TERM_VARIABLE && term->variable->per_vp)
      inner = variable_value(term->variable);
    else if (term->kind == TERM_CAST && term->children.count == 1)
      inner = term_child(term, 0);
    if (!inner || term->constant ||
        !(type_equal(term->type, inner->type) ||
          (holds_any_id(term->type) && type_is_integer(inner->type) &&
           (holds_any_id(inner->type) || type_size(term->type) > type_size(inner->type)))))
      return term;
    term = inner;
  }
}

bool term_is_leading_index(const Term *term) {
  term = term_resolved(term);
  return term->kind == TERM_ID || (term->kind == TERM_COORDINATE && term->value == 0);
}

static Domain *domain_of_function(const Program *program, const char *name) {
  Domain *found = NULL;
  VEC_EACH (domain, &program->domains) {
    const char *prefix = arena_format(program->arena, TAG_PREFIX "%s__", (*domain)->tag);
    if (strncmp(name, prefix, strlen(prefix)) == 0)
      found = *domain;
  }
  return found;
}

static void classify_function(Program *program, Function *function) {
  Node *node = function->node;
  bool from_system = !node || program->tokens->items[node->at].in_system_header;
  if (node && (function->domain = domain_of_function(program, function->name))) {
    function->kind = FUNCTION_MEMBER;
    function->mono_result = declaration_says(node, "mono");
  } else if (from_system) {
    function_classify_library(function);
  } else if (clang_isCursorDefinition(node->cursor)) {
    function->kind = FUNCTION_VISIBLE;
  }
  if (node && function->kind <= FUNCTION_LIBRARY &&
      (has_attribute(node, CXCursor_ConstAttr, NULL) ||
       is_any_word(function->name, "dpc_node dpc_nodes")))
    function->kind = FUNCTION_STATELESS;
  function->only_reads =
      function->kind == FUNCTION_UNSEEN && node && has_attribute(node, CXCursor_PureAttr, NULL);
}

// `declaration` may also be a reference to a builtin, which has no declaration.
Function *program_function(Program *program, Node *declaration) {
  const char *name = name_of(program, declaration);
  Function *function = map_get_text(&program->functions_by_name, name);
  if (function)
    return function;
  function = ARENA_NEW(program->arena, Function);
  map_put_text(program->arena, &program->functions_by_name, name, function);
  Node *definition = tree_definition(&program->tree, declaration);
  *function =
      (Function){.name = name,
                 .type = type_of(clang_getCursorReferenced(declaration->cursor)),
                 .node = definition ? definition : tree_declaration(&program->tree, declaration)};
  classify_function(program, function);
  VEC_PUSH(program->arena, &program->functions, function);
  return function;
}
