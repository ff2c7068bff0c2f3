// A card for each nest: its code, its counts, and for each report its arrays, tiles and remarks.
#include "tools/pagelane/report/sections.h"

#include <string.h>

enum { OPEN_CARDS = 3 };

typedef struct Holding {
  int count;
  double bytes;
} Holding;

// What each array has on chip, by name.
static Map holdings_of(Arena *arena, const Nest *nest) {
  Map holdings = {0};
  VEC_EACH (buffer, &nest->costs.buffers) {
    Holding *holding = map_get_text(&holdings, buffer->array);
    if (!holding)
      map_put_text(arena, &holdings, buffer->array, holding = ARENA_NEW(arena, Holding));
    holding->count++;
    holding->bytes += buffer->bytes;
  }
  return holdings;
}

static void put_array(Page *page, const Array *array, const Holding *holding, bool has_chip) {
  put(page, "<tr><td><code>%s</code></td><td>", array->name);
  VEC_EACH (class, &array->classes)
    put(page, "%s%s", class > array->classes.items ? "; " : "", *class);
  put(page, "%s</td>", array->classes.count ? "" : "-");
  if (holding)
    put(page, "<td><i class=\"swatch c%d\"></i>%s in %d buffer%s</td>",
        array_colour(page, array->name), bytes_text(page->arena, holding->bytes), holding->count,
        holding->count > 1 ? "s" : "");
  else if (has_chip)
    put(page, "<td>-</td>");
  put(page, "</tr>\n");
}

static void put_arrays(Page *page, const Nest *nest) {
  if (!nest->arrays.count)
    return;
  Map holdings = holdings_of(page->arena, nest);
  put(page, "<div class=\"scroll\"><table><tr><th>Array</th><th>Class</th>");
  if (holdings.count)
    put(page, "<th>On chip</th>");
  put(page, "</tr>\n");
  VEC_EACH (array, &nest->arrays)
    put_array(page, array, map_get_text(&holdings, array->name), holdings.count);
  put(page, "</table></div>\n");
}

static void put_tiles(Page *page, const Nest *nest) {
  if (nest->tiles.count)
    put(page, "<h4>Tiles</h4>\n");
  VEC_EACH (tiles, &nest->tiles) {
    put(page, "<p class=\"tiles\">");
    VEC_EACH (axis, &tiles->axes)
      put(page, "<span><code>%s</code> <b>%s</b> of %s</span> ", axis->loop,
          count_text(page->arena, axis->size), count_text(page->arena, axis->length));
    put(page, "<small class=\"quiet\">");
    if (strcmp(basename(tiles->place), nest_place(page->arena, nest)) != 0)
      put(page, "at %s ", basename(tiles->place));
    if (tiles->runs > 1)
      put(page, "in the largest of %s runs", count_text(page->arena, tiles->runs));
    put(page, "</small></p>\n");
  }
}

static void put_decisions(Page *page, int index, const Nest *nest, bool with_code) {
  put_report_heading(page, index);
  if (with_code)
    put_excerpt(page, nest);
  put_arrays(page, nest);
  put_tiles(page, nest);
  put_remarks(page, nest);
}

static void put_card_heading(Page *page, const Row *row) {
  Arena *arena = page->arena;
  put(page,
      "<summary><span class=\"badge c%d\">%d</span> <b>%s</b> <span class=\"quiet\">%s</span>"
      "<span class=\"times\">",
      row_colour(row), row->number, nest_place(arena, row->first),
      nest_function(arena, row->first));
  EACH_REPORT (i, page)
    if (row->nests[i]) {
      const double *of = row->nests[i]->costs.of;
      put(page, "<span>");
      put_letter(page, i);
      put(page, "%s <span class=\"quiet\">%s</span></span>", seconds_text(arena, of[SECONDS]),
          percent_text(arena, of[CYCLES], page->all->reports[i].costs.of[CYCLES]));
    }
  put(page, "</span></summary>\n");
}

static void put_card(Page *page, const Row *row) {
  bool shares_code = true;
  EACH_REPORT (i, page)
    shares_code &= !row->nests[i] || same_code(row->nests[i], row->first);
  // A link opens the card only if it leads to something inside.
  put(page, "<details class=\"card\" %s>", row->number <= OPEN_CARDS ? "open" : "");
  put_card_heading(page, row);
  put(page, "<div id=\"nest-%d\">", row->number);
  if (shares_code)
    put_excerpt(page, row->first);
  put(page, "<div class=\"columns\"><div>");
  EACH_REPORT (i, page)
    if (row->nests[i])
      put_decisions(page, i, row->nests[i], !shares_code);
  put(page, "</div><div>");
  put_grid(page, grid_of_costs(page->all, row));
  put_grid(page, grid_of_gains(page->all, row));
  put(page, "</div></div></div></details>\n");
}

void put_cards(Page *page) {
  VEC_EACH (row, &page->all->rows)
    put_card(page, *row);
}
