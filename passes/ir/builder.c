// Positions, declarations and calls for the builder.
#include "passes/ir/builder.h"

#include "passes/ir/utilities.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

Builder builder_create(LLVMModuleRef module) {
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module);
  return (Builder){.llvm = LLVMCreateBuilderInContext(context),
                   .module = module,
                   .context = context,
                   .layout = layout,
                   .void_type = LLVMVoidTypeInContext(context),
                   .i1 = LLVMInt1TypeInContext(context),
                   .i8 = LLVMInt8TypeInContext(context),
                   .i32 = LLVMInt32TypeInContext(context),
                   .i64 = LLVMInt64TypeInContext(context),
                   .size = LLVMIntPtrTypeInContext(context, layout),
                   .pointer = LLVMPointerTypeInContext(context, 0)};
}

void builder_dispose(Builder *b) { LLVMDisposeBuilder(b->llvm); }

void build_before(Builder *b, Value instruction) {
  LLVMPositionBuilderBefore(b->llvm, instruction);
  LLVMSetCurrentDebugLocation2(b->llvm, LLVMInstructionGetDebugLoc(instruction));
}

void build_at_end(Builder *b, Block block) { LLVMPositionBuilderAtEnd(b->llvm, block); }

void build_located_at(Builder *b, Value instruction) {
  LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
  if (location)
    LLVMSetCurrentDebugLocation2(b->llvm, location);
}

Block build_current_block(Builder *b) { return LLVMGetInsertBlock(b->llvm); }

Block build_block(Builder *b, const char *name) {
  Block block = LLVMCreateBasicBlockInContext(b->context, name);
  LLVMInsertExistingBasicBlockAfterInsertBlock(b->llvm, block);
  return block;
}

Block build_gap_before(Builder *b, Value instruction) {
  Block first = LLVMGetInstructionParent(instruction), second = llvm_split_block(instruction);
  LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(first));
  build_at_end(b, first);
  return second;
}

Value build_local(Builder *b, Type type) {
  Block entry = LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(build_current_block(b)));
  LLVMBuilderRef at_entry = LLVMCreateBuilderInContext(b->context);
  LLVMPositionBuilder(at_entry, entry, LLVMGetFirstInstruction(entry));
  Value local = LLVMBuildAlloca(at_entry, type, "");
  LLVMDisposeBuilder(at_entry);
  return local;
}

Value build_like(Builder *b, Value model, Value left, Value right) {
  if (LLVMIsAICmpInst(model))
    return build_compare(b, left, LLVMGetICmpPredicate(model), right);
  if (LLVMIsAFCmpInst(model))
    return LLVMBuildFCmp(b->llvm, LLVMGetFCmpPredicate(model), left, right, "");
  return LLVMBuildBinOp(b->llvm, ir_opcode(model), left, right, "");
}

Value build_call(Builder *b, const char *name, Type result, Value *arguments, int count) {
  Type parameters[count + 1];
  for (int i = 0; i < count; i++)
    parameters[i] = LLVMTypeOf(arguments[i]);
  Type type = LLVMFunctionType(result, parameters, count, false);
  Value function = LLVMGetOrInsertFunction(b->module, name, strlen(name), type);
  return LLVMBuildCall2(b->llvm, type, function, arguments, count, "");
}

Value build_intrinsic(Builder *b, const char *name, Type *overloads, int overload_count,
                      Value *arguments, int count) {
  unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
  Value function = LLVMGetIntrinsicDeclaration(b->module, id, overloads, overload_count);
  return LLVMBuildCall2(b->llvm, LLVMGlobalGetValueType(function), function, arguments, count, "");
}

Value build_words(Builder *b, int count) { return build_local(b, LLVMArrayType2(b->size, count)); }

Value build_word_address(Builder *b, Value words, int index) {
  Value offset = ir_int(b->size, index);
  return index ? LLVMBuildInBoundsGEP2(b->llvm, b->size, words, &offset, 1, "") : words;
}

void build_store_word(Builder *b, Value words, int index, Value value) {
  if (ir_is_kind(LLVMTypeOf(value), LLVMIntegerTypeKind))
    value = LLVMBuildIntCast2(b->llvm, value, b->size, true, "");
  LLVMBuildStore(b->llvm, value, build_word_address(b, words, index));
}

Block begin_if(Builder *b, Value condition) {
  if (!condition)
    return NULL;
  Block after = build_block(b, ""), inside = build_block(b, "");
  LLVMBuildCondBr(b->llvm, condition, inside, after);
  build_at_end(b, inside);
  return after;
}

void end_if(Builder *b, Block after) {
  if (!after)
    return;
  LLVMBuildBr(b->llvm, after);
  build_at_end(b, after);
}

CountedLoop begin_loop(Builder *b, Value first, Value end) {
  Block before = build_current_block(b), header = build_block(b, "");
  LLVMBuildBr(b->llvm, header);
  build_at_end(b, header);
  Value counter = LLVMBuildPhi(b->llvm, LLVMTypeOf(first), "");
  ir_add_incoming(counter, first, before);
  return (CountedLoop){counter, header, begin_if(b, build_compare(b, counter, LLVMIntSLT, end))};
}

Block end_loop(Builder *b, CountedLoop loop, Value step) {
  Block latch = build_current_block(b);
  ir_add_incoming(loop.counter, LLVMBuildNSWAdd(b->llvm, loop.counter, step, ""), latch);
  LLVMBuildBr(b->llvm, loop.header);
  build_at_end(b, loop.after);
  return latch;
}
