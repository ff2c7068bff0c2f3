// Brings the same VPs to every node.
#include "runtime/dpc/nodes/spread.h"
#include "runtime/nodes/collectives.h"
#include "runtime/nodes/link.h"

static long bytes_of(const View *views, long count) {
  long bytes = 0;
  for (long i = 0; i < count; i++)
    bytes += form_bytes(views[i].form);
  return bytes;
}

void gather_all(const Layout *const *layouts, const View *views, long count) {
  Runs share = {0};
  Parcel mine = {0};
  for (long i = 0; i < count; i++) {
    share.count = 0;
    layout_add_share(layouts[i], link_node(), &share);
    long bytes = runs_size(share.items, share.count) * form_bytes(views[i].form);
    if (bytes)
      view_pack(&views[i], share.items, share.count, parcel_extend(&mine, bytes));
  }
  Parcel all = nodes_combine(mine, parcels_join, NULL);
  char *next = all.data;
  for (int node = 0; node < link_nodes() && next; node++)
    for (long i = 0; i < count; i++) {
      share.count = 0;
      layout_add_share(layouts[i], node, &share);
      if (node != link_node())
        next = view_unpack(&views[i], share.items, share.count, next);
      else
        next += runs_size(share.items, share.count) * form_bytes(views[i].form);
    }
  free(all.data);
  free(share.items);
}

// The owners send their parts to the first of them, which broadcasts all.
void gather_range(const Layout *layout, long first, long last, const View *from, const View *to,
                  long count) {
  Runs runs = {0};
  layout_add_by_owner(layout, first, last, &runs);
  runs_tidy(&runs);
  long each = bytes_of(from, count);
  char *all = __dpc_allocate((last - first) * each + 1), *next = all;
  const Run *end = runs.items + runs.count;
  int root = runs.count ? runs.items->node : 0;
  for (const Run *part = runs.items; part < end; part += runs_of_first_node(part, end)) {
    long length = runs_of_first_node(part, end), bytes = runs_size(part, length) * each;
    char *packed = next;
    for (long i = 0; i < count && part->node == link_node(); i++)
      packed = view_pack(&from[i], part, length, packed);
    if (part->node != root && part->node == link_node())
      link_send(root, next, bytes);
    else if (part->node != root && root == link_node())
      link_receive(part->node, next, bytes);
    next += bytes;
  }
  link_wait();
  nodes_broadcast(root, all, next - all);
  next = all;
  for (const Run *part = runs.items; part < end; part += runs_of_first_node(part, end))
    for (long i = 0; i < count; i++)
      next = view_unpack(&to[i], part, runs_of_first_node(part, end), next);
  free(all);
  free(runs.items);
}
