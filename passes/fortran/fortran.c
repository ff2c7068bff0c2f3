#include "passes/fortran/fortran.h"

#include "passes/fortran/calls.h"
#include "passes/fortran/contiguous.h"
#include "passes/fortran/descriptor.h"
#include "passes/fortran/files.h"
#include "passes/fortran/fusion.h"
#include "passes/fortran/lanes.h"
#include "passes/fortran/records.h"
#include "passes/fortran/temporaries.h"
#include "passes/ir/report.h"

#include <llvm-c/DebugInfo.h>

static bool is_optimized(const PassContext *context) {
  return context->level >= 2 && (options_stage(context->options, context->level) == STAGE_AUTO ||
                                 options_vectorize(context->options, context->level));
}

bool fortran_open(PassContext *context) {
  if (!ir_is_fortran(context->module))
    return false;
  name_source(context->arena, context->module);
  lower_scm_functions(context);
  mark_arrays_of_records(context->module);
  EACH_FUNCTION (function, context->module)
    if (!LLVMIsDeclaration(function) && is_optimized(context) &&
        !ir_text_attribute(context->arena, function, TWIN_ATTRIBUTE))
      assume_contiguous(context, function);
  EACH_FUNCTION (function, context->module) {
    drop_marker_blocks(function);
    read_original_descriptors(context->arena, context->builder, function);
    if (is_optimized(context))
      stack_temporaries(context, function);
    if (context->machine->modelled)
      fuse_products(context->builder, function);
    mark_concurrent_loops(function);
    // Advice on directives must see through the descriptors, but a simd loop needs its variables.
    if (lower_directives(context, function) && context->level &&
        !fortran_has_lanes(function, false))
      llvm_run_passes(context->host, function, "sroa<preserve-cfg>,early-cse<memssa>,adce");
  }
  ir_drop_unused_declaration(context->module, CONCURRENT_CALL);
  ir_drop_unused_declaration(context->module, FORTRAN_PREFIX "directive");
  ir_drop_unused_declaration(context->module, FORTRAN_PREFIX "exists");
  return true;
}

bool fortran_finish(PassContext *context) {
  return context->options->hides_debug_info && LLVMStripModuleDebugInfo(context->module);
}
