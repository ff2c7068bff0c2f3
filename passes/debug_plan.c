#include "passes/debug_plan.h"

#include "passes/classify/classify.h"
#include "passes/stage/stage.h"

// Remarks, printed plans, and the model's report and errors name the user's variables.
static bool needs_names(const DebugRequest *request, const Options *options,
                        const Machine *machine) {
  return machine->modelled || options->print_plan || request->records_remarks ||
         request->shows_remarks(request->compiler, CLASSIFY_PASS) ||
         request->shows_remarks(request->compiler, STAGE_PASS);
}

DebugPlan debug_plan(const DebugRequest *request, const Options *options, const Machine *machine) {
  if (needs_names(request, options, machine))
    return (DebugPlan){DEBUG_VARIABLES,
                       .is_hidden = !machine->modelled && request->level <= DEBUG_TRACKED};
  if (request->level != DEBUG_NONE)
    return (DebugPlan){.level = request->level};
  // An overflow of a port's chip is an error at its line, also in a file without directives.
  if (machine->ported)
    return (DebugPlan){.level = DEBUG_TRACKED};
  // Warnings about directives need lines, and clang settles that before it reads a token.
  if (request->may_have_directives)
    return (DebugPlan){DEBUG_TRACKED, .only_for_directives = true};
  return (DebugPlan){.level = DEBUG_NONE};
}
