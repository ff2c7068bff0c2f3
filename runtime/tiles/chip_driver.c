// Runs a band on a machine with on-chip memory. The walk keeps one tile ahead of the kernel, so
// that the next tile's loads and the last one's stores go on while this one runs.
#include "runtime/tiles/alias.h"
#include "runtime/tiles/drivers.h"
#include "runtime/tiles/memory.h"
#include "runtime/tiles/overheads.h"
#include "runtime/tiles/tell.h"
#include "runtime/tiles/walk.h"

typedef struct Driver {
  Stage stage;
  const Transfers *spill;
  ChipPlan plan;
  TileWalk walk;
  uint32_t changing;  // the parts that want other elements for the walk's tile
  uint32_t withdrawn; // those that the running tile changes in their array, too late for a prefetch
} Driver;

// Whether no earlier tile had the same elements of a fresh part.
static bool is_first_visit(const Driver *d, const Lodging *lodging) {
  EACH_BIT (axis, lodging->revisiting)
    if (d->walk.boxes[lodging->level].first[axis] > d->walk.boxes[0].first[axis])
      return false;
  return true;
}

static bool holds_wanted(const Ring *ring) {
  return ring->holds && elements_equal(&ring->current->elements, &ring->wanted, ring->part->rank);
}

static bool wants_change(Driver *d, int index) {
  Ring *ring = &d->stage.rings[index];
  const Part *part = ring->part;
  int level = d->plan.lodgings[index].level;
  if (level < d->walk.kept && (ring->holds || !ring->rivals))
    return false;
  charge_operations(OVERHEAD_CHANGE);
  if (!part_elements(ring->call, part, &d->walk.boxes[level], &ring->wanted) || holds_wanted(ring))
    return false;
  ring->needs_load =
      !part->is_scratch && !(part->is_fresh && is_first_visit(d, &d->plan.lodgings[index]));
  return true;
}

static void look_ahead(Driver *d, uint32_t parts) {
  EACH_BIT (part, parts)
    d->changing |= (uint32_t)wants_change(d, (int)part) << part;
}

// What the part will have on chip for the coming tile, or NULL.
static const Elements *coming_elements(const Driver *d, int part) {
  const Ring *ring = &d->stage.rings[part];
  return d->changing >> part & 1 ? &ring->wanted : ring->holds ? &ring->current->elements : NULL;
}

// The written rival's coming elements, if they include some of `elements`.
static const Elements *coming_rival(const Driver *d, int part, const Elements *elements) {
  const Ring *ring = &d->stage.rings[part];
  EACH_BIT (rival, ring->rivals & ring->writers) {
    const Elements *coming = coming_elements(d, (int)rival);
    if (coming && elements_meet(coming, elements, ring->part->rank))
      return coming;
  }
  return NULL;
}

// Two buffers cannot both be the true copy of an element.
static void settle_written_rivals(Driver *d) {
  d->withdrawn = 0;
  EACH_BIT (part, d->stage.contested) {
    const Elements *coming = coming_elements(d, (int)part);
    if (d->stage.rings[part].part->is_written && coming && coming_rival(d, (int)part, coming))
      d->withdrawn |= pagelane_stage_withdraw(&d->stage, (int)part);
    d->changing &= ~d->withdrawn;
  }
}

// A part that can view a rival's buffer loads nothing.
static void spare_aliases(Driver *d, bool is_final) {
  EACH_BIT (part, d->changing & d->stage.contested) {
    Ring *ring = &d->stage.rings[part];
    const Elements *rival =
        ring->part->is_written ? NULL : coming_rival(d, (int)part, &ring->wanted);
    if (!rival || !elements_contain(rival, &ring->wanted, ring->part->rank))
      continue;
    d->changing ^= 1U << part;
    if (is_final)
      pagelane_ring_drop(ring);
  }
}

// Gives the parts that changed.
static uint32_t change_parts(Driver *d) {
  Stage *stage = &d->stage;
  if (stage->contested) {
    // The last tile may have withdrawn some, and those spared a prefetch still hold old elements.
    look_ahead(d, stage->contested & ~d->changing);
    settle_written_rivals(d);
    spare_aliases(d, true);
  }
  uint32_t changed = d->changing;
  EACH_BIT (part, changed)
    pagelane_ring_retire(&stage->rings[part]);
  EACH_BIT (part, changed) {
    pagelane_ring_turn(&stage->rings[part]);
    stage->views[part] = stage->rings[part].current->view;
  }
  d->changing = 0;
  return changed;
}

static void prefetch(Driver *d) {
  look_ahead(d, d->stage.buffered);
  spare_aliases(d, false);
  EACH_BIT (part, d->changing & ~d->withdrawn)
    pagelane_ring_prefetch(&d->stage.rings[part]);
}

static void run_tiles(Driver *d) {
  Stage *stage = &d->stage;
  bool more = pagelane_walk_start(&d->walk, stage->call, &d->plan.grid);
  d->changing = d->withdrawn = 0;
  if (more)
    look_ahead(d, stage->buffered);
  while (more) {
    const Points tile = *walk_tile(&d->walk);
    uint32_t changed = change_parts(d);
    if ((more = pagelane_walk_advance(&d->walk)))
      prefetch(d);
    EACH_BIT (part, changed)
      pagelane_ring_wait(&stage->rings[part], stage->rings[part].current);
    pagelane_stage_run(stage, &tile);
  }
  EACH_BIT (part, stage->buffered)
    pagelane_ring_drop(&stage->rings[part]);
}

static bool lodge(Driver *d, int index, const Transfers *transfers) {
  Stage *stage = &d->stage;
  const Band *band = stage->call->band;
  const Lodging *lodging = &d->plan.lodgings[index];
  Ring *ring = &stage->rings[index];
  if (lodging->home == HOME_ARRAY) {
    view_show_array(&stage->views[index], stage->call->values, &band->parts[index]);
    return true;
  }
  stage->views[index] = (View){0};
  ring->call = stage->call;
  ring->part = &band->parts[index];
  ring->transfers = lodging->home == HOME_CHIP ? transfers : d->spill;
  ring->all = stage->rings;
  ring->rivals = band_rivals(band, index);
  ring->writers = 0;
  EACH_BIT (other, ring->rivals | 1U << index)
    ring->writers |= (uint32_t)band->parts[other].is_written << other;
  stage->buffered |= 1U << index;
  stage->contested |= (uint32_t)(ring->rivals != 0) << index;
  tell_buffer_label(index);
  return pagelane_ring_open(ring, lodging);
}

static bool try_run(const BandCall *call, const Transfers *transfers, const Transfers *spill,
                    const Figures *figures, ChipState chip) {
  const Band *band = call->band;
  Ring rings[band->part_count + 1];
  View views[band->part_count + 1];
  Driver d;
  d.spill = spill;
  d.stage = (Stage){.call = call, .rings = rings, .views = views, .settled = &d.walk.settled};
  pagelane_plan_for_chip(&d.plan, band, call->values, figures, chip);
  charge_operations(OVERHEAD_RUN + (Word)OVERHEAD_PART * band->part_count + d.plan.operations);
  bool is_lodged = true;
  for (int part = 0; part < band->part_count; part++)
    is_lodged &= lodge(&d, part, transfers);
  if (is_lodged) {
    tell_grid(call, &d.plan.grid);
    run_tiles(&d);
  }
  EACH_BIT (part, d.stage.buffered)
    pagelane_ring_close(&rings[part]);
  return is_lodged;
}

// Whether the program has put some of the part on chip by hand.
static bool is_resident(const BandCall *call, const Part *part, const Transfers *transfers) {
  const Word *values = call->values;
  if (part->is_scratch || part->lowest >= 0)
    return !part->is_scratch && transfers->holds((const void *)values[part->lowest]);
  Elements all = {0};
  for (int i = 0; i < part->rank; i++) {
    all.first[i] = values[part->subscripts[i].first];
    all.last[i] = values[part->subscripts[i].last];
    if (all.first[i] > all.last[i])
      return false;
  }
  Elements at = all;
  do {
    charge_operations(OVERHEAD_ROW);
    if (transfers->holds(part_address(values, part, at.first)))
      return true;
  } while (elements_step(&all, (1U << part->tables) - 1, at.first));
  return false;
}

// With a heap there may be other threads, which may take the room first.
bool pagelane_band_run_on_chip(const BandCall *call, const Transfers *transfers,
                               const Transfers *spill, const Figures *figures) {
  size_t room = transfers->room(), size = figures->onchip.size;
  ChipState chip = {(Word)(room < size ? room : size), .lacks_heap = !spill};
  for (int part = 0; (room < size || !spill) && part < call->band->part_count; part++)
    chip.resident |= (uint32_t)is_resident(call, &call->band->parts[part], transfers) << part;
  return try_run(call, transfers, spill, figures, chip) ||
         (spill && try_run(call, transfers, spill, figures, (ChipState){0}));
}
