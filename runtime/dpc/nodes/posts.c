// Stores to other VPs. Each node bundles its VPs' stores by the node that they go to, and that one
// makes them in the order of the VPs that they come from.
#include "runtime/dpc/nodes/step.h"
#include "runtime/nodes/collectives.h"
#include "runtime/nodes/link.h"

// The value follows it.
typedef struct Post {
  long source, offset;
} Post;

static struct {
  Bytes *to;    // by node
  Parcel *from; // likewise
  LIST(const Post *) arrived;
  long next;
  View view;
  const Spread *spread;
} posts;

int __dpc_must_post(void) { return !step_is_everywhere(); }

static long size_with(long value_bytes) { return (long)sizeof(Post) + roundup(value_bytes, 8); }

void __dpc_begin_posts(void) {
  if (!posts.to) {
    posts.to = calloc(link_nodes(), sizeof *posts.to);
    posts.from = calloc(link_nodes(), sizeof *posts.from);
  }
  if (!posts.to || !posts.from)
    __dpc_out_of_memory();
  posts.view = pagelane_step.selected->view;
  posts.spread = pagelane_step.selected->spread;
}

void __dpc_post(long source, long position, const void *target, const void *value, long bytes) {
  if (position < 0 || position >= posts.view.size)
    link_fail("VP %ld stores to VP %ld, but the domain has %ld", source, position, posts.view.size);
  long id = __dpc_wrap(position - posts.view.shift, posts.view.size);
  int node = spread_owns(posts.spread, id) ? link_node() : __dpc_owner(posts.spread->domain, id);
  Post *post = (Post *)LIST_EXTEND(&posts.to[node], size_with(bytes));
  *post = (Post){source, (const char *)target - posts.view.data};
  memcpy(post + 1, value, bytes);
}

static int by_source(const void *left, const void *right) {
  return compare_longs((*(const Post *const *)left)->source, (*(const Post *const *)right)->source);
}

void __dpc_deliver(long value_bytes) {
  for (int node = 0; node < link_nodes(); node++) {
    posts.from[node] = (Parcel){posts.to[node].items, posts.to[node].count};
    posts.to[node] = (Bytes){0};
  }
  nodes_deal(posts.from);
  posts.arrived.count = posts.next = 0;
  bool is_sorted = true;
  long latest = 0;
  for (const Parcel *parcel = posts.from; parcel < posts.from + link_nodes(); parcel++)
    for (size_t at = 0; at < parcel->bytes; at += size_with(value_bytes)) {
      const Post *post = LIST_ADD(&posts.arrived, (const Post *)(parcel->data + at));
      is_sorted &= post->source >= latest;
      latest = post->source;
    }
  if (!is_sorted)
    qsort((void *)posts.arrived.items, posts.arrived.count, sizeof *posts.arrived.items, by_source);
}

void *__dpc_next_post(void *value, long bytes) {
  if (posts.next == posts.arrived.count) {
    for (int node = 0; node < link_nodes(); node++)
      free(posts.from[node].data);
    return NULL;
  }
  const Post *post = posts.arrived.items[posts.next++];
  memcpy(value, post + 1, bytes);
  return posts.view.data + post->offset;
}
