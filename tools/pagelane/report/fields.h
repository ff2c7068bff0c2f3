// Takes checked values from JSON. After the first fault every value is empty, so a reader asks for
// the fault only once, at its end.
#ifndef PAGELANE_TOOLS_PAGELANE_REPORT_FIELDS_H
#define PAGELANE_TOOLS_PAGELANE_REPORT_FIELDS_H

#include "support/arena.h"

#include <jansson.h>
#include <stdbool.h>

typedef struct Reader {
  Arena *arena;
  const char *fault; // such as "nests[2].cycles must be a number"
} Reader;

// A value and the way to it. It must not outlive its parent.
typedef struct Node {
  Reader *reader;
  json_t *value; // NULL if it is missing
  const struct Node *parent;
  const char *key; // NULL for an item of a list
  size_t index;
} Node;

Node node_member(const Node *object, const char *key);
// The same, and a fault if it is missing.
Node node_required(const Node *object, const char *key);
Node node_item(const Node *list, size_t index);
void node_refuse(const Node *node, const char *demand);

// Each gives 0 or "" for a missing value. Numbers are never negative.
size_t node_length(const Node *list);
double node_number(Node node);
int node_whole(Node node);
const char *node_text(Node node);

#define EACH_ITEM(item, list)                                                                      \
  for (Node item = node_item(list, 0); item.index < node_length(list);                             \
       item = node_item(list, item.index + 1))

#endif
