// Each line is an option, and its value is also a range of a sweep. A refusal has a cause, and a
// value is one cell of a CSV file, which no spreadsheet takes for a formula.
#include "config/machine.h"
#include "test/fuzz/fuzz.h"
#include "tools/pagelane/csv.h"
#include "tools/pagelane/range.h"

static void check_cell(const char *text) {
  char *cell;
  size_t size;
  Csv csv = {open_memstream(&cell, &size)};
  csv_text(&csv, text);
  fclose(csv.out);
  bool is_quoted = false;
  for (const char *at = cell; *at; at++) {
    is_quoted ^= *at == '"';
    assert(is_quoted || !strchr(",\r\n", *at));
  }
  assert(!is_quoted && !strspn(cell + (*cell == '"'), "=+-@"));
  free(cell);
}

static void check_range(Arena *arena, const char *text) {
  Range range;
  ConfigError error = {""};
  if (range_parse(arena, text, &range, &error))
    check_cell(VEC_LAST(&range).text);
  else
    assert(*error.text);
}

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  Arena arena = {0};
  Options options = {0};
  for (char *rest = arena_copy_text(&arena, data, size), *line; (line = strsep(&rest, "\n"));) {
    ConfigError error = {""};
    Options next = options;
    if (options_set(&next, line, &error))
      options = next;
    else
      assert(*error.text);
    check_cell(line);
    if (strchr(line, '='))
      check_range(&arena, strrchr(line, '=') + 1);
  }
  Machine machine;
  ConfigError error = {""};
  if (!machine_is_file(&options) && !machine_load(&machine, &options, &error))
    assert(*error.text);
  arena_free(&arena);
  return 0;
}
