// Which node has which VPs.
#ifndef PAGELANE_RUNTIME_DPC_NODES_LAYOUT_H
#define PAGELANE_RUNTIME_DPC_NODES_LAYOUT_H

#include "runtime/dpc/nodes/list.h"

enum { DIMENSIONS = 3 };

// Each dimension is cut into `parts`, and nodes take the blocks in row-major order. Or else slices
// of so many VPs are dealt out in turn.
typedef struct Layout {
  long extent[DIMENSIONS], size;
  long parts[DIMENSIONS], slice;
  long shorter[DIMENSIONS],
      longer_parts[DIMENSIONS]; // the extent over the parts, and the remainder
  int nodes;
} Layout;

// The VPs from `first` to before `last`, and a node that has or wants them.
typedef struct Run {
  long first, last;
  int node;
} Run;
typedef LIST(Run) Runs;

// `dealt` is the dimension to interleave, or -1.
Layout layout_choose(const long extent[DIMENSIONS], int nodes, int dealt);
// Sets `end` to a later VP up to which the answer holds.
int layout_owner(const Layout *layout, long id, long *end);
// These add to `runs`, in the order of ID.
void layout_add_share(const Layout *layout, int node, Runs *runs);
void layout_add_by_owner(const Layout *layout, long first, long last, Runs *runs);

// Sorts by node and then by ID, and joins runs that touch.
void runs_tidy(Runs *runs);
long runs_size(const Run *runs, long count);
// How many runs at the start have the same node.
long runs_of_first_node(const Run *runs, const Run *end);

#endif
