// Time tiling on nodes. A node that has whole slices tiles its share as if that were the domain,
// but its trapezoids keep off the edges from the first level on. So only the triangle where the
// share would wrap around reads other nodes' VPs, and the thread that fills it makes each level's
// exchange.
#include "runtime/dpc/nodes/step.h"

static const __dpc_team alone = {.threads = 1};

// Each node decides for itself, since the messages are the same either way.
void __dpc_start_node_tiles(__dpc_tiling *tiling, const __dpc_team *team,
                            const __dpc_domain *domain, int count, long slice, long reach,
                            long ring_reach, long bytes, long cache_bytes) {
  long size = domain->last - domain->first;
  bool has_slices = size && domain->first % slice == 0 && size % slice == 0;
  if (has_slices)
    __dpc_start_tiles(tiling, team->thread, team->threads, count, size, slice, reach, ring_reach,
                      bytes, cache_bytes);
  if (has_slices && domain->nodes > 1) {
    tiling->origin = domain->first;
    tiling->lead = 1;
    tiling->reach = MAX(tiling->reach, 1);
    tiling->depth = MIN(tiling->depth, tiling->slices / team->threads / (2 * tiling->reach));
  }
  // A share that fits the cache gains more from overlapping its messages.
  if (!has_slices || (tiling->lead && (tiling->depth < 2 || tiling->width == tiling->slices)))
    *tiling = (__dpc_tiling){.sweep = -1, .count = count, .is_plain = true, .begins_step = true};
  tiling->team = tiling->is_plain ? team : &alone;
}

int __dpc_next_node_tile(__dpc_tiling *tiling) {
  if (tiling->is_plain)
    return ++tiling->sweep < tiling->count;
  bool has_tile = __dpc_next_tile(tiling);
  tiling->begins_step =
      tiling->lead && tiling->in_triangle && !tiling->first && tiling->level % 2 == 0;
  return has_tile;
}
