// The checks on each kind of value, and the words for a fault.
#include "tools/pagelane/report/fields.h"

#include <limits.h>

static const double largest_number = 1e19;

static const char *path_of(const Node *node) {
  Arena *arena = node->reader->arena;
  const char *above = node->parent->parent ? path_of(node->parent) : "";
  return node->key ? arena_format(arena, "%s%s%s", above, *above ? "." : "", node->key)
                   : arena_format(arena, "%s[%zu]", above, node->index);
}

void node_refuse(const Node *node, const char *demand) {
  Reader *reader = node->reader;
  if (!reader->fault)
    reader->fault =
        arena_format(reader->arena, "%s %s", node->parent ? path_of(node) : "the whole", demand);
}

// Whether there is a value to take.
static bool is_present(const Node *node, bool is_right, const char *demand) {
  if (node->value && !is_right)
    node_refuse(node, demand);
  return node->value && !node->reader->fault;
}

Node node_member(const Node *object, const char *key) {
  bool exists = is_present(object, json_is_object(object->value), "must be an object");
  return (Node){object->reader, exists ? json_object_get(object->value, key) : NULL, object, key,
                0};
}

Node node_required(const Node *object, const char *key) {
  Node node = node_member(object, key);
  if (!node.value)
    node_refuse(&node, "is missing");
  return node;
}

Node node_item(const Node *list, size_t index) {
  return (Node){list->reader, json_array_get(list->value, index), list, NULL, index};
}

size_t node_length(const Node *list) {
  return is_present(list, json_is_array(list->value), "must be a list")
             ? json_array_size(list->value)
             : 0;
}

double node_number(Node node) {
  double number = json_number_value(node.value);
  bool is_right = json_is_number(node.value) && number >= 0 && number <= largest_number;
  return is_present(&node, is_right, "must be a number from 0 to 1e19") ? number : 0;
}

int node_whole(Node node) {
  double number = json_number_value(node.value);
  bool is_right =
      json_is_number(node.value) && number >= 0 && number < INT_MAX && number == (int)number;
  return is_present(&node, is_right, "must be a whole number from 0 to 2147483646") ? (int)number
                                                                                    : 0;
}

const char *node_text(Node node) {
  if (!is_present(&node, json_is_string(node.value), "must be a string"))
    return "";
  return arena_copy_text(node.reader->arena, json_string_value(node.value),
                         json_string_length(node.value));
}
