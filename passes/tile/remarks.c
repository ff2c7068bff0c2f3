// Says in one remark for each band what was done with it.
#include "passes/ir/report.h"
#include "passes/ir/utilities.h"
#include "passes/stage/stage.h"
#include "passes/tile/print.h"

#include <string.h>

static const char *viewed_arrays(Writer *w, const Tiling *tiling) {
  const char *list = NULL;
  Map listed = {0};
  VEC_EACH (part, &tiling->parts) {
    if ((*part)->unit < 0 || map_get(&listed, (*part)->array))
      continue;
    map_put(w->arena, &listed, (*part)->array, w);
    list = text_joined(w, list, ", ", array_text(w, (*part)->array));
  }
  return list;
}

static const char *band_text(Writer *w, const Tiling *tiling) {
  const Shape *shape = &piece_with(faster_kernel(tiling), tiling->main)->shape;
  const char *axes = NULL, *arrays = viewed_arrays(w, tiling);
  for (int axis = 0; axis < tiling->depth; axis++)
    axes = text_joined(w, axes, ", ", axis_text(w, tiling, axis));
  const char *text = text_joined(w, tiling->is_direct ? "one pass over" : "tiles over", " ", axes);
  if (arrays)
    text = arena_format(w->arena, "%s; %s %s", text, arrays,
                        w->coder.plan->target.has_chip ? "on chip" : "in buffers");
  if (shape->vector >= 0)
    text = arena_format(w->arena, "%s; %s in lanes", text, axis_text(w, tiling, shape->vector));
  if (shape->jam >= 0)
    text = arena_format(w->arena, "%s; %d values of %s side by side", text, shape->copies,
                        axis_text(w, tiling, shape->jam));
  return tiling->is_shared ? arena_format(w->arena, "%s; on threads", text) : text;
}

// The names of its parts and then of its axes, for the model's report.
static void label_band(Writer *w, Tiling *tiling) {
  for (int index = 0; index < tiling->band.part_count; index++)
    VEC_EACH (part, &tiling->parts)
      if ((*part)->index == index)
        VEC_PUSH(w->arena, &tiling->labels, array_text(w, (*part)->array));
  for (int axis = 0; axis < tiling->depth; axis++)
    VEC_PUSH(w->arena, &tiling->labels, axis_text(w, tiling, axis));
}

void report_plan(Plan *plan, Builder *b) {
  if (!report_is_wanted(b->module, STAGE_PASS))
    return;
  Writer w = writer_create(plan, b);
  VEC_EACH (tiling, &plan->tilings)
    label_band(&w, *tiling);
  const char *text = band_text(&w, plan->main);
  if (plan->choice.root)
    text = arena_format(w.arena, "%s; or, for longer vectors, %s", text,
                        band_text(&w, main_band_in_lanes(plan->choice.root)));
  report(REPORT_PASSED, STAGE_PASS, "Staged", plan->nest->outermost->place, "staged nest: %s",
         text);
  VEC_EACH (tiling, &plan->tilings)
    if (*tiling != plan->main && (!(*tiling)->is_direct || plan->target.is_direct))
      report(REPORT_PASSED, STAGE_PASS, "StagedApart", (*tiling)->main->statement->place,
             "staged apart from the rest of its nest: %s", band_text(&w, *tiling));
}
