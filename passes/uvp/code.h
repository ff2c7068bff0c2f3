// The µVP's instructions for one function, on virtual registers in SSA form. They follow the blocks
// of the scalar processor's code, which stays LLVM's.
#ifndef PAGELANE_PASSES_UVP_CODE_H
#define PAGELANE_PASSES_UVP_CODE_H

#include "config/uvp_timing.h"
#include "passes/ir/flow.h"
#include "passes/pipeline.h"
#include "support/map.h"

typedef struct Step Step;
typedef struct Stretch Stretch;

typedef struct Virtual {
  UvpFile file;
  UvpType type;
  int number;
  Stretch *home;       // where it is defined
  const Step *recipe;  // if set, no step defines it: this makes it wherever it is wanted
  struct Virtual *web; // the join whose register it would best share, or NULL
} Virtual;

// After the operands: the mask, and what the result keeps where that is false.
enum { USE_MASK = UVP_OPERANDS, USE_KEPT, STEP_USES };

struct Step {
  UvpInstruction instruction; // its registers are named by allocation
  Virtual *result, *uses[STEP_USES];
  Value value;   // what the scalar processor passes, or NULL
  Virtual *slot; // whose place on the stack it passes instead
  Value origin;  // gives the source line; for SGET and VGET, what the answer replaces
  Value before;  // where it goes in the scalar code
};
typedef VEC(Step) Steps;

// A phi. An incoming value is NULL if any will do.
typedef struct Join {
  Virtual *result, **incoming;
} Join;

typedef VEC(Stretch *) Stretches;
struct Stretch {
  Block block;
  int index, depth; // of loops
  FlowLoop *loop;
  bool is_header;
  Stretches predecessors, successors;
  VEC(Join) joins;
};

// The steps themselves are kept apart, as an array of Steps with an entry for each stretch, so that
// several schedules and allocations can be compared.
typedef struct Code {
  Arena *arena;
  const Figures *figures;
  Flow *flow;
  Stretches stretches; // each after those that dominate it, and a loop's side by side
  Map stretch_of;      // by block
  VEC(Virtual *) virtuals;
} Code;

// code.c
Code code_create(PassContext *context, Value function);
void code_dispose(Code *code);
Virtual *code_add_virtual(Code *code, UvpFile file, UvpType type, Stretch *home);
Steps *code_empty_steps(const Code *code);
// A transfer between two registers of one file.
Step step_move(Virtual *to, Virtual *from);

// prepare.c: leaves only what select.c knows. Gives the instruction that prevents that, or NULL.
Value prepare_strips(PassContext *context, Value function, Value marker);
// The sums, and the phis that pass them on, which stay in the unit's scalar registers. Any other
// user of one is given a freeze, at which the scalar processor fetches it.
Map find_resident_sums(PassContext *context, Value function);

// select.c
Steps *select_steps(Code *code, Builder *b, Value marker, const Map *resident);

// schedule.c
Steps *schedule_steps(const Code *code, const Steps *steps, int length, int registers);

// allocate.c: names the registers of one file, and adds what fills, spills and moves them.
Steps *allocate_file(const Code *code, const Steps *steps, UvpFile file, int registers);

// split.c
typedef struct Allocation {
  Steps *steps; // NULL if the machine has too few registers
  int length;
  int offered[FILE_COUNT], spills[FILE_COUNT];
} Allocation;
Allocation allocate_best(const Code *code, const Steps *steps, int most_lanes);

// emit.c
Value build_issue(Builder *b, UvpInstruction instruction, Value value);
typedef struct Claim {
  UvpInstruction open;
  Value room;
} Claim;
// Claims the first `used[file]` registers of each file.
Claim build_open(Builder *b, int length, const int used[FILE_COUNT]);
void build_close(Builder *b, Claim claim);
// Puts the steps in place of the vector code.
void emit_allocation(const Code *code, Builder *b, const Allocation *allocation, Value marker,
                     const Map *resident);

// copies.c
void hand_over_copies(PassContext *context);

// listing.c
void write_listing(PassContext *context);

#endif
