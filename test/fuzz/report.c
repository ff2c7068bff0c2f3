// A report is refused, or gives a table and a whole page, alone and beside another. No text of the
// report's becomes a tag.
#include "test/fuzz/fuzz.h"
#include "tools/pagelane/commands.h"
#include "tools/pagelane/report/grids.h"
#include "tools/pagelane/report/page.h"

#include <jansson.h>

#define TAG "<q>"

// In place of main.c's.
int fail(int status, const char *format, ...) {
  assert(*format);
  return status;
}

static json_t *changed(json_t *value, unsigned *seed) {
  static const double numbers[] = {0, 1, 2, 3, 20, 0.5, 1e-300, 5e-324, 1e6, 2147483646, 1e19};
  static const char *const texts[] = {"", TAG, ("\"'" TAG), "\x1b[2J", "a: b", "頁\n\t"};
  if (json_is_number(value))
    return json_real(numbers[rand_r(seed) % COUNT_OF(numbers)]);
  if (json_is_string(value))
    return json_sprintf("%s%s", rand_r(seed) % 2 ? json_string_value(value) : "",
                        texts[rand_r(seed) % COUNT_OF(texts)]);
  return json_is_array(value) ? json_array() : json_integer(0);
}

// Most changes to bytes give no JSON, so these are changes to about one value in `odds`.
static void change_values(json_t *holder, int odds, unsigned *seed) {
  const char *key;
  size_t index;
  json_t *value;
  json_object_foreach(holder, key, value) {
    if (rand_r(seed) % odds)
      change_values(value, odds, seed);
    else
      json_object_set_new(holder, key, changed(value, seed));
  }
  json_array_foreach(holder, index, value) {
    if (rand_r(seed) % odds)
      change_values(value, odds, seed);
    else if (rand_r(seed) % 2)
      json_array_set_new(holder, index, changed(value, seed));
    else if (json_is_object(value))
      json_array_insert_new(holder, index++, json_deep_copy(value));
  }
}

size_t LLVMFuzzerCustomMutator(char *data, size_t size, size_t most, unsigned seed) {
  json_t *report = seed % 4 ? json_loadb(data, size, 0, NULL) : NULL;
  if (!report)
    return LLVMFuzzerMutate(data, size, most);
  change_values(report, 50 + rand_r(&seed) % 200, &seed);
  size = json_dumpb(report, data, most, JSON_COMPACT);
  json_decref(report);
  return size < most ? size : most;
}

static void show(Arena *arena, int count) {
  static const char *const paths[] = {"input.json", "other.json"};
  Comparison all = {arena, .count = count};
  for (int i = 0; i < count; i++) {
    if (!report_read(arena, paths[i], &all.reports[i]))
      return;
    VEC_EACH (source, &all.reports[i].sources)
      source->path = "program.c";
  }
  comparison_match(&all);
  table_print(&all);
  char *page;
  size_t size;
  FILE *out = open_memstream(&page, &size);
  page_write(out, &all, listings_find(&all, NULL));
  fclose(out);
  assert(strstr(page, "</html>\n") && !strstr(page, TAG) && !strchr(page, '\x1b'));
  free(page);
}

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  Arena arena = {0};
  save("input.json", data, size);
  show(&arena, 1 + size % 2);
  arena_free(&arena);
  return 0;
}
