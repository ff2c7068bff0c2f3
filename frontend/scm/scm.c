// The steps from directives to markers. libclang reads the file twice: without the directives, to
// tell where they stand, and with a probe in place of each, to give the operands types.
//
//   #pragma scm load (x, i, m)  =>  { (x); (i); (m); }  =>  { __pagelane_directive_load(0, x, i,
//   m); }
#include "frontend/scm/scm.h"

#include "frontend/scm/directive.h"

// The opening brace of a probe is marked with its directive's number, counted from 1.
static void write_probe(Edits *edits, const Directive *directive, int number) {
  Translation *translation = edits->translation;
  Arena *arena = &translation->arena;
  int origin = translation->tokens.items[directive->first + 1].origin;
  Tokens *output = edits_insert(edits, directive->place);
  if (directive->body_end) {
    tokens_append_text(arena, output, origin, "{");
    edits_append_text(edits, directive->body_end, "}");
  }
  tokens_append_text(arena, output, origin, "{");
  VEC_LAST(output).mark = number;
  VEC_EACH (operand, &directive->operands) {
    tokens_append_text(arena, output, translation->tokens.items[operand->first].origin, "(");
    tokens_append(arena, output, &translation->tokens, operand->first, operand->last);
    tokens_append_text(arena, output, translation->tokens.items[operand->last + 1].origin, ");");
  }
  tokens_append_text(arena, output, origin, "}");
}

static void write_probes(Translation *translation, const Directives *directives) {
  VEC_EACH (token, &translation->tokens)
    token->mark = 0;
  Edits edits = {.translation = translation};
  VEC_EACH (directive, directives) {
    if (!directive->is_ignored)
      write_probe(&edits, directive, (int)(directive - directives->items) + 1);
    edits_replace(&edits, directive->first, directive->last);
  }
  edits_apply(&edits);
}

static void read_probes(Tree *tree, Node *node, Directives *directives) {
  int number = tokens_at(&tree->translation->tokens, node->first)->mark;
  if (node->kind != CXCursor_CompoundStmt || !number) {
    VEC_EACH (child, &node->children)
      read_probes(tree, *child, directives);
    return;
  }
  Directive *directive = &directives->items[number - 1];
  directive->probe = node;
  for (int i = 0; i < directive->operands.count; i++)
    directive->operands.items[i].node = node_child(node, i);
}

static void write_markers(Tree *tree, Directives *directives) {
  Translation *translation = tree->translation;
  read_probes(tree, &tree->root, directives);
  VEC_EACH (directive, directives)
    if (directive->probe)
      directive_check_operands(tree, directive);
  if (translation->failed)
    return;
  Edits edits = {.translation = translation};
  VEC_EACH (directive, directives)
    if (directive->probe)
      directive_emit(tree, &edits, directive);
  edits_apply(&edits);
}

void scm_translate(Translation *translation) {
  Directives directives = directives_parse(translation);
  if (translation->failed)
    return;
  Tree tree;
  if (tree_parse(&tree, translation)) {
    directives_place(&tree, &directives);
    directives_match(translation, &directives);
  }
  tree_free(&tree);
  if (translation->failed)
    return;
  write_probes(translation, &directives);
  if (tree_parse(&tree, translation))
    write_markers(&tree, &directives);
  tree_free(&tree);
}
