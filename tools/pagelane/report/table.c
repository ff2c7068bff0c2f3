// The tables on a terminal.
#include "tools/pagelane/report/grids.h"
#include "tools/pagelane/report/words.h"

#include <stdio.h>
#include <sys/param.h>

enum { MOST_COLUMNS = 2 * MOST_REPORTS + 2, WIDEST_COLUMN = 48, GAP = 2 };

// In characters.
static int width_of(const char *text) {
  int width = 0;
  for (; *text; text++)
    width += (*text & 0xC0) != 0x80;
  return width;
}

// Spaces wait for a cell to follow them, and a line without cells is left out.
static void print_line(Arena *arena, const Grid *grid, const Texts *line, const int *widths) {
  int spaces = 0;
  bool has_cells = false;
  for (int i = 0; i < line->count; i++) {
    int padding = MAX(widths[i] - width_of(line->items[i]), 0);
    bool is_text = grid->text_columns >> i & 1;
    spaces += is_text ? 0 : padding;
    if (*line->items[i]) {
      printf("%*s%s", spaces, "", terminal_text(arena, line->items[i]));
      spaces = 0;
      has_cells = true;
    }
    spaces += GAP + (is_text ? padding : 0);
  }
  if (has_cells)
    putchar('\n');
}

static void print_grid(Arena *arena, Grid grid) {
  int widths[MOST_COLUMNS] = {0};
  VEC_EACH (line, &grid.lines)
    for (int i = 0; i < line->count; i++)
      widths[i] = MAX(widths[i], MIN(width_of(line->items[i]), WIDEST_COLUMN));
  if (grid.lines.count)
    putchar('\n');
  VEC_EACH (line, &grid.lines)
    print_line(arena, &grid, line, widths);
}

void table_print(const Comparison *all) {
  for (int i = 0; i < all->count; i++) {
    if (all->count > 1)
      printf("%s: ", report_letter(all->arena, i));
    printf("%s, on %s\n", terminal_text(all->arena, all->reports[i].path),
           terminal_text(all->arena, all->reports[i].machine));
  }
  for (int i = 1; i < all->count; i++)
    printf("%s.\n", verdict_text(all, i));
  print_grid(all->arena, grid_of_figures(all, true));
  print_grid(all->arena, grid_of_costs(all, NULL));
  print_grid(all->arena, grid_of_gains(all, NULL));
  print_grid(all->arena, grid_of_nests(all));
}
