// Fetches what a step wants: whole members by one collective, single VPs by broadcasts, and
// neighbours and named VPs in one message from each node that has any.
#include "runtime/dpc/nodes/step.h"
#include "runtime/nodes/collectives.h"
#include "runtime/nodes/link.h"

// What one want has in one message.
typedef struct Part {
  const View *view;
  const Run *runs;
  long count, order;
} Part;

typedef struct Mail {
  LIST(Part) parts;
  Parcel parcel;
} Mail;

static Mail sent, received;

static void gather_whole_members(void) {
  LIST(const Layout *) layouts = {0};
  LIST(View) views = {0};
  LIST_EACH (want, &pagelane_step.wants) {
    if (!want->all)
      continue;
    LIST_ADD(&layouts, &want->spread->layout);
    LIST_ADD(&views, want->view);
    want->neighbours.count = want->vps.count = want->ids.count = want->some = 0;
    if (want->held)
      want->held->is_whole = true;
  }
  if (views.count)
    gather_all(layouts.items, views.items, views.count);
  free((void *)layouts.items);
  free(views.items);
}

// Takes `id` off the list of each want of the domain that has it.
static void broadcast_vp(const Spread *spread, long id) {
  LIST(View) views = {0};
  LIST_EACH (want, &pagelane_step.wants)
    for (long i = 0; want->spread == spread && i < want->vps.count; i++)
      if (want->vps.items[i] == id) {
        want->vps.items[i] = want->vps.items[--want->vps.count];
        LIST_ADD(&views, want->view);
        if (want->held)
          want->held->vp = id;
      }
  gather_range(&spread->layout, id, id + 1, views.items, views.items, views.count);
  free(views.items);
}

// A request is the want's position and a run.
static void ask_owners(void) {
  enum { WANT, FIRST, LAST, REQUEST_LONGS };
  Parcel *parcels = calloc(link_nodes(), sizeof *parcels);
  LIST(long) *requests = calloc(link_nodes(), sizeof *requests);
  if (!parcels || !requests)
    __dpc_out_of_memory();
  Want *wants = pagelane_step.wants.items;
  LIST_EACH (want, &pagelane_step.wants) {
    runs_tidy(&want->ids);
    LIST_EACH (run, &want->ids)
      memcpy(LIST_EXTEND(&requests[run->node], REQUEST_LONGS),
             (long[]){want - wants, run->first, run->last}, sizeof(long[REQUEST_LONGS]));
  }
  for (int node = 0; node < link_nodes(); node++)
    parcels[node] =
        (Parcel){(char *)requests[node].items, .bytes = requests[node].count * sizeof(long)};
  nodes_deal(parcels);
  for (int node = 0; node < link_nodes(); node++) {
    const long *request = (const long *)parcels[node].data;
    for (size_t i = 0; i < parcels[node].bytes / sizeof(long); i += REQUEST_LONGS)
      LIST_ADD(&wants[request[i + WANT]].asked, (Run){request[i + FIRST], request[i + LAST], node});
    free(parcels[node].data);
  }
  free(requests);
  free(parcels);
}

static void add_parts(Mail *mail, const View *view, const Runs *runs) {
  for (long at = 0, count; at < runs->count; at += count) {
    count = runs_of_first_node(runs->items + at, runs->items + runs->count);
    long order = mail->parts.count;
    LIST_ADD(&mail->parts, (Part){view, runs->items + at, count, order});
  }
}

static int by_node(const void *left, const void *right) {
  const Part *first = left, *second = right;
  return first->runs->node != second->runs->node ? first->runs->node - second->runs->node
                                                 : compare_longs(first->order, second->order);
}

static long part_bytes(const Part *part) {
  return runs_size(part->runs, part->count) * form_bytes(part->view->form);
}

static void post(Mail *mail) {
  LIST_SORT(&mail->parts, by_node);
  long total = 1;
  LIST_EACH (part, &mail->parts)
    total += part_bytes(part);
  mail->parcel.bytes = 0;
  char *start = parcel_extend(&mail->parcel, total), *next = start;
  LIST_EACH (part, &mail->parts) {
    next = mail == &sent ? view_pack(part->view, part->runs, part->count, next)
                         : next + part_bytes(part);
    if (part + 1 < mail->parts.items + mail->parts.count && part[1].runs->node == part->runs->node)
      continue;
    if (mail == &sent)
      link_send(part->runs->node, start, next - start);
    else
      link_receive(part->runs->node, start, next - start);
    start = next;
  }
}

static bool has_neighbours(const Want *want) {
  LIST_EACH (offset, &want->neighbours)
    if (!offsets_include(&want->held->neighbours, *offset))
      return false;
  return true;
}

static const Halo *halo_for(Spread *spread, const Offsets *offsets) {
  return halo_of(&spread->halos, &spread->layout, &spread->own, offsets);
}

// Gives the offsets of all halos that the step reads.
static const Offsets *list_parts(void) {
  static Offsets all;
  all.count = sent.parts.count = received.parts.count = 0;
  LIST_EACH (want, &pagelane_step.wants) {
    add_parts(&sent, &want->view, &want->asked);
    add_parts(&received, &want->view, &want->ids);
    if (has_neighbours(want))
      continue;
    const Halo *halo = halo_for(want->spread, &want->neighbours);
    add_parts(&sent, &want->view, &halo->sent);
    add_parts(&received, &want->view, &halo->received);
    want->held->neighbours.count = 0;
    LIST_EACH (offset, &want->neighbours) {
      LIST_ADD(&want->held->neighbours, *offset);
      if (!want->is_for_later && !offsets_include(&all, *offset))
        LIST_ADD(&all, *offset);
    }
  }
  return &all;
}

static void note_writes(void) {
  LIST_EACH (want, &pagelane_step.wants) {
    if (want->held && want->held->is_whole)
      want->held->whole_in_step = pagelane_step.number;
    if (want->held && want->writes)
      held_change(want->held, step_is_everywhere());
  }
}

void exchange_start(bool may_overlap) {
  Step *step = &pagelane_step;
  bool asks = false;
  gather_whole_members();
  LIST_EACH (want, &step->wants) {
    while (want->vps.count)
      broadcast_vp(want->spread, *want->vps.items);
    asks |= want->some;
  }
  if (asks)
    ask_owners();
  const Offsets *offsets = list_parts();
  note_writes();
  if (!offsets->count && !asks && !sent.parts.count && !received.parts.count)
    return;
  post(&received);
  post(&sent);
  if (may_overlap && !asks)
    step->overlapped = halo_for(step->spread, offsets);
  else
    exchange_finish();
}

void exchange_finish(void) {
  link_wait();
  char *next = received.parcel.data;
  LIST_EACH (part, &received.parts)
    next = view_unpack(part->view, part->runs, part->count, next);
}
