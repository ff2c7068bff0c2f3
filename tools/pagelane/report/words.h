// Numbers and names as the table and the page both write them.
#ifndef PAGELANE_TOOLS_PAGELANE_REPORT_WORDS_H
#define PAGELANE_TOOLS_PAGELANE_REPORT_WORDS_H

#include "tools/pagelane/report/comparison.h"

const char *count_text(Arena *arena, double count);     // 1,234,567
const char *rounded_text(Arena *arena, double value);   // 0.0123, 12.3 or 1,234
const char *bytes_text(Arena *arena, double bytes);     // 48 KiB
const char *seconds_text(Arena *arena, double seconds); // 9.72 ms
const char *percent_text(Arena *arena, double part, double whole);
const char *ratio_text(Arena *arena, double value, double base); // 1.34×, or "" without a base

// Without control characters, which a terminal would obey.
const char *terminal_text(Arena *arena, const char *text);

const char *report_letter(Arena *arena, int index);
const char *nest_place(Arena *arena, const Nest *nest); // without its folder
const char *nest_function(Arena *arena, const Nest *nest);
const char *tile_sizes_text(Arena *arena, const Tiles *tiles); // i 76 × j 52

// Such as "B is 3.4 times as fast as A".
const char *verdict_text(const Comparison *all, int index);

#endif
