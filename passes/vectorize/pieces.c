// LLVM copies a part of a struct as one integer of that size, which no vector may be able to hold.
// Once its accesses go in pieces, LLVM takes the rest apart too:
//
//   x = load i96 p    =>    x = load i64 p | load i32 (p + 8) << 64
#include "passes/ir/utilities.h"
#include "passes/vectorize/body.h"

enum { WORD_BITS = 64, MOST_BITS = 16 * WORD_BITS };

static bool needs_pieces(const Body *body, Value access) {
  if (!is_plain_access(access) || !ir_is_kind(accessed_type(access), LLVMIntegerTypeKind))
    return false;
  unsigned bits = LLVMGetIntTypeWidth(accessed_type(access));
  return bits % 8 == 0 && bits <= MOST_BITS &&
         (bits > WORD_BITS || !is_dense(body, accessed_type(access)));
}

// Gives what a load contributes to the whole.
static Value access_piece(Builder *b, Value access, int first, int bits) {
  Type whole = accessed_type(access), type = LLVMIntTypeInContext(b->context, bits);
  Value address = build_offset(b, accessed_pointer(access), ir_int(b->i64, first / 8));
  Value shift = ir_int(whole, first), piece;
  if (LLVMIsALoadInst(access)) {
    piece = LLVMBuildLoad2(b->llvm, type, address, "");
  } else {
    Value lowered = LLVMBuildLShr(b->llvm, LLVMGetOperand(access, 0), shift, "");
    piece = LLVMBuildStore(b->llvm, LLVMBuildTrunc(b->llvm, lowered, type, ""), address);
  }
  LLVMSetAlignment(piece, 1U << __builtin_ctz(LLVMGetAlignment(access) | first / 8));
  return LLVMIsALoadInst(access)
             ? LLVMBuildShl(b->llvm, LLVMBuildZExt(b->llvm, piece, whole, ""), shift, "")
             : LLVMConstNull(whole);
}

static void access_in_pieces(Builder *b, Value access) {
  int total = (int)LLVMGetIntTypeWidth(accessed_type(access)), first = 0;
  Value loaded = LLVMConstNull(accessed_type(access));
  build_before(b, access);
  for (int bits = WORD_BITS; first < total; bits /= 2)
    for (; first + bits <= total; first += bits)
      loaded = build_or(b, access_piece(b, access, first, bits), loaded);
  if (LLVMIsALoadInst(access))
    LLVMReplaceAllUsesWith(access, loaded);
  LLVMInstructionEraseFromParent(access);
}

void body_access_in_pieces(PassContext *context, const Body *body) {
  bool has_changed = false;
  EACH_FUNCTION_INSTRUCTION (access, body->function)
    if (LLVMByteOrder(body->layout) == LLVMLittleEndian && needs_pieces(body, access)) {
      access_in_pieces(context->builder, access);
      has_changed = true;
    }
  if (has_changed)
    llvm_run_passes(context->host, body->function,
                    "instcombine<no-verify-fixpoint>,instcombine<no-verify-fixpoint>");
}
