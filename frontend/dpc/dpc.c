#include "frontend/dpc/dpc.h"

#include "config/machine.h"
#include "frontend/dpc/emit_file.h"
#include "frontend/dpc/nodes.h"
#include "frontend/dpc/rewrite.h"

#include <string.h>

static const char *replaced(Arena *arena, const char *text, const char *from, const char *to) {
  for (const char *found; (found = strstr(text, from));)
    text = arena_format(arena, "%.*s%s%s", (int)(found - text), text, to, found + strlen(from));
  return text;
}

// libclang's messages speak of the rewritten text, in which whole arrays cannot be assigned.
static void reword_messages(Translation *translation) {
  int kept = 0;
  VEC_EACH (message, &translation->messages) {
    if (strstr(message->text, "array type") == message->text &&
        strstr(message->text, "is not assignable"))
      continue;
    message->text = replaced(&translation->arena, message->text, "struct " TAG_PREFIX, "domain ");
    message->text = replaced(&translation->arena, message->text, TAG_PREFIX, "");
    translation->messages.items[kept++] = *message;
  }
  translation->messages.count = kept;
  translation->failed = kept;
}

static void for_each_region(Program *program, void (*visit)(Program *, Region *)) {
  for (int index = 0; index < program->functions.count; index++) {
    Function *function = program->functions.items[index];
    if (function->alone) {
      visit(program, function->alone);
      visit(program, function->together);
    }
    Terms terms = function->body ? term_list(program->arena, function->body) : (Terms){0};
    VEC_EACH (term, &terms)
      if ((*term)->kind == TERM_BLOCK)
        visit(program, (*term)->region);
  }
}

static void summarize_region(Program *program, Region *region) {
  summarize_calls(&(Scope){program, program->arena, region, false}, region->body);
}

static void analyse(Program *program) {
  const Translation *translation = program->translation;
  program_find_domains(program);
  if (!translation->failed)
    program_convert(program);
  if (translation->failed)
    return;
  program_prepare_nodes(program);
  program_pin_members(program);
  for_each_region(program, region_prepare);
  for_each_region(program, summarize_region);
}

void dpc_translate(Translation *translation) {
  Machine machine;
  ConfigError error;
  if (!machine_load(&machine, translation->options, &error))
    translation_error(translation, translation->frozen, "%s", error.text);
  if (translation->failed || !rewrite_dpc(translation))
    return;
  Program program = {.translation = translation,
                     .arena = &translation->arena,
                     .tokens = &translation->tokens,
                     .lockstep = translation->options->lockstep,
                     .threads = !translation->options->lockstep && !machine.modelled,
                     .spreads = machine_has_nodes(&machine, translation->options) &&
                                !translation->options->lockstep,
                     .cache_bytes = machine.figures.cache.size,
                     .numbers = 1};
  tree_parse(&program.tree, translation);
  reword_messages(translation);
  if (!translation->failed)
    analyse(&program);
  if (!translation->failed)
    emit_file(&program);
  tree_free(&program.tree);
}
