// Drops the markers of VP loops, which leaves them scalar.
#include "passes/vectorize/vectorize.h"

bool vectorize_prepare(PassContext *context) {
  Values markers = ir_calls_of(context->arena, context->module, VP_LOOP_MARKER);
  VEC_EACH (marker, &markers)
    LLVMInstructionEraseFromParent(*marker);
  ir_drop_unused_declaration(context->module, VP_LOOP_MARKER);
  return markers.count > 0;
}
