/* What translated DPC calls where domains are spread over nodes. Programs do not use this header
   themselves.

   Every node has the addresses of a whole domain, but only touches its own VPs and what it has
   fetched. So code that reads a member is the same as on one node; before it runs, each step says
   what it will read and write:

     if (__dpc_begin_step(crew, ...)) { __dpc_select(member); __dpc_want_...(); ... }
     __dpc_exchange(crew, ...);
     for (walk = __dpc_walk_of(crew, ...); __dpc_next(&walk);) the VPs from walk.start to walk.stop
 */
#ifndef PAGELANE_DPC_NODES_H
#define PAGELANE_DPC_NODES_H

/* A `form` describes the planes of a member or variable: whether it holds plain pointers, and so is
   kept whole on every node; a count; and that many triples of an offset, the size of a scalar, and
   how many such scalars follow each other. `forms` has one for each member. `dealt` is the extent
   to interleave, or -1. */
int __dpc_create_spread(__dpc_domain *domain, __dpc_member *members, long member_count,
                        const long *bytes, long extent0, long extent1, long extent2,
                        const long *forms, int dealt);
void __dpc_destroy_spread(__dpc_domain *domain);
int __dpc_owner(const __dpc_domain *domain, long id) __attribute__((__pure__));
long __dpc_share(long size);

/* For code outside blocks: where the scalar at `offset` of a member is, until a few more calls. */
void *__dpc_element(__dpc_domain *domain, long member, long bytes, long offset, long id,
                    int only_writes, const char *file, int line);
/* The files whose functions would touch members if parallel code called them. */
extern int __dpc_exposing_files;

/* While `__dpc_whole` is set, every node runs all VPs. */
extern int __dpc_whole;
void __dpc_enter_block(int is_whole);
void __dpc_leave_block(void);
void __dpc_set_whole(const __dpc_team *team, int is_whole);

enum {
  __dpc_by_owners = 0,
  __dpc_everywhere = 1,   /* every node runs all VPs, or the mono step */
  __dpc_calls_unseen = 2, /* which may write to stdio, or touch their own VP's members */
  __dpc_for_one_vp = 4
};

/* All threads call this. It gives true to the one that is to state the wants, if there are nodes.
 */
int __dpc_begin_step(const __dpc_team *team, __dpc_domain *domain, int manner, long only,
                     const char *file, int line);
/* Says that a function leaves mono data alone if all its callees do. Null says that it may not. */
typedef struct __dpc_voucher {
  long visit, count;
  struct __dpc_voucher *callees[];
} __dpc_voucher;
/* Before any want: makes the step run everywhere, unless the voucher holds. */
void __dpc_will_call(__dpc_voucher *voucher);
/* The member that the following calls speak of. VP `i` has element `i + shift` of its planes. */
void __dpc_select(__dpc_domain *domain, long member, char *data, long shift);
void __dpc_want_own(void);
void __dpc_want_all(void);
void __dpc_want_vp(long id);
/* The neighbours within `reach` of an offset. */
void __dpc_want_ring(long offset, long reach);
void __dpc_want_grid(long offset0, long reach0, long offset1, long reach1, long offset2,
                     long reach2);
/* The last want, for the next step. */
void __dpc_want_ring_later(long offset);
/* If this gives true, each VP is to name those that it reads. */
int __dpc_want_some(void);
void __dpc_want_id(long id);
void __dpc_will_write(void);
/* A variable of the step's own VPs. */
void __dpc_want_planes(const void *data, const long *form);
/* Any member of any domain may be read, or written. */
void __dpc_want_world(void);
void __dpc_will_write_world(void);
/* All threads call this. With `may_overlap`, a walk of the team follows, and ends the exchange. */
void __dpc_exchange(const __dpc_team *team, int may_overlap);

typedef struct __dpc_walk {
  long start, stop;
  const __dpc_team *team; /* null if the leading thread walks alone */
  long turns, chunk, phase, run, at, left, piece;
  unsigned long total;
} __dpc_walk;

/* With a `chunk`, no piece crosses a multiple of it. */
__dpc_walk __dpc_walk_of(const __dpc_team *team, int turns, long chunk);
int __dpc_next(__dpc_walk *walk);
/* The same for the leading thread, which calls unseen functions. */
int __dpc_next_in_order(__dpc_walk *walk);
/* The same for a scan, which has reached `total`, and is to go on from the walk's. */
int __dpc_next_scanned(__dpc_walk *walk, unsigned long total);

/* Time tiling within a node's share. */
void __dpc_start_node_tiles(__dpc_tiling *tiling, const __dpc_team *team,
                            const __dpc_domain *domain, int count, long slice, long reach,
                            long ring_reach, long bytes, long cache_bytes);
int __dpc_next_node_tile(__dpc_tiling *tiling);
__dpc_walk __dpc_walk_of_tile(const __dpc_tiling *tiling);

/* Stores to the selected member of other VPs. All threads may ask whether they must be posted. */
int __dpc_must_post(void);
void __dpc_begin_posts(void);
void __dpc_post(long source, long position, const void *target, const void *value, long bytes);
void __dpc_deliver(void);
/* Gives the next value for this node, by the ID of its source, and its target; or null. */
const void *__dpc_next_post(void **target, long bytes);

/* One thread's part in a reduction. `row` is the identity or, where the order does not matter, what
   the thread has gathered; __dpc_combine leaves the result there. */
typedef struct __dpc_fold {
  void (*rows)(void *to, const void *rows, long count);
  void *row;
  long row_bytes, is_exact;
  char *pieces;
  long bytes, room;
} __dpc_fold;

/* `values` starts with the row of 16 that holds VP `start`. */
void __dpc_fold_values(__dpc_fold *fold, void *values, long start, long stop);
void __dpc_combine(const __dpc_team *team, __dpc_fold *folds, int count);

#endif
