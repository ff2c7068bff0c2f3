#include "runtime/tiles/cut.h"

#include "runtime/tiles/geometry.h"

// A cut must be able to save this many times what it costs.
enum { LEAST_GAIN = 12 };

typedef enum Verdict { VERDICT_REGULAR, VERDICT_CUT, VERDICT_GENERAL } Verdict;

typedef struct Cut {
  Verdict verdict;
  int axis;
  Word upper_first;
} Cut;

static Interval range_in(const BandCall *call, const Constraint *constraint, const Points *box) {
  return constraint_range(call, constraint, call->band->depth, box->first, box->last);
}

// Drops the domains that are absent, and notes the constraints that need no further look.
static void settle(const BandCall *call, Points *box, Settled *settled) {
  const Band *band = call->band;
  EACH_BIT (domain, box->domains)
    EACH_OPEN_CONSTRAINT (bound, band, band->domains[domain].bounds, settled) {
      Interval range = range_in(call, bound, box);
      if (range.first >= 0)
        settled_add(settled, bound - band->constraints);
      if (range.last < 0) {
        box->domains &= ~((Word)1 << domain);
        break;
      }
    }
}

static bool is_worth_cutting(const Band *band, const Points *box) {
  float gain = band->general_cycles - band->point_cycles;
  for (int axis = 0; axis < band->depth; axis++)
    gain *= (float)points_length(box, axis);
  return gain > LEAST_GAIN * OVERHEAD_BOX;
}

// Halves the longest of `axes` that is longer than its grain.
static Cut halve(const Band *band, const Points *box, uint32_t axes) {
  Cut cut = {.verdict = VERDICT_GENERAL};
  Word longest = 0;
  EACH_BIT (axis, axes) {
    Word length = points_length(box, (int)axis), grain = band->axes[axis].grain;
    if (length <= grain && band->axes[axis].fine_grain)
      grain = band->axes[axis].fine_grain;
    if (length <= grain || length <= longest)
      continue;
    longest = length;
    cut = (Cut){VERDICT_CUT, (int)axis, box->first[axis] + divide_up(length, 2 * grain) * grain};
  }
  return cut;
}

// For a constraint that holds in only some of the box.
static Cut cut_across(const BandCall *call, const Constraint *constraint, const Points *box) {
  uint32_t axes = form_axes(constraint->factors, call->band->depth);
  EACH_BIT (axis, axes)
    axes &= ~((uint32_t)(points_length(box, (int)axis) == 1) << axis);
  if (axes & (axes - 1))
    return halve(call->band, box, axes);
  int axis = __builtin_ctz(axes);
  Points holds = *box;
  constraint_narrow(call, constraint, call->band->depth, holds.first, holds.last);
  return (Cut){VERDICT_CUT, axis,
               constraint->factors[axis] > 0 ? holds.first[axis] : holds.last[axis] + 1};
}

// For a domain that the regular kernel cannot run: looks for a piece without it.
static Cut cut_off(const BandCall *call, const Domain *domain, const Points *box,
                   Settled *settled) {
  Cut cut = {.verdict = VERDICT_GENERAL};
  EACH_OPEN_CONSTRAINT (bound, call->band, domain->bounds, settled)
    if (cut.verdict == VERDICT_GENERAL)
      cut = cut_across(call, bound, box);
  return cut;
}

static Cut judge_domain(const BandCall *call, const Domain *domain, const Points *box,
                        Settled *settled) {
  if (domain->is_irregular)
    return cut_off(call, domain, box, settled);
  EACH_OPEN_CONSTRAINT (assumed, call->band, domain->assumed, settled) {
    Interval range = range_in(call, assumed, box);
    if (range.first < 0)
      return range.last < 0 ? cut_off(call, domain, box, settled) : cut_across(call, assumed, box);
    settled_add(settled, assumed - call->band->constraints);
  }
  return (Cut){.verdict = VERDICT_REGULAR};
}

static uint32_t parting_axes(const Part *a, const Part *b, int depth) {
  uint32_t axes = 0;
  for (int i = 0; i < a->rank; i++)
    for (int axis = 0; axis < depth; axis++)
      axes |= (uint32_t)(a->subscripts[i].factors[axis] != b->subscripts[i].factors[axis]) << axis;
  return axes ? axes : part_axes(a, depth);
}

// Where the rival stands still in a dimension that the part moves up, as a pivot's row does, cuts
// just before or after it.
static Cut cut_beside(const Band *band, const Part *part, const Part *rival, const Points *box,
                      const Elements *written, const Elements *other) {
  for (int i = 0; i < part->rank; i++) {
    uint32_t axes = form_axes(part->subscripts[i].factors, band->depth);
    if (__builtin_popcount(axes) != 1 || form_axes(rival->subscripts[i].factors, band->depth))
      continue;
    int axis = __builtin_ctz(axes);
    Word edge = written->first[i] < other->first[i] ? other->first[i] : other->last[i] + 1;
    Word lower = edge - written->first[i];
    if (part->subscripts[i].factors[axis] == 1 && lower < points_length(box, axis) &&
        elements_length(written, i) == points_length(box, axis))
      return (Cut){VERDICT_CUT, axis, box->first[axis] + lower};
  }
  return halve(band, box, parting_axes(part, rival, band->depth));
}

static Cut judge_clashes(const BandCall *call, int index, const Points *box) {
  const Band *band = call->band;
  const Part *part = &band->parts[index];
  Elements written, other;
  if (band->clashes[index] && part_elements(call, part, box, &written))
    EACH_BIT (rival, band->clashes[index])
      if (part_elements(call, &band->parts[rival], box, &other) &&
          elements_meet(&written, &other, part->rank))
        return cut_beside(band, part, &band->parts[rival], box, &written, &other);
  return (Cut){.verdict = VERDICT_REGULAR};
}

static Cut judge(const BandCall *call, const Points *box, Settled *settled) {
  Cut cut = {.verdict = VERDICT_REGULAR};
  EACH_BIT (domain, box->domains)
    if (cut.verdict == VERDICT_REGULAR)
      cut = judge_domain(call, &call->band->domains[domain], box, settled);
  for (int part = 0; cut.verdict == VERDICT_REGULAR && part < call->band->part_count; part++)
    cut = judge_clashes(call, part, box);
  return cut;
}

static void run_box(const BandCall *call, Points box, Settled settled, BoxRunner *run,
                    void *driver) {
  for (;;) {
    charge_operations(OVERHEAD_BOX + (Word)2 * OVERHEAD_DOMAIN * __builtin_popcount(box.domains));
    settle(call, &box, &settled);
    if (!box.domains)
      return;
    Cut cut = judge(call, &box, &settled);
    if (cut.verdict != VERDICT_CUT || !is_worth_cutting(call->band, &box)) {
      run(driver, cut.verdict == VERDICT_REGULAR ? KERNEL_REGULAR : KERNEL_GENERAL, &box);
      return;
    }
    Points lower = box;
    lower.last[cut.axis] = cut.upper_first - 1;
    box.first[cut.axis] = cut.upper_first;
    run_box(call, lower, settled, run, driver);
  }
}

void pagelane_cut_tile(const BandCall *call, const Points *tile, const Settled *settled,
                       BoxRunner *run, void *driver) {
  if (call->band->has_regular)
    run_box(call, *tile, *settled, run, driver);
  else
    run(driver, KERNEL_GENERAL, tile);
}
