// The chip as a bar of pages, with the buffers that lay in it when it was fullest.
#include "tools/pagelane/report/sections.h"

#include <string.h>

enum { MOST_PAGE_MARKS = 64 };

static void put_buffer(Page *page, const Buffer *buffer, double size) {
  const char *name = *buffer->array ? buffer->array : "unnamed";
  put(page,
      "<i class=\"c%d\" style=\"left:%.3f%%;width:%.3f%%\" title=\"%s: %s bytes at %s, from %s\">"
      "<b>%s<span> %s</span></b></i>",
      array_colour(page, buffer->array), percent_of(buffer->offset, size),
      percent_of(buffer->bytes, size), name, count_text(page->arena, buffer->bytes),
      count_text(page->arena, buffer->offset), buffer->place, name,
      bytes_text(page->arena, buffer->bytes));
}

static bool buffers_alike(const Buffer *a, const Buffer *b) {
  return a->bytes == b->bytes && !strcmp(a->array, b->array) && !strcmp(a->place, b->place);
}

// Neighbours of one array are named once.
static void put_key(Page *page, const Costs *costs) {
  double mapped = 0;
  put(page, "<p class=\"legend\">");
  for (int first = 0, end = 0; first < costs->buffers.count; first = end) {
    const Buffer *buffer = &costs->buffers.items[first];
    for (; end < costs->buffers.count && buffers_alike(buffer, &costs->buffers.items[end]); end++)
      mapped += buffer->bytes;
    put(page, "<span><i class=\"swatch c%d\"></i>%s <span class=\"quiet\">%s%s</span></span>",
        array_colour(page, buffer->array), *buffer->array ? buffer->array : buffer->place,
        end - first > 1 ? arena_format(page->arena, "%d × ", end - first) : "",
        bytes_text(page->arena, buffer->bytes));
  }
  if (mapped < costs->of[ONCHIP_PEAK])
    put(page, "<span>%s more in buffers that are not drawn</span>",
        bytes_text(page->arena, costs->of[ONCHIP_PEAK] - mapped));
  put(page, "</p>");
}

static void put_map(Page *page, const Report *report, const Row *row, const Costs *costs) {
  double size = report_figure(report, "onchip.size"), step = report_figure(report, "onchip.page");
  open_row(page, row);
  put(page, "<div><div class=\"run\"><div class=\"strip chip\" style=\"--page:%.3f%%\">",
      step * MOST_PAGE_MARKS >= size ? percent_of(step, size) : 100);
  VEC_EACH (buffer, &costs->buffers)
    put_buffer(page, buffer, size);
  put(page, "</div><span class=\"number\">%s</span><span class=\"number quiet\">%s</span></div>",
      bytes_text(page->arena, costs->of[ONCHIP_PEAK]),
      percent_text(page->arena, costs->of[ONCHIP_PEAK], size));
  put_key(page, costs);
  put(page, "</div></div>\n");
}

// The program's own map is shown only if no nest has it.
static void put_maps_of(Page *page, int index) {
  const Report *report = &page->all->reports[index];
  bool is_peak_shown = false;
  put(page, "<p class=\"quiet\">%s in pages of %s</p>\n",
      bytes_text(page->arena, report_figure(report, "onchip.size")),
      bytes_text(page->arena, report_figure(report, "onchip.page")));
  VEC_EACH (row, &page->all->rows) {
    const Costs *costs = comparison_costs(page->all, *row, index);
    if (costs && costs->buffers.count) {
      put_map(page, report, *row, costs);
      is_peak_shown |= costs->of[ONCHIP_PEAK] == report->costs.of[ONCHIP_PEAK];
    }
  }
  if (!is_peak_shown)
    put_map(page, report, NULL, &report->costs);
}

void put_chip_maps(Page *page) {
  put(page, "<p class=\"lead\">Each nest's buffers, when it had the most on chip. An array with "
            "several has one in use while the others move.</p>\n");
  EACH_REPORT (i, page) {
    const Report *report = &page->all->reports[i];
    put_report_heading(page, i);
    if (!report->figures.count)
      put(page, "<p class=\"note\">This report has no map.</p>\n");
    else if (report_figure(report, "onchip.size") == 0)
      put(page, "<p class=\"quiet\">This machine has no on-chip memory.</p>\n");
    else
      put_maps_of(page, i);
  }
}
