// Sorts the PEs by the types of their operands, and runs a kernel for each pair of types. The front
// end takes the PEs that are left, so ratios, complex numbers and errors are exactly its own.
#include "tools/tuple/pes/primitives.h"

#include "tools/tuple/pes/branches.h"

static const unsigned number_tags = TAG_BIT(FIXNUM) | TAG_BIT(SINGLE) | TAG_BIT(DOUBLE);

// One operation on two operands, and the call that would do the same on the front end.
typedef struct Pair {
  const Operation *operation;
  Value operands[2];
  Call fallback;
} Pair;

static bool is_number(Tag tag) { return number_tags >> tag & 1; }
static Tag wider(Tag left, Tag right) { return left > right ? left : right; }

static Value mend(const Pair *pair, Value result) {
  Split parts = split(machine.active, is_troubled(result));
  Branches branches = branches_open();
  if (branch_enter(&branches, parts.no))
    branch_leave(&branches, result);
  if (branch_enter(&branches, parts.yes))
    branch_leave(&branches, fall_back(&pair->fallback));
  return branches_close(&branches);
}

// A fixnum is compared with a float as it is, not rounded.
static Value run_typed(const Pair *pair, Value left, Value right, Tag least) {
  const Operation *operation = pair->operation;
  Tag type = wider(wider(left.tag, right.tag), least);
  Kernel *kernel =
      is_number(left.tag) && is_number(right.tag) ? operation->kernels[type - TAG_FIXNUM] : NULL;
  // ECL rounds such a quotient in the narrower type.
  if (!kernel || (operation->result == TAG_FIXNUM && left.tag == TAG_SINGLE && type == TAG_DOUBLE))
    return fall_back(&pair->fallback);
  bool is_exact = true, *exactness = operation->result == TAG_TRUTH ? &is_exact : NULL;
  Value x = left.tag == type ? left : convert(left, type, exactness);
  Value y = right.tag == type ? right : convert(right, type, exactness);
  if (!is_exact)
    return type == TAG_DOUBLE ? fall_back(&pair->fallback)
                              : run_typed(pair, left, right, TAG_DOUBLE);
  Tag tag = operation->result ? operation->result : type;
  if (!x.varies && !y.varies) {
    Plane one = {.tags = &(uint8_t){0}, .words = &(int64_t){0}};
    return kernel(&one, x, y) ? fall_back(&pair->fallback) : same(datum_at(of_plane(&one, tag), 0));
  }
  Value result = fresh(tag);
  return kernel(result.plane, x, y) ? mend(pair, result) : result;
}

static Value run_sorted(const Pair *pair);

static Value run_by_tag(Pair pair, int side) {
  Value mixed = pair.operands[side];
  unsigned tags = tags_in(mixed);
  Branches branches = branches_open();
  Split parts = {.no = branches.remaining};
  for (Tag tag = TAG_FIXNUM; is_number(tag); tag++) {
    if (!(tags >> tag & 1))
      continue;
    parts = split(parts.no, tags == 1U << tag ? TRUE : has_tags(mixed, 1U << tag));
    branch_enter(&branches, parts.yes);
    pair.operands[side] = view_as(mixed, tag);
    branch_leave(&branches, run_sorted(&pair));
  }
  if (branch_enter(&branches, parts.no))
    branch_leave(&branches, fall_back(&pair.fallback));
  return branches_close(&branches);
}

static Value run_sorted(const Pair *pair) {
  const Value *operands = pair->operands;
  return operands[0].tag == TAG_MIXED || operands[1].tag == TAG_MIXED
             ? run_by_tag(*pair, operands[0].tag != TAG_MIXED)
             : run_typed(pair, operands[0], operands[1], pair->operation->least);
}

static Value run_pair(const Call *call, Value left, Value right) {
  const Value both[] = {left, right};
  const Primitive *primitive = call->primitive;
  bool swaps = primitive->operation->result == TAG_TRUTH && primitive->datum & SWAPPED;
  return run_sorted(&(Pair){
      primitive->operation, {both[swaps], both[!swaps]}, {primitive, call->fallback, both, 2}});
}

static Value run_unary(const Call *call, const Operation *operation, Value left, Value right) {
  return run_sorted(&(Pair){operation, {left, right}, *call});
}

Value run_fold(const Call *call) {
  Value identity = same_fixnum(call->primitive->datum);
  if (call->count < 2)
    return call->count ? run_unary(call, call->primitive->operation, call->arguments[0], identity)
                       : identity;
  Value *mark = machine.top, total = run_pair(call, call->arguments[0], call->arguments[1]);
  for (int i = 2; i < call->count; i++)
    total = run_pair(call, settle(mark, total), call->arguments[i]);
  return total;
}

Value run_inverse(const Call *call) {
  if (call->count > 1)
    return run_fold(call);
  bool negates = call->primitive->operation == &SUBTRACT;
  return run_unary(call, negates ? &MULTIPLY : &DIVIDE, same_fixnum(negates ? -1 : 1),
                   call->arguments[0]);
}

// The second operand is 1 if it is left out.
Value run_binary(const Call *call) {
  return run_unary(call, call->primitive->operation, call->arguments[0],
                   call->count > 1 ? call->arguments[1] : same_fixnum(1));
}

Value run_logarithm(const Call *call) {
  return call->count > 1 ? fall_back(call) : run_binary(call);
}

// Like the front end, it stops at the first pair that fails.
static Value compare_from(const Call *call, int first) {
  Value holds = run_pair(call, call->arguments[first], call->arguments[first + 1]);
  if (first + 2 == call->count)
    return holds;
  Split parts = split(machine.active, holds);
  Branches branches = branches_open();
  if (branch_enter(&branches, parts.no))
    branch_leave(&branches, NIL);
  if (branch_enter(&branches, parts.yes))
    branch_leave(&branches, compare_from(call, first + 1));
  return branches_close(&branches);
}

Value run_comparison(const Call *call) {
  return call->count > 1 ? compare_from(call, 0) : fall_back(call);
}

// The fallback is that of `<` or `>`. Of equal numbers, the first wins.
Value run_extreme(const Call *call) {
  Value best = call->arguments[0];
  for (int i = call->count > 1; i < call->count; i++)
    best = choose(truth_of(run_pair(call, call->arguments[i], best)), call->arguments[i], best);
  return best;
}

// Times 1.0, a number becomes a float that is at least as wide.
Value run_to_float(const Call *call) {
  Tag type = call->count > 1 ? call->arguments[1].tag : TAG_SINGLE;
  if ((type != TAG_SINGLE && type != TAG_DOUBLE) ||
      (call->count > 1 && type == TAG_SINGLE && tags_in(call->arguments[0]) & TAG_BIT(DOUBLE)))
    return fall_back(call);
  return run_unary(call, &MULTIPLY, call->arguments[0], convert(same_fixnum(1), type, NULL));
}
