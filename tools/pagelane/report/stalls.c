// A bar for the program and for each nest, split into work, stalls and communication. All bars
// have one scale of seconds, since the machines' clocks may differ.
#include "tools/pagelane/report/sections.h"

#include <math.h>

enum { OPEN_ROWS = 10 };

static const struct {
  Field field;
  const char *style, *name, *meaning;
} parts[] = {
    {CPU_CYCLES, "work", "Processor", ""},
    {LATENCY_STALLS, "latency", "Latency stalls", "(more bandwidth would not help)"},
    {THROUGHPUT_STALLS, "throughput", "Throughput stalls", "(it would)"},
    {COMM_CYCLES, "messages", "Communication", ""},
};

static void put_bar(Page *page, const Costs *costs, double longest) {
  put(page, "<div class=\"trough\"><div class=\"bar\" style=\"width:%.3f%%\">",
      percent_of(costs->of[SECONDS], longest));
  for (int i = 0; i < COUNT_OF(parts); i++) {
    double cycles = costs->of[parts[i].field], whole = costs->of[CYCLES];
    const char *share = percent_text(page->arena, cycles, whole);
    if (cycles > 0)
      put(page, "<i class=\"%s\" style=\"width:%.3f%%\" title=\"%s: %s cycles, %s\"><b>%s</b></i>",
          parts[i].style, percent_of(cycles, whole), parts[i].name, count_text(page->arena, cycles),
          share, share);
  }
  put(page, "</div>");
  if (costs->of[VECTOR_CYCLES] > 0)
    put(page,
        "<div class=\"underbar unit\" style=\"width:%.3f%%\" title=\"Vector unit: %s "
        "cycles\"></div>",
        percent_of(costs->of[SECONDS] * share_of(costs->of[VECTOR_CYCLES], costs->of[CYCLES]),
                   longest),
        count_text(page->arena, costs->of[VECTOR_CYCLES]));
  put(page, "</div>");
}

static void put_run(Page *page, int index, const Costs *costs, double longest) {
  put(page, "<div class=\"run\">");
  put_letter(page, index);
  if (costs) {
    put_bar(page, costs, longest);
    put(page, "<span class=\"number\">%s</span><span class=\"number quiet\">%s</span>",
        seconds_text(page->arena, costs->of[SECONDS]),
        percent_text(page->arena, costs->of[CYCLES], page->all->reports[index].costs.of[CYCLES]));
  } else {
    put(page, "<span class=\"quiet\">no such nest</span>");
  }
  put(page, "</div>\n");
}

static void put_row(Page *page, const Row *row, double longest) {
  open_row(page, row);
  put(page, "<div>");
  EACH_REPORT (i, page)
    put_run(page, i, comparison_costs(page->all, row, i), longest);
  put(page, "</div></div>\n");
}

static void put_remainder(Page *page, double longest) {
  put(page, "<div class=\"row\"><div class=\"label quiet\">Outside the nests</div><div>");
  EACH_REPORT (i, page) {
    Costs rest = page->all->reports[i].costs;
    VEC_EACH (nest, &page->all->reports[i].nests)
      for (Field field = 0; field < FIELDS; field++)
        rest.of[field] = fmax(rest.of[field] - nest->costs.of[field], 0);
    rest.of[SECONDS] = rest.of[CYCLES] > 0 ? rest.of[SECONDS] : 0;
    put_run(page, i, &rest, longest);
  }
  put(page, "</div></div>\n");
}

void put_stalls(Page *page) {
  const Comparison *all = page->all;
  double longest = 0;
  EACH_REPORT (i, page)
    longest = fmax(longest, all->reports[i].costs.of[SECONDS]);
  put(page, "<p class=\"legend\">");
  for (int i = 0; i < COUNT_OF(parts); i++)
    if (parts[i].field != COMM_CYCLES || comparison_uses_nodes(all))
      put(page, "<span><i class=\"swatch %s\"></i>%s <span class=\"quiet\">%s</span></span>",
          parts[i].style, parts[i].name, parts[i].meaning);
  if (comparison_uses_vectors(all))
    put(page, "<span><i class=\"swatch unit\"></i>Vector unit busy meanwhile</span>");
  put(page, "</p>\n");
  put_row(page, NULL, longest);
  for (int i = 0; i < all->rows.count; i++) {
    if (i == OPEN_ROWS)
      put(page, "<details><summary>%d more</summary>\n", all->rows.count - OPEN_ROWS);
    put_row(page, all->rows.items[i], longest);
  }
  if (all->rows.count > OPEN_ROWS)
    put(page, "</details>\n");
  put_remainder(page, longest);
}
