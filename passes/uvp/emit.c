// Writes the allocated steps into the scalar code, as calls, and removes the vector code.
#include "passes/uvp/code.h"
#include "passes/uvp/uvp.h"

// The elements of a register never have stray bits, not even for poison.
static Value to_word(Builder *b, Value value) {
  Type type = LLVMTypeOf(value);
  if (ir_is_kind(type, LLVMPointerTypeKind))
    return LLVMBuildPtrToInt(b->llvm, value, b->i64, "");
  unsigned bits = LLVMSizeOfTypeInBits(b->layout, type);
  value = type == b->i1 ? build_not(b, value) : value; // 1 means false
  if (bits < 64 && !LLVMIsAConstantInt(value) && !LLVMIsAConstantFP(value))
    value = LLVMBuildFreeze(b->llvm, value, "");
  value = LLVMBuildBitCast(b->llvm, value, LLVMIntTypeInContext(b->context, bits), "");
  return LLVMBuildIntCast2(b->llvm, value, b->i64, false, "");
}

static Value from_word(Builder *b, Value word, Type type) {
  if (ir_is_kind(type, LLVMPointerTypeKind))
    return LLVMBuildIntToPtr(b->llvm, word, type, "");
  Type bits = LLVMIntTypeInContext(b->context, LLVMSizeOfTypeInBits(b->layout, type));
  return LLVMBuildBitCast(b->llvm, LLVMBuildTrunc(b->llvm, word, bits, ""), type, "");
}

// With nomerge, the instruction stays a constant that the listing can read.
Value build_issue(Builder *b, UvpInstruction instruction, Value value) {
  UvpWords encoded = {instruction};
  Value call = build_call(b, UVP_ISSUE, b->i64,
                          VALUES(LLVMConstInt(b->i64, encoded.words[0], false),
                                 LLVMConstInt(b->i64, encoded.words[1], false),
                                 value ? to_word(b, value) : ir_int(b->i64, 0)));
  ir_add_attribute(ir_callee(call), "nomerge", 0);
  ir_add_attribute(ir_callee(call), "nounwind", 0);
  return call;
}

static Value build_room(Builder *b, size_t bytes) { return build_words(b, WORDS_IN(bytes)); }

Claim build_open(Builder *b, int length, const int used[FILE_COUNT]) {
  Claim claim = {.open = {UVP_OPEN, .number = length}};
  for (int i = 0; i < UVP_OPERANDS; i++)
    claim.open.operands[i] = (UvpRegister){FILE_VECTOR + i, used[FILE_VECTOR + i]};
  claim.room = build_room(b, uvp_saved_bytes(&claim.open));
  build_issue(b, claim.open, claim.room);
  return claim;
}

void build_close(Builder *b, Claim claim) {
  claim.open.opcode = UVP_CLOSE;
  build_issue(b, claim.open, claim.room);
}

typedef struct Slot {
  Value room;
  int number;
} Slot;

typedef struct Answer {
  Value replaced, value;
} Answer;

typedef struct Writer {
  const Code *code;
  Builder *b;
  int length;
  Map slots; // by virtual
  VEC(Answer) answers;
} Writer;

static const Slot *slot_of(Writer *w, const Virtual *value) {
  Slot *slot = map_get(&w->slots, value);
  if (!slot) {
    slot = ARENA_NEW(w->code->arena, Slot);
    *slot =
        (Slot){build_room(w->b, uvp_register_bytes(value->file, w->length)), (int)w->slots.count};
    map_put(w->code->arena, &w->slots, value, slot);
  }
  return slot;
}

static void emit_step(Writer *w, const Step *step) {
  Builder *b = w->b;
  build_before(b, step->before);
  build_located_at(b, step->origin);
  UvpInstruction instruction = step->instruction;
  const Slot *slot = step->slot ? slot_of(w, step->slot) : NULL;
  instruction.number = slot ? slot->number : instruction.number;
  Value word = build_issue(b, instruction, slot ? slot->room : step->value);
  if (instruction.opcode != UVP_SGET && instruction.opcode != UVP_VGET)
    return;
  Value answer = from_word(b, word, LLVMTypeOf(step->origin));
  bool is_mask_bit = instruction.operands[0].file == FILE_MASK;
  VEC_PUSH(w->code->arena, &w->answers,
           (Answer){step->origin, is_mask_bit ? build_not(b, answer) : answer});
}

static void claim_registers(const Code *code, Builder *b, const Allocation *allocation) {
  int used[FILE_COUNT] = {0};
  for (int index = 0; index < code->stretches.count; index++)
    VEC_EACH (step, &allocation->steps[index]) {
      UvpRegister result = step->instruction.result;
      used[result.file] = MAX(used[result.file], result.index + 1);
    }
  Value first = LLVMGetFirstInstruction(code->stretches.items[0]->block);
  while (LLVMIsAAllocaInst(first))
    first = LLVMGetNextInstruction(first);
  build_before(b, first);
  Claim claim = build_open(b, allocation->length, used);
  VEC_EACH (stretch, &code->stretches) {
    build_before(b, LLVMGetBasicBlockTerminator((*stretch)->block));
    if (ir_opcode(LLVMGetBasicBlockTerminator((*stretch)->block)) == LLVMRet)
      build_close(b, claim);
  }
}

void emit_allocation(const Code *code, Builder *b, const Allocation *allocation, Value marker,
                     const Map *resident) {
  Writer w = {code, b, .length = allocation->length};
  for (int index = 0; index < code->stretches.count; index++)
    VEC_EACH (step, &allocation->steps[index])
      emit_step(&w, step);
  claim_registers(code, b, allocation);
  VEC_EACH (answer, &w.answers)
    ir_replace(answer->replaced, answer->value);
  Value function = ir_function_of(marker);
  build_before(b, marker);
  Value length = build_intrinsic(b, "llvm.umin", TYPES(b->i64),
                                 VALUES(LLVMGetOperand(marker, 0), ir_int(b->i64, w.length)));
  ir_replace(marker, LLVMBuildTrunc(b->llvm, length, b->i32, ""));
  EACH_FUNCTION_INSTRUCTION (instruction, function) {
    Type type = LLVMTypeOf(instruction);
    if (ir_is_intrinsic(instruction, "llvm.vp.scatter"))
      LLVMInstructionEraseFromParent(instruction);
    else if (ir_is_kind(type, LLVMScalableVectorTypeKind) || map_get(resident, instruction))
      ir_replace(instruction, LLVMGetPoison(type));
  }
}
