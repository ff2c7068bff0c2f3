// `pagelane report`: reads reports, prints their table, and writes their page.
#include "support/draft.h"
#include "tools/pagelane/commands.h"
#include "tools/pagelane/report/grids.h"
#include "tools/pagelane/report/page.h"
#include "tools/pagelane/report/words.h"

#include <stdlib.h>
#include <string.h>

typedef struct Request {
  Texts reports;
  bool wants_page;
  const char *page, *sources; // NULL unless they are named
} Request;

static bool ends_with(const char *text, const char *ending) {
  size_t length = strlen(text);
  return length >= strlen(ending) && !strcasecmp(text + length - strlen(ending), ending);
}

static int read_request(Arena *arena, char **arguments, Request *request) {
  bool takes_options = true;
  for (const char *value; *arguments; arguments++)
    if (!takes_options || **arguments != '-') {
      VEC_PUSH(arena, &request->reports, *arguments);
    } else if (!strcmp(*arguments, "--")) {
      takes_options = false;
    } else if ((value = option_value(*arguments, "--sources="))) {
      request->sources = value;
    } else if ((value = option_value(*arguments, "--html=")) || !strcmp(*arguments, "--html")) {
      request->wants_page = true;
      request->page =
          !value && arguments[1] && ends_with(arguments[1], ".html") ? *++arguments : value;
    } else {
      return fail(EXIT_USAGE, "report takes --html[=FILE] and --sources=FOLDER, not '%s'",
                  *arguments);
    }
  if (!request->reports.count)
    return fail(EXIT_USAGE, "report needs a file, which `pagelane run --report=FILE` writes");
  if (request->reports.count > MOST_REPORTS)
    return fail(EXIT_USAGE, "report compares at most %d files, not %d", MOST_REPORTS,
                request->reports.count);
  return EXIT_SUCCESS;
}

static const char *stem(Arena *arena, const char *path) {
  return arena_copy_text(arena, path,
                         strlen(path) - (ends_with(path, ".json") ? strlen(".json") : 0));
}

// Beside the first report: a.html, a-vs-b.html, or a-vs-others.html.
static const char *page_name(Arena *arena, const Texts *reports) {
  const char *other = reports->count == 2 ? stem(arena, basename(reports->items[1])) : "others";
  return arena_format(arena, "%s%s%s.html", stem(arena, reports->items[0]),
                      reports->count > 1 ? "-vs-" : "", reports->count > 1 ? other : "");
}

static bool same_file(const char *left, const char *right) {
  struct stat a, b;
  return stat(left, &a) == 0 && stat(right, &b) == 0 && a.st_dev == b.st_dev &&
         a.st_ino == b.st_ino;
}

static bool is_input(const Comparison *all, const char *path) {
  bool found = false;
  for (const Report *report = all->reports; report < all->reports + all->count; report++) {
    found |= same_file(path, report->path);
    VEC_EACH (source, &report->sources)
      found |= same_file(path, source->path);
  }
  return found;
}

static int save_page(const Comparison *all, Listings listings, const char *path) {
  if (is_input(all, path))
    return fail(EXIT_USAGE, "the page would replace '%s', from which it is made", path);
  Draft draft;
  bool is_open = draft_open(&draft, path);
  if (is_open)
    page_write(draft.out, all, listings);
  if (!is_open || !draft_commit(&draft))
    return fail(EXIT_FAILURE, "cannot write '%s': %m", path);
  table_print(all);
  printf("\nWrote %s\n", path);
  return EXIT_SUCCESS;
}

static int make_page(Comparison *all, const Request *request) {
  Listings listings = listings_find(all, request->sources);
  VEC_EACH (listing, &listings)
    if ((*listing)->note)
      (void)fprintf(stderr, "pagelane: note: no listing: %s\n",
                    terminal_text(all->arena, (*listing)->note));
  const char *path = request->page ? request->page : page_name(all->arena, &request->reports);
  if (strcmp(path, "-") != 0)
    return save_page(all, listings, path);
  page_write(stdout, all, listings);
  return EXIT_SUCCESS;
}

static int run(Arena *arena, char **arguments) {
  Request request = {0};
  int status = read_request(arena, arguments, &request);
  if (status != EXIT_SUCCESS)
    return status;
  Comparison all = {arena, .count = request.reports.count};
  for (int i = 0; i < all.count; i++)
    if (!report_read(arena, request.reports.items[i], &all.reports[i]))
      return EXIT_FAILURE;
  comparison_match(&all);
  if (request.wants_page)
    return make_page(&all, &request);
  table_print(&all);
  return EXIT_SUCCESS;
}

int command_report(char **arguments) {
  Arena arena = {0};
  int status = run(&arena, arguments);
  arena_free(&arena);
  return status;
}
