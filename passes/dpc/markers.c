// C cannot name the function that clang outlines a block into, so the fork is made here:
//
//   call @__pagelane_team(i32 %threads)
//   call @__captured_stmt(ptr %context)  ->  call @__dpc_fork(@__captured_stmt, %context, %threads)
//
// A call of __pagelane_remark becomes a standard remark, and one of __pagelane_fold the
// vectorizer's fold, whose name depends on its operator and type.
#include "passes/dpc/markers.h"

#include "passes/dpc/debug.h"
#include "passes/ir/report.h"
#include "passes/vectorize/folds.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

bool dpc_is_outlined_block(Value function) {
  static const char prefix[] = "__captured_stmt";
  return function && strncmp(ir_name(function), prefix, sizeof prefix - 1) == 0;
}

static void fork_block(PassContext *context, Value marker) {
  Value call = marker;
  while (call && !dpc_is_outlined_block(ir_callee(call)))
    call = ir_next_in_function(call);
  if (!call) {
    report(REPORT_ERROR, "pagelane-dpc", "NoBlock", marker, "no block follows __pagelane_team");
    return;
  }
  Builder *b = context->builder;
  build_before(b, call);
  Value fork =
      build_call(b, "__dpc_fork", b->void_type,
                 VALUES(ir_callee(call), LLVMGetOperand(call, 0), LLVMGetOperand(marker, 0)));
  LLVMInstructionSetDebugLoc(fork, LLVMInstructionGetDebugLoc(marker));
  LLVMInstructionEraseFromParent(call);
}

static void give_remark(PassContext *context, Value marker) {
  (void)context;
  Value text = LLVMGetOperand(marker, 1);
  static const struct {
    ReportKind kind;
    const char *name;
  } kinds[] = {{REPORT_ANALYSIS, "Cut"}, {REPORT_MISSED, "Serial"}, {REPORT_PASSED, "Tiled"}};
  size_t kind = LLVMConstIntGetZExtValue(LLVMGetOperand(marker, 0)) % COUNT_OF(kinds);
  size_t length;
  report(kinds[kind].kind, "pagelane-dpc", kinds[kind].name, marker, "%s",
         LLVMGetAsString(LLVMGetInitializer(text), &length));
  LLVMSetOperand(marker, 1, LLVMConstNull(LLVMTypeOf(text)));
  if (!LLVMGetFirstUse(text))
    LLVMDeleteGlobal(text);
}

static void make_fold(PassContext *context, Value marker) {
  enum { OP, BITS, IS_SIGNED, VARIABLE, VALUE };
  static const Fold folds[][2] = {['+'] = {FOLD_ADD, FOLD_ADD},  ['*'] = {FOLD_MUL, FOLD_MUL},
                                  ['&'] = {FOLD_AND, FOLD_AND},  ['|'] = {FOLD_OR, FOLD_OR},
                                  ['^'] = {FOLD_XOR, FOLD_XOR},  ['<'] = {FOLD_UMIN, FOLD_SMIN},
                                  ['>'] = {FOLD_UMAX, FOLD_SMAX}};
  unsigned numbers[VARIABLE];
  for (int i = 0; i < VARIABLE; i++)
    numbers[i] = LLVMConstIntGetZExtValue(LLVMGetOperand(marker, i));
  Builder *b = context->builder;
  build_before(b, marker);
  Type type = LLVMIntTypeInContext(b->context, numbers[BITS]);
  fold_build_element_call(b, context->arena, folds[numbers[OP]][numbers[IS_SIGNED]],
                          LLVMGetOperand(marker, VARIABLE),
                          LLVMBuildTrunc(b->llvm, LLVMGetOperand(marker, VALUE), type, ""));
}

static bool resolve(PassContext *context, const char *name, void (*act)(PassContext *, Value)) {
  Values markers = ir_calls_of(context->arena, context->module, name);
  VEC_EACH (marker, &markers) {
    act(context, *marker);
    LLVMInstructionEraseFromParent(*marker);
  }
  ir_drop_unused_declaration(context->module, name);
  return markers.count;
}

bool dpc_resolve_markers(PassContext *context) {
  bool forked = resolve(context, "__pagelane_team", fork_block);
  bool remarked = resolve(context, "__pagelane_remark", give_remark);
  bool folded = resolve(context, "__pagelane_fold", make_fold);
  return dpc_show_variables(context) || forked || remarked || folded;
}
