// Chooses the order of a kernel's loops. The innermost ones have a shape:
//
//   for each few i, side by side       jam
//     VP loop over j                   vector
//       for k                          inner
//         c[i][j] += a[i][k] * b[k][j]
//
// Any of the three may be missing. Every legal choice is priced, and statements go apart where that
// is cheaper. Each element sees its operations in the original order whatever the choice.
#include "passes/tile/costs.h"

#include <math.h>
#include <sys/param.h>

enum { VECTORS_IN_FLIGHT = 3, MAX_JAMMED_ACCESSES = 64, SCALAR_CHAINS = 8 };

typedef struct Arranger {
  Plan *plan;
  const Tiling *tiling;
  KernelKind kind;
} Arranger;

static Axes axis_bit(int axis) { return axis < 0 ? 0 : 1U << axis; }
static Axes all_axes(const Tiling *tiling) { return (1U << tiling->depth) - 1; }

Axes shape_axes(const Shape *shape) {
  return axis_bit(shape->jam) | axis_bit(shape->vector) | axis_bit(shape->inner);
}

bool link_is_live(const Link *link, KernelKind kind, Axes outside) {
  return (kind == KERNEL_GENERAL || !link->is_clash) && !(outside & ~link->may_stay);
}

bool piece_is_minor(const Tiling *tiling, const Piece *piece) {
  enum { LEAST_RATIO = 64 };
  VEC_EACH (member, &piece->members)
    if (LEAST_RATIO * instances_of((*member)->statement, 0) >
        instances_of(tiling->main->statement, 0))
      return false;
  return true;
}

static uint64_t bits_of(const Placements *members) {
  uint64_t bits = 0;
  VEC_EACH (member, members)
    bits |= statement_bit((*member)->statement);
  return bits;
}

static bool is_among(const Link *link, uint64_t members) {
  return members & statement_bit(link->dependence->source->statement) &&
         members & statement_bit(link->dependence->target->statement);
}

Placements placements_among(Arena *arena, const Placements *all, uint64_t members) {
  Placements placements = {0};
  VEC_EACH (placement, all)
    if (members & statement_bit((*placement)->statement))
      VEC_PUSH(arena, &placements, *placement);
  return placements;
}

Components kernel_components(Plan *plan, const Tiling *tiling, KernelKind kind,
                             const Placements *members, Axes outside) {
  Graph graph = {0};
  VEC_EACH (link, &tiling->links)
    if (link_is_live(link, kind, outside))
      graph_add(&graph, link->dependence, use_of(tiling, link->dependence->source)->part->is_local);
  return graph_components(plan->arena, &graph, bits_of(members));
}

static const Loop *axis_loop(const Tiling *tiling, int axis) {
  return axis < 0 ? NULL : &tiling->axes[axis];
}

Motion piece_motion(const Tiling *tiling, const Piece *piece, const Placement *member) {
  const Shape *shape = &piece->shape;
  const Loop *vector = axis_loop(tiling, shape->vector);
  Motion motion = {shape->is_broad ? NULL : vector,
                   axis_loop(tiling, shape->jam),
                   NULL,
                   shape->copies,
                   tiling,
                   piece->kernel,
                   .broad = shape->is_broad ? vector : NULL};
  for (const Loop *loop = member->statement->loop; loop->depth > tiling->outer && !motion.innermost;
       loop = loop->parent)
    if (!placement_leads_with(member, loop) && !loop_is_tiny(loop))
      motion.innermost = loop;
  if (!motion.innermost && shape->inner >= 0 && member->leads[shape->inner])
    motion.innermost = &tiling->axes[shape->inner];
  if (shape->is_reduction)
    motion.vector = motion.innermost;
  return motion;
}

// Whether a dependence within the piece crosses `axis`, inside the loops `outside`.
static bool is_crossed(const Arranger *a, const Piece *piece, Axes outside, int axis) {
  uint64_t members = bits_of(&piece->members);
  VEC_EACH (link, &a->tiling->links)
    if (is_among(link, members) && link_is_live(link, a->kind, outside) &&
        link->may_cross >> axis & 1)
      return true;
  return false;
}

// Whether the bounds of a loop in `inside`, or within a point, change along `axis`.
static bool moves_bounds(const Arranger *a, const Piece *piece, int axis, Axes inside) {
  VEC_EACH (member, &piece->members) {
    if (!is_convex_for(a->kind, *member))
      return true;
    VEC_EACH (constraint, &(*member)->constraints) {
      Axes axes = axes_in(a->tiling, *constraint);
      if (axes >> axis & 1 && (axes & inside || has_inner_counter(a->tiling, *constraint)) &&
          kernel_tests(a->tiling, a->kind, *member, *constraint))
        return true;
    }
  }
  return false;
}

static bool all_move_along(const Piece *piece, int axis) {
  VEC_EACH (member, &piece->members)
    if (!(*member)->leads[axis])
      return false;
  return true;
}

static bool has_loops_within_point(const Tiling *tiling, const Placement *member) {
  for (const Loop *loop = member->statement->loop; loop->depth > tiling->outer; loop = loop->parent)
    if (!placement_leads_with(member, loop))
      return true;
  return false;
}

static bool can_be_total(const Arranger *a, const Statement *statement) {
  return !has_loops_within_point(a->tiling, tiling_placement(a->tiling, statement)) &&
         (statement_fold(statement) != FOLD_LAST ||
          (a->plan->target.is_direct && find_chain_inputs(a->plan->arena, statement, &(Terms){0})));
}

// Whether all that crosses the lanes is totals, each of which one statement keeps for itself.
static bool only_totals_cross(const Arranger *a, const Piece *piece, Axes outside) {
  const Shape *shape = &piece->shape;
  uint64_t members = bits_of(&piece->members);
  if (!a->plan->target.has_unit || shape->jam >= 0 || shape->inner >= 0)
    return false;
  VEC_EACH (link, &a->tiling->links) {
    const Access *source = link->dependence->source, *target = link->dependence->target;
    if (!is_among(link, members) || !link_is_live(link, a->kind, outside))
      continue;
    const Access *write = source->is_write ? source : target;
    bool is_total = !part_moves_along(use_of(a->tiling, write)->part, shape->vector);
    if (is_total ? source->statement != target->statement || !can_be_total(a, write->statement)
                 : link->may_cross >> shape->vector & 1)
      return false;
  }
  return true;
}

// Completes the shape, and says whether it is legal.
static bool admit(const Arranger *a, Piece *piece) {
  Shape *shape = &piece->shape;
  Axes outside = all_axes(a->tiling) & ~shape_axes(shape);
  if (shape->vector >= 0 && (!all_move_along(piece, shape->vector) ||
                             piece->members.items[0]->leads[shape->vector] == a->plan->shunned))
    return false;
  shape->has_totals = shape->vector >= 0 && is_crossed(a, piece, outside, shape->vector);
  if (shape->has_totals && !only_totals_cross(a, piece, outside))
    return false;
  if (a->plan->target.has_unit && shape->vector < 0 && shape->jam >= 0)
    return false;
  if (shape->is_broad &&
      (shape->jam < 0 || moves_bounds(a, piece, shape->vector, axis_bit(shape->inner)) ||
       usual_trips(&a->tiling->axes[shape->vector]) < 2 * BREADTH))
    return false;
  if (shape->jam < 0)
    return true;
  if (!all_move_along(piece, shape->jam) ||
      moves_bounds(a, piece, shape->jam, axis_bit(shape->vector) | axis_bit(shape->inner)))
    return false;
  shape->is_jam_free = !is_crossed(a, piece, outside, shape->jam);
  return shape->is_jam_free || (!shape->is_broad && piece->members.count == 1 &&
                                !has_loops_within_point(a->tiling, piece->members.items[0]));
}

static int copies_for(const Arranger *a, const Piece *piece) {
  int sums = 0, accesses = 0;
  VEC_EACH (member, &piece->members) {
    Motion motion = piece_motion(a->tiling, piece, *member);
    const Access *write = (*member)->statement->write;
    if (motion.innermost) {
      sums += is_held_in_register(write, &motion) && !use_of(a->tiling, write)->part->is_local;
      accesses += (*member)->statement->accesses.count;
    }
  }
  accesses *= piece->shape.is_broad ? BREADTH : 1;
  int room = piece->shape.vector >= 0 && !piece->shape.is_broad ? 6
             : a->plan->target.vector_bits                      ? SCALAR_CHAINS
                                                                : 4;
  room = a->plan->target.has_unit ? MIN(room, unit_room_for_sums(a->plan)) : room;
  // Integers share their few registers with the addresses, and their chains are short.
  if (piece->shape.vector < 0 && !ir_is_floating(piece->members.items[0]->statement->write->type))
    room = MIN(room, 3);
  int copies = MIN(room / MAX(sums, 1), MAX_JAMMED_ACCESSES / MAX(accesses, 1));
  int64_t trips = a->tiling->axes[piece->shape.jam].most_trips;
  // A short loop is divided evenly.
  return trips && copies ? (int)howmany(trips, howmany(trips, copies)) : copies;
}

// The longest recurrence in the innermost loop around `member`.
static double recurrence_in(const Arranger *a, const Piece *piece, const Motion *motion,
                            bool *can_reorder) {
  bool is_axis = motion->innermost == axis_loop(a->tiling, piece->shape.inner);
  Axes around = all_axes(a->tiling) & ~(is_axis ? axis_bit(piece->shape.inner) : 0);
  uint64_t members = bits_of(&piece->members);
  double longest = 0;
  VEC_EACH (link, &a->tiling->links) {
    const Dependence *dependence = link->dependence;
    bool is_carried =
        is_axis ? link->may_cross >> piece->shape.inner & 1
                : dependence->is_carried && dependence->level == motion->innermost->depth - 1;
    if (!is_carried || !is_among(link, members) || !link_is_live(link, a->kind, around))
      continue;
    longest = MAX(longest, recurrence_cycles(dependence));
    *can_reorder &= is_reorderable_sum(dependence);
  }
  return longest;
}

static double member_cycles(const Arranger *a, const Piece *piece, const Placement *member,
                            bool *can_reorder) {
  const Shape *shape = &piece->shape;
  Motion motion = piece_motion(a->tiling, piece, member);
  double cycles = statement_cycles(a->plan, member->statement, &motion);
  // Loops within a point are often short, so a sum had better stay in its register for longer.
  if (shape->inner >= 0 && placement_inner_loops(a->tiling, member) &&
      !part_moves_along(use_of(a->tiling, member->statement->write)->part, shape->inner))
    cycles *= 0.8;
  if (!motion.innermost || !a->plan->target.vector_bits || a->plan->target.has_unit)
    return cycles;
  double chain = recurrence_in(a, piece, &motion, can_reorder);
  *can_reorder &= chain > 0;
  // The statements in the loop share the wait.
  int beside = 0;
  VEC_EACH (other, &piece->members)
    beside +=
        shape->copies * (piece_motion(a->tiling, piece, *other).innermost == motion.innermost);
  if (motion.vector)
    beside *= statement_lanes(a->plan, member->statement) * VECTORS_IN_FLIGHT;
  return MAX(cycles, chain / beside);
}

static void price(const Arranger *a, Piece *piece, bool *can_reorder) {
  const Shape *shape = &piece->shape;
  piece->cycles = 0;
  VEC_EACH (member, &piece->members)
    piece->cycles += member_cycles(a, piece, *member, can_reorder) *
                     instances_of((*member)->statement, a->tiling->outer);
  // A loop that moves none of the members is no loop, and would only hide the true innermost one.
  bool is_moved = shape->inner < 0;
  VEC_EACH (member, &piece->members)
    is_moved = is_moved || (*member)->leads[shape->inner];
  piece->cycles *= is_moved ? 1 : 10;
  if (shape->vector >= 0 && moves_bounds(a, piece, shape->vector, axis_bit(shape->inner)))
    piece->cycles *= 3; // lanes leave the inner loop at different times
  // Between equals, take the simpler code, and keep the user's innermost loop innermost.
  int innermost = shape->inner >= 0 ? shape->inner : shape->vector;
  piece->cycles *= 1 + (a->plan->target.has_unit ? 0.06 : 0.15) * (shape->jam >= 0) +
                   0.04 * (shape->vector >= 0 && shape->inner >= 0) - 0.001 * innermost;
}

static void consider(const Arranger *a, Piece *best, Shape shape) {
  Piece piece = *best;
  piece.shape = shape;
  if (!admit(a, &piece))
    return;
  if (shape.jam >= 0 && (piece.shape.copies = copies_for(a, &piece)) < 2)
    return;
  bool has_loop = false;
  VEC_EACH (member, &piece.members)
    has_loop |= piece_motion(a->tiling, &piece, *member).innermost != NULL;
  if (shape.jam >= 0 && !has_loop &&
      (shape.vector < 0 || shape.is_broad || piece_is_minor(a->tiling, &piece)))
    return;
  bool can_reorder = has_loop && shape.vector < 0 && a->plan->target.vector_bits &&
                     !a->plan->target.has_unit && (shape.jam < 0 || piece.shape.is_jam_free);
  price(a, &piece, &can_reorder);
  if (can_reorder) {
    piece.shape.is_reduction = true;
    piece.shape.copies = MIN(piece.shape.copies, 4);
    price(a, &piece, &can_reorder);
  }
  if (piece.cycles < best->cycles)
    *best = piece;
}

static bool is_free_choice(int axis, Axes taken) { return !(axis_bit(axis) & taken); }

static Piece *shaped_piece(const Arranger *a, Placements members, Axes outside) {
  Piece *best = ARENA_NEW(a->plan->arena, Piece);
  *best = (Piece){members, outside, -1, .cycles = INFINITY, .kernel = a->kind};
  int depth = a->tiling->depth;
  bool is_scalar = !a->plan->target.vector_bits;
  for (int inner = -1; inner < depth; inner++)
    for (int vector = -1; vector < depth; vector++)
      for (int jam = -1; jam < depth; jam++) {
        bool has_loop = inner >= 0 || vector >= 0 || !(all_axes(a->tiling) & ~outside) ||
                        placement_inner_loops(a->tiling, members.items[0]);
        if (has_loop && is_free_choice(inner, outside) &&
            is_free_choice(vector, outside | axis_bit(inner)) &&
            is_free_choice(jam, outside | axis_bit(inner) | axis_bit(vector)))
          consider(a, best,
                   (Shape){jam, vector, inner, .copies = 1, .is_broad = is_scalar && vector >= 0});
      }
  return best;
}

static bool has_constraint(const Placement *placement, Poly constraint) {
  VEC_EACH (own, &placement->constraints)
    if (poly_equal(*own, constraint))
      return true;
  return false;
}

// Whether all members have the same bounds on the loops around the inner one.
static bool share_bounds(const Arranger *a, const Piece *piece) {
  VEC_EACH (member, &piece->members)
    VEC_EACH (constraint, &(*member)->constraints) {
      Axes axes = axes_in(a->tiling, *constraint);
      if (!(axes & ~piece->outside) || axes & axis_bit(piece->shape.inner) ||
          has_inner_counter(a->tiling, *constraint) ||
          !kernel_tests(a->tiling, a->kind, *member, *constraint))
        continue;
      VEC_EACH (other, &piece->members)
        if (!has_constraint(*other, *constraint))
          return false;
    }
  return true;
}

static Piece *joined(const Arranger *a, const Piece *first, const Piece *second) {
  if (first->axis >= 0 || second->axis >= 0)
    return NULL;
  uint64_t members = bits_of(&first->members) | bits_of(&second->members);
  Piece *joint = shaped_piece(a, placements_among(a->plan->arena, &a->tiling->placements, members),
                              first->outside);
  return joint->cycles <= 1.03 * (first->cycles + second->cycles) && share_bounds(a, joint) ? joint
                                                                                            : NULL;
}

static Piece *arrange(const Arranger *a, Placements members, Axes outside, int axis);

static Piece *best_piece(const Arranger *a, Placements members, Axes outside) {
  Piece *shaped = shaped_piece(a, members, outside);
  Axes left = all_axes(a->tiling) & ~outside;
  if (members.count == 1 || __builtin_popcount(left) < 2)
    return shaped;
  Piece *opened = arrange(a, members, outside, __builtin_ctz(left));
  bool is_ragged = !share_bounds(a, shaped) && opened->pieces.count > 1;
  return opened->cycles < (is_ragged ? 2 : 0.95) * shaped->cycles ? opened : shaped;
}

// A loop over `axis`, or none for -1, around the pieces that `members` fall into.
static Piece *arrange(const Arranger *a, Placements members, Axes outside, int axis) {
  Arena *arena = a->plan->arena;
  Piece *piece = ARENA_NEW(arena, Piece);
  *piece = (Piece){members, outside, axis, .kernel = a->kind};
  outside |= axis_bit(axis);
  Components components = kernel_components(a->plan, a->tiling, a->kind, &members, outside);
  VEC_EACH (component, &components) {
    Piece *next = best_piece(a, placements_among(arena, &members, *component), outside);
    for (Piece *joint;
         piece->pieces.count && (joint = joined(a, VEC_LAST(&piece->pieces), next));) {
      piece->pieces.count--;
      next = joint;
    }
    VEC_PUSH(arena, &piece->pieces, next);
  }
  VEC_EACH (inner, &piece->pieces)
    piece->cycles += (*inner)->cycles;
  return piece;
}

Piece *arrange_kernel(Plan *plan, Tiling *tiling, KernelKind kind) {
  Placements members = {0};
  VEC_EACH (placement, &tiling->placements)
    if (kernel_has(tiling, kind, *placement))
      VEC_PUSH(plan->arena, &members, *placement);
  return arrange(&(Arranger){plan, tiling, kind}, members, 0, -1);
}
