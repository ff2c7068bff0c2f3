// The page's vocabulary.
#include "tools/pagelane/markup.h"
#include "tools/pagelane/report/sections.h"

#include <math.h>
#include <string.h>

void put(Page *page, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  for (; *format; format++) {
    bool is_marked = *format == '%';
    format += is_marked;
    if (!is_marked || *format == '%') {
      (void)fputc(*format, page->out);
    } else if (*format == 's') {
      markup_text(page->out, va_arg(arguments, const char *));
    } else if (*format == 'd') {
      (void)fprintf(page->out, "%d", va_arg(arguments, int));
    } else {
      (void)fprintf(page->out, "%.3f", va_arg(arguments, double));
      format += strcspn(format, "f");
    }
  }
  va_end(arguments);
}

static bool is_blank(const Texts *line) {
  VEC_EACH (cell, line)
    if (**cell)
      return false;
  return true;
}

// A label that starts with a space is a part of the one above.
static void put_line(Page *page, const Grid *grid, const Texts *line) {
  const char *tag = line == grid->lines.items ? "th" : "td";
  put(page, "<tr>");
  for (int i = 0; i < line->count; i++)
    put(page, "<%s class=\"%s\">%s</%s>", tag,
        !(grid->text_columns >> i & 1) ? "number"
        : *line->items[i] == ' '       ? "part"
                                       : "",
        line->items[i], tag);
  put(page, "</tr>\n");
}

void put_grid(Page *page, Grid grid) {
  if (!grid.lines.count)
    return;
  put(page, "<div class=\"scroll\"><table>\n");
  VEC_EACH (line, &grid.lines)
    if (!is_blank(line))
      put_line(page, &grid, line);
  put(page, "</table></div>\n");
}

void put_letter(Page *page, int index) {
  if (page->all->count > 1)
    put(page, "<b class=\"letter\">%s</b> ", report_letter(page->arena, index));
}

void put_report_heading(Page *page, int index) {
  const Report *report = &page->all->reports[index];
  if (page->all->count == 1)
    return;
  put(page, "<h3>");
  put_letter(page, index);
  put(page, "%s <span class=\"quiet\">on %s</span></h3>\n", basename(report->path),
      report->machine);
}

void put_badge(Page *page, const Row *row) {
  put(page, "<a class=\"badge c%d\" href=\"#nest-%d\">%d</a>", row_colour(row), row->number,
      row->number);
}

double percent_of(double part, double whole) { return 100 * fmin(share_of(part, whole), 1); }

int row_colour(const Row *row) { return row->number <= COLOURS ? row->number : 0; }

int array_colour(Page *page, const char *name) {
  if (!*name)
    return 0;
  if (!map_get_text(&page->array_colours, name))
    map_put_text(page->arena, &page->array_colours, name,
                 (void *)(uintptr_t)(page->array_colours.count % COLOURS + 1));
  return (int)(uintptr_t)map_get_text(&page->array_colours, name);
}

static void put_nest_name(Page *page, const Row *row) {
  put_badge(page, row);
  put(page, " <a href=\"#nest-%d\">%s</a> <span class=\"quiet\">%s</span>", row->number,
      nest_place(page->arena, row->first), nest_function(page->arena, row->first));
}

void open_row(Page *page, const Row *row) {
  put(page, "<div class=\"row\"><div class=\"label\">");
  if (row)
    put_nest_name(page, row);
  else
    put(page, "<b>Whole program</b>");
  put(page, "</div>");
}
