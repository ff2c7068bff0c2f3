// Starts from the smallest tile, and sends to main memory the parts that leave no room even for
// that. Then it climbs: it keeps each change of a size, of the order or of the buffers that fits
// and costs less. The search ends early once it has taken a small share of the time that it plans
// for.
#include "runtime/tiles/estimate.h"
#include "runtime/tiles/memory.h"
#include "runtime/tiles/overheads.h"

enum {
  EFFORT_SHARE = 200, // planning may take one part in this many of a run
  GROWTH_SHARE = 25,  // and this to reach tiles of a sensible size
  MOST_EFFORT = 1 << 20,
  // In the time of an estimate: what the cache's stalls must be to pay for any transfer, and what a
  // run in one tile must take to pay for a search.
  LEAST_ESTIMATES = 3,
  SHORT_RUN_ESTIMATES = 100,
  WHOLE = 16, // sizes change by ratios to this
  GROWTH = 4 * WHOLE,
};

typedef struct Search {
  Problem problem;
  ChipPlan *plan; // of the latest estimate
  double budget;
} Search;

// Others need the bus too, so traffic counts even when it is hidden: 4% less of it is worth 5% more
// time. That keeps a matrix product within half again of the least possible traffic. A store counts
// twice, which keeps sums on chip until they are complete.
static double cost(const Draft *draft) {
  double traffic = draft->bus_bytes + draft->stored_bytes + 1;
  double product = draft->cycles * traffic, square = product * product;
  return square * square * traffic;
}

static bool fits(Search *s, Draft *draft) {
  pagelane_estimate(&s->problem, draft, s->plan);
  return draft->bytes[HOME_CHIP] <= s->problem.room[HOME_CHIP] &&
         draft->bytes[HOME_SPILL] <= s->problem.room[HOME_SPILL];
}

static bool has_time(const Search *s) { return (double)s->problem.effort < s->budget; }

static bool adopt_if_cheaper(Draft *best, const Draft *other) {
  bool is_cheaper = cost(other) < cost(best) * 0.9999;
  if (is_cheaper)
    *best = *other;
  return is_cheaper;
}

static Word largest_size(const Problem *problem, int index) {
  const Axis *axis = &problem->band->axes[index];
  return axis_largest_size(axis, problem->values);
}

static Word smallest_size(const Problem *problem, int index) {
  const Axis *axis = &problem->band->axes[index];
  return axis->size ? largest_size(problem, index)
                    : word_min(axis->grain, largest_size(problem, index));
}

// The least whole number of grains that needs no more tiles than `size` does.
static Word even_size(const Problem *problem, int axis, Word size) {
  Word length = problem->lengths[axis], grain = problem->band->axes[axis].grain;
  Word smallest = smallest_size(problem, axis), largest = largest_size(problem, axis);
  if (size <= smallest || size >= largest)
    return size <= smallest ? smallest : largest;
  size -= size % grain;
  return problem->skewed >> axis & 1 ? size
                                     : round_up(divide_up(length, divide_up(length, size)), grain);
}

// The next size up, or one about `ratio` times as large.
static Word grown_size(const Problem *problem, int axis, Word size, int ratio) {
  Word length = problem->lengths[axis], tiles = divide_up(length, size);
  Word least = problem->skewed >> axis & 1 || tiles < 2 ? size + 1 : divide_up(length, tiles - 1);
  least = round_up(least, problem->band->axes[axis].grain);
  return even_size(problem, axis,
                   word_max(least, size / WHOLE * ratio + size % WHOLE * ratio / WHOLE));
}

static bool can_afford(const Search *s, const Draft *best, int share) {
  const Problem *problem = &s->problem;
  return (double)(problem->effort + problem->estimate_effort * problem->band->depth) * share <
         best->cycles;
}

static void grow_evenly(Search *s, Draft *best) {
  for (bool gains = true; gains;) {
    Draft draft = *best;
    gains = false;
    for (int axis = 0; axis < s->problem.band->depth; axis++) {
      draft.sizes[axis] = grown_size(&s->problem, axis, best->sizes[axis], GROWTH);
      gains |= draft.sizes[axis] > best->sizes[axis];
    }
    gains = gains && fits(s, &draft) && adopt_if_cheaper(best, &draft);
  }
}

// Shrinks the axis until the draft fits, as `least` does. The bytes are about linear in its size.
static void shrink_towards(Search *s, Draft *draft, const Draft *least, int axis) {
  do {
    double added = draft->bytes[HOME_CHIP] - least->bytes[HOME_CHIP];
    double spare = s->problem.room[HOME_CHIP] - least->bytes[HOME_CHIP];
    double share = added > spare ? spare / added : 0.5;
    Word more = draft->sizes[axis] - least->sizes[axis];
    more = word_min((Word)((double)more * share), more - 1);
    draft->sizes[axis] = even_size(&s->problem, axis, least->sizes[axis] + more);
    if (draft->sizes[axis] <= least->sizes[axis]) {
      *draft = *least;
      return;
    }
  } while (!fits(s, draft));
}

// Grows the axis that gains most, while any does and there is room.
static void grow(Search *s, Draft *best) {
  for (bool goes_on = true; goes_on && can_afford(s, best, GROWTH_SHARE);) {
    const Draft start = *best;
    goes_on = false;
    for (int axis = 0; axis < s->problem.band->depth; axis++) {
      Draft draft = start;
      draft.sizes[axis] = grown_size(&s->problem, axis, start.sizes[axis], GROWTH);
      if (draft.sizes[axis] == start.sizes[axis])
        continue;
      bool has_room = fits(s, &draft);
      if (!has_room)
        shrink_towards(s, &draft, &start, axis);
      goes_on = adopt_if_cheaper(best, &draft) ? has_room : goes_on;
    }
  }
}

static bool make_room(Search *s, Draft *draft, int axis) {
  Draft least = *draft;
  least.sizes[axis] = smallest_size(&s->problem, axis);
  if (least.sizes[axis] == draft->sizes[axis] || !fits(s, &least))
    return false;
  shrink_towards(s, draft, &least, axis);
  return true;
}

// Tries a change, with each axis but `spared` giving way if it does not fit.
static bool try_change(Search *s, Draft *best, Draft *changed, int spared) {
  if (!has_time(s))
    return false;
  if (fits(s, changed))
    return adopt_if_cheaper(best, changed);
  bool gains = false;
  for (int axis = 0; axis < s->problem.band->depth && has_time(s); axis++) {
    Draft draft = *changed;
    if (axis != spared && make_room(s, &draft, axis))
      gains |= adopt_if_cheaper(best, &draft);
  }
  return gains;
}

static bool try_size(Search *s, Draft *best, int axis, Word size) {
  Draft draft = *best;
  draft.sizes[axis] = size;
  return size != best->sizes[axis] && try_change(s, best, &draft, axis);
}

static bool try_sizes(Search *s, Draft *best, int ratio) {
  const Problem *problem = &s->problem;
  bool gains = false;
  for (int axis = 0; axis < problem->band->depth; axis++) {
    Word size = best->sizes[axis];
    gains |=
        try_size(s, best, axis, grown_size(problem, axis, size, ratio)) ||
        try_size(s, best, axis, even_size(problem, axis, (Word)((double)size * WHOLE / ratio)));
  }
  return gains;
}

static bool try_arrangements(Search *s, Draft *best) {
  bool gains = false;
  for (int i = 1; i < s->problem.band->depth; i++) {
    Draft draft = *best;
    draft.order[i] = best->order[i - 1];
    draft.order[i - 1] = best->order[i];
    gains |= try_change(s, best, &draft, -1);
  }
  EACH_BIT (part, best->lasting) {
    Draft draft = *best;
    draft.streamed ^= 1U << part;
    gains |= try_change(s, best, &draft, -1);
  }
  return gains;
}

static void climb(Search *s, Draft *best) {
  static const int ratios[] = {2 * WHOLE, WHOLE + WHOLE / 4, WHOLE + 1};
  for (const int *ratio = ratios; ratio < ratios + sizeof ratios / sizeof *ratios; ratio++)
    while (has_time(s) && (try_sizes(s, best, *ratio) || try_arrangements(s, best))) {
    }
}

static Draft smallest_draft(const Problem *problem, int innermost) {
  Draft draft;
  draft.streamed = 0;
  int depth = problem->band->depth;
  for (int axis = 0; axis < depth; axis++) {
    draft.sizes[axis] = smallest_size(problem, axis);
    draft.order[axis == innermost ? depth - 1 : axis - (axis > innermost)] = (uint8_t)axis;
  }
  return draft;
}

// The axis that spares the most transfers if its loop is innermost.
static int stillest_axis(const Problem *problem) {
  int best = 0, most = -1;
  for (int axis = 0; axis < problem->band->depth; axis++) {
    int spared = 0;
    for (int index = 0; index < problem->band->part_count; index++) {
      const Part *part = &problem->band->parts[index];
      if (!(problem->moving[index] >> axis & 1))
        spared += part->is_scratch ? BAND_MAX_PARTS : 1 + part->is_written;
    }
    best = spared > most ? axis : best;
    most = spared > most ? spared : most;
  }
  return best;
}

// Parts that depend on each other leave together.
static void evict(Problem *problem, int index) {
  const Band *band = problem->band;
  if (problem->homes[index] != HOME_CHIP || problem->bound >> index & 1)
    return;
  problem->homes[index] =
      part_is_own_view(problem->values, &band->parts[index]) ? HOME_ARRAY : HOME_SPILL;
  EACH_BIT (rival, band_rivals(band, index))
    evict(problem, (int)rival);
}

static void evict_all(Problem *problem) {
  for (int part = 0; part < problem->band->part_count; part++)
    evict(problem, part);
}

static void evict_largest(Search *s) {
  const Lodging *lodgings = s->plan->lodgings, *largest = NULL;
  for (const Lodging *other = lodgings; other < lodgings + s->problem.band->part_count; other++)
    if (other->home == HOME_CHIP && !(s->problem.bound >> (other - lodgings) & 1) &&
        (!largest || other->bytes > largest->bytes))
      largest = other;
  if (largest)
    evict(&s->problem, (int)(largest - lodgings));
}

// Gives the smallest draft, having made sure that it fits.
static Draft settle_homes(Search *s, int innermost) {
  Problem *problem = &s->problem;
  Draft draft = smallest_draft(problem, innermost);
  problem->is_lean = false;
  while (!fits(s, &draft)) {
    if (draft.bytes[HOME_SPILL] > problem->room[HOME_SPILL]) {
      problem->room[HOME_SPILL] = 2 * draft.bytes[HOME_SPILL];
      continue;
    }
    if (problem->is_lean)
      evict_largest(s);
    problem->is_lean = !problem->is_lean;
  }
  return draft;
}

// Grows a draft for each innermost axis, and climbs from the most promising first.
static Draft search(Search *s) {
  Draft drafts[BAND_MAX_DEPTH];
  int depth = s->problem.band->depth, first = stillest_axis(&s->problem), count = 0;
  for (int i = 0; i < depth && (!i || can_afford(s, &drafts[0], EFFORT_SHARE)); i++) {
    Draft draft = i ? smallest_draft(&s->problem, (first + i) % depth) : settle_homes(s, first);
    if (i && !fits(s, &draft))
      continue;
    grow_evenly(s, &draft);
    grow(s, &draft);
    int place = count++;
    for (; place && cost(&draft) < cost(&drafts[place - 1]); place--)
      drafts[place] = drafts[place - 1];
    drafts[place] = draft;
  }
  double share = drafts[0].cycles / EFFORT_SHARE;
  s->budget = share < MOST_EFFORT ? share : MOST_EFFORT;
  for (int i = 0; i < count; i++) {
    climb(s, &drafts[i]);
    adopt_if_cheaper(&drafts[0], &drafts[i]);
  }
  return drafts[0];
}

// The most that the cache could take: a new element of every part at every point, and every element
// of every part at least once.
static double cached_stalls(const Problem *problem) {
  double bytes = 0;
  for (int index = 0; index < problem->band->part_count; index++) {
    const Part *part = &problem->band->parts[index];
    double line = (double)problem->figures->cache.line, all = 1;
    for (int i = 0; i < part->rank; i++)
      all *= (double)subscript_reach(&part->subscripts[i], problem->values, problem->band->depth,
                                     problem->lengths);
    double pitch = part->is_scratch ? 0 : (double)part_pitch(problem->values, part, part->rank - 1);
    bytes += (all > problem->points ? all : problem->points) * (pitch < line ? pitch : line);
  }
  return bytes / (double)problem->figures->cache.line * problem->miss_cycles;
}

static void propose_homes(Problem *problem, ChipState chip) {
  const Band *band = problem->band;
  uint32_t viewed = band->viewed[KERNEL_GENERAL] | band->viewed[KERNEL_REGULAR];
  problem->room[HOME_CHIP] = (double)chip.room;
  problem->room[HOME_SPILL] = (double)problem->figures->cache.size / 2;
  for (int part = 0; part < band->part_count; part++)
    problem->homes[part] = viewed >> part & 1 ? HOME_CHIP : HOME_ARRAY;
  problem->bound = 0;
  EACH_BIT (part, chip.lacks_heap ? viewed : 0)
    problem->bound |= (uint32_t)!part_is_own_view(problem->values, &band->parts[part]) << part;
  EACH_BIT (part, chip.resident)
    evict(problem, (int)part);
  EACH_BIT (part, viewed & problem->sparse)
    if (part_is_own_view(problem->values, &band->parts[part]) && !band_rivals(band, (int)part))
      problem->homes[part] = HOME_ARRAY;
}

static bool is_directed(const Band *band) {
  for (int axis = 0; axis < band->depth; axis++)
    if (band->axes[axis].size)
      return true;
  return false;
}

static Draft largest_draft(const Problem *problem) {
  Draft draft = smallest_draft(problem, problem->band->depth - 1);
  for (int axis = 0; axis < problem->band->depth; axis++)
    draft.sizes[axis] = largest_size(problem, axis);
  return draft;
}

// Leaves the plan of the chosen draft in place.
static void choose(Search *s) {
  Problem *problem = &s->problem;
  double stalls = is_directed(problem->band) ? __builtin_inf() : cached_stalls(problem);
  if (stalls < (double)(LEAST_ESTIMATES * problem->estimate_effort))
    evict_all(problem);
  Draft best = largest_draft(problem);
  problem->is_lean = false;
  if (fits(s, &best) && best.cycles < (double)(SHORT_RUN_ESTIMATES * problem->estimate_effort))
    return;
  best = search(s);
  if (best.bytes[HOME_CHIP] > 0 &&
      best.cycles > 2 * (problem->points * problem->band->point_cycles + stalls)) {
    evict_all(problem);
    best = search(s);
  }
  fits(s, &best);
}

bool pagelane_chip_suffices(const Band *band, const Word *values, const Figures *figures,
                            Word room) {
  ChipPlan plan;
  Search s;
  s.plan = &plan;
  pagelane_problem_start(&s.problem, band, values, figures);
  propose_homes(&s.problem, (ChipState){.room = room, .lacks_heap = true});
  if (!s.problem.bound)
    return true;
  evict_all(&s.problem);
  s.problem.is_lean = true;
  Draft draft = smallest_draft(&s.problem, stillest_axis(&s.problem));
  return fits(&s, &draft);
}

void pagelane_plan_for_chip(ChipPlan *plan, const Band *band, const Word *values,
                            const Figures *figures, ChipState chip) {
  Search s;
  s.plan = plan;
  pagelane_problem_start(&s.problem, band, values, figures);
  propose_homes(&s.problem, chip);
  choose(&s);
  for (int axis = 0; axis < band->depth; axis++)
    plan->grid.anchors[axis] = values[band->axes[axis].first];
  plan->operations = s.problem.effort;
}
