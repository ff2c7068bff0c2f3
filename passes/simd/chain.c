// Follows a variable from the loop's header through every use, to see that it is a reduction: each
// use is an update by the same operator, or a place where paths meet, and nothing else looks at it.
#include "passes/simd/chain.h"

#include "passes/ir/utilities.h"

enum { MAX_SHORT_CIRCUIT = 16 }; // blocks

static bool has(const Chain *chain, Value value) { return map_get(&chain->is_member, value); }

static bool join(Chain *chain, Value value) {
  if (!has(chain, value)) {
    map_put(chain->arena, &chain->is_member, value, value);
    VEC_PUSH(chain->arena, &chain->members, value);
  }
  return true;
}

static bool agree(Chain *chain, Fold fold) {
  if (chain->fold == FOLD_LAST)
    chain->fold = fold;
  return chain->fold == fold;
}

static bool join_update(Chain *chain, Value update, Fold fold) {
  map_put(chain->arena, &chain->is_update, update, update);
  return agree(chain, fold) && join(chain, update);
}

static bool is_truth(Value value) {
  return LLVMTypeOf(value) == LLVMInt1TypeInContext(LLVMGetValueContext(value));
}

// The operator whose result the constant `value` decides; FOLD_LAST if it is no such constant.
static Fold decided_by(Value value) {
  if (!LLVMIsAConstantInt(value) || !is_truth(value))
    return FOLD_LAST;
  return LLVMIsNull(value) ? FOLD_AND : FOLD_OR;
}

static bool is_extension(Value value) {
  LLVMOpcode opcode = ir_opcode(value);
  return opcode == LLVMSExt || opcode == LLVMZExt || opcode == LLVMFPExt;
}

static Value unextended(Value value) {
  return is_extension(value) ? LLVMGetOperand(value, 0) : value;
}

// Whether the variable `own` could hold `other`, to which it is compared.
static bool has_same_range(const Chain *chain, Value own, Value other) {
  Type type = LLVMTypeOf(chain->phi);
  return LLVMTypeOf(own) == type ||
         (is_extension(own) && ir_opcode(own) == ir_opcode(other) &&
          LLVMTypeOf(unextended(own)) == type && LLVMTypeOf(unextended(other)) == type);
}

// The fold that takes the other operand of `test` when the test gives `outcome`; or FOLD_LAST.
static Fold extremum_of(Value test, int own_side, bool outcome) {
  if (LLVMIsAFCmpInst(test)) {
    int predicate = (int)LLVMGetFCmpPredicate(test) ^ (outcome ? 0 : LLVMRealPredicateTrue);
    int order = predicate & LLVMRealONE;
    bool orders = order == LLVMRealOGT || order == LLVMRealOLT;
    return orders ? FOLD_CHOOSE + (predicate ^ (own_side ? 0 : LLVMRealONE)) : FOLD_LAST;
  }
  LLVMIntPredicate is = LLVMGetICmpPredicate(test);
  if (is == LLVMIntEQ || is == LLVMIntNE)
    return FOLD_LAST;
  bool greater = is == LLVMIntUGT || is == LLVMIntUGE || is == LLVMIntSGT || is == LLVMIntSGE;
  bool is_maximum = (greater == outcome) == (own_side == 1);
  if (is >= LLVMIntSGT && ir_opcode(LLVMGetOperand(test, own_side)) != LLVMZExt)
    return is_maximum ? FOLD_SMAX : FOLD_SMIN;
  return is_maximum ? FOLD_UMAX : FOLD_UMIN;
}

static bool is_conjunction(Value value) {
  return is_truth(value) &&
         (ir_opcode(value) == LLVMAnd ||
          (LLVMIsASelectInst(value) && decided_by(LLVMGetOperand(value, 2)) == FOLD_AND));
}

static bool is_same_number(Value arm, Value compared) {
  return arm == compared || arm == unextended(compared);
}

// `condition` is `test`, alone or with other terms, and may only choose between its operands.
static bool follow_extremum(Chain *chain, Value test, int own_side, Value condition) {
  Value own = LLVMGetOperand(test, own_side), other = LLVMGetOperand(test, !own_side);
  EACH_USE (use, condition) {
    Value user = LLVMGetUser(use);
    if (is_conjunction(user)) {
      if (!follow_extremum(chain, test, own_side, user))
        return false;
      continue;
    }
    if (!LLVMIsASelectInst(user) || LLVMGetOperand(user, 0) != condition)
      return false;
    bool outcome = is_same_number(LLVMGetOperand(user, 1), other);
    Fold fold = extremum_of(test, own_side, outcome);
    bool takes_nan = fold >= FOLD_CHOOSE + LLVMRealUNO;
    if (fold == FOLD_LAST || !is_same_number(LLVMGetOperand(user, 2 - outcome), other) ||
        !is_same_number(LLVMGetOperand(user, 1 + outcome), own) ||
        (condition != test && (!outcome || takes_nan)) || !join_update(chain, user, fold))
      return false;
  }
  return has_same_range(chain, own, other);
}

static bool is_truth_test(Value value) {
  return LLVMIsAICmpInst(value) && LLVMGetICmpPredicate(value) == LLVMIntNE &&
         LLVMIsNull(LLVMGetOperand(value, 1));
}

// Whether all paths from `block` reach `end` and do nothing on the way.
static bool collect_short_circuit(Chain *chain, Block block, Block end, int *budget) {
  if (block == end)
    return true;
  if (--*budget < 0 || !ir_successor_count(block))
    return false;
  map_put(chain->arena, &chain->short_circuits, block, end);
  EACH_INSTRUCTION (instruction, block)
    if (llvm_has_side_effects(instruction) || has(chain, instruction))
      return false;
  for (int i = 0; i < ir_successor_count(block); i++)
    if (!collect_short_circuit(chain, ir_successor(block, i), end, budget))
      return false;
  return true;
}

static bool follow_branch(Chain *chain, Value branch) {
  Block block = LLVMGetInstructionParent(branch);
  for (int side = 0; side < 2; side++) {
    Block end = ir_successor(block, side);
    Value phi = LLVMIsAPHINode(LLVMGetFirstInstruction(end));
    Fold fold = side ? FOLD_AND : FOLD_OR;
    int budget = MAX_SHORT_CIRCUIT;
    if (phi && !ir_next_phi(phi) && decided_by(ir_incoming(phi, block)) == fold)
      return collect_short_circuit(chain, ir_successor(block, !side), end, &budget) &&
             agree(chain, fold) && join(chain, phi);
  }
  return false;
}

// `truth ? x : false` is &&, and `truth ? true : x` is ||.
static bool follow_condition(Chain *chain, Value select) {
  if (decided_by(LLVMGetOperand(select, 2)) == FOLD_AND)
    return join_update(chain, select, FOLD_AND);
  return decided_by(LLVMGetOperand(select, 1)) == FOLD_OR && join_update(chain, select, FOLD_OR);
}

static bool follow_call(Chain *chain, Value call, Value own) {
  if (ir_is_intrinsic(call, "llvm.fmuladd") || ir_is_intrinsic(call, "llvm.fma")) {
    Value addend = LLVMGetOperand(call, 2);
    return addend == own && join_update(chain, call, FOLD_FADD);
  }
  Fold fold = fold_of_intrinsic(call);
  // Where NaN is ruled out, it cannot serve as the identity.
  if (fold > FOLD_LAST && LLVMGetFastMathFlags(call) & LLVMFastMathNoNaNs)
    fold = FOLD_CHOOSE + (fold == FOLD_MAXNUM ? LLVMRealOGT : LLVMRealOLT);
  return fold != FOLD_LAST && join_update(chain, call, fold) &&
         has_same_range(chain, own, LLVMGetOperand(call, LLVMGetOperand(call, 0) == own));
}

static bool follow_arithmetic(Chain *chain, Value user, Value own) {
  LLVMOpcode opcode = ir_opcode(user);
  if (opcode == LLVMSub || opcode == LLVMFSub)
    return LLVMGetOperand(user, 0) == own &&
           join_update(chain, user, opcode == LLVMSub ? FOLD_ADD : FOLD_FADD);
  return fold_of_opcode(opcode) != FOLD_LAST && join_update(chain, user, fold_of_opcode(opcode));
}

// Arithmetic may be wider than the variable, but not narrower.
static bool follow_cast(Chain *chain, Value cast) {
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(ir_function_of(cast)));
  if (is_truth(cast) || is_truth(LLVMGetOperand(cast, 0))) {
    chain->is_logical = true;
    return (ir_opcode(cast) == LLVMTrunc || ir_opcode(cast) == LLVMZExt) && join(chain, cast);
  }
  bool narrows = ir_opcode(cast) == LLVMTrunc || ir_opcode(cast) == LLVMFPTrunc;
  return (narrows || is_extension(cast)) && join(chain, cast) &&
         LLVMSizeOfTypeInBits(layout, LLVMTypeOf(cast)) >=
             LLVMSizeOfTypeInBits(layout, LLVMTypeOf(chain->phi));
}

static bool follow_use(Chain *chain, Value user, Value own) {
  if (user == chain->phi)
    return true;
  if (!marked_loop_body_has(chain->loop, user))
    return own == chain->phi && LLVMGetInstructionParent(user) != chain->loop->header;
  if (is_truth_test(user)) {
    chain->is_logical = true;
    return join(chain, user);
  }
  if (LLVMIsACmpInst(user))
    return follow_extremum(chain, user, LLVMGetOperand(user, 1) == own, user);
  if (LLVMIsASelectInst(user) && LLVMGetOperand(user, 0) == own)
    return follow_condition(chain, user);
  if (LLVMIsAPHINode(user) || LLVMIsASelectInst(user))
    return join(chain, user);
  if (LLVMIsACastInst(user))
    return follow_cast(chain, user);
  if (LLVMIsACallInst(user))
    return follow_call(chain, user, own);
  return ir_opcode(user) == LLVMBr ? follow_branch(chain, user)
                                   : follow_arithmetic(chain, user, own);
}

// Where paths meet, none may bring a value that has forgotten the variable.
static bool merges_members(Chain *chain, Value merge) {
  for (int i = LLVMIsASelectInst(merge) ? 1 : 0; i < LLVMGetNumOperands(merge); i++) {
    Value value = LLVMGetOperand(merge, i);
    bool is_term =
        LLVMIsAPHINode(merge) && map_get(&chain->short_circuits, LLVMGetIncomingBlock(merge, i)) ==
                                     LLVMGetInstructionParent(merge);
    if (!has(chain, value) && !is_term &&
        (decided_by(value) == FOLD_LAST || !agree(chain, decided_by(value))))
      return false;
  }
  return true;
}

static bool is_sound_update(const Chain *chain, Value update) {
  int count = 0;
  for (int i = 0; i < LLVMGetNumOperands(update); i++)
    count += has(chain, LLVMGetOperand(update, i));
  if (chain->is_logical && !is_truth(update))
    EACH_USE (use, update)
      if (!is_truth_test(LLVMGetUser(use)))
        return false;
  return count == 1;
}

// A minimum of extended values is one of the variable's type only if all extend alike.
static bool extends_alike(const Chain *chain, Value member) {
  bool is_signed = chain->fold == FOLD_SMIN || chain->fold == FOLD_SMAX;
  return !is_signed || ir_opcode(member) != LLVMZExt;
}

static bool is_sound(Chain *chain, Value member) {
  if (map_get(&chain->is_update, member))
    return is_sound_update(chain, member);
  if (LLVMIsAPHINode(member) || LLVMIsASelectInst(member))
    return member == chain->phi || merges_members(chain, member);
  return extends_alike(chain, member);
}

static bool is_only_assigned(const Chain *chain) {
  VEC_EACH (member, &chain->members)
    if (!LLVMIsAPHINode(*member) && !LLVMIsASelectInst(*member))
      return false;
  return chain->fold == FOLD_LAST;
}

bool chain_trace(Arena *arena, const MarkedLoop *loop, Value phi, Chain *chain) {
  *chain = (Chain){arena, loop, phi, .fold = FOLD_LAST};
  join(chain, phi);
  for (int next = 0; next < chain->members.count; next++)
    EACH_USE (use, chain->members.items[next])
      if (!follow_use(chain, LLVMGetUser(use), chain->members.items[next]))
        return false;
  if (is_only_assigned(chain))
    return true;
  VEC_EACH (member, &chain->members)
    if (!is_sound(chain, *member))
      return false;
  return chain->fold != FOLD_LAST && has(chain, ir_incoming(phi, loop->latch)) &&
         (!chain->is_logical || chain->fold == FOLD_AND || chain->fold == FOLD_OR);
}
