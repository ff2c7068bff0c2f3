// Lays out and draws a plot. It uses no identifiers and no style sheet, so a page may hold many.
#include "tools/pagelane/plot.h"

#include "support/vec.h"
#include "tools/pagelane/markup.h"
#include "tools/pagelane/ticks.h"

#include <math.h>

enum { MARGIN = 20, LINE_HEIGHT = 20, SWATCH = 26, MOST_MARKS_APART = 64 };

typedef struct Box {
  double left, top, right, bottom;
} Box;

typedef struct Canvas {
  FILE *out;
  const Plot *plot;
  int width, height;
  Box frame;
  Ticks x, y;
  double column; // the least width of a name in the legend
} Canvas;

// Distinct on white and on a dark page.
static const char *const colours[] = {"#2b7bba", "#e0701a", "#2e9e6b", "#d1495b", "#8a63c7",
                                      "#c9a100", "#1aa7b8", "#d672b0", "#8c6d52", "#7a869a"};

// An estimate, since the font is the viewer's.
static double text_width(const char *text) {
  int characters = 0;
  for (; text && *text; text++)
    characters += (*text & 0xC0) != 0x80;
  return 7.0 * characters;
}

static bool axis_shows(const PlotAxis *axis, double value) {
  return isfinite(value) && (axis->scale == PLOT_LINEAR || value > 0);
}

static bool is_shown(const Plot *plot, const PlotPoint *point) {
  return axis_shows(&plot->x, point->x) && axis_shows(&plot->y, point->y);
}

static void include(Box *extent, const Plot *plot, const PlotPoint *points, int count) {
  for (int i = 0; i < count; i++)
    if (is_shown(plot, &points[i]))
      *extent = (Box){fmin(extent->left, points[i].x), fmax(extent->top, points[i].y),
                      fmax(extent->right, points[i].x), fmin(extent->bottom, points[i].y)};
}

static void lay_out(Canvas *canvas) {
  const Plot *plot = canvas->plot;
  Box extent = {INFINITY, -INFINITY, -INFINITY, INFINITY}, *frame = &canvas->frame;
  for (int i = 0; i < plot->series_count; i++)
    include(&extent, plot, plot->series[i].points, plot->series[i].count);
  include(&extent, plot, plot->marks, plot->mark_count);
  frame->top = MARGIN + (plot->title ? 28 : 0) + (plot->subtitle ? LINE_HEIGHT : 0);
  frame->bottom = canvas->height - 32 - (plot->x.label ? LINE_HEIGHT : 0);
  canvas->y =
      ticks_choose(&plot->y, extent.bottom, extent.top, (int)(frame->bottom - frame->top) / 42);
  double widest = 0;
  for (int i = 0; i < canvas->y.count; i++)
    widest = fmax(widest, text_width(canvas->y.items[i].text));
  frame->left = MARGIN + widest + (plot->y.label ? LINE_HEIGHT + 4 : 0);
  frame->right = canvas->width - MARGIN - 8;
  canvas->x =
      ticks_choose(&plot->x, extent.left, extent.right, (int)(frame->right - frame->left) / 80);
}

static double across(const Canvas *canvas, double x) {
  const Box *frame = &canvas->frame;
  return frame->left + ticks_fraction(&canvas->x, x) * (frame->right - frame->left);
}

static double down(const Canvas *canvas, double y) {
  const Box *frame = &canvas->frame;
  return frame->bottom - ticks_fraction(&canvas->y, y) * (frame->bottom - frame->top);
}

static void draw_text(FILE *out, double x, double y, const char *attributes, const char *text) {
  if (!text)
    return;
  fprintf(out, "<text x=\"%.1f\" y=\"%.1f\" %s>", x, y, attributes);
  markup_text(out, text);
  fputs("</text>\n", out);
}

static void draw_rule(FILE *out, Box ends, double opacity) {
  fprintf(out, "<path d=\"M%.1f %.1fL%.1f %.1f\" stroke=\"currentColor\" opacity=\"%g\"/>\n",
          ends.left, ends.top, ends.right, ends.bottom, opacity);
}

static void draw_axes(const Canvas *canvas) {
  FILE *out = canvas->out;
  Box frame = canvas->frame;
  for (const Tick *tick = canvas->x.items; tick < canvas->x.items + canvas->x.count; tick++) {
    double x = across(canvas, tick->value);
    draw_rule(out, (Box){x, frame.top, x, frame.bottom}, 0.1);
    draw_text(out, x, frame.bottom + 18, "text-anchor=\"middle\" opacity=\".75\"", tick->text);
  }
  for (const Tick *tick = canvas->y.items; tick < canvas->y.items + canvas->y.count; tick++) {
    double y = down(canvas, tick->value);
    draw_rule(out, (Box){frame.left, y, frame.right, y}, 0.1);
    draw_text(out, frame.left - 8, y + 4, "text-anchor=\"end\" opacity=\".75\"", tick->text);
  }
  draw_rule(out, (Box){frame.left, frame.bottom, frame.right, frame.bottom}, 0.5);
  draw_text(out, (frame.left + frame.right) / 2, frame.bottom + 40, "text-anchor=\"middle\"",
            canvas->plot->x.label);
  draw_text(out, -(frame.top + frame.bottom) / 2, MARGIN + 2,
            "text-anchor=\"middle\" transform=\"rotate(-90)\"", canvas->plot->y.label);
}

static void end_line(FILE *out, PlotStyle style, const char *colour) {
  fprintf(out, "\" fill=\"none\" stroke=\"%s\" stroke-linejoin=\"round\" %s/>\n", colour,
          style == PLOT_DASHES ? "stroke-width=\"1.5\" stroke-dasharray=\"5 4\""
                               : "stroke-width=\"2\"");
}

static void draw_line(const Canvas *canvas, const PlotSeries *series, const char *colour) {
  fputs("<path d=\"", canvas->out);
  bool joined = false;
  for (int i = 0; i < series->count; i++) {
    const PlotPoint *point = &series->points[i];
    bool shown = is_shown(canvas->plot, point);
    if (shown)
      fprintf(canvas->out, "%c%.1f %.1f", joined ? 'L' : 'M', across(canvas, point->x),
              down(canvas, point->y));
    joined = shown;
  }
  end_line(canvas->out, series->style, colour);
}

static void draw_dot(FILE *out, double x, double y, double radius, const char *colour,
                     const char *tip) {
  fprintf(out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%g\" fill=\"%s\">", x, y, radius, colour);
  if (tip) {
    fputs("<title>", out);
    markup_text(out, tip);
    fputs("</title>", out);
  }
  fputs("</circle>\n", out);
}

static bool has_dots(PlotStyle style) {
  return style == PLOT_POINTS || style == PLOT_LINE_AND_POINTS;
}

static void draw_series(const Canvas *canvas, const PlotSeries *series, const char *colour) {
  if (series->style != PLOT_POINTS)
    draw_line(canvas, series, colour);
  for (int i = 0; i < series->count && has_dots(series->style); i++) {
    const PlotPoint *point = &series->points[i];
    if (is_shown(canvas->plot, point))
      draw_dot(canvas->out, across(canvas, point->x), down(canvas, point->y),
               series->count > 24 ? 2.2 : 3.5, colour, point->label);
  }
}

// Moves `entry` from one entry of the legend to the next. It starts with all zeroes.
static void place_entry(const Canvas *canvas, Box *entry, const char *name) {
  double width = SWATCH + fmax(text_width(name), canvas->column);
  entry->left = entry->right + MARGIN;
  if (entry->bottom == 0 || entry->left + width > canvas->width) {
    entry->left = canvas->frame.left;
    entry->bottom += LINE_HEIGHT;
  }
  entry->right = entry->left + width;
}

static int legend_height(const Canvas *canvas) {
  Box entry = {0};
  for (int i = 0; i < canvas->plot->series_count; i++)
    if (canvas->plot->series[i].name)
      place_entry(canvas, &entry, canvas->plot->series[i].name);
  return entry.bottom > 0 ? (int)entry.bottom + 8 : 0;
}

static void draw_entry(const Canvas *canvas, const Box *entry, const PlotSeries *series,
                       const char *colour) {
  double y = canvas->height + entry->bottom - LINE_HEIGHT / 2.0;
  if (series->style != PLOT_POINTS) {
    fprintf(canvas->out, "<path d=\"M%.1f %.1fh%d", entry->left, y, SWATCH - 6);
    end_line(canvas->out, series->style, colour);
  }
  if (has_dots(series->style))
    draw_dot(canvas->out, entry->left + (SWATCH - 6) / 2.0, y, 3.5, colour, NULL);
  draw_text(canvas->out, entry->left + SWATCH, y + 4, "", series->name);
}

static void draw_all_series(const Canvas *canvas) {
  Box entry = {0};
  for (int i = 0, colour = 0; i < canvas->plot->series_count; i++) {
    const PlotSeries *series = &canvas->plot->series[i];
    colour = (colour + (i > 0 && !series->same_colour)) % COUNT_OF(colours);
    draw_series(canvas, series, colours[colour]);
    if (series->name) {
      place_entry(canvas, &entry, series->name);
      draw_entry(canvas, &entry, series, colours[colour]);
    }
  }
}

static bool is_free(const Canvas *canvas, Box label, const Box *taken, int count) {
  for (const Box *other = taken; other < taken + count; other++)
    if (label.left < other->right && other->left < label.right && label.top < other->bottom &&
        other->top < label.bottom)
      return false;
  return label.top >= canvas->frame.top - 8 && label.bottom <= canvas->frame.bottom;
}

static bool crosses(const Canvas *canvas, Box label, const PlotPoint *from, const PlotPoint *to) {
  if (!is_shown(canvas->plot, from) || !is_shown(canvas->plot, to))
    return false;
  double x0 = across(canvas, from->x), x1 = across(canvas, to->x);
  double y0 = down(canvas, from->y), y1 = down(canvas, to->y);
  double left = fmax(label.left, fmin(x0, x1)), right = fmin(label.right, fmax(x0, x1));
  if (x0 != x1) {
    double slope = (y1 - y0) / (x1 - x0);
    y1 = y0 + slope * (right - x0);
    y0 += slope * (left - x0);
  }
  return left <= right && fmin(y0, y1) < label.bottom + 2 && fmax(y0, y1) > label.top - 2;
}

static bool hides_series(const Canvas *canvas, Box label) {
  const Plot *plot = canvas->plot;
  for (const PlotSeries *series = plot->series; series < plot->series + plot->series_count;
       series++)
    for (int i = 0; i < series->count; i++) {
      const PlotPoint *point = &series->points[i];
      if (crosses(canvas, label, point - (i > 0 && series->style != PLOT_POINTS), point))
        return true;
    }
  return false;
}

// Tries the lines above and below a mark in turn, further and further away. The two nearest are
// first tried for a place that hides nothing.
static Box place_label(const Canvas *canvas, const PlotPoint *mark, const Box *taken, int count) {
  double x = across(canvas, mark->x), y = down(canvas, mark->y), width = text_width(mark->label);
  double left = fmax(fmin(x - width / 2, canvas->frame.right - width), canvas->frame.left + 4);
  for (int attempt = 0; attempt < 20; attempt++) {
    bool choosy = attempt < 4;
    int distance = 18 + (choosy ? attempt : attempt - 4) / 2 * 15;
    double middle = attempt % 2 ? y + distance : y - distance;
    Box label = {left, middle - 7, left + width, middle + 7};
    if (is_free(canvas, label, taken, count) && !(choosy && hides_series(canvas, label)))
      return label;
  }
  return (Box){left, y - 25, left + width, y - 11};
}

static void draw_marks(const Canvas *canvas) {
  Box taken[MOST_MARKS_APART];
  for (int i = 0, count = 0; i < canvas->plot->mark_count; i++) {
    const PlotPoint *mark = &canvas->plot->marks[i];
    if (!is_shown(canvas->plot, mark))
      continue;
    fprintf(canvas->out,
            "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"7\" fill=\"none\" stroke=\"currentColor\" "
            "stroke-width=\"1.5\"/>\n",
            across(canvas, mark->x), down(canvas, mark->y));
    Box label = place_label(canvas, mark, taken, count);
    if (count < MOST_MARKS_APART)
      taken[count++] = label;
    draw_text(canvas->out, (label.left + label.right) / 2, label.bottom - 3,
              canvas->plot->embedded ? "text-anchor=\"middle\""
                                     : "text-anchor=\"middle\" stroke=\"white\" "
                                       "stroke-width=\"4\" paint-order=\"stroke\"",
              mark->label);
  }
}

static Canvas make_canvas(FILE *out, const Plot *plot) {
  Canvas canvas = {.out = out,
                   .plot = plot,
                   .width = plot->width ? plot->width : 760,
                   .height = plot->height ? plot->height : 440};
  lay_out(&canvas);
  bool legend_wraps = legend_height(&canvas) > 2 * LINE_HEIGHT;
  for (int i = 0; legend_wraps && i < plot->series_count; i++)
    canvas.column = fmax(canvas.column, text_width(plot->series[i].name));
  return canvas;
}

// Gives the height that it took.
static int draw_plot(FILE *out, const Plot *plot, int top) {
  Canvas canvas = make_canvas(out, plot);
  fprintf(out, "<g transform=\"translate(0 %d)\">\n", top);
  draw_text(out, MARGIN - 8, MARGIN + 8, "font-size=\"16\" font-weight=\"600\"", plot->title);
  draw_text(out, MARGIN - 8, canvas.frame.top - LINE_HEIGHT, "opacity=\".75\"", plot->subtitle);
  draw_axes(&canvas);
  draw_all_series(&canvas);
  draw_marks(&canvas);
  fputs("</g>\n", out);
  return canvas.height + legend_height(&canvas);
}

void plot_write_stack(FILE *out, const Plot *plots, int count) {
  int width = 0, height = 0;
  for (int i = 0; i < count; i++) {
    Canvas canvas = make_canvas(out, &plots[i]);
    width = canvas.width > width ? canvas.width : width;
    height += canvas.height + legend_height(&canvas);
  }
  fprintf(out,
          "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
          "viewBox=\"0 0 %d %d\" role=\"img\" font-family=\"system-ui, sans-serif\" "
          "font-size=\"12\" fill=\"currentColor\"%s>\n",
          width, height, width, height, plots->embedded ? "" : " color=\"#1f2933\"");
  if (!plots->embedded)
    fputs("<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n", out);
  for (int i = 0, top = 0; i < count; i++)
    top += draw_plot(out, &plots[i], top);
  fputs("</svg>\n", out);
}

void plot_write(FILE *out, const Plot *plot) { plot_write_stack(out, plot, 1); }
