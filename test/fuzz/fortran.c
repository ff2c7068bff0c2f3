// A Fortran file, in both source forms, from its lines to the copy that flang would compile.
#include "frontend/fortran/fortran.h"
#include "test/fuzz/fuzz.h"

// In flang's place: accepts anything, and folds each operand to the number that it starts with.
static Answer accept(void *arena, const char *text) {
  static const char call[] = "cAlL pagelane_";
  char *tree;
  size_t size;
  FILE *out = open_memstream(&tree, &size);
  fputs("MainProgram\n| Block\n| | BlockConstruct\n| | | Block\n", out);
  for (const char *at = text; (at = strstr(at, "\"pagelane-probe\"\n"));) {
    at = strchr(at, '\n') + 1;
    if (strncmp(at, call, strlen(call)) != 0)
      continue;
    const char *name = at + strlen(call), *open = strchrnul(name, '(');
    fprintf(out, "| | | | CallStmt = 'CALL pagelane_%.*s(%lld_8)'\n", (int)(open - name), name,
            *open && open[1] == 'p' ? 1 : strtoll(open + !!*open, NULL, 10));
  }
  fputs("| | DoConstruct\n", out);
  fclose(out);
  Answer answer = {true, arena_copy_text(arena, tree, size), ""};
  free(tree);
  return answer;
}

static void translate_as(const char *path, bool is_fixed) {
  FortranFile file;
  Arena *arena = &file.translation.arena;
  fortran_scan(&file, path, &(Dialect){is_fixed, .columns = 72});
  fortran_preserve(&file);
  if (!fortran_translate(&file, (Oracle){accept, arena}))
    assert(file.translation.messages.count);
  VEC_EACH (message, &file.translation.messages)
    assert(*message->text && file.places.items[message->origin].line > 0);
  fortran_print_messages(&file, stdout);
  arena_free(arena);
}

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  // An include could name a file outside the folder.
  static const char *const escapes[] = {"\"/", "'/", "</", "../"};
  for (int i = 0; i < COUNT_OF(escapes); i++)
    if (memmem(data, size, escapes[i], strlen(escapes[i])))
      return -1;
  translate_as(save("input.f90", data, size), false);
  translate_as("input.f90", true);
  return 0;
}
