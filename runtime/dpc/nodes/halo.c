// Each node works out both directions by itself: it receives its own VPs moved by an offset, and
// sends those of its VPs that, moved back, are another node's.
#include "runtime/dpc/nodes/halo.h"

#include "runtime/nodes/link.h"

bool offsets_include(const Offsets *offsets, Offset offset) {
  LIST_EACH (known, offsets)
    if (!memcmp(known, &offset, sizeof offset))
      return true;
  return false;
}

// Adds `count` VPs from `index` on, in a ring of `extent` that starts at `origin`.
static void add_wrapped(const Layout *layout, long origin, long index, long count, long extent,
                        Runs *runs) {
  index = __dpc_wrap(index, extent);
  long before_end = MIN(count, extent - index);
  layout_add_by_owner(layout, origin + index, origin + index + before_end, runs);
  layout_add_by_owner(layout, origin, origin + count - before_end, runs);
}

// Adds the run, moved forwards or backwards, by its owners.
static void add_moved(const Layout *layout, Run run, const Offset *offset, int sign, Runs *runs) {
  if (offset->ring) {
    add_wrapped(layout, 0, run.first + sign * offset->ring, run.last - run.first, layout->size,
                runs);
    return;
  }
  const long *extent = layout->extent, *by = offset->grid;
  for (long id = run.first, count; id < run.last; id += count) {
    long row = id / extent[2], column = id % extent[2];
    count = MIN(run.last - id, extent[2] - column);
    row = __dpc_wrap(row / extent[1] + sign * by[0], extent[0]) * extent[1] +
          __dpc_wrap(row % extent[1] + sign * by[1], extent[1]);
    add_wrapped(layout, row * extent[2], column + sign * by[2], count, extent[2], runs);
  }
}

// Lists what lies at the offset on other nodes in `there`, and the same moved back in `here`.
static void add_crossings(const Layout *layout, const Runs *own, const Offset *offset, int sign,
                          Runs *there, Runs *here) {
  Runs moved = {0}, back = {0};
  LIST_EACH (run, own)
    add_moved(layout, *run, offset, sign, &moved);
  LIST_EACH (run, &moved) {
    if (run->node == link_node())
      continue;
    if (there)
      LIST_ADD(there, *run);
    back.count = 0;
    add_moved(layout, *run, offset, -sign, &back);
    LIST_EACH (mine, &back)
      LIST_ADD(here, (Run){mine->first, mine->last, there ? mine->node : run->node});
  }
  free(moved.items);
  free(back.items);
}

static Runs without(const Runs *own, const Runs *edge) {
  Runs rest = {0};
  long next = 0;
  LIST_EACH (run, own)
    for (long first = run->first; first < run->last;) {
      bool is_cut = next < edge->count && edge->items[next].first < run->last;
      long last = is_cut ? edge->items[next].first : run->last;
      if (first < last)
        LIST_ADD(&rest, (Run){first, last, run->node});
      first = is_cut ? edge->items[next++].last : last;
    }
  return rest;
}

// To run the ends of a row by themselves costs more than their messages do.
static void leave_most_rows_whole(const Runs *own, Runs *edge) {
  enum { ROWS_FOR_EACH_SPLIT = 16 };
  for (long row = 1 + own->count / ROWS_FOR_EACH_SPLIT; row < own->count; row++)
    LIST_ADD(edge, own->items[row]);
  runs_tidy(edge);
}

const Halo *halo_of(Halos *known, const Layout *layout, const Runs *own, const Offsets *offsets) {
  LIST_EACH (halo, known)
    if ((*halo)->offsets.count == offsets->count &&
        !memcmp((*halo)->offsets.items, offsets->items, offsets->count * sizeof(Offset)))
      return *halo;
  Halo *halo = LIST_ADD(known, __dpc_allocate(sizeof *halo));
  *halo = (Halo){0};
  LIST_EACH (offset, offsets) {
    LIST_ADD(&halo->offsets, *offset);
    add_crossings(layout, own, offset, 1, &halo->received, &halo->edge);
    add_crossings(layout, own, offset, -1, NULL, &halo->sent);
    runs_tidy(&halo->received);
    runs_tidy(&halo->edge);
    runs_tidy(&halo->sent);
  }
  if (layout->parts[DIMENSIONS - 1] > 1 && !layout->slice && halo->edge.count)
    leave_most_rows_whole(own, &halo->edge);
  halo->interior = without(own, &halo->edge);
  return halo;
}

void halos_forget(Halos *known) {
  LIST_EACH (entry, known) {
    Halo *halo = *entry;
    free(halo->offsets.items);
    free(halo->sent.items);
    free(halo->received.items);
    free(halo->interior.items);
    free(halo->edge.items);
    free(halo);
  }
  free((void *)known->items);
  *known = (Halos){0};
}
