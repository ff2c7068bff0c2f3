// A scan of integers. Its sweep runs twice: from zero, to learn the sum of each run of VPs, and
// then from the sum of all VPs before that run.
#include "runtime/dpc/nodes/step.h"
#include "runtime/nodes/collectives.h"

typedef struct Sum {
  long first;
  unsigned long value;
} Sum;

static LIST(Sum) sums;
static long runs_done; // in the second pass, or -1

static int by_first(const void *left, const void *right) {
  return compare_longs(((const Sum *)left)->first, ((const Sum *)right)->first);
}

static void replace_by_earlier_sums(void) {
  size_t bytes = sums.count * sizeof(Sum);
  Parcel mine = {0};
  parcel_append(&mine, sums.items, bytes);
  Parcel parcel = nodes_combine(mine, parcels_join, NULL);
  Sum *all = (Sum *)parcel.data;
  if (sums.count)
    qsort(all, parcel.bytes / sizeof *all, sizeof *all, by_first);
  unsigned long total = 0;
  LIST_EACH (sum, &sums) {
    for (; all->first < sum->first; all++)
      total += all->value;
    sum->value = total;
  }
  free(parcel.data);
}

int __dpc_next_scanned(__dpc_walk *walk, unsigned long total) {
  if (step_is_everywhere())
    return __dpc_next(walk);
  if (!walk->stop) {
    sums.count = 0;
    runs_done = -1;
  } else if (runs_done < 0) {
    LIST_ADD(&sums, (Sum){walk->start, total});
  }
  if (runs_done < 0 && __dpc_next(walk))
    return true;
  if (runs_done < 0) {
    replace_by_earlier_sums();
    *walk = __dpc_walk_of(NULL, 0, 0);
  }
  if (++runs_done == sums.count)
    return false;
  walk->total = sums.items[runs_done].value;
  return __dpc_next(walk);
}
