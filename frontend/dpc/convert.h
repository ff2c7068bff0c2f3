// From libclang's tree to terms.
#ifndef PAGELANE_FRONTEND_DPC_CONVERT_H
#define PAGELANE_FRONTEND_DPC_CONVERT_H

#include "frontend/dpc/program.h"

typedef struct Converter {
  Program *program;
  Arena *arena;
  Region *region; // NULL in serial code
  Term *scope, *loop, *breakable;
  bool independent;
} Converter;

Term *convert_expression(Converter *converter, Node *node);
Term *convert_statement(Converter *converter, Node *node);

Term *convert_new(Converter *converter, TermKind kind, Node *node);
// Adds the expressions among the node's children, in the order of the text.
void convert_children(Converter *converter, Term *term, const Node *node);
int convert_mark(const Converter *converter, int token);

#endif
