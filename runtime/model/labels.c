// Receives what tell.h sends, and joins it to the labels of the call that is under way. A file that
// was compiled to run natively gives none.
#include "runtime/model/labels.h"

#include "runtime/model/nests.h"

const Labels *__pagelane_model_labels;

static struct {
  const Labels *labels;
  int label;
} chosen;

void __pagelane_model_choose_label(int label) {
  chosen.labels = __pagelane_model_labels;
  chosen.label = label;
}

const char *pagelane_buffer_label(void) {
  const Labels *labels = __pagelane_model_labels;
  return labels ? labels->names[labels == chosen.labels ? chosen.label : 0] : "";
}

static Tiling *find_tiling(NestRecord *record, const Labels *labels) {
  for (int i = 0; i < record->tiling_count; i++)
    if (record->tilings[i].labels == labels)
      return &record->tilings[i];
  return record->tiling_count < NEST_MOST_TILINGS ? &record->tilings[record->tiling_count++] : NULL;
}

void __pagelane_model_tiles(const ToldTiles *tiles) {
  const Labels *labels = __pagelane_model_labels;
  const Nest *nest = __pagelane_model_nest;
  Tiling *tiling = labels && nest ? find_tiling(nest->record, labels) : NULL;
  if (!tiling)
    return;
  double points = 1;
  for (int axis = 0; axis < tiles->axes; axis++)
    points *= (double)tiles->lengths[axis];
  if (!tiling->runs || points > tiling->points)
    *tiling = (Tiling){labels, tiling->runs, points, *tiles};
  tiling->runs++;
}
