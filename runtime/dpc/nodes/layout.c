// Blocks are chosen for the least work on a node: its VPs, and those on its faces.
#include "runtime/dpc/nodes/layout.h"

// On a tie rows win, since a node's VPs then lie together.
static double burden(const Layout *layout) {
  static const double tie_breaker = 1e-9;
  double volume = 1, faces = 0;
  for (int d = 0; d < DIMENSIONS; d++) {
    long side = howmany(layout->extent[d], layout->parts[d]);
    volume *= (double)side;
    faces += layout->parts[d] > 1 && side ? (2 + d * tie_breaker) / (double)side : 0;
  }
  return volume * (1 + faces);
}

static bool wastes_nodes(const Layout *layout) {
  for (int d = 0; d < DIMENSIONS; d++)
    if (layout->parts[d] > MAX(layout->extent[d], 1))
      return true;
  return false;
}

static bool is_better(const Layout *layout, const Layout *best) {
  return wastes_nodes(layout) == wastes_nodes(best) ? burden(layout) < burden(best)
                                                    : wastes_nodes(best);
}

Layout layout_choose(const long extent[DIMENSIONS], int nodes, int dealt) {
  Layout best = {{extent[0], extent[1], extent[2]},
                 extent[0] * extent[1] * extent[2],
                 {1, 1, nodes},
                 .nodes = nodes};
  if (dealt >= 0 && nodes > 1 && best.size) {
    best.slice = best.size / extent[dealt];
    return best;
  }
  for (long first = 1; first <= nodes; first++)
    for (long second = 1; nodes % first == 0 && second <= nodes / first; second++) {
      Layout layout = best;
      layout.parts[0] = first;
      layout.parts[1] = second;
      layout.parts[2] = nodes / first / second;
      if (first * second * layout.parts[2] == nodes && (first == 1 || extent[0] > 1) &&
          (second == 1 || extent[1] > 1) && is_better(&layout, &best))
        best = layout;
    }
  for (int d = 0; d < DIMENSIONS; d++) {
    best.shorter[d] = extent[d] / best.parts[d];
    best.longer_parts[d] = extent[d] % best.parts[d];
  }
  return best;
}

// The first parts are the longer ones, so that node 0 always has a VP.
static long part_start(const Layout *layout, int d, long part) {
  return part * layout->shorter[d] + MIN(part, layout->longer_parts[d]);
}

static long part_of(const Layout *layout, int d, long index) {
  long shorter = layout->shorter[d], longer = layout->longer_parts[d];
  return index < longer * (shorter + 1) ? index / (shorter + 1) : (index - longer) / shorter;
}

// Irregular code asks this for each VP, so it divides only where it must.
int layout_owner(const Layout *layout, long id, long *end) {
  if (layout->slice) {
    *end = (id / layout->slice + 1) * layout->slice;
    return (int)(id / layout->slice % layout->nodes);
  }
  const long *extent = layout->extent, strides[DIMENSIONS] = {extent[1] * extent[2], extent[2], 1};
  long node = 0;
  *end = layout->size;
  for (int d = 0; d < DIMENSIONS; d++) {
    if (layout->parts[d] == 1)
      continue;
    long count = strides[d] > 1 ? id / strides[d] : id;
    long index = count < extent[d] ? count : count % extent[d], part = part_of(layout, d, index);
    node = node * layout->parts[d] + part;
    *end = (count - index + part_start(layout, d, part + 1)) * strides[d];
  }
  return (int)node;
}

static void add_run(Runs *runs, Run run) {
  Run *last = runs->count ? &runs->items[runs->count - 1] : NULL;
  if (last && last->node == run.node && last->first <= run.first && run.first <= last->last)
    last->last = MAX(last->last, run.last);
  else if (run.first < run.last)
    LIST_ADD(runs, run);
}

void layout_add_share(const Layout *layout, int node, Runs *runs) {
  if (layout->slice) {
    for (long id = node * layout->slice; id < layout->size; id += layout->nodes * layout->slice)
      add_run(runs, (Run){id, id + layout->slice, node});
    return;
  }
  long low[DIMENSIONS], high[DIMENSIONS], rest = node;
  for (int d = DIMENSIONS; d--; rest /= layout->parts[d]) {
    low[d] = part_start(layout, d, rest % layout->parts[d]);
    high[d] = part_start(layout, d, rest % layout->parts[d] + 1);
  }
  long width = layout->extent[2], rows = layout->parts[2] == 1 ? MAX(high[1] - low[1], 1) : 1;
  for (long plane = low[0]; plane < high[0] && layout->size; plane++)
    for (long row = low[1]; row < high[1]; row += rows) {
      long start = (plane * layout->extent[1] + row) * width;
      add_run(runs, (Run){start + low[2], start + (rows - 1) * width + high[2], node});
    }
}

void layout_add_by_owner(const Layout *layout, long first, long last, Runs *runs) {
  for (long end; first < last; first = end) {
    int node = layout_owner(layout, first, &end);
    add_run(runs, (Run){first, MIN(end, last), node});
  }
}

static int by_node_and_id(const void *left, const void *right) {
  const Run *first = left, *second = right;
  return first->node != second->node ? first->node - second->node
                                     : compare_longs(first->first, second->first);
}

void runs_tidy(Runs *runs) {
  LIST_SORT(runs, by_node_and_id);
  long count = runs->count;
  runs->count = 0;
  for (long i = 0; i < count; i++)
    add_run(runs, runs->items[i]);
}

long runs_size(const Run *runs, long count) {
  long size = 0;
  for (const Run *run = runs; count && run < runs + count; run++)
    size += run->last - run->first;
  return size;
}

long runs_of_first_node(const Run *runs, const Run *end) {
  long count = 0;
  while (runs + count < end && runs[count].node == runs->node)
    count++;
  return count;
}
