// C cannot name the function that clang outlines a block into, so the fork is made here:
//
//   call @__pagelane_team(i32 %threads)
//   call @__captured_stmt(ptr %context)  ->  call @__dpc_fork(@__captured_stmt, %context, %threads)
//
// And a call of __pagelane_remark becomes a standard remark.
#include "passes/dpc/markers.h"

#include "passes/dpc/debug.h"
#include "passes/ir/report.h"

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
  return dpc_show_variables(context) || forked || remarked;
}
