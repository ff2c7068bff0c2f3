// Takes down what a step wants, and leaves out what the node has already.
#include "runtime/dpc/nodes/step.h"

#include "runtime/nodes/link.h"

Step pagelane_step;
int __dpc_whole;

// The C library runs these before the handlers of `atexit`.
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *in_module);

static void leave_on_exit(void *unused) {
  (void)unused;
  __dpc_leave_block();
}

void __dpc_enter_block(int is_whole) {
  if (!pagelane_step.number++)
    __cxa_thread_atexit_impl(leave_on_exit, NULL, &pagelane_step);
  serial_write_back();
  pagelane_step.in_block = true;
  __dpc_whole = is_whole;
}

void __dpc_leave_block(void) { pagelane_step.in_block = __dpc_whole = false; }

void __dpc_set_whole(const __dpc_team *team, int is_whole) {
  __dpc_barrier(team);
  if (team->thread == 0)
    __dpc_whole = is_whole;
  __dpc_barrier(team);
}

int __dpc_begin_step(const __dpc_team *team, __dpc_domain *domain, int manner, long only,
                     const char *file, int line) {
  enum { MOST_HALOS = 32 };
  __dpc_barrier(team);
  if (team->thread != 0)
    return false;
  Step *step = &pagelane_step;
  step->spread = domain->spread;
  step->manner = manner | (__dpc_whole || domain->nodes == 1 ? __dpc_everywhere : 0);
  step->only = only;
  step->number++;
  step->wants.count = 0;
  step->overlapped = NULL;
  if (step->spread->halos.count > MOST_HALOS)
    halos_forget(&step->spread->halos);
  link_mark(file, line);
  return domain->nodes > 1;
}

static bool holds(__dpc_voucher *voucher) {
  if (!voucher || voucher->visit == pagelane_step.number)
    return voucher;
  voucher->visit = pagelane_step.number;
  for (long i = 0; i < voucher->count; i++)
    if (!holds(voucher->callees[i]))
      return false;
  return true;
}

void __dpc_will_call(__dpc_voucher *voucher) {
  if (!holds(voucher))
    pagelane_step.manner |= __dpc_everywhere;
}

static void select_view(Spread *spread, Held *held, View view) {
  Step *step = &pagelane_step;
  LIST_EACH (want, &step->wants)
    if (want->held ? want->held == held : !held && want->view.data == view.data) {
      step->selected = want;
      return;
    }
  long room = step->wants.room;
  Want *want = step->selected = LIST_EXTEND(&step->wants, 1);
  memset(step->wants.items + room, 0, (step->wants.room - room) * sizeof *want);
  *want = (Want){spread,
                 held,
                 view,
                 .neighbours = want->neighbours,
                 .vps = want->vps,
                 .ids = want->ids,
                 .asked = want->asked};
  want->neighbours.count = want->vps.count = want->ids.count = want->asked.count = 0;
}

// A domain that has not been created has no VP to want.
void __dpc_select(__dpc_domain *domain, long member, char *data, long shift) {
  static const long no_planes[FORM_FIRST_GROUP] = {[FORM_IS_KEPT_WHOLE] = true};
  static Held nothing = {.is_whole = true, .form = no_planes};
  Spread *spread = domain->spread;
  if (!spread) {
    select_view(pagelane_step.spread, &nothing, (View){0});
    return;
  }
  View view = spread_view(spread, member);
  view.data = data;
  view.shift = shift;
  select_view(spread, &spread->members[member], view);
}

static bool is_satisfied(const Want *want) {
  return want->all || (want->held && want->held->is_whole);
}

void __dpc_want_all(void) { pagelane_step.selected->all |= !is_satisfied(pagelane_step.selected); }

void __dpc_want_vp(long id) {
  Want *want = pagelane_step.selected;
  if (is_satisfied(want) || id < 0 || id >= want->view.size || (want->held && want->held->vp == id))
    return;
  LIST_EACH (known, &want->vps)
    if (*known == id)
      return;
  LIST_ADD(&want->vps, id);
}

void __dpc_want_own(void) {
  if (step_is_everywhere() && pagelane_step.manner & __dpc_for_one_vp)
    __dpc_want_vp(pagelane_step.only);
  else if (step_is_everywhere())
    __dpc_want_all();
}

static void want_offset(Offset offset) {
  Want *want = pagelane_step.selected;
  if ((offset.ring || offset.grid[0] || offset.grid[1] || offset.grid[2]) &&
      !offsets_include(&want->neighbours, offset))
    LIST_ADD(&want->neighbours, offset);
}

// Says whether a halo of so many offsets is still to be listed.
static bool takes_halo(double offsets) {
  enum { MOST_OFFSETS = 1024 };
  if (step_is_everywhere() || offsets > MOST_OFFSETS)
    __dpc_want_all();
  return !is_satisfied(pagelane_step.selected);
}

void __dpc_want_ring(long offset, long reach) {
  long size = pagelane_step.selected->view.size;
  if (!takes_halo(2 * (double)reach + 1))
    return;
  for (long step = -reach; step <= reach; step++)
    want_offset((Offset){.ring = __dpc_wrap(__dpc_wrap(offset, size) + step, size)});
}

void __dpc_want_ring_later(long offset) {
  pagelane_step.selected->is_for_later = !pagelane_step.selected->neighbours.count;
  __dpc_want_ring(offset, 0);
}

void __dpc_want_grid(long offset0, long reach0, long offset1, long reach1, long offset2,
                     long reach2) {
  if (!takes_halo((2 * (double)reach0 + 1) * (2 * (double)reach1 + 1) * (2 * (double)reach2 + 1)))
    return;
  const long *extent = pagelane_step.selected->spread->layout.extent;
  for (long i = -reach0; i <= reach0; i++)
    for (long j = -reach1; j <= reach1; j++)
      for (long k = -reach2; k <= reach2; k++)
        want_offset((Offset){.grid = {__dpc_wrap(__dpc_wrap(offset0, extent[0]) + i, extent[0]),
                                      __dpc_wrap(__dpc_wrap(offset1, extent[1]) + j, extent[1]),
                                      __dpc_wrap(__dpc_wrap(offset2, extent[2]) + k, extent[2])}});
}

static void want_all_of_others(Want *want) {
  want->ids.count = 0;
  want->names_all = true;
  for (int node = 0; node < link_nodes(); node++)
    if (node != link_node())
      layout_add_share(&want->spread->layout, node, &want->ids);
}

// What the others have of a domain may be less than the readers' share, and so cost less to gather
// than to ask for.
int __dpc_want_some(void) {
  Want *want = pagelane_step.selected;
  long foreign = want->view.size - __dpc_share(want->view.size);
  if (step_is_everywhere() || (!(pagelane_step.manner & __dpc_for_one_vp) &&
                               foreign <= __dpc_share(pagelane_step.spread->layout.size)))
    __dpc_want_all();
  want->some = !is_satisfied(want);
  if (want->some && !want->names_all && want->held->scattered_steps) {
    want->held->scattered_steps--;
    want_all_of_others(want);
  }
  return want->some && !want->names_all;
}

// Once the list costs more than the member, this node asks for all of it, for some steps to come.
void __dpc_want_id(long id) {
  enum { BYTES_LIKE_A_RUN = 128, LEAST_RUNS = 256, STEPS = 16 };
  Want *want = pagelane_step.selected;
  if (want->names_all || id < 0 || id >= want->view.size || spread_owns(want->spread, id))
    return;
  Run *last = want->ids.count ? &want->ids.items[want->ids.count - 1] : NULL;
  if (last && last->first <= id && id <= last->last && id < want->owner_end) {
    last->last += id == last->last;
    return;
  }
  int node = layout_owner(&want->spread->layout, id, &want->owner_end);
  LIST_ADD(&want->ids, (Run){id, id + 1, node});
  if (want->ids.count > LEAST_RUNS + want->view.size * want->held->bytes / BYTES_LIKE_A_RUN) {
    want->held->scattered_steps = STEPS;
    want_all_of_others(want);
  }
}

void __dpc_will_write(void) { pagelane_step.selected->writes = true; }

void __dpc_want_planes(const void *data, const long *form) {
  Spread *spread = pagelane_step.spread;
  if (__dpc_whole || !step_is_everywhere())
    return;
  select_view(spread, NULL, (View){(char *)data, form, spread->pitch, spread->layout.size, 0});
  __dpc_want_own();
}

static void for_each_member(void (*act)(void)) {
  for (Spread *spread = pagelane_spreads; spread; spread = spread->next)
    for (long index = 0; index < spread->domain->member_count; index++) {
      __dpc_select(spread->domain, index, spread->domain->members[index].data, 0);
      act();
    }
}

void __dpc_want_world(void) { for_each_member(__dpc_want_all); }
void __dpc_will_write_world(void) { for_each_member(__dpc_will_write); }

void __dpc_exchange(const __dpc_team *team, int may_overlap) {
  if (team->thread == 0 && pagelane_step.wants.count)
    exchange_start(may_overlap);
  __dpc_barrier(team);
}
