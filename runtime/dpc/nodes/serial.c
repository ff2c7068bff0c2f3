// Members in code outside blocks, which every node runs. A store needs no message, since the owner
// makes it too. A load brings a line of consecutive VPs to all nodes, which keep a few such lines.
#include "runtime/dpc/nodes/step.h"
#include "runtime/nodes/link.h"

static View view_of_line(const Spread *spread, const Held *held, const Line *line) {
  return (View){line->data, held->form, held->span, spread->layout.size, -line->first};
}

static long end_of(const Spread *spread, const Held *held, const Line *line) {
  return MIN(line->first + held->span, spread->layout.size);
}

// Any use may have been a store.
static void write_back(const Spread *spread, long member, Line *line) {
  const Held *held = &spread->members[member];
  if (!line->is_valid || !line->is_touched)
    return;
  line->is_touched = false;
  Runs runs = {0};
  layout_add_by_owner(&spread->layout, line->first, end_of(spread, held, line), &runs);
  View from = view_of_line(spread, held, line), to = spread_view(spread, member);
  char *buffer = __dpc_allocate(held->span * held->bytes + 1);
  LIST_EACH (run, &runs)
    if (run->node == link_node()) {
      view_pack(&from, run, 1, buffer);
      view_unpack(&to, run, 1, buffer);
    }
  free(buffer);
  free(runs.items);
}

static void write_back_member(Spread *spread, long member) {
  for (int i = 0; i < LINES; i++)
    write_back(spread, member, &spread->members[member].lines[i]);
}

void serial_write_back(void) {
  for (Spread *spread = pagelane_spreads; spread; spread = spread->next) {
    for (long member = 0; spread->has_touched_lines && member < spread->domain->member_count;
         member++)
      write_back_member(spread, member);
    spread->has_touched_lines = false;
  }
}

// Code that uses little of each line, as a walk down columns does, has soon cost as much as the
// whole member would.
static bool is_thrashing(const Spread *spread, const Held *held, long used_bytes) {
  enum { LEAST_USED_PART = 16 };
  return held->misses > MAX(howmany(spread->layout.size, held->span), LINES) &&
         held->uses / held->misses * used_bytes < held->span * held->bytes / LEAST_USED_PART;
}

static void make_whole(Spread *spread, long member) {
  write_back_member(spread, member);
  View view = spread_view(spread, member);
  gather_all(&(const Layout *){&spread->layout}, &view, 1);
  held_change(&spread->members[member], false);
  spread->members[member].is_whole = true;
}

static Line *find_line(Held *held, long first) {
  for (Line *line = held->lines; line < held->lines + LINES; line++)
    if (line->is_valid && line->first == first)
      return line;
  return NULL;
}

static Line *fetch_line(Spread *spread, long member, long first) {
  Held *held = &spread->members[member];
  Line *line = held->lines;
  for (Line *other = line; other < held->lines + LINES && line->is_valid; other++)
    line = !other->is_valid || other->last_use < line->last_use ? other : line;
  write_back(spread, member, line);
  *line = (Line){line->data ? line->data : __dpc_allocate(held->span * held->bytes + 1), first,
                 .is_valid = true};
  View from = spread_view(spread, member), to = view_of_line(spread, held, line);
  gather_range(&spread->layout, first, end_of(spread, held, line), &from, &to, 1);
  held->misses++;
  return line;
}

// Takes the stores for other nodes' VPs.
static void *nowhere(long bytes) {
  static char *room;
  static long room_bytes;
  return room = list_grown(room, &room_bytes, bytes, 1);
}

// The step has fetched what the functions that the compiler saw will read.
static void check_in_block(const Spread *spread, const Held *held, long id) {
  if (pagelane_step.manner & __dpc_calls_unseen && held->whole_in_step != pagelane_step.number &&
      !spread_owns(spread, id))
    link_fail("a function that parallel code calls uses VP %ld, which is on another node; call "
              "the function that does so from the block itself",
              id);
}

void *__dpc_element(__dpc_domain *domain, long member, long bytes, long offset, long id,
                    int only_writes, const char *file, int line_number) {
  Spread *spread = domain->spread;
  if (!spread || id < 0 || id >= spread->layout.size)
    link_fail("%s:%d: there is no VP %ld in this domain", file, line_number, id);
  char *in_plane = domain->members[member].data + offset * spread->pitch + id * bytes;
  Held *held = &spread->members[member];
  if (held->is_whole || domain->nodes == 1)
    return in_plane;
  if (pagelane_step.in_block) {
    check_in_block(spread, held, id);
    return in_plane;
  }
  held->neighbours.count = 0;
  held->vp = NO_VP;
  long first = id & -held->span;
  Line *line = held->recent->is_valid && held->recent->first == first ? held->recent
                                                                      : find_line(held, first);
  if (!line && only_writes)
    return spread_owns(spread, id) ? in_plane : nowhere(bytes);
  if (!line) {
    link_mark(file, line_number);
    if (is_thrashing(spread, held, bytes)) {
      make_whole(spread, member);
      return in_plane;
    }
    line = fetch_line(spread, member, first);
  }
  held->recent = line;
  line->last_use = ++held->uses;
  spread->has_touched_lines = line->is_touched = true;
  return line->data + offset * held->span + (id - first) * bytes;
}
