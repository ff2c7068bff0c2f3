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
const char *convert_token_text(const Converter *converter, int index);
Term *convert_operand(Converter *converter, Term *term, Node *operand);

// DPC's own expressions.
Term *convert_stand_in(Converter *converter, Node *node);
Term *convert_reduction(Converter *converter, TermKind kind, Node *node, const char *op);
Term *convert_neighbour(Converter *converter, Node *node, const Node *call);
Term *convert_builtin(Converter *converter, Node *node, const char *name);

// Subscripts, dereferences and fields.
Term *convert_constant(Converter *converter, const Term *like, int value);
Term *convert_index(Converter *converter, Node *node, Term *left, Term *right, bool as_written);
Term *convert_dereference(Converter *converter, Node *node, Term *operand);
Term *convert_field(Converter *converter, Node *node);
Term *convert_in_place_of(const Node *whole, Term *operand);
bool term_is_address(const Term *term);

#endif
