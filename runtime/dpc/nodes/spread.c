// The life of a spread domain.
#include "runtime/dpc/nodes/spread.h"

#include "runtime/dpc/domain.h"
#include "runtime/nodes/link.h"

Spread *pagelane_spreads;
int __dpc_exposing_files;

static const long *after_form(const long *form) {
  return form + FORM_FIRST_GROUP + GROUP_LONGS * form[FORM_GROUPS];
}

static void describe_members(Spread *spread, const long *bytes, const long *forms) {
  enum { LINE_BYTES = 32 << 10 };
  const long *end = forms;
  for (long index = 0; index < spread->domain->member_count; index++)
    end = after_form(end);
  spread->forms = __dpc_allocate((end - forms + 1) * sizeof *forms);
  const long *form = memcpy(spread->forms, forms, (end - forms) * sizeof *forms);
  for (long index = 0; index < spread->domain->member_count; index++, form = after_form(form)) {
    Held *held = &spread->members[index];
    *held = (Held){form, bytes[index], form[FORM_IS_KEPT_WHOLE], .vp = NO_VP, .span = 1};
    held->recent = held->lines;
    while (2 * held->span * MAX(held->bytes, 1) <= LINE_BYTES && held->span < spread->layout.size)
      held->span *= 2;
  }
}

int __dpc_create_spread(__dpc_domain *domain, __dpc_member *members, long member_count,
                        const long *bytes, long extent0, long extent1, long extent2,
                        const long *forms, int dealt) {
  __dpc_destroy_spread(domain);
  if (pagelane_shape_domain(domain, members, member_count, extent0, extent1, extent2))
    return -1;
  Spread *spread = __dpc_allocate(sizeof *spread + member_count * sizeof(Held));
  *spread = (Spread){domain, layout_choose(domain->extent, link_nodes(), dealt),
                     .next = pagelane_spreads};
  spread->pitch = __dpc_pitch(spread->layout.size);
  domain->nodes = link_nodes();
  if (spread->layout.size && !spread->layout.slice)
    layout_add_share(&spread->layout, link_node(), &spread->own);
  if (spread->own.count == 1) {
    domain->first = spread->own.items->first;
    domain->last = spread->own.items->last;
  }
  if (pagelane_allocate_members(domain, bytes)) {
    free(spread->own.items);
    free(spread);
    return -1;
  }
  if (spread->layout.slice)
    layout_add_share(&spread->layout, link_node(), &spread->own);
  describe_members(spread, bytes, forms);
  pagelane_spreads = domain->spread = spread;
  return 0;
}

void __dpc_destroy_spread(__dpc_domain *domain) {
  Spread *spread = domain->spread, **link = &pagelane_spreads;
  if (spread) {
    while (*link != spread)
      link = &(*link)->next;
    *link = spread->next;
    for (Held *held = spread->members; held < spread->members + domain->member_count; held++) {
      for (int i = 0; i < LINES; i++)
        free(held->lines[i].data);
      free(held->neighbours.items);
    }
    halos_forget(&spread->halos);
    free(spread->own.items);
    free(spread->forms);
    free(spread);
  }
  __dpc_destroy(domain);
}

int __dpc_owner(const __dpc_domain *domain, long id) {
  long end;
  return layout_owner(&domain->spread->layout, id, &end);
}

long __dpc_share(long size) { return howmany(size, link_nodes()); }

View spread_view(const Spread *spread, long member) {
  return (View){spread->domain->members[member].data, spread->members[member].form, spread->pitch,
                spread->layout.size, 0};
}

bool spread_owns(const Spread *spread, long id) {
  if (spread->own.count == 1)
    return spread->own.items->first <= id && id < spread->own.items->last;
  return __dpc_owner(spread->domain, id) == link_node();
}

void held_change(Held *held, bool is_everywhere) {
  held->is_whole &= is_everywhere || held->form[FORM_IS_KEPT_WHOLE];
  held->neighbours.count = 0;
  held->vp = NO_VP;
  held->uses = held->misses = 0;
  for (int i = 0; i < LINES; i++)
    held->lines[i].is_valid = false;
}
