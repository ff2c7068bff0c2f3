// Finds what a register block would compute again for each of its vectors, such as the first
// product in `c[i][j] += alpha * a[i][k] * b[k][j]`. Such a *factor* is the same in all lanes, so
// the kernel computes it for the whole inner loop before the VP loop starts.
#include "passes/tile/plan.h"

enum { MAX_FACTORS = 2 }; // of a kernel; they take room on its stack

typedef struct Finder {
  Plan *plan;
  Tiling *tiling;
  const Piece *piece;
  Map traits; // by term
} Finder;

typedef struct Traits {
  bool is_unfit; // it may differ between lanes, or change while the VP loop runs
  bool moves;    // with the inner loop
  bool computes; // more than a sign, which costs nothing
  bool is_visited;
} Traits;

static bool may_change(const Finder *f, const PartPlan *part) {
  VEC_EACH (other, &f->tiling->parts)
    if ((*other)->array == part->array && (*other)->is_written &&
        (*other == part || f->piece->kernel == KERNEL_GENERAL || part->index < 0))
      return true;
  return false;
}

static Traits traits_of_read(const Finder *f, const Access *access) {
  const PartPlan *part = use_of(f->tiling, access)->part;
  return (Traits){!access->is_certain || access->domain != access->statement->domain ||
                      part_moves_along(part, f->piece->shape.vector) || may_change(f, part),
                  .moves = part_moves_along(part, f->piece->shape.inner)};
}

static Traits *traits_of(Finder *f, const Term *term) {
  Traits *traits = map_get(&f->traits, term);
  if (traits)
    return traits;
  traits = ARENA_NEW(f->plan->arena, Traits);
  *traits = term->kind == TERM_READ
                ? traits_of_read(f, term->access)
                : (Traits){term->kind == TERM_COUNT || term->kind == TERM_CHOICE,
                           .computes =
                               term->kind == TERM_OPERATION && ir_opcode(term->value) != LLVMFNeg};
  VEC_EACH (operand, &term->operands) {
    const Traits *more = traits_of(f, *operand);
    traits->is_unfit |= more->is_unfit;
    traits->moves |= more->moves;
    traits->computes |= more->computes;
  }
  map_put(f->plan->arena, &f->traits, term, traits);
  return traits;
}

// The arms of a choice are not sure to be computed.
static void collect(Finder *f, const Statement *statement, const Term *term) {
  Traits *traits = traits_of(f, term);
  if (traits->is_visited || term->kind != TERM_OPERATION)
    return;
  traits->is_visited = true;
  bool is_real =
      ir_is_kind(term->type, LLVMFloatTypeKind) || ir_is_kind(term->type, LLVMDoubleTypeKind);
  if (traits->is_unfit || !is_real)
    VEC_EACH (operand, &term->operands)
      collect(f, statement, *operand);
  else if (traits->moves && traits->computes && f->tiling->factors.count < MAX_FACTORS)
    VEC_PUSH(f->plan->arena, &f->tiling->factors, ((Factor){f->piece, statement, term}));
}

void find_factors(Plan *plan, Tiling *tiling) {
  const Piece *piece = piece_with(faster_kernel(tiling), tiling->main);
  const Shape *shape = &piece->shape;
  tiling->factors.count = 0;
  if (plan->target.has_chip || plan->target.has_unit || shape->is_broad || shape->jam < 0 ||
      shape->vector < 0 || shape->inner < 0)
    return;
  VEC_EACH (member, &piece->members) {
    const Statement *statement = (*member)->statement;
    if (!statement->guard && (*member)->leads[shape->inner])
      collect(&(Finder){plan, tiling, .piece = piece}, statement, statement->value);
  }
  if (tiling->factors.count)
    tiling->band.axes[shape->inner].limit = MAX_FACTOR_RUN;
}
