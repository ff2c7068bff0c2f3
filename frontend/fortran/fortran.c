// The steps from Fortran's directives to markers. Their grammar and rules are those of C's.
#include "frontend/fortran/markers.h"

#include "support/source.h"

#include <ctype.h>
#include <string.h>

static void reverse(Operand *operands, int count) {
  for (int i = 0; i < count / 2; i++) {
    Operand kept = operands[i];
    operands[i] = operands[count - 1 - i];
    operands[count - 1 - i] = kept;
  }
}

static void as_in_c(Arena *arena, Directive *directive) {
  char *name = directive->array ? arena_format(arena, "%s", directive->array) : NULL;
  for (char *at = name; at && *at; at++)
    *at = (char)tolower((unsigned char)*at);
  directive->array = name;
  if (directive->verb > VERB_PREFETCH)
    return;
  int rank = directive_rank(directive);
  reverse(directive->operands.items + 1, rank);
  reverse(directive->operands.items + 1 + rank, rank);
}

// Tokens and places are numbered alike.
static int number_at(const Directives *directives, int token) {
  int number = 0;
  while (directives->items[number].last < token)
    number++;
  return number;
}

// One that the preprocessor has skipped may be anything.
static bool probe_parsed(FortranFile *file, Oracle oracle, Finding *findings) {
  Translation *translation = &file->translation;
  __typeof__(translation->messages) faults = translation->messages;
  translation->messages = (__typeof__(faults)){0};
  translation->failed = false;
  VEC_EACH (fault, &faults)
    findings[number_at(&file->directives, fault->origin)].is_malformed = true;
  for (int i = 0; i < file->directives.count; i++)
    if (!findings[i].is_malformed)
      as_in_c(&translation->arena, &file->directives.items[i]);
  if (!probe_directives(file, oracle, findings))
    return false;
  VEC_EACH (fault, &faults)
    if (findings[number_at(&file->directives, fault->origin)].is_present)
      translation_error(translation, fault->origin, "%s", fault->text);
  return !translation->failed;
}

// A misplaced `begin` counts as in the procedure of the directive after it, and any other as in
// that of the one before.
static void guess_functions(Directives *directives) {
  Directive *items = directives->items;
  for (int i = 1; i < directives->count; i++)
    if (!items[i].function && items[i].verb != VERB_BEGIN)
      items[i].function = items[i - 1].function;
  for (int i = directives->count - 2; i >= 0; i--)
    items[i].function = items[i].function ? items[i].function : items[i + 1].function;
}

static void place(FortranFile *file, const Finding *findings) {
  VEC_EACH (directive, &file->directives) {
    const Finding *finding = &findings[directive - file->directives.items];
    if (!finding->is_present)
      *directive = (Directive){.verb = VERB_OFF, .is_ignored = true};
    else if (finding->is_misplaced)
      directive_ignore(&file->translation, directive, SCM_NO_STATEMENT);
    else if (directive->verb >= VERB_TILE && !finding->precedes_loop)
      directive_ignore(&file->translation, directive, SCM_NO_LOOP);
  }
  guess_functions(&file->directives);
}

static void check_operands(Translation *translation, const Directive *directive) {
  int array = directive->array ? directive->operands.items->first : 0;
  if (directive->array && !directive->array_rank)
    translation_error(translation, array, "'%s' is not an array", directive->array);
  else if (directive->array && directive->array_rank != directive->begin->array_rank)
    translation_error(translation, array, SCM_OTHER_ARRAY, directive->array);
  else if (directive->verb != VERB_BEGIN || directive_check_rank(translation, directive))
    directive_check_figures(translation, directive);
}

const char *fortran_translate(FortranFile *file, Oracle oracle) {
  Translation *translation = &file->translation;
  Finding *findings = ARENA_ARRAY(&translation->arena, Finding, file->directive_count + 1);
  file->directives = directives_parse(translation);
  if (file->directive_count && !probe_parsed(file, oracle, findings))
    return NULL;
  place(file, findings);
  directives_match(translation, &file->directives);
  if (translation->failed)
    return NULL;
  VEC_EACH (directive, &file->directives)
    if (!directive->is_ignored)
      check_operands(translation, directive);
  return translation->failed ? NULL : write_markers(file, findings);
}

void fortran_print_messages(const FortranFile *file, FILE *out) {
  static const char *const severities[] = {
      [SEVERITY_ERROR] = "error", [SEVERITY_WARNING] = "warning", [SEVERITY_NOTE] = "note"};
  VEC_EACH (message, &file->translation.messages) {
    const Place *place = &file->places.items[message->origin];
    fprintf(out, "%s:%d:%d: %s: %s\n", place->file, place->line, place->column,
            severities[message->severity], message->text);
    source_print_caret(out, place->text, place->column);
  }
}
