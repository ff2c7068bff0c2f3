// Stores to other VPs. Each node bundles its VPs' stores by the node that they go to, and that one
// makes them in the order of the VPs that they come from.
#include "runtime/dpc/nodes/step.h"
#include "runtime/nodes/collectives.h"
#include "runtime/nodes/link.h"

// The value follows it.
typedef struct Post {
  long source, offset;
} Post;

// What is left of one node's bundle, which is in order.
typedef struct Bundle {
  const char *next, *end;
} Bundle;

static struct {
  Parcel *to, *from;    // by node
  LIST(Bundle) bundles; // a heap, by their next sources
  View view;
  const Spread *spread;
  int node;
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
  posts.node = link_node();
}

void __dpc_post(long source, long position, const void *target, const void *value, long bytes) {
  if (position < 0 || position >= posts.view.size)
    link_fail("VP %ld stores to VP %ld, but the domain has %ld", source, position, posts.view.size);
  long id = __dpc_wrap(position - posts.view.shift, posts.view.size), end;
  Parcel *bundle = &posts.to[layout_owner(&posts.spread->layout, id, &end)];
  Post *post = (Post *)parcel_extend(bundle, size_with(bytes));
  *post = (Post){source, (const char *)target - posts.view.data};
  if (bytes == sizeof(long))
    memcpy(post + 1, value, sizeof(long)); // without a call
  else
    memcpy(post + 1, value, bytes);
}

static long next_source(long index) {
  return ((const Post *)posts.bundles.items[index].next)->source;
}

static void sift_down(long index) {
  Bundle *heap = posts.bundles.items;
  for (long child; (child = 2 * index + 1) < posts.bundles.count; index = child) {
    child += child + 1 < posts.bundles.count && next_source(child + 1) < next_source(child);
    if (next_source(index) <= next_source(child))
      return;
    Bundle later = heap[index];
    heap[index] = heap[child];
    heap[child] = later;
  }
}

static void add_bundle(Parcel parcel) {
  if (parcel.bytes)
    LIST_ADD(&posts.bundles, (Bundle){parcel.data, parcel.data + parcel.bytes});
}

// The bundle for this node stays where it is, and keeps its memory for the next store.
void __dpc_deliver(void) {
  for (int node = 0; node < link_nodes(); node++) {
    posts.from[node] = (Parcel){0};
    if (node != posts.node) {
      posts.from[node] = posts.to[node];
      posts.to[node] = (Parcel){0};
    }
  }
  nodes_deal(posts.from);
  add_bundle(posts.to[posts.node]);
  posts.to[posts.node].bytes = 0;
  for (int node = 0; node < link_nodes(); node++)
    add_bundle(posts.from[node]);
  for (long index = posts.bundles.count / 2; index--;)
    sift_down(index);
}

const void *__dpc_next_post(void **target, long bytes) {
  if (!posts.bundles.count) {
    for (int node = 0; node < link_nodes(); node++)
      free(posts.from[node].data);
    return NULL;
  }
  Bundle *first = posts.bundles.items;
  const Post *post = (const Post *)first->next;
  first->next += size_with(bytes);
  if (first->next == first->end)
    *first = first[--posts.bundles.count];
  sift_down(0);
  *target = posts.view.data + post->offset;
  return post + 1;
}
