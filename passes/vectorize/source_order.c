// A simd loop may pass a value from one iteration to a later place in the next, so a step must run
// accesses in the order of the source. LLVM, which sees one iteration, joins them, copies them and
// moves them into branches. So each bears its place as an alias scope, which claims nothing by
// itself, and which LLVM unites when it joins two accesses.
#include "passes/ir/debug_info.h"
#include "passes/ir/flow.h"
#include "passes/vectorize/body.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

typedef LLVMMetadataRef Metadata;
typedef VEC(Metadata) Scopes;

static Metadata text_node(LLVMContextRef context, const char *text) {
  return LLVMMDStringInContext2(context, text, strlen(text));
}

static Metadata domain_of_places(LLVMContextRef context) {
  return LLVMMDNodeInContext2(context, (Metadata[]){text_node(context, "pagelane.places")}, 1);
}

// Those that are places, or the others.
static Scopes scopes_of(Arena *arena, Value access, bool are_places) {
  LLVMContextRef context = LLVMGetValueContext(access);
  Value list = LLVMGetMetadata(access, ir_metadata_kind(context, "alias.scope"));
  Scopes scopes = {0};
  Metadata scope;
  for (int i = 0; list && (scope = debug_node(arena, context, LLVMValueAsMetadata(list), i)); i++)
    if ((debug_node(arena, context, scope, 1) == domain_of_places(context)) == are_places)
      VEC_PUSH(arena, &scopes, scope);
  return scopes;
}

static void set_scopes(Value access, Scopes scopes) {
  LLVMContextRef context = LLVMGetValueContext(access);
  Metadata list = LLVMMDNodeInContext2(context, scopes.items, scopes.count);
  LLVMSetMetadata(access, ir_metadata_kind(context, "alias.scope"),
                  scopes.count ? LLVMMetadataAsValue(context, list) : NULL);
}

// An inner loop is one place, since its trips repeat all of its accesses.
void body_note_places(Arena *arena, Value function) {
  LLVMContextRef context = LLVMGetValueContext(function);
  Flow *flow = flow_create(function);
  Map scope_of_loop = {0};
  int place = 0;
  EACH_FUNCTION_INSTRUCTION (access, function) {
    if (!is_plain_access(access))
      continue;
    FlowLoop *loop = loop_outermost(flow_loop_of(flow, LLVMGetInstructionParent(access)));
    Metadata scope = loop ? map_get(&scope_of_loop, loop) : NULL;
    Metadata parts[] = {text_node(context, arena_format(arena, "%d", ++place)),
                        domain_of_places(context)};
    scope = scope ? scope : LLVMMDNodeInContext2(context, parts, COUNT_OF(parts));
    if (loop)
      map_put(arena, &scope_of_loop, loop, scope);
    Scopes scopes = scopes_of(arena, access, false);
    VEC_PUSH(arena, &scopes, scope);
    set_scopes(access, scopes);
  }
  flow_dispose(flow);
}

void body_forget_places(Arena *arena, Value function) {
  EACH_FUNCTION_INSTRUCTION (access, function)
    if (scopes_of(arena, access, true).count)
      set_scopes(access, scopes_of(arena, access, false));
}

Placed body_place(const Body *body, Value access) {
  Placed placed = {map_get(&body->node_of, LLVMGetInstructionParent(access)), INT_MAX, 0};
  Scopes scopes = scopes_of(body->arena, access, true);
  VEC_EACH (scope, &scopes) {
    int place =
        (int)strtol(debug_text(body->arena, LLVMGetValueContext(access), *scope, 0), NULL, 10);
    placed.first = MIN(placed.first, place);
    placed.last = MAX(placed.last, place);
  }
  return placed;
}

// Nothing that may touch the same memory gets past it.
static bool is_barrier(Placed placed) {
  return placed.first == placed.last && always_runs(placed.node);
}

bool may_be_reversed(Placed early, Placed late) {
  if (early.last && late.last)
    return early.last > late.first;
  return late.node->index >= early.node->end && !is_barrier(early) && !is_barrier(late);
}
