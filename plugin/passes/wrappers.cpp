// Diagnostics, analyses and utilities of LLVM that have no C interface.
#include "plugin/passes/c_interface.h"

#include <llvm/Analysis/InlineCost.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/CodeExtractor.h>

using llvm::unwrap;
using llvm::wrap;

namespace c {

static llvm::Instruction *instructionOf(Value value) { return unwrap<llvm::Instruction>(value); }

template <class Remark>
static void remark(const char *pass, const char *name, llvm::Instruction *at, const char *text) {
  at->getContext().diagnose(Remark(pass, name, at) << text);
}

static void complain(llvm::DiagnosticSeverity severity, llvm::Instruction *at, const char *text) {
  at->getContext().diagnose(
      llvm::DiagnosticInfoUnsupported(*at->getFunction(), text, at->getDebugLoc(), severity));
}

void llvm_report(ReportKind kind, const char *pass, const char *name, Value at, const char *text) {
  switch (kind) {
  case REPORT_PASSED:
    return remark<llvm::OptimizationRemark>(pass, name, instructionOf(at), text);
  case REPORT_MISSED:
    return remark<llvm::OptimizationRemarkMissed>(pass, name, instructionOf(at), text);
  case REPORT_ANALYSIS:
    return remark<llvm::OptimizationRemarkAnalysis>(pass, name, instructionOf(at), text);
  case REPORT_WARNING:
    return complain(llvm::DS_Warning, instructionOf(at), text);
  case REPORT_ERROR:
    return complain(llvm::DS_Error, instructionOf(at), text);
  }
}

bool llvm_wants_remarks(LLVMContextRef context, const char *pass) {
  return unwrap(context)->getLLVMRemarkStreamer() ||
         unwrap(context)->getDiagHandlerPtr()->isAnyRemarkEnabled(pass);
}

void llvm_erase_debug_record(LLVMDbgRecordRef record) { unwrap(record)->eraseFromParent(); }

void llvm_report_module_error(LLVMModuleRef module, const char *text) {
  unwrap(module)->getContext().emitError(text);
}

struct Flow {
  llvm::DominatorTree dominators;
  llvm::LoopInfo loops;
  explicit Flow(llvm::Function &function) : dominators(function), loops(dominators) {}
};

static FlowLoop *wrapLoop(llvm::Loop *loop) { return reinterpret_cast<FlowLoop *>(loop); }

Flow *flow_create(Value function) { return new Flow(*unwrap<llvm::Function>(function)); }
void flow_dispose(Flow *flow) { delete flow; }

bool flow_dominates(Flow *flow, Block above, Block below) {
  return flow->dominators.dominates(unwrap(above), unwrap(below));
}

Block flow_immediate_dominator(Flow *flow, Block block) {
  llvm::DomTreeNode *node = flow->dominators.getNode(unwrap(block));
  return node && node->getIDom() ? wrap(node->getIDom()->getBlock()) : nullptr;
}

FlowLoop *flow_loop_of(Flow *flow, Block block) {
  return wrapLoop(flow->loops.getLoopFor(unwrap(block)));
}

FlowLoop *loop_parent(FlowLoop *loop) { return wrapLoop(loopOf(loop)->getParentLoop()); }
Block loop_header(FlowLoop *loop) { return wrap(loopOf(loop)->getHeader()); }
Block loop_preheader(FlowLoop *loop) { return wrap(loopOf(loop)->getLoopPreheader()); }
Block loop_latch(FlowLoop *loop) { return wrap(loopOf(loop)->getLoopLatch()); }
bool loop_contains(FlowLoop *loop, Block block) { return loopOf(loop)->contains(unwrap(block)); }

void llvm_split_edge(Block from, Block to) { SplitEdge(unwrap(from), unwrap(to)); }

Block llvm_split_block(Value instruction) {
  return wrap(instructionOf(instruction)->getParent()->splitBasicBlock(instructionOf(instruction)));
}

void llvm_move_before(Value instruction, Value position) {
  instructionOf(instruction)->moveBefore(instructionOf(position)->getIterator());
}

void llvm_remove_unreachable_blocks(Value function) {
  llvm::EliminateUnreachableBlocks(*unwrap<llvm::Function>(function));
}

static llvm::CodeExtractor extractorOf(Block *blocks, int count, const char *suffix) {
  return {llvm::ArrayRef(reinterpret_cast<llvm::BasicBlock **>(blocks), count),
          nullptr,
          /*AggregateArgs=*/false,
          nullptr,
          nullptr,
          nullptr,
          /*AllowVarArgs=*/false,
          /*AllowAlloca=*/true,
          nullptr,
          suffix};
}

bool llvm_can_extract(Block *blocks, int count) {
  return extractorOf(blocks, count, "").isEligible();
}

Value llvm_extract_function(Block *blocks, int count, const char *suffix) {
  // The cache only serves to move locals in, and would scan the whole function for each region.
  std::unique_ptr<llvm::Function> empty(llvm::Function::Create(
      unwrap(blocks[0])->getParent()->getFunctionType(), llvm::Function::ExternalLinkage));
  llvm::CodeExtractorAnalysisCache cache(*empty);
  return wrap(extractorOf(blocks, count, suffix).extractCodeRegion(cache));
}

Value llvm_clone_function(Value function) {
  llvm::ValueToValueMapTy copies;
  return wrap(CloneFunction(unwrap<llvm::Function>(function), copies));
}

void llvm_describe_like(Value function, Value model) {
  llvm::Function &body = *unwrap<llvm::Function>(function);
  llvm::DISubprogram *like = unwrap<llvm::Function>(model)->getSubprogram();
  llvm::DIBuilder builder(*body.getParent(), /*AllowUnresolved=*/false, like->getUnit());
  body.setSubprogram(builder.createFunction(
      like->getFile(), body.getName(), "", like->getFile(), like->getLine(),
      builder.createSubroutineType(builder.getOrCreateTypeArray({})), like->getLine(),
      llvm::DINode::FlagArtificial,
      llvm::DISubprogram::toSPFlags(/*IsLocalToUnit=*/true, /*IsDefinition=*/true, true)));
  builder.finalizeSubprogram(body.getSubprogram());
}

void llvm_replace_incoming_block(Block block, Block from, Block to) {
  unwrap(block)->replacePhiUsesWith(unwrap(from), unwrap(to));
}

bool llvm_inline_call(Value call) {
  llvm::InlineFunctionInfo info;
  return InlineFunction(*unwrap<llvm::CallBase>(call), info, /*MergeAttributes=*/true).isSuccess();
}

bool llvm_is_interposable(Value global) {
  return unwrap<llvm::GlobalValue>(global)->isInterposable();
}

bool llvm_is_inline_viable(Value function) {
  return isInlineViable(*unwrap<llvm::Function>(function)).isSuccess();
}

bool llvm_are_inline_compatible(Value caller, Value callee) {
  return llvm::AttributeFuncs::areInlineCompatible(*unwrap<llvm::Function>(caller),
                                                   *unwrap<llvm::Function>(callee));
}

bool llvm_has_address_taken(Block block) { return unwrap(block)->hasAddressTaken(); }

Value llvm_splat_of(Value vector) { return wrap(llvm::getSplatValue(unwrap(vector))); }

Value llvm_constant_splat(Type vector, Value scalar) {
  return wrap(llvm::ConstantVector::getSplat(unwrap<llvm::VectorType>(vector)->getElementCount(),
                                             unwrap<llvm::Constant>(scalar)));
}

bool llvm_is_speculatable(Value instruction) {
  return isSafeToSpeculativelyExecute(instructionOf(instruction));
}

bool llvm_is_same_operation(Value left, Value right) {
  return instructionOf(left)->isSameOperationAs(instructionOf(right));
}

bool llvm_reads_memory(Value instruction) {
  return instructionOf(instruction)->mayReadFromMemory();
}

bool llvm_writes_memory(Value instruction) {
  return instructionOf(instruction)->mayWriteToMemory();
}

bool llvm_has_side_effects(Value instruction) {
  return instructionOf(instruction)->mayHaveSideEffects();
}

void llvm_copy_flags(Value to, Value from) {
  if (auto *instruction = llvm::dyn_cast<llvm::Instruction>(unwrap(to)))
    instruction->copyIRFlags(unwrap(from));
}

void llvm_drop_assumptions(Value instruction) {
  instructionOf(instruction)->dropPoisonGeneratingAnnotations();
  instructionOf(instruction)->dropUBImplyingAttrsAndMetadata();
}

bool llvm_intrinsic_is_lanewise(unsigned id) { return llvm::isTriviallyVectorizable(id); }

bool llvm_intrinsic_operand_is_scalar(unsigned id, int operand) {
  return llvm::isVectorIntrinsicWithScalarOpAtArg(id, operand, nullptr);
}

bool llvm_intrinsic_is_overloaded_on(unsigned id, int operand) {
  return llvm::isVectorIntrinsicWithOverloadTypeAtArg(id, operand, nullptr);
}

} // namespace c
