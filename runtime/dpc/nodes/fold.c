// Reductions over nodes, by the same tree as on one. A thread turns each run of VPs into *pieces*:
// the largest whole subtrees of rows in it, and the parts of rows at its ends. Pieces that belong
// together merge wherever they meet, in a thread, a node or the collective.
#include "runtime/dpc/nodes/step.h"
#include "runtime/nodes/collectives.h"

#include <pthread.h>
#include <stdint.h>

enum { LANES = 16, ALL_LANES = (1 << LANES) - 1 };

// Its row follows. `slot` is the position of its reduction among those of the sweep.
typedef struct Piece {
  long row;
  int16_t slot, level;
  int32_t lanes;
} Piece;

static long size_of(const __dpc_fold *fold) { return (long)sizeof(Piece) + fold->row_bytes; }

static void pair(const __dpc_fold *fold, void *low, const void *high) {
  _Alignas(LANES) char rows[2 * fold->row_bytes];
  memcpy(rows, low, fold->row_bytes);
  memcpy(rows + fold->row_bytes, high, fold->row_bytes);
  fold->rows(low, rows, 2);
}

static void copy_lanes(const __dpc_fold *fold, void *to, const void *from, int lanes) {
  long bytes = fold->row_bytes / LANES;
  for (int lane = 0; lane < LANES; lane++)
    if (lanes >> lane & 1)
      memcpy((char *)to + lane * bytes, (const char *)from + lane * bytes, bytes);
}

static bool merge(const __dpc_fold *fold, Piece *low, const Piece *high) {
  if (fold->is_exact) {
    pair(fold, low + 1, high + 1);
  } else if (low->row == high->row) {
    copy_lanes(fold, low + 1, high + 1, high->lanes);
    low->lanes |= high->lanes;
  } else if ((low->lanes & high->lanes) == ALL_LANES && low->level == high->level &&
             !(low->row >> low->level & 1) && high->row == low->row + (1L << low->level)) {
    pair(fold, low + 1, high + 1);
    low->level++;
  } else {
    return false;
  }
  return true;
}

static Piece *add_piece(__dpc_fold *fold, Piece piece) {
  fold->pieces = list_grown(fold->pieces, &fold->room, fold->bytes + size_of(fold), 1);
  Piece *added = (Piece *)(fold->pieces + fold->bytes);
  fold->bytes += size_of(fold);
  *added = piece;
  return added;
}

static void merge_last(__dpc_fold *fold) {
  long size = size_of(fold);
  while (fold->bytes > size && merge(fold, (Piece *)(fold->pieces + fold->bytes - 2 * size),
                                     (Piece *)(fold->pieces + fold->bytes - size)))
    fold->bytes -= size;
}

// The last row of the domain is filled up with the identity.
void __dpc_fold_values(__dpc_fold *fold, void *values, long start, long stop) {
  char *rows = values;
  long first_row = start / LANES, end = roundup(stop, LANES);
  if (stop == pagelane_step.spread->layout.size && stop < end) {
    copy_lanes(fold, rows + (stop / LANES - first_row) * fold->row_bytes, fold->row,
               ALL_LANES << stop % LANES);
    stop = end;
  }
  while (start < stop) {
    Piece piece = {.row = start / LANES};
    long count = MIN(stop - start, LANES - start % LANES);
    piece.lanes = ((1 << count) - 1) << start % LANES;
    for (; count >= LANES && !(start & count) && 2 * count <= stop - start; count *= 2)
      piece.level++;
    fold->rows(add_piece(fold, piece) + 1, rows + (piece.row - first_row) * fold->row_bytes,
               1L << piece.level);
    merge_last(fold);
    start += count;
  }
}

typedef struct Folds {
  __dpc_fold *folds;
  int count;
} Folds;

static int by_slot_and_row(const void *left, const void *right) {
  const Piece *first = *(const Piece *const *)left, *second = *(const Piece *const *)right;
  return first->slot != second->slot ? first->slot - second->slot
                                     : compare_longs(first->row, second->row);
}

// Moves the pieces of the folds to the end of `parcel`.
static void take_pieces(const Folds *all, Parcel *parcel) {
  for (int slot = 0; slot < all->count; slot++) {
    __dpc_fold *fold = &all->folds[slot];
    for (long at = 0; at < fold->bytes; at += size_of(fold))
      ((Piece *)(fold->pieces + at))->slot = (int16_t)slot;
    parcel_append(parcel, fold->pieces, fold->bytes);
    fold->bytes = 0;
  }
}

// The other way, merging all that can be. Frees the parcel.
static void give_pieces(const Folds *all, Parcel parcel) {
  LIST(const Piece *) pieces = {0};
  for (size_t at = 0; at < parcel.bytes;)
    at += size_of(&all->folds[LIST_ADD(&pieces, (const Piece *)(parcel.data + at))->slot]);
  if (pieces.count)
    qsort((void *)pieces.items, pieces.count, sizeof *pieces.items, by_slot_and_row);
  LIST_EACH (piece, &pieces) {
    __dpc_fold *fold = &all->folds[(*piece)->slot];
    memcpy(add_piece(fold, **piece) + 1, *piece + 1, fold->row_bytes);
    merge_last(fold);
  }
  free((void *)pieces.items);
  free(parcel.data);
}

static Parcel merged(const Folds *all, Parcel parcel) {
  Parcel fewer = {0};
  give_pieces(all, parcel);
  take_pieces(all, &fewer);
  return fewer;
}

static Parcel merge_parcels(Parcel low, Parcel high, void *all) {
  return merged(all, parcels_join(low, high, NULL));
}

// What is left are ever smaller subtrees, which the tree joins from the right.
static void finish_trees(const Folds *all, Parcel parcel, Parcel *results) {
  give_pieces(all, parcel);
  results->bytes = 0;
  for (__dpc_fold *fold = all->folds; fold < all->folds + all->count; fold++) {
    for (long at = fold->bytes - size_of(fold); at > 0; at -= size_of(fold))
      pair(fold, fold->pieces + at - fold->row_bytes, fold->pieces + at + sizeof(Piece));
    parcel_append(results, fold->bytes ? fold->pieces + sizeof(Piece) : fold->row, fold->row_bytes);
  }
}

void __dpc_combine(const __dpc_team *team, __dpc_fold *folds, int count) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static Parcel of_node, results;
  Folds all = {folds, count};
  for (__dpc_fold *fold = folds; fold < folds + count; fold++)
    if (fold->is_exact)
      memcpy(add_piece(fold, (Piece){0}) + 1, fold->row, fold->row_bytes);
  pthread_mutex_lock(&lock);
  take_pieces(&all, &of_node);
  pthread_mutex_unlock(&lock);
  __dpc_barrier(team);
  if (team->thread == 0) {
    Parcel parcel = of_node;
    of_node = (Parcel){0};
    if (!step_is_everywhere())
      parcel = nodes_combine(merged(&all, parcel), merge_parcels, &all);
    finish_trees(&all, parcel, &results);
  }
  __dpc_barrier(team);
  const char *result = results.data;
  for (__dpc_fold *fold = folds; fold < folds + count; result += fold++->row_bytes) {
    memcpy(fold->row, result, fold->row_bytes);
    free(fold->pieces);
  }
}
