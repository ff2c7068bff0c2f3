// Source text: whole files with their nests and remarks in the margin, and excerpts for the cards.
#include "tools/pagelane/report/sections.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { EXCERPT_LINES = 30, EXCERPT_SPANS = 64, OPEN_REMARKS = 6, OPEN_LINES = 400 };

static void put_code(Page *page, const Listing *listing, int line) {
  put(page, "<a href=\"#line-%d-%d\">%d</a><code>%s</code></div>\n", listing->number, line, line,
      listing->lines.items[line - 1]);
}

// What was done comes first, and then what was not.
static const struct {
  const char *kind, *word;
} kinds[] = {
    {"passed", "done"}, {"warning", "warning"}, {"missed", "missed"}, {"analysis", "note"}};

static int kind_of(const Remark *remark) {
  int kind = 0;
  while (kind < COUNT_OF(kinds) - 1 && strcmp(kinds[kind].kind, remark->kind) != 0)
    kind++;
  return kind;
}

static void put_kind(Page *page, const Remark *remark) {
  put(page, "<b class=\"kind %s\">%s</b> ", kinds[kind_of(remark)].kind,
      kinds[kind_of(remark)].word);
}

static void put_remark(Page *page, const Nest *nest, const Remark *remark) {
  const Listing *listing = remark->source->listing;
  const char *place = arena_format(page->arena, "%s%s%d",
                                   remark->source == nest->source ? "" : basename(listing->file),
                                   remark->source == nest->source ? "line " : ":", remark->line);
  put(page, "<p class=\"remark\">");
  put_kind(page, remark);
  put(page, "<span>%s ", remark->text);
  if (remark->line && remark->line <= listing->lines.count)
    put(page, "<a href=\"#line-%d-%d\">%s</a>", listing->number, remark->line, place);
  else
    put(page, "<span class=\"quiet\">%s</span>", place);
  put(page, "</span></p>\n");
}

void put_remarks(Page *page, const Nest *nest) {
  int count = nest->remarks.count, shown = 0;
  bool folds = count > OPEN_REMARKS + 1;
  if (count)
    put(page, "<h4>Remarks</h4>\n");
  for (int kind = 0; kind < COUNT_OF(kinds); kind++)
    VEC_EACH (remark, &nest->remarks)
      if (kind_of(remark) == kind) {
        if (shown++ == OPEN_REMARKS && folds)
          put(page, "<details><summary>%d more</summary>\n", count - OPEN_REMARKS);
        put_remark(page, nest, remark);
      }
  if (folds)
    put(page, "</details>\n");
}

static int by_place(const void *left, const void *right) {
  const Span *a = left, *b = right;
  int order = a->source->listing->number - b->source->listing->number;
  return order ? order : a->first - b->first;
}

// In order, and joined where they touch. Gives their number.
static int merge_spans(const Nest *nest, Span *spans) {
  int count = MIN(nest->spans.count, EXCERPT_SPANS), kept = 0;
  for (int i = 0; i < count; i++)
    spans[i] = nest->spans.items[i];
  qsort(spans, count, sizeof *spans, by_place);
  for (int i = 0; i < count; i++)
    if (kept && spans[kept - 1].source->listing == spans[i].source->listing &&
        spans[i].first <= spans[kept - 1].last + 1)
      spans[kept - 1].last = MAX(spans[kept - 1].last, spans[i].last);
    else
      spans[kept++] = spans[i];
  return kept;
}

bool same_code(const Nest *a, const Nest *b) {
  return a->source && b->source && a->source->listing == b->source->listing;
}

// A page stays small even if many nests share one long line.
static bool is_quotable(const char *line) {
  enum { LONGEST_LINE = 1000 };
  return strnlen(line, LONGEST_LINE) < LONGEST_LINE;
}

static void put_span(Page *page, const Nest *nest, const Span *span, int *room) {
  const Listing *listing = span->source->listing;
  int line = MAX(span->first, 1), last = MIN(span->last, listing->lines.count);
  if (line > last)
    return;
  put(page, "<div class=\"code\"><div>\n");
  if (span->source != nest->source)
    put(page, "<p class=\"quiet\">%s</p>", listing->file);
  for (; line <= last && *room > 0 && is_quotable(listing->lines.items[line - 1]);
       line++, --*room) {
    put(page, "<div class=\"line\">");
    put_code(page, listing, line);
  }
  if (line <= last)
    put(page, "<p><a href=\"#line-%d-%d\">Lines %d to %d</a></p>", listing->number, line, line,
        last);
  put(page, "</div></div>\n");
}

void put_excerpt(Page *page, const Nest *nest) {
  Span spans[EXCERPT_SPANS];
  int count = merge_spans(nest, spans), room = EXCERPT_LINES;
  if (nest->source && nest->source->listing->note)
    put(page,
        "<p class=\"note\">The source has changed or cannot be read; <a href=\"#file-%d\">see "
        "below</a>.</p>\n",
        nest->source->listing->number);
  for (int i = 0; i < count; i++)
    put_span(page, nest, &spans[i], &room);
}

// A remark in the margin, or with `row` the start of a nest.
typedef struct Mark {
  int line, order;
  const Row *row;
  const Remark *remark;
  uint32_t reports; // a bit for each that has the remark
} Mark;
typedef VEC(Mark *) Marks;

typedef struct Margin {
  Marks marks;
  Map known; // remarks and nests, each by a text
  uint32_t reports;
} Margin;

static void add_mark(Page *page, Margin *margin, int index, Mark mark) {
  const char *key = mark.row ? arena_format(page->arena, "%d nest %d", mark.line, mark.row->number)
                             : arena_format(page->arena, "%d: %s", mark.line, mark.remark->text);
  Mark *known = map_get_text(&margin->known, key);
  if (!known) {
    known = ARENA_NEW(page->arena, Mark);
    *known = mark;
    known->order = margin->marks.count;
    map_put_text(page->arena, &margin->known, key, known);
    VEC_PUSH(page->arena, &margin->marks, known);
  }
  known->reports |= 1U << index;
}

// One for each listing, by its number.
static Margin *find_margins(Page *page) {
  Margin *margins = ARENA_ARRAY(page->arena, Margin, page->listings.count + 1);
  EACH_REPORT (i, page) {
    const Report *report = &page->all->reports[i];
    VEC_EACH (nest, &report->nests)
      if (nest->source)
        add_mark(page, &margins[nest->source->listing->number], i,
                 (Mark){nest->line, .row = nest->row});
    VEC_EACH (source, &report->sources) {
      Margin *margin = &margins[source->listing->number];
      margin->reports |= 1U << i;
      VEC_EACH (remark, &source->remarks)
        add_mark(page, margin, i, (Mark){remark->line, .remark = remark});
    }
  }
  return margins;
}

static int by_line(const void *left, const void *right) {
  const Mark *a = *(Mark *const *)left, *b = *(Mark *const *)right;
  return a->line != b->line ? a->line - b->line : a->order - b->order;
}

static void put_letters(Page *page, uint32_t reports) {
  EACH_REPORT (i, page)
    if (reports >> i & 1)
      put_letter(page, i);
}

static void put_margin_remarks(Page *page, const Margin *margin, int first, int end) {
  int count = 0;
  for (int i = first; i < end; i++)
    count += !margin->marks.items[i]->row;
  if (!count)
    return;
  bool is_few = count <= OPEN_REMARKS;
  put(page, "<details class=\"aside %s\" %s><summary>%d remarks</summary>", is_few ? "few" : "",
      is_few ? "open" : "", count);
  for (int i = first; i < end; i++) {
    const Mark *mark = margin->marks.items[i];
    if (mark->row)
      continue;
    put(page, "<p class=\"remark\">");
    put_kind(page, mark->remark);
    put(page, "<span>%s ", mark->remark->text);
    put_letters(page, mark->reports == margin->reports ? 0 : mark->reports);
    put(page, "</span></p>\n");
  }
  put(page, "</details>\n");
}

static void put_lines(Page *page, const Listing *listing, Margin *margin) {
  Marks *marks = &margin->marks;
  if (marks->count)
    qsort((void *)marks->items, marks->count, sizeof *marks->items, by_line);
  put(page, "<div class=\"code whole\"><div>\n");
  for (int line = 1, first = 0, end = 0; line <= listing->lines.count; line++, first = end) {
    put(page, "<div class=\"line\" id=\"line-%d-%d\"><span>", listing->number, line);
    for (; end < marks->count && marks->items[end]->line <= line; end++)
      if (marks->items[end]->row && marks->items[end]->line == line)
        put_badge(page, marks->items[end]->row);
    put(page, "</span>");
    put_code(page, listing, line);
    put_margin_remarks(page, margin, first, end);
  }
  put(page, "</div></div>\n");
}

static void put_listing(Page *page, const Listing *listing, Margin *margin, bool is_open) {
  put(page, "<details class=\"card\" %s><summary>", is_open || listing->note ? "open" : "");
  put_letters(page, margin->reports);
  put(page, "<b>%s</b></summary><div id=\"file-%d\">\n", listing->file, listing->number);
  if (listing->note)
    put(page, "<p class=\"note\">No listing: %s.</p>\n", listing->note);
  else
    put_lines(page, listing, margin);
  put(page, "</div></details>\n");
}

void put_sources(Page *page) {
  Margin *margins = find_margins(page);
  const Source *hottest = page->all->rows.items[0]->first->source;
  EACH_REPORT (i, page)
    if (page->all->reports[i].nests.count && !page->all->reports[i].sources.count)
      put(page,
          "<p class=\"note\">No listing for %s, which does not record what text was compiled. "
          "Compile and run the program again.</p>\n",
          page->all->reports[i].path);
  if (hottest)
    put_listing(page, hottest->listing, &margins[hottest->listing->number],
                hottest->listing->lines.count <= OPEN_LINES);
  VEC_EACH (listing, &page->listings)
    if (!hottest || *listing != hottest->listing)
      put_listing(page, *listing, &margins[(*listing)->number], false);
}
