// libclang's view of a translation's tokens, as a tree of our own whose nodes know their tokens.
//
// libclang sees neither pragmas nor directives. To give a directive's operands types, first edit
// them into valid C.
#ifndef PAGELANE_FRONTEND_TREE_H
#define PAGELANE_FRONTEND_TREE_H

#include "frontend/translate.h"
#include "support/map.h"

#include <clang-c/Index.h>

enum { TREE_DEPTH_LIMIT = 2000 };

typedef struct Node Node;
typedef VEC(Node *) Nodes;

struct Node {
  enum CXCursorKind kind; // an implicit conversion is a CXCursor_UnexposedExpr with one child
  CXCursor cursor;
  CXType type;     // canonical
  int first, last; // tokens; an expression statement does not include its semicolon
  int at;          // the token that names it or that a message should point at
  Node *parent;
  Nodes children;
};

typedef struct Tree {
  Translation *translation;
  Node root; // its children are the declarations at file scope, those of system headers without
             // children of their own
  CXIndex index;
  CXTranslationUnit unit;
  unsigned *offsets; // of each token in the text that libclang read
  Map declarations;
  struct HiddenTypes *hidden_types;
} Tree;

// Reports libclang's errors, and returns false if there were any. Free the tree in either case.
bool tree_parse(Tree *tree, Translation *translation);
void tree_free(Tree *tree);

// The first declaration of what a reference, member access or declaration names, or NULL.
Node *tree_declaration(const Tree *tree, const Node *node);
// Its definition, or NULL.
Node *tree_definition(const Tree *tree, const Node *node);
// The node of a declaration, or NULL.
Node *tree_node_of(const Tree *tree, CXCursor declaration);
int tree_token_of(const Tree *tree, CXCursor cursor);
// The innermost node whose tokens include `index`.
Node *tree_node_at(Tree *tree, int index);
// Takes a libclang string.
const char *tree_text(Tree *tree, CXString string);

Node *node_child(const Node *node, int index); // from the end if negative; NULL if there is none
bool node_is_implicit(const Node *node);
// Without parentheses and implicit conversions.
Node *node_bare(const Node *node);
bool node_integer_value(const Node *node, long long *value);

#endif
