// Copies a translated function to the PEs.
#include "tools/tuple/front/data.h"

#include <stdlib.h>

static Op op_of(cl_object keyword) {
#define AS_NAME(name) #name,
  static const char *const names[] = {EACH_OP(AS_NAME)};
#undef AS_NAME
  static cl_object keywords[OP_COUNT];
  for (Op op = 0; op < OP_COUNT; op++) {
    keywords[op] = keywords[op] ? keywords[op] : keyword_of(names[op]);
    if (keywords[op] == keyword)
      return op;
  }
  FEerror("~S is no operation of the PEs.", 1, keyword);
}

static long count_nodes(cl_object tree) {
  long count = 1;
  for (cl_object rest = ecl_cddr(tree); rest != ECL_NIL; rest = ecl_cdr(rest))
    count += count_nodes(ecl_car(rest));
  return count;
}

// Puts the node's descendants from `vacant` on, and gives where they end.
static Node *copy_node(Node *node, cl_object tree, Node *vacant) {
  cl_object numbers = ecl_cadr(tree), rest = ecl_cddr(tree);
  Node *child = vacant;
  *node = (Node){op_of(ecl_car(tree)), (int)ecl_length(rest), .children = child};
  if (node->op == OP_CONSTANT) {
    Datum datum = datum_of(numbers);
    node->numbers[0] = datum.tag;
    node->numbers[1] = datum.word;
    return vacant;
  }
  for (int i = 0; numbers != ECL_NIL; numbers = ecl_cdr(numbers))
    node->numbers[i++] = ecl_fixnum(ecl_car(numbers));
  for (vacant += node->count; rest != ECL_NIL; rest = ecl_cdr(rest))
    vacant = copy_node(child++, ecl_car(rest), vacant);
  return vacant;
}

Datum download(cl_object tree) {
  long count = count_nodes(tree);
  Node *nodes = calloc(count, sizeof *nodes);
  if (!nodes)
    FEerror("There is no memory for a PE function.", 0);
  copy_node(nodes, tree, nodes + 1);
  return pes_make_function(nodes, count);
}
