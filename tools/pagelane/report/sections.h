// What the parts of the page share.
#ifndef PAGELANE_TOOLS_PAGELANE_REPORT_SECTIONS_H
#define PAGELANE_TOOLS_PAGELANE_REPORT_SECTIONS_H

#include "support/map.h"
#include "tools/pagelane/report/grids.h"
#include "tools/pagelane/report/page.h"
#include "tools/pagelane/report/words.h"

enum { COLOURS = 8 }; // the classes c1 to c8; c0 is grey

typedef struct Page {
  FILE *out;
  Arena *arena;
  const Comparison *all;
  Listings listings;
  Map array_colours; // by name
} Page;

#define EACH_REPORT(index, page) for (int index = 0; index < (page)->all->count; index++)

// html.c
// As printf with %s, %d and %.3f, but a string always stays text.
void put(Page *page, const char *format, ...) __attribute__((format(printf, 2, 3)));
void put_grid(Page *page, Grid grid);
// A report's letter, unless it is the only one.
void put_letter(Page *page, int index);
// A heading that names a report, unless it is the only one.
void put_report_heading(Page *page, int index);
// A nest's number, which links to its card.
void put_badge(Page *page, const Row *row);
// Starts a row with the name of its nest, or of the whole program if `row` is NULL.
void open_row(Page *page, const Row *row);
// The size of `part` in CSS's percentages.
double percent_of(double part, double whole);
int row_colour(const Row *row);
int array_colour(Page *page, const char *name);

// One file for each.
void put_stalls(Page *page);
void put_timelines(Page *page);
void put_chip_maps(Page *page);
void put_rooflines(Page *page);
void put_cards(Page *page);

// code.c
void put_sources(Page *page);
void put_excerpt(Page *page, const Nest *nest);
// Whether they would have the same excerpt.
bool same_code(const Nest *a, const Nest *b);
void put_remarks(Page *page, const Nest *nest);

#endif
