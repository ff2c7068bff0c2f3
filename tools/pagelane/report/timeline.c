// A lane for each track, as high at each moment as the track was busy. Only the areas are SVG,
// which stretches; the words are HTML, and keep their size at any width.
#include "tools/pagelane/report/sections.h"
#include "tools/pagelane/ticks.h"

#include <math.h>
#include <string.h>

typedef struct Lane {
  const char *track, *label, *style;
} Lane;

// A track that is not here goes by its own name.
static const Lane lanes[] = {
    {"processor", "Processor", "work"},      {"vector_unit", "Vector unit", "unit"},
    {"page_loads", "Page loads", "loads"},   {"page_stores", "Page stores", "stores"},
    {"cache_lines", "Cache lines", "lines"}, {"messages", "Messages", "messages"}};

static Lane lane_of(const Track *track) {
  for (int i = 0; i < COUNT_OF(lanes); i++)
    if (!strcmp(lanes[i].track, track->name))
      return lanes[i];
  return (Lane){track->name, track->name, "c0"};
}

// The last slice ends with the run.
static double slice_start(const Report *report, int slice) {
  return fmin(slice * report->timeline.slice_cycles, report->costs.of[CYCLES]);
}

static void put_running(Page *page, const Report *report) {
  const Timeline *timeline = &report->timeline;
  double cycles = report->costs.of[CYCLES];
  put(page, "<div class=\"lane\"><span>Nest</span><div class=\"strip\">");
  for (int first = 0, end = 0; first < timeline->running.count; first = end) {
    const Nest *nest = timeline->running.items[first];
    while (end < timeline->running.count && timeline->running.items[end] == nest)
      end++;
    double start = slice_start(report, first);
    if (nest)
      put(page,
          "<a class=\"c%d\" href=\"#nest-%d\" style=\"left:%.3f%%;width:%.3f%%\" title=\"%d: %s\">"
          "<b>%d<span> · %s</span></b></a>",
          row_colour(nest->row), nest->row->number, percent_of(start, cycles),
          percent_of(slice_start(report, end) - start, cycles), nest->row->number,
          nest_place(page->arena, nest), nest->row->number, nest_place(page->arena, nest));
  }
  put(page, "</div></div>\n");
}

static void put_lane(Page *page, const Report *report, const Track *track) {
  Lane lane = lane_of(track);
  double cycles = report->costs.of[CYCLES], total = 0;
  VEC_EACH (busy, &track->busy)
    total += *busy;
  put(page,
      "<div class=\"lane\"><span>%s <small>%s busy</small></span><svg class=\"%s\" role=\"img\" "
      "aria-label=\"%s\" viewBox=\"0 0 100 100\" preserveAspectRatio=\"none\"><path d=\"M0 100",
      lane.label, percent_text(page->arena, total, cycles), lane.style, lane.label);
  for (int i = 0; i < track->busy.count; i++) {
    double end = slice_start(report, i + 1);
    put(page, "V%.3fH%.3f", 100 - percent_of(track->busy.items[i], end - slice_start(report, i)),
        percent_of(end, cycles));
  }
  put(page, "V100Z\"/></svg></div>\n");
}

static void put_axis(Page *page, double seconds) {
  enum { WANTED_TICKS = 5 };
  const double last_with_room = 0.87 * seconds;
  Ticks ticks = ticks_choose(&(PlotAxis){.from_zero = true}, 0, seconds, WANTED_TICKS);
  put(page, "<div class=\"lane\"><span></span><div class=\"axis\">");
  for (const Tick *tick = ticks.items; tick < ticks.items + ticks.count; tick++)
    if (tick->value <= last_with_room)
      put(page, "<span style=\"left:%.3f%%\">%s</span>", percent_of(tick->value, seconds),
          tick->value > 0 ? seconds_text(page->arena, tick->value) : "0");
  put(page, "</div></div>\n");
}

static void put_timeline(Page *page, const Report *report) {
  if (!report->timeline.running.count) {
    put(page, "<p class=\"note\">This report has no timeline.</p>\n");
    return;
  }
  put_running(page, report);
  VEC_EACH (track, &report->timeline.tracks)
    put_lane(page, report, track);
  put_axis(page, report->costs.of[SECONDS]);
}

void put_timelines(Page *page) {
  put(page,
      "<p class=\"lead\">A lane is as high as it was busy, and the processor's is red where it "
      "stalled. Transfers below a full lane of the processor cost no time.%s%s%s</p>\n",
      comparison_uses_vectors(page->all) ? " It is red where it waited for the vector unit, too."
                                         : "",
      comparison_uses_nodes(page->all) ? " The lanes are the slowest node's, and that of messages "
                                         "shows when its processor waited for one or copied it."
                                       : "",
      page->all->count > 1 ? " Each run has its own scale." : "");
  EACH_REPORT (i, page) {
    put_report_heading(page, i);
    put_timeline(page, &page->all->reports[i]);
  }
}
