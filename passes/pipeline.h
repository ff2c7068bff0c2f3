// The table of Pagelane's passes, and what each is given. plugin/passes/ registers the table with
// LLVM and decides nothing.
#ifndef PAGELANE_PASSES_PIPELINE_H
#define PAGELANE_PASSES_PIPELINE_H

#include "config/machine.h"
#include "passes/ir/builder.h"

// The compiler that runs us: see plugin/passes/host.h.
typedef struct PassHost PassHost;

typedef struct PassContext {
  LLVMModuleRef module;
  const Options *options;
  const Machine *machine;
  int level;        // -O0 to -O3; -Os and -Oz count as 2
  Arena *arena;     // freed when the pass ends
  Builder *builder; // for this module, at no position
  PassHost *host;
} PassContext;

// Where a pass runs in LLVM's pipeline. Every point exists at every -O level, and under LTO and
// ThinLTO comes before the link. A pass itself decides what to do at -O0 and with optnone.
typedef enum PassPoint {
  POINT_START,      // on the frontend's IR
  POINT_SIMPLIFIED, // after inlining and scalar optimization, before LLVM's vectorizers
  POINT_LAST,       // after all optimization
} PassPoint;

typedef struct Pass {
  const char *name; // for `opt -passes=`, which runs all rows of that name
  PassPoint point;
  bool (*run)(PassContext *context); // whether it changed the module
} Pass;

// What one entry in LLVM's pipeline runs.
typedef struct PassSelection {
  const char *name; // a pass or "pagelane"; NULL selects by `point` what has not yet run
  PassPoint point;
  int level;
} PassSelection;

// Reads "NAME" or "NAME<OPTION=V;...>". A name that is not ours gives false and an empty error.
bool pipeline_parse(const char *text, PassSelection *selection, Options *options,
                    ConfigError *error);
bool pipeline_run(PassSelection selection, LLVMModuleRef module, const Options *options,
                  PassHost *host);

// Runs LLVM's own function passes, given as for `opt -passes=`. Implemented in plugin/passes/.
void llvm_run_passes(PassHost *host, Value function, const char *passes);
// The same with no target's costs, for a function whose vectors the target does not have.
void llvm_run_neutral_passes(PassHost *host, Value function, const char *passes);
// Deletes a function along with the analyses that LLVM has cached for it.
void llvm_delete_function(PassHost *host, Value function);
// Deletes the functions after `last`: a copy on trial, and what was declared for it.
static inline void delete_functions_after(PassHost *host, Value last) {
  while (LLVMGetNextFunction(last))
    llvm_delete_function(host, LLVMGetNextFunction(last));
}
// Moves the blocks of `backup`, from ir_back_up_body, into `function` in place of its own.
void llvm_restore_body(PassHost *host, Value function, Value backup);

// What the compile target offers to one function, given its own target features.
typedef struct TargetFacts {
  int vector_bits, vector_registers; // the width that the target prefers; 0 without vectors
} TargetFacts;
TargetFacts llvm_target_facts(PassHost *host, Value function);
// Whether the function's target has `feature`, spelt as "+avx2", be it named or implied.
bool llvm_target_has(Value function, const char *feature);

#endif
