// Declarations and statements become terms, and blocks and member functions become regions.
#include "frontend/dpc/convert.h"

#include "frontend/dpc/rewrite.h"

int convert_mark(const Converter *converter, int token) {
  return tokens_at(converter->program->tokens, token)->mark;
}

Term *convert_new(Converter *converter, TermKind kind, Node *node) {
  Term *term = ARENA_NEW(converter->arena, Term);
  *term = (Term){.kind = kind,
                 .first = node->first,
                 .last = node->last,
                 .at = node->first,
                 .type = node->type,
                 .used_as = node->type,
                 .node = node,
                 .independent = converter->independent};
  return term;
}

static Term *add(Converter *converter, Term *parent, Term *child) {
  term_add(converter->arena, parent, child);
  if (child->last > parent->last)
    parent->last = child->last;
  return child;
}

static Term *add_statement(Converter *converter, Term *parent, Node *node) {
  return add(converter, parent, convert_statement(converter, node));
}

static Term *add_expression(Converter *converter, Term *parent, Node *node) {
  return add(converter, parent, convert_expression(converter, node));
}

static void discard(Term *term) {
  term->discarded = true;
  if (term->kind == TERM_COMMA || (term->kind == TERM_CAST && type_is_void(term->type)))
    discard(VEC_LAST(&term->children));
}

static void check_declared_type(Program *program, const Node *node) {
  CXType type = node->kind == CXCursor_FunctionDecl
                    ? clang_getCanonicalType(clang_getResultType(node->type))
                    : node->type;
  if (program_domain(program, type) ||
      (type_is_array(type) && program_domain_behind(program, type) &&
       node->parent != &program->tree.root && node->kind != CXCursor_ParmDecl))
    translation_error(program->translation, node->at,
                      "VPs exist only in their domain's array, at file scope; use a pointer");
}

static Variable *declare(Converter *converter, Node *node) {
  Program *program = converter->program;
  check_declared_type(program, node);
  bool is_extern = clang_getCursorLinkage(node->cursor) >= CXLinkage_Internal;
  Variable *variable =
      is_extern ? program_variable(program, node) : program_new_variable(program, node);
  if (!converter->region && declaration_says(node, "poly"))
    translation_error(program->translation, node->at,
                      "only parallel code has poly variables; make '%s' a member", variable->name);
  if (is_extern)
    return variable;
  variable->scope = converter->scope;
  if (converter->region && variable->automatic) {
    variable->region = converter->region;
    variable->mono = declaration_says(node, "mono");
    variable->per_vp = !variable->mono;
    VEC_PUSH(converter->arena, &converter->region->variables, variable);
  } else if (converter->region && !clang_isConstQualifiedType(node->type) &&
             !declaration_says(node, "mono")) {
    translation_error(program->translation, node->at,
                      "a static variable in parallel code must be const or mono; "
                      "a member keeps a value for each VP");
  }
  return variable;
}

// The expressions in the declarator, such as array sizes, become children of the declaration.
static void add_definition(Converter *converter, Term *declaration, Node *node) {
  bool initialized = !clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(node->cursor));
  Node declarator = *node;
  declarator.children.count -= initialized;
  convert_children(converter, declaration, &declarator);
  Term *term = convert_new(converter, TERM_DEFINITION, node);
  term->at = node->at;
  term->first = node->last + 1;
  term->variable = declare(converter, node);
  if (initialized) {
    term->first = node_child(node, -1)->first;
    add_expression(converter, term, node_child(node, -1));
    VEC_PUSH(converter->arena, &term->variable->stores, term);
  }
  add(converter, declaration, term);
}

// Types and static assertions may hold expressions too, such as the size of a member.
static void add_operands_within(Converter *converter, Term *declaration, const Node *node) {
  convert_children(converter, declaration, node);
  VEC_EACH (child, &node->children)
    if (clang_isDeclaration((*child)->kind))
      add_operands_within(converter, declaration, *child);
}

static Term *convert_declaration(Converter *converter, Node *node) {
  Term *term = convert_new(converter, TERM_DECLARATION, node);
  VEC_EACH (child, &node->children)
    if ((*child)->kind == CXCursor_VarDecl)
      add_definition(converter, term, *child);
    else if ((*child)->kind != CXCursor_FunctionDecl)
      add_operands_within(converter, term, *child);
  return term;
}

static Term *convert_compound(Converter *converter, Node *node) {
  Term *term = convert_new(converter, TERM_COMPOUND, node);
  Converter inner = *converter;
  inner.scope = term;
  VEC_EACH (child, &node->children)
    add_statement(&inner, term, *child);
  return term;
}

// The first child declares the stand-in for `this`, and the last is the user's statement.
static Region *new_region(Converter *converter, const Node *wrapper) {
  Program *program = converter->program;
  Region *region = ARENA_NEW(converter->arena, Region);
  region->domain = program_domain_behind(program, node_child(node_child(wrapper, 0), -1)->type);
  if (!region->domain->name)
    translation_error(program->translation, wrapper->first,
                      "domain '%s' has no array; declare one such as 'domain %s name[100];'",
                      region->domain->tag, region->domain->tag);
  return region;
}

static Term *convert_block(Converter *converter, Node *node) {
  Term *term = convert_new(converter, TERM_BLOCK, node);
  term->region = new_region(converter, node);
  Converter inner = {converter->program, converter->arena, term->region, .scope = term};
  term->region->body = add_statement(&inner, term, node_child(node, -1));
  return term;
}

static Term *convert_if(Converter *converter, Node *node) {
  if (convert_mark(converter, node->first) == MARK_INDEPENDENT) {
    Term *term = convert_new(converter, TERM_STATEMENT, node);
    Converter inner = *converter;
    inner.independent = term->independent = true;
    term->pattern = "$0";
    if (add_statement(&inner, term, node_child(node, -1))->kind == TERM_DECLARATION)
      term_error(converter->program, term, "'independent' cannot come before a declaration");
    return term;
  }
  Term *term = convert_new(converter, TERM_IF, node);
  term->condition = add_expression(converter, term, node_child(node, 0));
  term->body = add_statement(converter, term, node_child(node, 1));
  if (node_child(node, 2))
    term->otherwise = add_statement(converter, term, node_child(node, 2));
  return term;
}

// libclang leaves out the parts that a `for` lacks, so the tokens tell which is which.
static void add_loop_part(Converter *converter, Term *loop, Node *part) {
  const Tokens *tokens = converter->program->tokens;
  if (part->kind == CXCursor_DeclStmt) {
    loop->start = add_statement(converter, loop, part);
    return;
  }
  Term *term = add_expression(converter, loop, part);
  bool in_for = loop->node->kind == CXCursor_ForStmt;
  if (in_for && tokens_is(tokens, part->first - 1, "("))
    discard(loop->start = term);
  else if (in_for && tokens_is(tokens, part->last + 1, ")"))
    discard(loop->step = term);
  else
    loop->condition = term;
}

static Term *convert_loop(Converter *converter, Node *node) {
  Term *term = convert_new(converter, TERM_LOOP, node);
  term->tests_last = node->kind == CXCursor_DoStmt;
  term->last += term->tests_last;
  Converter head = *converter;
  head.scope = term;
  Converter inner = head;
  inner.loop = inner.breakable = term;
  VEC_EACH (child, &node->children)
    if (*child == node_child(node, term->tests_last ? 0 : -1))
      term->body = add_statement(&inner, term, *child);
    else
      add_loop_part(&head, term, *child);
  return term;
}

static Term *convert_switch(Converter *converter, Node *node) {
  Term *term = convert_new(converter, TERM_SWITCH, node);
  term->condition = add_expression(converter, term, node_child(node, 0));
  Converter inner = *converter;
  inner.breakable = term;
  term->body = add_statement(&inner, term, node_child(node, 1));
  return term;
}

static Term *convert_jump(Converter *converter, TermKind kind, Node *node, Term *target) {
  Term *term = convert_new(converter, kind, node);
  term->last++;
  term->target = target;
  if (kind == TERM_RETURN && node->children.count)
    add_expression(converter, term, node_child(node, 0));
  if (target)
    VEC_PUSH(converter->arena, &target->jumps, term);
  else if (converter->region && (kind != TERM_RETURN || !converter->region->function))
    term_error(converter->program, term, "'%s' cannot leave a block",
               converter->program->tokens->items[node->first].text);
  return term;
}

static Term *convert_case(Converter *converter, Node *node) {
  Term *term = convert_new(converter, TERM_CASE, node);
  if (converter->region && !converter->breakable)
    term_error(converter->program, term, "a switch cannot jump into a block");
  if (node->kind == CXCursor_CaseStmt)
    for (int index = 0; index < node->children.count - 1; index++)
      add_expression(converter, term, node_child(node, index));
  term->body = add_statement(converter, term, node_child(node, -1));
  return term;
}

static Term *convert_other(Converter *converter, Node *node) {
  Term *term = convert_new(converter, TERM_STATEMENT, node);
  bool is_goto = node->kind == CXCursor_GotoStmt || node->kind == CXCursor_IndirectGotoStmt;
  if (converter->region && (is_goto || node->kind == CXCursor_LabelStmt))
    term_error(converter->program, term, "parallel code cannot have 'goto' or labels");
  if (node->kind == CXCursor_AsmStmt) {
    convert_children(converter, add(converter, term, convert_new(converter, TERM_MACHINE, node)),
                     node);
    discard(term_child(term, 0));
    term->last++;
  } else if (is_goto) {
    convert_children(converter, term, node);
    term->last++;
  } else {
    VEC_EACH (child, &node->children)
      add_statement(converter, term, *child);
    if (node->kind == CXCursor_UnexposedStmt && node_child(node, 0) &&
        node_child(node, 0)->kind == CXCursor_NullStmt)
      term->target = converter->breakable;
  }
  return term;
}

Term *convert_statement(Converter *converter, Node *node) {
  switch (node->kind) {
  case CXCursor_CompoundStmt:
    return convert_mark(converter, node->first) == MARK_BLOCK ? convert_block(converter, node)
                                                              : convert_compound(converter, node);
  case CXCursor_DeclStmt:
    return convert_declaration(converter, node);
  case CXCursor_IfStmt:
    return convert_if(converter, node);
  case CXCursor_ForStmt:
  case CXCursor_WhileStmt:
  case CXCursor_DoStmt:
    return convert_loop(converter, node);
  case CXCursor_SwitchStmt:
    return convert_switch(converter, node);
  case CXCursor_CaseStmt:
  case CXCursor_DefaultStmt:
    return convert_case(converter, node);
  case CXCursor_BreakStmt:
    return convert_jump(converter, TERM_BREAK, node, converter->breakable);
  case CXCursor_ContinueStmt:
    return convert_jump(converter, TERM_CONTINUE, node, converter->loop);
  case CXCursor_ReturnStmt:
    return convert_jump(converter, TERM_RETURN, node, NULL);
  default:
    if (!clang_isExpression(node->kind))
      return convert_other(converter, node);
    Term *term = convert_new(converter, TERM_STATEMENT, node);
    term->last++;
    discard(add_expression(converter, term, node));
    return term;
  }
}

static Variables declare_parameters(Converter *converter, const Node *function) {
  Variables parameters = {0};
  VEC_EACH (child, &function->children)
    if ((*child)->kind == CXCursor_ParmDecl) {
      Variable *parameter = declare(converter, *child);
      // libclang gives a parameter the type that was written, such as an array's.
      if (parameters.count < clang_getNumArgTypes(function->type) &&
          !type_is_scalar(parameter->type))
        parameter->type = clang_getArgType(function->type, (unsigned)parameters.count);
      parameter->parameter = parameters.count + 1;
      VEC_PUSH(converter->arena, &parameters, parameter);
    }
  return parameters;
}

static Region *convert_member_function(Converter converter, Function *function) {
  Node *wrapper = node_child(function->node, -1);
  Region *region = converter.region = new_region(&converter, wrapper);
  region->function = function;
  region->parameters = declare_parameters(&converter, function->node);
  region->body = convert_statement(&converter, node_child(wrapper, -1));
  VEC_EACH (parameter, &region->parameters)
    (*parameter)->scope = region->body;
  program_check(converter.program, region->body, region);
  return region;
}

static void convert_function(Converter converter, Node *node) {
  Program *program = converter.program;
  Function *function = program_function(program, node);
  check_declared_type(program, node);
  VEC_PUSH(program->arena, &function->declarations, node);
  if (function->kind == FUNCTION_MEMBER && node->type.kind == CXType_FunctionProto &&
      clang_isFunctionTypeVariadic(node->type))
    translation_error(program->translation, node->at, "a member function cannot be variadic");
  if (!clang_isCursorDefinition(node->cursor))
    return;
  if (function->kind == FUNCTION_MEMBER) {
    function->alone = convert_member_function(converter, function);
    function->together = convert_member_function(converter, function);
    return;
  }
  function->parameters = declare_parameters(&converter, node);
  function->body = convert_statement(&converter, node_child(node, -1));
  program_check(program, function->body, NULL);
}

static void convert_global(Converter converter, Node *node) {
  Program *program = converter.program;
  if (type_is_array(node->type) && program_domain_behind(program, node->type))
    return;
  Term *declaration = convert_new(&converter, TERM_DECLARATION, node);
  add_definition(&converter, declaration, node);
  program_check(program, declaration, NULL);
  VEC_EACH (part, &declaration->children)
    VEC_PUSH(program->arena, &program->initializers, *part);
}

void program_convert(Program *program) {
  Converter converter = {.program = program, .arena = program->arena};
  VEC_EACH (node, &program->tree.root.children) {
    if (program->tokens->items[(*node)->at].in_system_header)
      continue;
    if ((*node)->kind == CXCursor_FunctionDecl)
      convert_function(converter, *node);
    else if ((*node)->kind == CXCursor_VarDecl)
      convert_global(converter, *node);
  }
}
