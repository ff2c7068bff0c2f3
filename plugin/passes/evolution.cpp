// Scalar evolution and questions about pointers.
#include "plugin/passes/host.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/MemoryBuiltins.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/SimplifyQuery.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopRotationUtils.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

using llvm::unwrap;
using llvm::wrap;

namespace c {

struct Evolution {
  llvm::DominatorTree &dominators;
  llvm::LoopInfo &loops;
  llvm::ScalarEvolution &scalars;
  llvm::AAResults &aliases;
};

static const llvm::SCEV *scevOf(Formula formula) {
  return reinterpret_cast<const llvm::SCEV *>(formula);
}
static Formula wrapScev(const llvm::SCEV *scev) {
  return llvm::isa<llvm::SCEVCouldNotCompute>(scev) ? nullptr : reinterpret_cast<Formula>(scev);
}

Evolution *evolution_create(PassHost *host, Value function) {
  llvm::Function &body = *unwrap<llvm::Function>(function);
  llvm::LoopSimplifyPass().run(body, host->freshAnalyses(body));
  llvm::FunctionAnalysisManager &analyses = host->freshAnalyses(body);
  return new Evolution{analyses.getResult<llvm::DominatorTreeAnalysis>(body),
                       analyses.getResult<llvm::LoopAnalysis>(body),
                       analyses.getResult<llvm::ScalarEvolutionAnalysis>(body),
                       analyses.getResult<llvm::AAManager>(body)};
}

void evolution_dispose(Evolution *evolution) { delete evolution; }

FlowLoop *evolution_loop_of(Evolution *evolution, Block block) {
  return reinterpret_cast<FlowLoop *>(evolution->loops.getLoopFor(unwrap(block)));
}

bool evolution_strictly_dominates(Evolution *evolution, Block above, Block below) {
  return evolution->dominators.properlyDominates(unwrap(above), unwrap(below));
}

Formula evolution_repeats(Evolution *evolution, FlowLoop *loop) {
  return wrapScev(evolution->scalars.getSymbolicMaxBackedgeTakenCount(loopOf(loop)));
}

Formula evolution_exact_repeats(Evolution *evolution, FlowLoop *loop) {
  return wrapScev(evolution->scalars.getBackedgeTakenCount(loopOf(loop)));
}

Formula formula_of(Evolution *evolution, Value value) {
  return wrapScev(evolution->scalars.getSCEV(unwrap(value)));
}

Type formula_type(Formula formula) { return wrap(scevOf(formula)->getType()); }

Formula formula_difference(Evolution *evolution, Formula left, Formula right) {
  return wrapScev(evolution->scalars.getMinusSCEV(scevOf(left), scevOf(right)));
}

FlowLoop *formula_recurrence(Formula formula, Formula *start, Formula *step) {
  const auto *recurrence = llvm::dyn_cast<llvm::SCEVAddRecExpr>(scevOf(formula));
  if (!recurrence || !recurrence->isAffine())
    return nullptr;
  *start = wrapScev(recurrence->getStart());
  *step = wrapScev(recurrence->getOperand(1));
  return reinterpret_cast<FlowLoop *>(const_cast<llvm::Loop *>(recurrence->getLoop()));
}

Formula formula_times(Evolution *evolution, Formula formula, int64_t factor) {
  llvm::ScalarEvolution &scalars = evolution->scalars;
  return wrapScev(scalars.getMulExpr(
      scevOf(formula), scalars.getConstant(scevOf(formula)->getType(), factor, /*isSigned=*/true)));
}

Value formula_base(Evolution *evolution, Formula address) {
  const auto *base =
      llvm::dyn_cast<llvm::SCEVUnknown>(evolution->scalars.getPointerBase(scevOf(address)));
  return base ? wrap(base->getValue()) : nullptr;
}

namespace {
// Moves each extension down to the leaves.
struct Widener : llvm::SCEVRewriteVisitor<Widener> {
  unsigned bits;

  Widener(llvm::ScalarEvolution &scalars, unsigned bits)
      : SCEVRewriteVisitor(scalars), bits(bits) {}

  const llvm::SCEV *widen(const llvm::SCEV *narrow, llvm::Type *type) {
    llvm::SmallVector<const llvm::SCEV *> operands;
    if (!llvm::isa<llvm::SCEVAddRecExpr, llvm::SCEVAddExpr, llvm::SCEVMulExpr>(narrow))
      return SE.getSignExtendExpr(narrow, type);
    for (const llvm::SCEV *operand : narrow->operands())
      operands.push_back(widen(operand, type));
    if (const auto *recurrence = llvm::dyn_cast<llvm::SCEVAddRecExpr>(narrow))
      return SE.getAddRecExpr(operands, recurrence->getLoop(), llvm::SCEV::FlagAnyWrap);
    return llvm::isa<llvm::SCEVAddExpr>(narrow) ? SE.getAddExpr(operands) : SE.getMulExpr(operands);
  }

  const llvm::SCEV *visitCast(const llvm::SCEVCastExpr *cast) {
    return cast->getOperand()->getType()->isIntegerTy(bits)
               ? widen(visit(cast->getOperand()), cast->getType())
               : cast;
  }
  const llvm::SCEV *visitSignExtendExpr(const llvm::SCEVCastExpr *cast) { return visitCast(cast); }
  const llvm::SCEV *visitZeroExtendExpr(const llvm::SCEVCastExpr *cast) { return visitCast(cast); }
};
} // namespace

Formula formula_widen_leaves(Evolution *evolution, Formula formula, unsigned bits) {
  return wrapScev(Widener(evolution->scalars, bits).visit(scevOf(formula)));
}

void formula_range(Evolution *evolution, Formula formula, int64_t *low, int64_t *high) {
  *low = evolution->scalars.getSignedRangeMin(scevOf(formula)).getSExtValue();
  *high = evolution->scalars.getSignedRangeMax(scevOf(formula)).getSExtValue();
}

Value formula_constant(Formula formula) {
  const auto *constant = llvm::dyn_cast<llvm::SCEVConstant>(scevOf(formula));
  return constant ? wrap(constant->getValue()) : nullptr;
}

bool formula_is_invariant(Evolution *evolution, Formula formula, FlowLoop *loop) {
  return evolution->scalars.isLoopInvariant(scevOf(formula), loopOf(loop));
}

bool formula_can_expand(Evolution *evolution, Formula formula, Value before) {
  return llvm::SCEVExpander(evolution->scalars, "", false)
      .isSafeToExpandAt(scevOf(formula), unwrap<llvm::Instruction>(before));
}

Value formula_expand(Evolution *evolution, Formula formula, Value before) {
  return wrap(llvm::SCEVExpander(evolution->scalars, "", false)
                  .expandCodeFor(scevOf(formula), nullptr, unwrap<llvm::Instruction>(before)));
}

LLVMMetadataRef loop_start(FlowLoop *loop) { return wrap(loopOf(loop)->getStartLoc().get()); }
bool loop_is_simplified(FlowLoop *loop) { return loopOf(loop)->isLoopSimplifyForm(); }
bool loop_is_innermost(FlowLoop *loop) { return loopOf(loop)->isInnermost(); }
Block loop_exiting_block(FlowLoop *loop) { return wrap(loopOf(loop)->getExitingBlock()); }

int loop_block_count(FlowLoop *loop) { return int(loopOf(loop)->getNumBlocks()); }

const Block *loop_blocks(FlowLoop *loop) {
  return reinterpret_cast<const Block *>(loopOf(loop)->getBlocks().data());
}

void loop_set_property(FlowLoop *loop, const char *name, unsigned value) {
  llvm::addStringMetadataToLoop(loopOf(loop), name, value);
}

bool loop_has_property(FlowLoop *loop, const char *name) {
  return llvm::getBooleanLoopAttribute(loopOf(loop), name);
}

int loop_property(FlowLoop *loop, const char *name) {
  return llvm::getIntLoopAttribute(loopOf(loop), name);
}

bool loop_has_unroll_hint(FlowLoop *loop) { return llvm::hasUnrollTransformation(loopOf(loop)); }

void evolution_close_loop(Evolution *evolution, FlowLoop *loop) {
  llvm::formLCSSARecursively(*loopOf(loop), evolution->dominators, &evolution->loops, nullptr);
}

void evolution_rotate(Evolution *evolution, PassHost *host, FlowLoop *loop) {
  llvm::Function &body = *loopOf(loop)->getHeader()->getParent();
  LoopRotation(loopOf(loop), &evolution->loops,
               &host->analyses.getResult<llvm::TargetIRAnalysis>(body),
               &host->analyses.getResult<llvm::AssumptionAnalysis>(body), &evolution->dominators,
               &evolution->scalars, nullptr, body.getDataLayout(), /*RotationOnly=*/true, UINT_MAX,
               /*IsUtilMode=*/true);
}

void evolution_unroll_rotated(Evolution *evolution, PassHost *host, FlowLoop *loop, int count) {
  llvm::Function &body = *loopOf(loop)->getHeader()->getParent();
  auto &target = host->analyses.getResult<llvm::TargetIRAnalysis>(body);
  auto &assumptions = host->analyses.getResult<llvm::AssumptionAnalysis>(body);
  llvm::UnrollLoopOptions options{};
  options.Count = count;
  options.Runtime = options.AllowExpensiveTripCount = true;
  options.SCEVExpansionBudget = UINT_MAX;
  llvm::OptimizationRemarkEmitter remarks(&body, nullptr);
  UnrollLoop(loopOf(loop), options, &evolution->loops, &evolution->scalars, &evolution->dominators,
             &assumptions, &target, &remarks, /*PreserveLCSSA=*/true);
}

bool loop_can_copy(FlowLoop *loop) { return loopOf(loop)->isSafeToClone(); }

void loop_clone_blocks(Arena *arena, FlowLoop *loop, Block preheader, Block entrance, Map *copies) {
  llvm::ValueToValueMapTy map;
  llvm::SmallVector<llvm::BasicBlock *> blocks;
  map[unwrap(preheader)] = unwrap(entrance);
  for (llvm::BasicBlock *block : loopOf(loop)->blocks())
    map[block] = blocks.emplace_back(CloneBasicBlock(block, map, "", block->getParent()));
  remapInstructionsInBlocks(blocks, map);
  for (auto entry : map)
    map_put(arena, copies, wrap(entry.first), wrap(static_cast<llvm::Value *>(entry.second)));
}

void llvm_add_underlying_objects(Arena *arena, Values *found, Value pointer) {
  llvm::SmallVector<const llvm::Value *> objects;
  llvm::getUnderlyingObjects(unwrap(pointer), objects, nullptr, /*MaxLookup=*/0);
  for (const llvm::Value *object : objects)
    VEC_PUSH(arena, found, wrap(object));
}

bool llvm_is_allocation(Value object) { return llvm::isNoAliasCall(unwrap(object)); }

bool llvm_may_be_captured(Value object) {
  return llvm::PointerMayBeCaptured(unwrap(object), /*ReturnCaptures=*/false);
}

int64_t llvm_object_bytes(Value pointer, LLVMTargetDataRef layout) {
  uint64_t bytes;
  return getObjectSize(unwrap(pointer), bytes, *unwrap(layout), nullptr) ? int64_t(bytes) : 0;
}

// Scopes are left out: one that is declared in a loop holds for a single iteration.
bool evolution_may_touch(Evolution *evolution, Value instruction, bool writes, Value access,
                         Value base) {
  llvm::AAMDNodes types;
  types.TBAA = unwrap<llvm::Instruction>(access)->getAAMetadata().TBAA;
  llvm::ModRefInfo effect =
      evolution->aliases.getModRefInfo(unwrap<llvm::Instruction>(instruction),
                                       llvm::MemoryLocation::getBeforeOrAfter(unwrap(base), types));
  return writes ? isModSet(effect) : isRefSet(effect);
}

CallEffects llvm_call_effects(Value call) {
  const auto *site = unwrap<llvm::CallBase>(call);
  llvm::ModRefInfo arguments = site->getMemoryEffects().getModRef(llvm::IRMemLocation::ArgMem);
  llvm::ModRefInfo others = site->getMemoryEffects().getModRef(llvm::IRMemLocation::Other);
  llvm::MemoryEffects rest = site->getMemoryEffects()
                                 .getWithoutLoc(llvm::IRMemLocation::ArgMem)
                                 .getWithoutLoc(llvm::IRMemLocation::ErrnoMem)
                                 .getWithoutLoc(llvm::IRMemLocation::Other);
  return {isRefSet(arguments) || site->hasByValArgument(),
          isModSet(arguments),
          isRefSet(others),
          isModSet(others),
          !rest.onlyReadsMemory(),
          !site->hasFnAttr(llvm::Attribute::NoFree),
          site->willReturn()};
}

Value llvm_first_insertion_point(Block block) {
  return wrap(&*unwrap(block)->getFirstInsertionPt());
}

void llvm_promote_locals(Value function, Value *locals, int count) {
  llvm::DominatorTree dominators(*unwrap<llvm::Function>(function));
  llvm::PromoteMemToReg({unwrap<llvm::AllocaInst>(locals, count), size_t(count)}, dominators);
}

} // namespace c
