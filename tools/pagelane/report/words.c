// Figures are rounded to three digits, and counts are exact.
#include "tools/pagelane/report/words.h"

#include <math.h>
#include <string.h>

const char *count_text(Arena *arena, double count) {
  const char *digits = arena_format(arena, "%.0f", fabs(count));
  size_t length = strlen(digits);
  char *text = arena_alloc(arena, 2 * length + 2), *end = stpcpy(text, count <= -1 ? "-" : "");
  for (size_t i = 0; i < length; i++) {
    if (i && (length - i) % 3 == 0)
      *end++ = ',';
    *end++ = digits[i];
  }
  return text;
}

const char *rounded_text(Arena *arena, double value) {
  if (fabs(value) >= 1e15 || fabs(value) < 99.95)
    return arena_format(arena, "%.3g", value);
  return count_text(arena, value);
}

const char *bytes_text(Arena *arena, double bytes) {
  static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
  int unit = 0;
  for (; bytes >= 1024 && unit < COUNT_OF(units) - 1; unit++)
    bytes /= 1024;
  return arena_format(arena, "%s %s", rounded_text(arena, bytes), units[unit]);
}

const char *seconds_text(Arena *arena, double seconds) {
  static const char *const units[] = {"s", "ms", "µs", "ns"};
  int unit = 0;
  for (; seconds > 0 && seconds < 0.9995 && unit < COUNT_OF(units) - 1; unit++)
    seconds *= 1000;
  return arena_format(arena, "%s %s", rounded_text(arena, seconds), units[unit]);
}

const char *percent_text(Arena *arena, double part, double whole) {
  return arena_format(arena, "%.1f%%", 100 * share_of(part, whole));
}

const char *ratio_text(Arena *arena, double value, double base) {
  double ratio = share_of(value, base);
  if (base <= 0)
    return "";
  if (ratio > 0 && ratio < 0.005)
    return "<0.01×";
  return ratio < 10 ? arena_format(arena, "%.2f×", ratio)
                    : arena_format(arena, "%s×", rounded_text(arena, ratio));
}

const char *terminal_text(Arena *arena, const char *text) {
  char *plain = arena_alloc(arena, strlen(text) + 1), *end = plain;
  for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
    bool is_long_control = *c == 0xC2 && c[1] >= 0x80 && c[1] < 0xA0;
    *end++ = (char)(*c < ' ' || *c == 0x7F || is_long_control ? '?' : *c);
    c += is_long_control;
  }
  return plain;
}

const char *report_letter(Arena *arena, int index) {
  return arena_format(arena, "%c", 'A' + index);
}

const char *nest_place(Arena *arena, const Nest *nest) {
  return nest->line ? arena_format(arena, "%s:%d", basename(nest->file), nest->line)
                    : basename(nest->file);
}

// The compiler names the pieces of `f` as "f.kernel" and the like.
const char *nest_function(Arena *arena, const Nest *nest) {
  size_t length = strcspn(nest->function, ".");
  return strncmp(nest->function, "__", 2) ? arena_copy_text(arena, nest->function, length) : "";
}

const char *tile_sizes_text(Arena *arena, const Tiles *tiles) {
  enum { MOST_AXES = 8 };
  const char *text = "";
  for (int i = 0; i < tiles->axes.count && i < MOST_AXES; i++)
    text = arena_format(arena, "%s%s%s %s", text, i ? " × " : "", tiles->axes.items[i].loop,
                        count_text(arena, tiles->axes.items[i].size));
  return text;
}

const char *verdict_text(const Comparison *all, int index) {
  Arena *arena = all->arena;
  double base = all->reports[0].costs.of[SECONDS], own = all->reports[index].costs.of[SECONDS];
  const char *letter = report_letter(arena, index);
  double least = fmin(base, own), times = share_of(fmax(base, own), least);
  if (base == own)
    return arena_format(arena, "%s takes the same time as A", letter);
  if (times < 1.1)
    return arena_format(arena, "%s takes %s %s time than A", letter,
                        least > 0 ? arena_format(arena, "%.2g%%", 100 * fabs(own - base) / base)
                                  : "far",
                        own < base ? "less" : "more");
  return arena_format(arena,
                      own < base ? "%s is %s times as fast as A" : "%s takes %s times as long as A",
                      letter, rounded_text(arena, times));
}
