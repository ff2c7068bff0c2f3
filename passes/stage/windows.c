// Builds the windows of each function that has markers. Each marker becomes a call of
// runtime/window/, which moves data through the page intrinsics that this module hands to it.
#include "passes/ir/notes.h"
#include "passes/ir/report.h"
#include "passes/ir/transfers.h"
#include "passes/stage/advice.h"
#include "passes/stage/staging.h"

// On a machine without on-chip memory a buffer is of use only while it stays in cache.
enum { CACHED_BUFFER_LIMIT = 1 << 20 };

Value build_place(PassContext *context, Value instruction) {
  return LLVMBuildGlobalString(context->builder->llvm, ir_place(context->arena, instruction),
                               "pagelane.place");
}

static void build_frame(Staging *staging) {
  Builder *b = staging->context->builder;
  Value transfers = transfers_of(staging->context->arena, b->module);
  Value first = ir_first_in_function(staging->function);
  while (LLVMIsAAllocaInst(first))
    first = LLVMGetNextInstruction(first);
  build_before(b, first);
  staging->frame = build_words(b, WORDS_IN(sizeof(Frame)));
  build_store_word(b, staging->frame, WORDS_IN(offsetof(Frame, transfers)), transfers);
  build_store_word(b, staging->frame, WORDS_IN(offsetof(Frame, open)), LLVMConstNull(b->pointer));
  EACH_STAGED (window, staging) {
    Value begin = window->region->begin;
    window->state = build_words(b, WORDS_IN(sizeof(Window)));
    build_store_word(b, window->state, WORDS_IN(offsetof(Window, name)),
                     LLVMGetOperand(begin, BEGIN_NAME));
    build_store_word(b, window->state, WORDS_IN(offsetof(Window, where)),
                     build_place(staging->context, begin));
  }
}

// The operands of a marker from `first` on are laid out as the runtime's structs are.
static Value pack_operands(Builder *b, Value marker, int first) {
  int count = (int)LLVMGetNumArgOperands(marker) - first;
  Value words = build_words(b, count);
  for (int i = 0; i < count; i++)
    build_store_word(b, words, i, LLVMGetOperand(marker, first + i));
  return words;
}

// On a chip a constant size is its own limit, where uses.c finds it.
static Value buffer_limit(const PassContext *context, Value begin) {
  int64_t bytes = window_constant_bytes(begin, 1);
  if (!context->machine->figures.onchip.size)
    return ir_int(context->builder->size, CACHED_BUFFER_LIMIT);
  return ir_int(context->builder->size, !bytes ? -1 : bytes < INT32_MAX ? bytes : INT32_MAX);
}

static void lower_begin(Staging *staging, const StagedWindow *window, Value marker) {
  Builder *b = staging->context->builder;
  Value limit = buffer_limit(staging->context, marker);
  Value bytes =
      build_call(b, "__pagelane_window_shape", b->size,
                 VALUES(staging->frame, window->state, pack_operands(b, marker, BEGIN_ELEMENT),
                        ir_int(b->size, marker_rank(marker)), limit));
  Value buffers[2] = {NULL, LLVMConstNull(b->pointer)};
  for (int i = 0; i <= region_is_double_buffered(window->region); i++) {
    buffers[i] = build_call(b, "__pagelane_onchip_alloc", b->pointer, VALUES(bytes));
    notes_label_call(staging->context->arena, buffers[i], (Texts){&window->region->name, 1, 1});
  }
  build_call(b, "__pagelane_window_begin", b->void_type,
             VALUES(staging->frame, window->state, buffers[0], buffers[1]));
}

static void lower_marker(Staging *staging, const StagedWindow *window, Value marker) {
  Builder *b = staging->context->builder;
  const char *name =
      arena_format(staging->context->arena, "__pagelane_window_%s", marker_word(marker));
  build_before(b, marker);
  if (marker_kind(marker) == MARKER_BEGIN)
    lower_begin(staging, window, marker);
  else if (region_has(window->region, marker, KIND_TRANSFER_IN))
    build_call(b, name, b->void_type,
               VALUES(staging->frame, window->state, LLVMGetOperand(marker, LOAD_ARRAY),
                      pack_operands(b, marker, LOAD_RANGES)));
  else
    build_call(b, name, b->void_type, VALUES(staging->frame, window->state));
}

// Safety does not rest on the `end` markers that optimization left.
static void end_before_returns(Staging *staging, const StagedWindow *window) {
  Builder *b = staging->context->builder;
  Map open = region_span(staging->context->arena, window->region, KIND(BEGIN), KIND(END));
  EACH_BLOCK (block, staging->function) {
    Value last = LLVMGetBasicBlockTerminator(block);
    if ((LLVMIsAReturnInst(last) || LLVMIsAResumeInst(last)) && map_get(&open, last)) {
      build_before(b, before_return(last));
      build_call(b, "__pagelane_window_end", b->void_type, VALUES(staging->frame, window->state));
    }
  }
}

static void yield_to(Staging *staging, const Intruder *intruder) {
  Builder *b = staging->context->builder;
  build_before(b, intruder->before);
  EACH_STAGED (window, staging)
    if (intruder->windows & window_bit(staging, window))
      build_call(b, "__pagelane_window_yield", b->void_type,
                 VALUES(staging->frame, window->state, ir_int(b->size, intruder->intrusion)));
}

// The user has placed the transfers of these loops.
static void exempt_loops(Staging *staging, const Region *region) {
  Map open = region_span(staging->context->arena, region, KIND(BEGIN), KIND(END));
  EACH_BLOCK (block, staging->function) {
    FlowLoop *loop = evolution_loop_of(staging->evolution, block);
    if (loop && loop_header(loop) == block && map_get(&open, LLVMGetFirstInstruction(block)))
      loop_set_property(loop, STAGE_OFF_PROPERTY, 1);
  }
}

static void admit(Staging *staging, Region *region, Values *ignored) {
  Arena *arena = staging->context->arena;
  const char *refusal = NULL;
  // Lanes run at once, and each would write its whole part over the changes of the others.
  if (runs_in_lanes(staging->function))
    refusal = "this code runs in vector lanes";
  else if (staging->windows.count == STAGING_MAX_WINDOWS)
    refusal = arena_format(arena, "a function has at most %d windows", STAGING_MAX_WINDOWS);
  if (refusal) {
    report(REPORT_WARNING, STAGE_PASS, "Ignored", region->begin, "'%s' stays in main memory: %s",
           region->name, refusal);
    VEC_EACH (marker, &region->markers)
      VEC_PUSH(arena, ignored, *marker);
    return;
  }
  StagedWindow window = {.region = region,
                         .loaded = region_span(arena, region, KIND_TRANSFER_IN, KIND(END))};
  reach_find_objects(staging, &window);
  exempt_loops(staging, region);
  VEC_PUSH(arena, &staging->windows, window);
}

static void report_window(const StagedWindow *window) {
  report(REPORT_PASSED, STAGE_PASS, "Window", window->region->begin,
         "%s: on chip in %s; references checked before their loop: %d, where they stand: %d",
         window->region->name,
         region_is_double_buffered(window->region) ? "two buffers" : "one buffer", window->hoisted,
         window->tested);
}

static void build_windows(Staging *staging, Values *markers) {
  plan_references(staging);
  build_frame(staging);
  EACH_STAGED (window, staging) {
    report_window(window);
    end_before_returns(staging, window);
    VEC_EACH (marker, &window->region->markers) {
      lower_marker(staging, window, *marker);
      VEC_PUSH(staging->context->arena, markers, *marker);
    }
  }
  VEC_EACH (intruder, &staging->intruders)
    yield_to(staging, intruder);
  // A CPU's cache serves a partly loaded reference sooner than a test of each address would.
  if (staging->context->machine->figures.onchip.size)
    copy_nests(staging);
  redirect_references(staging);
}

static void stage_function(PassContext *context, Value function) {
  Staging staging = {.context = context,
                     .function = function,
                     .evolution = evolution_create(context->host, function)};
  EACH_BLOCK (block, function) {
    FlowLoop *loop = evolution_loop_of(staging.evolution, block);
    if (loop && loop_header(loop) == block)
      release_nest(loop);
  }
  Values finished = {0};
  Regions regions = regions_of(context->arena, function, &finished);
  VEC_EACH (region, &regions)
    admit(&staging, *region, &finished);
  if (staging.windows.count)
    build_windows(&staging, &finished);
  VEC_EACH (marker, &finished)
    LLVMInstructionEraseFromParent(*marker);
  evolution_dispose(staging.evolution);
}

bool stage_windows(PassContext *context) {
  Values functions = functions_with_markers(context->arena, context->module);
  VEC_EACH (function, &functions)
    stage_function(context, *function);
  markers_drop_declarations(context->module);
  return functions.count;
}
