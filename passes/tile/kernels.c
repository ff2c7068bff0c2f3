// Decides which kernels a band gets and which parts they view, and tells the runtime what tile
// sizes suit them.
#include "passes/tile/costs.h"

#include <sys/param.h>

enum { VECTORS_IN_STEP = 4, LEAST_INNER_RUN = 16, FINE_INNER_RUN = 4 };

// Those of a kernel's VP loop that run in one step.
static int lanes_in_step(const Plan *plan, const Statement *statement) {
  return statement_lanes(plan, statement) * (plan->target.has_unit ? 1 : VECTORS_IN_STEP);
}

const Piece *piece_with(const Piece *piece, const Placement *member) {
  VEC_EACH (inner, &piece->pieces)
    VEC_EACH (other, &(*inner)->members)
      if (*other == member)
        return piece_with(*inner, member);
  return piece;
}

static void choose_views(Plan *plan, Tiling *tiling, const Piece *piece, const Placement *member) {
  Motion motion = piece_motion(tiling, piece, member);
  VEC_EACH (access, &member->statement->accesses) {
    PartPlan *part = use_of(tiling, *access)->part;
    int unit = wanted_unit(plan, *access, &motion);
    // What only a lesser statement would like is not worth a copy.
    bool is_lesser = !plan->target.has_chip && !part->is_scratch &&
                     instances_of(member->statement, 0) < instances_of(tiling->main->statement, 0);
    if (unit < 0 || is_lesser)
      continue;
    part->unit = unit;
    for (KernelKind kind = 0; kind < KERNEL_KINDS; kind++)
      if (kind == piece->kernel ||
          (part->is_written && (kind == KERNEL_GENERAL || tiling->band.has_regular)))
        tiling->band.viewed[kind] |= 1U << part->index;
  }
}

static void adopt(Plan *plan, Tiling *tiling, Piece *kernel) {
  tiling->pieces[kernel->kernel] = kernel;
  choose_views(plan, tiling, piece_with(kernel, tiling->main), tiling->main);
  VEC_EACH (member, &kernel->members)
    choose_views(plan, tiling, piece_with(kernel, *member), *member);
}

static bool could_be_more_regular(const Tiling *tiling) {
  bool differs = false;
  for (int i = 0; i < tiling->band.domain_count; i++)
    differs |= tiling->band.domains[i].is_irregular || tiling->band.domains[i].assumed.count;
  VEC_EACH (link, &tiling->links)
    differs |= link->is_clash;
  return differs && kernel_has(tiling, KERNEL_REGULAR, tiling->main);
}

static double points_of(const Tiling *tiling) {
  double points = 1;
  for (int axis = 0; axis < tiling->depth; axis++)
    points *= usual_trips(&tiling->axes[axis]);
  return points;
}

static void advise_inner_axis(Plan *plan, Tiling *tiling, const Piece *piece,
                              const Placement *member) {
  Axis *axis = &tiling->band.axes[piece->shape.inner];
  Motion motion = piece_motion(tiling, piece, member);
  bool has_vectors = plan->target.vector_bits;
  double lanes = motion.vector  ? lanes_in_step(plan, member->statement)
                 : motion.broad ? BREADTH
                                : 1;
  double cycles = (has_vectors ? 20 : 10) / lanes / piece->shape.copies;
  VEC_EACH (access, &member->statement->accesses) {
    if (is_held_in_register(*access, &motion) && use_of(tiling, *access)->part->index >= 0)
      cycles += has_vectors ? 0.5 : 1;
    if (streams_across_rows(*access, &motion))
      axis->most = STREAMED_ROWS;
  }
  axis->start_cycles += (float)cycles;
  axis->grain = (int16_t)MAX(axis->grain, axis->most ? 1 : has_vectors ? LEAST_INNER_RUN : 2);
  axis->fine_grain = has_vectors ? FINE_INNER_RUN : 0;
}

static void advise_axes(Plan *plan, Tiling *tiling, const Piece *kernel) {
  Axis *axes = tiling->band.axes;
  VEC_EACH (entry, &kernel->members) {
    const Placement *member = *entry;
    const Piece *piece = piece_with(kernel, member);
    const Shape *shape = &piece->shape;
    if (instances_of(member->statement, 0) < instances_of(tiling->main->statement, 0))
      continue;
    if (shape->inner >= 0)
      advise_inner_axis(plan, tiling, piece, member);
    if (shape->jam >= 0)
      axes[shape->jam].grain = (int16_t)MAX(axes[shape->jam].grain, shape->copies);
    if (shape->is_broad) {
      axes[shape->vector].grain = (int16_t)MAX(axes[shape->vector].grain, BREADTH);
    } else if (shape->vector >= 0) {
      int step = lanes_in_step(plan, member->statement);
      axes[shape->vector].grain = (int16_t)MAX(axes[shape->vector].grain, step);
      axes[shape->vector].fine_grain = (int16_t)statement_lanes(plan, member->statement);
      if (!piece_motion(tiling, piece, member).innermost)
        axes[shape->vector].start_cycles += 50;
    }
  }
}

static bool is_heavy(const Tiling *tiling, const Piece *piece) {
  VEC_EACH (member, &piece->members)
    if (instances_of((*member)->statement, 0) >= instances_of(tiling->main->statement, 0))
      return true;
  return false;
}

// -1 if the work is in several loops, one after the other.
static int outermost_axis(const Tiling *tiling, const Piece *kernel) {
  const Piece *heavy = NULL;
  VEC_EACH (piece, &kernel->pieces) {
    if (heavy && is_heavy(tiling, *piece))
      return -1;
    heavy = is_heavy(tiling, *piece) ? *piece : heavy;
  }
  if (!heavy || heavy->pieces.count)
    return heavy ? heavy->axis : -1;
  const Shape *shape = &heavy->shape;
  Axes around = ((1U << tiling->depth) - 1) & ~shape_axes(shape);
  return around ? __builtin_ctz(around) : shape->jam >= 0 ? shape->jam : shape->vector;
}

// Threads could not share a lone variable that the band writes.
static bool suits_threads(const Plan *plan, const Tiling *tiling) {
  VEC_EACH (part, &tiling->parts)
    if ((*part)->is_written && (*part)->index < 0 && !(*part)->is_local)
      return false;
  bool is_crossed = false;
  VEC_EACH (link, &tiling->links) {
    is_crossed |= link->may_cross;
    // Its two ends could lie on one wavefront.
    if (link->dependence->commutes && __builtin_popcount(link->may_cross) > 1)
      return false;
  }
  return plan->target.has_threads && (tiling->depth > 1 || (!is_crossed && !tiling->outer));
}

void choose_kernels(Plan *plan, Tiling *tiling) {
  Piece *general = arrange_kernel(plan, tiling, KERNEL_GENERAL);
  Piece *regular = !plan->target.is_direct && could_be_more_regular(tiling)
                       ? arrange_kernel(plan, tiling, KERNEL_REGULAR)
                       : NULL;
  // Operations are counted more surely than a vector unit's cycles.
  double worthwhile = plan->target.vector_bits ? 0.7 : 0.8;
  tiling->band.has_regular = regular && regular->cycles < worthwhile * general->cycles;
  if (tiling->band.has_regular) {
    adopt(plan, tiling, regular);
    general = arrange_kernel(plan, tiling, KERNEL_GENERAL);
  }
  adopt(plan, tiling, general);
  const Piece *faster = tiling->band.has_regular ? regular : general;
  tiling->band.point_cycles = (float)(faster->cycles / points_of(tiling));
  tiling->band.general_cycles = (float)(general->cycles / points_of(tiling));
  for (int axis = 0; axis < tiling->depth; axis++) {
    tiling->band.axes[axis].grain = 1;
    tiling->band.axes[axis].is_outermost = axis == outermost_axis(tiling, faster);
  }
  tiling->is_shared = suits_threads(plan, tiling);
  advise_axes(plan, tiling, faster);
  find_factors(plan, tiling);
  tiling->is_direct = !tiling->is_shared && !tiling->band.has_regular &&
                      !tiling->band.viewed[KERNEL_GENERAL] &&
                      (tiling->depth == 1 || plan->target.has_chip || plan->target.is_direct);
}
