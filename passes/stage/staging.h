// The state of building one function's windows: reach.c finds what can touch them, plan.c gathers
// that into groups, copies.c gives nests a second form, and redirect.c and windows.c emit the calls
// of runtime/window/window.h.
#ifndef PAGELANE_PASSES_STAGE_STAGING_H
#define PAGELANE_PASSES_STAGE_STAGING_H

#include "passes/ir/evolution.h"
#include "passes/stage/markers.h"
#include "passes/stage/stage.h"
#include "runtime/window/window.h"

enum { STAGING_MAX_WINDOWS = 64 };
typedef uint64_t WindowSet; // a bit for each index in `windows`

typedef struct StagedWindow {
  Region *region;
  Map loaded;          // the instructions during which it may hold data
  Values objects;      // what its parts may lie in
  Value state;         // its Window
  int hoisted, tested; // references that are resolved before their loop, and the others
} StagedWindow;

#define EACH_STAGED(window, staging)                                                               \
  for (StagedWindow *window = (staging)->windows.items;                                            \
       window < (staging)->windows.items + (staging)->windows.count; window++)

// One pointer operand through which an instruction reads or writes `size` bytes.
typedef struct Access {
  Value instruction, size;
  int operand;
  bool writes;
  WindowSet windows; // those that it may touch
} Access;
typedef VEC(Access) Accesses;

// A loop that moves an address by a fixed step.
typedef struct Motion {
  FlowLoop *loop;
  Formula step, repeats;
  bool leaves_first; // the loop's last test comes before the access
  Value step_value, last_value;
  Block header, preheader, latch;
  Value counter; // an index of the loop that counts in ones, or NULL
} Motion;

// The accesses that share one Reference.
typedef struct Path {
  Accesses accesses;
  Formula formula, start;
  Value start_value, size;
  int alignment, flags, depth;
  Motion motions[REFERENCE_MAX_DEPTH]; // innermost first
} Path;

// Being aligned, such an access cannot straddle the edge of a part.
static inline bool path_can_roam(const Path *path) {
  int64_t size;
  return ir_constant(path->size, &size) && size <= path->alignment;
}

// References that are resolved together: those of one instruction, or of a whole nest.
typedef struct Group {
  Value before;
  FlowLoop *nest; // NULL for one instruction
  Value fork;     // the branch between a nest and its copy, or NULL
  Blocks exits;
  VEC(Path) paths;
} Group;

// An instruction that reaches windows in a way that cannot be redirected.
typedef struct Intruder {
  Value before;
  WindowSet windows;
  Intrusion intrusion;
} Intruder;

typedef struct Staging {
  PassContext *context;
  Value function;
  Evolution *evolution;
  VEC(StagedWindow) windows;
  Map captured;
  VEC(Group) groups;
  VEC(Intruder) intruders;
  Value frame;
} Staging;

static inline WindowSet window_bit(const Staging *staging, const StagedWindow *window) {
  return (WindowSet)1 << (window - staging->windows.items);
}

void reach_find_objects(Staging *staging, StagedWindow *window);
// Adds the accesses of `instruction` that may touch one of `windows`, and tells which it intrudes
// on.
Intruder reach_examine(Staging *staging, Value instruction, WindowSet windows, Accesses *accesses);
// Whether `function` is the outlined body of a VP loop.
bool runs_in_lanes(Value function);

// Fills in `groups` and `intruders`. It adds instructions but changes no branch.
void plan_references(Staging *staging);
void copy_nests(Staging *staging);
void redirect_references(Staging *staging);

// The text "file:line" of `instruction`.
Value build_place(PassContext *context, Value instruction);

#endif
