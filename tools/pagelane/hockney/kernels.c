// Finds the kernels of a file, and their parameters, in clang's syntax tree.
#include "tools/pagelane/hockney/study.h"

#include "tools/pagelane/commands.h"

#include <jansson.h>
#include <string.h>

static const char *text_of(const json_t *node, const char *key) {
  const char *text = json_string_value(json_object_get(node, key));
  return text ? text : "";
}

static bool has_body(const json_t *function) {
  size_t index;
  const json_t *child;
  json_array_foreach(json_object_get(function, "inner"), index, child) {
    if (!strcmp(text_of(child, "kind"), "CompoundStmt"))
      return true;
  }
  return false;
}

static bool is_kernel(const json_t *node) {
  const json_t *place = json_object_get(node, "loc");
  const json_t *expansion = json_object_get(place, "expansionLoc");
  return !strcmp(text_of(node, "kind"), "FunctionDecl") && has_body(node) &&
         !json_object_get(expansion ? expansion : place, "includedFrom") &&
         !json_object_get(node, "inline") && strcmp(text_of(node, "storageClass"), "static") != 0 &&
         strcmp(text_of(node, "name"), "pl_main") != 0;
}

static const char *type_of(const json_t *parameter) {
  const json_t *type = json_object_get(parameter, "type");
  const char *plain = text_of(type, "desugaredQualType");
  return *plain ? plain : text_of(type, "qualType");
}

// What hides behind a typedef is left for the compiler to refuse.
static bool is_supported(const char *type) {
  return strchr(type, '*') == strrchr(type, '*') && !strpbrk(type, "([") &&
         !strstr(type, "struct ") && !strstr(type, "union ") && !strstr(type, "void *");
}

static bool is_length(const char *type) {
  return is_supported(type) && !strchr(type, '*') && !strstr(type, "float") &&
         !strstr(type, "double");
}

static bool add_kernel(Study *study, const json_t *function) {
  Arena *arena = &study->experiment.arena;
  Kernel kernel = {.name = arena_format(arena, "%s", text_of(function, "name"))};
  bool has_length = false;
  size_t index;
  const json_t *child;
  json_array_foreach(json_object_get(function, "inner"), index, child) {
    if (strcmp(text_of(child, "kind"), "ParmVarDecl") != 0)
      continue;
    const char *type = arena_format(arena, "%s", type_of(child));
    if (!(has_length ? is_supported(type) : is_length(type)))
      return fail(false, "%s: parameter '%s' of %s is '%s', and not %s.\n%s", study->file,
                  text_of(child, "name"), kernel.name, type,
                  has_length ? "a number or an array of numbers" : "the length",
                  HOCKNEY_CONVENTION);
    if (has_length)
      VEC_PUSH(arena, &kernel.parameters, (Parameter){type, strchr(type, '*')});
    has_length = true;
  }
  VEC_PUSH(arena, &study->kernels, kernel);
  return has_length ||
         fail(false, "%s: %s takes no length.\n%s", study->file, kernel.name, HOCKNEY_CONVENTION);
}

static bool add_named(Study *study, const json_t *declarations, const char *name) {
  Nearest nearest = {.word = name};
  size_t index;
  const json_t *node;
  json_array_foreach(declarations, index, node) {
    if (is_kernel(node) && !strcmp(text_of(node, "name"), name))
      return add_kernel(study, node);
    if (is_kernel(node))
      nearest_offer(&nearest, text_of(node, "name"));
  }
  return !nearest.name ||
         fail(false, "there is no kernel '%s'; did you mean '%s'?", name, nearest.name);
}

static bool add_kernels(Study *study, const json_t *declarations) {
  VEC_EACH (name, &study->wanted)
    if (!add_named(study, declarations, name->text))
      return false;
  size_t index;
  const json_t *node;
  json_array_foreach(declarations, index, node) {
    if (!study->wanted.count && is_kernel(node) && !add_kernel(study, node))
      return false;
  }
  return study->kernels.count ||
         fail(false, "%s has no kernel.\n%s", study->file, HOCKNEY_CONVENTION);
}

bool study_find_kernels(Study *study, const Workshop *workshop) {
  Words words = study_compiler(study, workshop, VECTOR);
  WORDS_ADD(workshop->arena, &words, "-fsyntax-only", "-Wno-unused-command-line-argument",
            "-Xclang=-ast-dump=json", "-xc", study->file);
  const char *path = workshop_path(workshop, "tree.json");
  if (!study_run(workshop, words, path, 0, "the kernels do not compile"))
    return false;
  json_error_t error;
  json_t *tree = json_load_file(path, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &error);
  if (!tree)
    return fail(false, "cannot read clang's view of %s: %s", study->file, error.text);
  bool found = add_kernels(study, json_object_get(tree, "inner"));
  json_decref(tree);
  return found;
}
