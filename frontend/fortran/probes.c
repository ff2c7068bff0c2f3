// Each directive is replaced by statements that test it, one to a line. A line that flang rejects
// tells what is wrong, and the tree of a file that it accepts has the operands' values.
//
//   !$scm load (x, i, 2 * n)   =>   call pagelane_place(7)          impure
//                                   call pagelane_any(2 * n)        any expression
//                                   call pagelane_integer(2 * n)    folded in the tree
//                                   do concurrent (...); call pagelane_any(2 * n); end do
#include "frontend/fortran/probes.h"

#include "frontend/fortran/copy.h"

#include <stdlib.h>
#include <string.h>

static const char probe_file[] = "pagelane-probe";

typedef struct Test {
  int token;
  const char *fault; // NULL if flang's own words will do
} Test;

typedef struct Prober {
  FortranFile *file;
  Oracle oracle;
  Finding *findings;
  VEC(Test) tests; // by line
  int first, end;  // the directives that are tried for their place alone
} Prober;

static void write_test(Copy *copy, Prober *p, Test test, const char *statement) {
  VEC_PUSH(copy->arena, &p->tests, test);
  copy_statement(copy, (Place){probe_file, .line = p->tests.count, .column = 1}, "%s", statement);
}

#define TEST(token, fault, ...)                                                                    \
  write_test(copy, p, (Test){token, fault}, arena_format(copy->arena, __VA_ARGS__))

// The extents are asked for once the rank is known.
static void write_array_tests(Copy *copy, Prober *p, const Directive *directive) {
  const char *array = copy_operand(copy, directive, 0);
  int token = directive->operands.items->first;
  TEST(token, NULL, CALL "pagelane_integer(pagelane_rank(%s))", array);
  TEST(token, NULL, CALL "pagelane_integer(pagelane_storage_size(%s) / 8)", array);
  for (int dimension = 1; dimension < directive->array_rank; dimension++)
    TEST(token, NULL, CALL "pagelane_integer(pagelane_size(%s, %d, 8))", array, dimension);
}

static void write_operand_tests(Copy *copy, Prober *p, const Directive *directive) {
  for (int i = 0; i < directive->operands.count; i++) {
    const char *operand = copy_operand(copy, directive, i);
    int token = directive->operands.items[i].first;
    TEST(token, NULL, CALL "pagelane_any(%s)", operand);
    if (i || !directive->array)
      TEST(token, SCM_NO_INTEGER, CALL "pagelane_integer(%s)", operand);
    TEST(token, SCM_SIDE_EFFECT,
         "dO cOnCuRrEnT (iNtEgEr :: pagelane_once = 1:1); " CALL "pagelane_any(%s); eNddO",
         operand);
  }
  if (directive->array)
    write_array_tests(copy, p, directive);
}

static void write_probe(Copy *copy, const Piece *piece, void *data) {
  Prober *p = data;
  if (piece->kind != PIECE_DIRECTIVE || p->findings[piece->directive].is_misplaced)
    return;
  const Directive *directive = &p->file->directives.items[piece->directive];
  int word = directive->first + 1;
  TEST(word, NULL, OPEN_MARKERS);
  TEST(word, "a directive cannot stand in a pure procedure or a 'do concurrent'",
       CALL "pagelane_place(%d_8)", piece->directive);
  if (!p->findings[piece->directive].is_malformed)
    write_operand_tests(copy, p, directive);
  TEST(word, NULL, CLOSE_BLOCK);
}

static Answer ask_all(Prober *p) {
  p->tests.count = 0;
  return p->oracle.ask(p->oracle.data, copy_write(p->file, write_probe, p));
}

static void write_bare_probe(Copy *copy, const Piece *piece, void *data) {
  const Prober *p = data;
  if (piece->kind == PIECE_DIRECTIVE && piece->directive >= p->first && piece->directive < p->end)
    copy_append(copy, OPEN_BLOCK "; " CLOSE_BLOCK "\n");
}

static bool can_all_stand(Prober *p, int first, int end) {
  p->first = first, p->end = end;
  return p->oracle.ask(p->oracle.data, copy_write(p->file, write_bare_probe, p)).compiles;
}

// Only flang knows all the places where no statement can stand.
static bool find_misplaced(Prober *p, int first, int end) {
  if (can_all_stand(p, first, end))
    return false;
  if (end - first == 1) {
    p->findings[first].is_misplaced = p->findings[first].is_present = true;
    return true;
  }
  bool is_early = find_misplaced(p, first, (first + end) / 2);
  return find_misplaced(p, (first + end) / 2, end) || is_early;
}

// The first test that fails for each token says why.
static void report_faults(Prober *p, const char *messages) {
  static const char mark[] = ": error: ";
  Translation *translation = &p->file->translation;
  int reported = -1;
  for (const char *at = messages; (at = strstr(at, probe_file));) {
    char *end;
    at += strlen(probe_file);
    long line = *at == ':' ? strtol(at + 1, &end, 10) : 0;
    if (line < 1 || line > p->tests.count)
      continue;
    const Test *test = &p->tests.items[line - 1];
    const char *words = end + strspn(end + 1, "0123456789") + 1;
    if (strncmp(words, mark, strlen(mark)) != 0 || test->token == reported)
      continue;
    reported = test->token;
    words += strlen(mark);
    // What follows a line that cannot be parsed may be rejected for that alone.
    if (strstr(messages, "Could not parse")) {
      translation_error(translation, test->token, "expected an expression");
      return;
    }
    if (test->fault)
      translation_error(translation, test->token, "%s", test->fault);
    else
      translation_error(translation, test->token, "%.*s", (int)strcspn(words, "\n"), words);
  }
  if (reported < 0)
    translation_error(translation, 0, "flang rejects the directives of this file:\n%s", messages);
}

// Only a stride can contradict them.
static bool needs_extents(const Directives *directives) {
  VEC_EACH (begin, directives)
    for (int i = 1;
         begin->verb == VERB_BEGIN && begin->array_rank > 1 && i <= directive_rank(begin); i++)
      if (begin->operands.items[directive_rank(begin) + i].value)
        return true;
  return false;
}

bool probe_directives(FortranFile *file, Oracle oracle, Finding *findings) {
  Prober p = {file, oracle, .findings = findings};
  Answer answer = ask_all(&p);
  if (!answer.compiles && !can_all_stand(&p, 0, 0))
    return false;
  if (!answer.compiles && find_misplaced(&p, 0, file->directives.count))
    answer = ask_all(&p);
  if (answer.compiles)
    read_outline(file, answer.tree, findings);
  if (answer.compiles && needs_extents(&file->directives) && (answer = ask_all(&p)).compiles)
    read_outline(file, answer.tree, findings);
  if (!answer.compiles)
    report_faults(&p, answer.messages);
  return answer.compiles;
}
