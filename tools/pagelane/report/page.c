// The frame of the page, and its summary.
#include "tools/pagelane/report/sections.h"

#include <string.h>

extern const char page_style[]; // style.css

static void put_key_figure(Page *page, const char *label, const char *value, const char *remark) {
  put(page, "<div><span>%s</span><strong>%s</strong><span>%s</span></div>\n", label, value, remark);
}

static void put_key_figures(Page *page, const Report *report) {
  Arena *arena = page->arena;
  const Costs *costs = &report->costs;
  const double *of = costs->of, chip = report_figure(report, "onchip.size");
  put(page, "<div class=\"keys\">\n");
  put_key_figure(page, "Time", seconds_text(arena, of[SECONDS]),
                 arena_format(arena, "%s cycles", count_text(arena, of[CYCLES])));
  put_key_figure(page, "Stalled", percent_text(arena, costs_stalls(costs), of[CYCLES]),
                 "waiting for memory");
  put_key_figure(page, "MFLOPS", rounded_text(arena, costs_mflops(costs)),
                 arena_format(arena, "%s flops", count_text(arena, of[FLOPS])));
  put_key_figure(page, "Off-chip traffic", bytes_text(arena, of[OFFCHIP_BYTES]),
                 arena_format(arena, "%s cache misses", count_text(arena, of[CACHE_MISSES])));
  if (chip > 0)
    put_key_figure(page, "On chip at most", bytes_text(arena, of[ONCHIP_PEAK]),
                   arena_format(arena, "of %s", bytes_text(arena, chip)));
  if (of[VECTOR_CYCLES] > 0)
    put_key_figure(
        page, "Vector unit busy", percent_text(arena, of[VECTOR_CYCLES], of[CYCLES]),
        arena_format(arena, "mean length %s", rounded_text(arena, of[MEAN_VECTOR_LENGTH])));
  put(page, "</div>\n");
}

static void put_summary(Page *page) {
  const Comparison *all = page->all;
  if (all->count == 1)
    put_key_figures(page, all->reports);
  for (int i = 1; i < all->count; i++)
    put(page, "<p class=\"verdict\">%s.</p>\n", verdict_text(all, i));
  put(page, "<div class=\"columns\"><div><h3>Counts</h3>\n");
  put_grid(page, grid_of_costs(all, NULL));
  put(page, "</div><div>\n");
  Grid differences = grid_of_figures(all, true), figures = grid_of_figures(all, false);
  if (differences.lines.count) {
    put(page, "<h3>Where the machines differ</h3>\n");
    put_grid(page, differences);
  }
  if (figures.lines.count) {
    put(page, "<details %s><summary><h3>All figures of the machine%s</h3></summary>\n",
        differences.lines.count ? "" : "open", all->count > 1 ? "s" : "");
    put_grid(page, figures);
    put(page,
        "<p class=\"quiet\">Sizes are in bytes, times in cycles, and the clock in hertz.%s</p>"
        "</details>\n",
        report_figure(all->reports, "network.bandwidth") > 0
            ? " The network's figures are in seconds, and bytes a second."
            : "");
  }
  put(page, "</div></div>\n");
}

static void put_gains(Page *page) {
  put(page,
      "<p class=\"lead\">The unit takes over the share V of a scalar run's time and does that "
      "work α times as fast. So the program gains E = 1 / (1 − V + V/α), and the unit is busy "
      "for the share β of its time.</p>\n");
  put_grid(page, grid_of_gains(page->all, NULL));
  EACH_REPORT (i, page)
    if (page->all->scalar_twins[i] >= 0)
      return;
  put(page,
      "<p class=\"quiet\">Estimates come from the run itself. To measure the same figures, "
      "compare with a report of the program compiled with <code>--vectorize=off</code>.</p>\n");
}

static bool always(const Comparison *all) { return all->count; }
static bool has_nests(const Comparison *all) { return all->rows.count; }

static bool has_chip(const Comparison *all) {
  for (const Report *report = all->reports; report < all->reports + all->count; report++)
    if (report->costs.of[ONCHIP_PEAK] > 0 || report_figure(report, "onchip.size") > 0)
      return true;
  return false;
}

typedef struct Section {
  const char *id, *title;
  bool (*is_wanted)(const Comparison *all);
  void (*put)(Page *page);
} Section;

static const Section sections[] = {
    {"summary", "Summary", always, put_summary},
    {"stalls", "Where time goes", always, put_stalls},
    {"vectors", "Vector unit", comparison_uses_vectors, put_gains},
    {"timeline", "Timeline", always, put_timelines},
    {"chip", "On-chip space", has_chip, put_chip_maps},
    {"roofline", "Roofline", always, put_rooflines},
    {"nests", "Nests", has_nests, put_cards},
    {"source", "Source", has_nests, put_sources},
};

static void put_title(Page *page) {
  EACH_REPORT (i, page)
    put(page, "%s%s", i ? i > 1 ? ", " : " against " : "", basename(page->all->reports[i].path));
}

static void put_header(Page *page) {
  put(page, "<header><p class=\"product\">Pagelane report</p><h1>");
  put_title(page);
  put(page, "</h1>\n");
  EACH_REPORT (i, page) {
    const Report *report = &page->all->reports[i];
    put(page, "<p>");
    put_letter(page, i);
    put(page, "%s on <b>%s</b><span class=\"quiet\">%s%s</span></p>\n", report->path,
        report->machine, *report->description ? " · " : "", report->description);
  }
  put(page, "</header>\n<nav>");
  for (const Section *section = sections; section < sections + COUNT_OF(sections); section++)
    if (section->is_wanted(page->all))
      put(page, "<a href=\"#%s\">%s</a>", section->id, section->title);
  put(page, "</nav>\n");
}

void page_write(FILE *out, const Comparison *all, Listings listings) {
  Page page = {out, all->arena, all, .listings = listings};
  put(&page, "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
             "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
             "<meta http-equiv=\"Content-Security-Policy\" "
             "content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\n"
             "<link rel=\"icon\" href=\"data:,\"><title>");
  put_title(&page);
  (void)fprintf(out, " - Pagelane</title>\n<style>\n%s</style></head><body class=\"%s\">\n",
                page_style, all->count > 2 ? "many" : "");
  put_header(&page);
  put(&page, "<main>\n");
  for (const Section *section = sections; section < sections + COUNT_OF(sections); section++)
    if (section->is_wanted(all)) {
      put(&page, "<section id=\"%s\"><h2>%s</h2>\n", section->id, section->title);
      section->put(&page);
      put(&page, "</section>\n");
    }
  put(&page, "</main></body></html>\n");
}
