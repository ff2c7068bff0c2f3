// Plots are well-formed whatever their texts and numbers, and their ticks are round.
// RUN: clang -D_GNU_SOURCE -I%root %s %root/tools/pagelane/{plot,ticks,markup}.c -lm -o %t
// RUN: %t > %t.svg
// RUN: python3 -c 'import sys, xml.dom.minidom as m; m.parse(sys.argv[1])' %t.svg
// RUN: FileCheck %s --implicit-check-not=nan --implicit-check-not=inf < %t.svg
#include "tools/pagelane/plot.h"

#include <math.h>

int main(void) {
  PlotPoint points[] = {{256, 31000}, {512, 22000}, {1024, NAN}, {0, 5}, {2048, 9000}, {4096, 1e4}};
  PlotPoint best = {2048, 9000, "best"};
  PlotSeries series[] = {{"n½ \xff\x01", points, 6}};
  puts("<plots>");
  plot_write(stdout, &(Plot){.title = "<b>&\"'",
                             .x = {"block", PLOT_LOG2},
                             .y = {"cycles", .from_zero = true},
                             .series = series,
                             .series_count = 1,
                             .marks = &best,
                             .mark_count = 1});
  // CHECK: >&lt;b&gt;&amp;&quot;&#39;<
  // CHECK: >256<
  // CHECK: >1K<
  // CHECK: >4K<
  // CHECK: >0<
  // CHECK: >5k<
  // CHECK: >35k<
  // CHECK: <path d="M{{[0-9. ]+}}L{{[0-9. ]+}}M{{[0-9. ]+}}L{{[0-9. ]+}}"
  // CHECK: >n½ ��<
  // CHECK: >best<

  // One point, and none.
  plot_write(stdout, &(Plot){.y.scale = PLOT_LOG10, .marks = &best, .mark_count = 1});
  // CHECK: >2000<
  // CHECK: >10k<
  plot_write(stdout, &(Plot){0});
  puts("</plots>");
}
