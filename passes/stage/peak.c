// Reports each function's peak use of on-chip memory. For each buffer it follows the bytes that are
// held on some path, which make the peak, and those held on all, which alone can prove an overflow.
#include "passes/stage/peak.h"

#include "passes/ir/report.h"
#include "passes/tile/tile.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

enum { MAX_BUFFERS = 256 }; // that are followed in one function
static const int64_t most_bytes = INT64_C(1) << 50;

typedef struct Summary {
  Amount peak, kept;        // the latter once it returns
  bool takes_rest, is_open; // the latter: some sizes or counts are known only at run time
  bool frees_unseen, is_done;
} Summary;

typedef struct Surveyor {
  PassContext *context;
  Map users, summaries;
} Surveyor;

typedef struct Buffer {
  int index;
  bool is_window, escapes;
} Buffer;

typedef struct Stretch {
  VEC(ChipUse) uses;
  Amount *held; // for each buffer at its start; NULL until it is reached
} Stretch;

typedef struct Walk {
  Surveyor *surveyor;
  Summary *summary;
  Map buffers, stretches; // by holder, and by block
  VEC(Buffer *) all;
  bool is_last; // the amounts have settled
  Value peak_at;
} Walk;

static const Summary *summarize(Surveyor *s, Value function);

static const Summary *callee_summary(Walk *w, const ChipUse *use) {
  return summarize(w->surveyor, ir_callee(use->at));
}

static void add_buffer(Walk *w, const ChipUse *use) {
  Arena *arena = w->surveyor->context->arena;
  w->summary->is_open |= w->all.count == MAX_BUFFERS;
  if (map_get(&w->buffers, use->holder) || w->all.count == MAX_BUFFERS)
    return;
  Buffer *buffer = ARENA_NEW(arena, Buffer);
  *buffer = (Buffer){w->all.count, use->is_window, !use->is_window && buffer_escapes(use->holder)};
  // A callee may have kept its buffers anywhere.
  buffer->escapes |= use->kind == USE_CALL;
  map_put(arena, &w->buffers, use->holder, buffer);
  VEC_PUSH(arena, &w->all, buffer);
}

static void gather(Walk *w, Block block) {
  Arena *arena = w->surveyor->context->arena;
  Stretch *stretch = ARENA_NEW(arena, Stretch);
  map_put(arena, &w->stretches, block, stretch);
  EACH_INSTRUCTION (at, block) {
    ChipUse use = chip_use_of(at);
    if (use.kind == USE_CALL && !map_get(&w->surveyor->users, ir_callee(at)))
      use.kind = USE_UNKNOWN;
    if (use.kind == USE_TAKE || (use.kind == USE_CALL && callee_summary(w, &use)->kept.most))
      add_buffer(w, &use);
    if (use.kind != USE_NONE)
      VEC_PUSH(arena, &stretch->uses, use);
  }
}

static Amount total(const Walk *w, const Amount *held, bool with_windows) {
  Amount sum = {0};
  VEC_EACH (buffer, &w->all)
    if (with_windows || !(*buffer)->is_window) {
      sum.most = MIN(sum.most + held[(*buffer)->index].most, most_bytes);
      sum.sure = MIN(sum.sure + held[(*buffer)->index].sure, most_bytes);
    }
  return sum;
}

static void refuse(const Walk *w, const ChipUse *use, int64_t needed, int64_t free) {
  const Machine *machine = w->surveyor->context->machine;
  const char *what = use->is_window ? "this window" : "this buffer";
  if (use->kind == USE_CALL)
    what =
        arena_format(w->surveyor->context->arena, "the call of '%s'", ir_name(ir_callee(use->at)));
  report(REPORT_ERROR, STAGE_PASS, "Overflow", use->at,
         "%s overflows the chip: it needs %" PRId64 " bytes, and %s has %" PRId64 " of its %" PRId64
         " free here",
         what, needed, machine->name, free, machine->figures.onchip.size);
}

// Gives false for an overflow, which then counts no further, so that it makes only one error.
static bool need(Walk *w, const ChipUse *use, const Amount *held, Amount more) {
  const Machine *machine = w->surveyor->context->machine;
  Amount before = total(w, held, true), *peak = &w->summary->peak;
  bool fits = !machine->ported || more.sure <= machine->figures.onchip.size - before.sure;
  if (!w->is_last)
    return true;
  if (!w->peak_at || before.most + more.most > peak->most)
    w->peak_at = use->at;
  peak->most = MAX(peak->most, before.most + more.most);
  if (fits)
    peak->sure = MAX(peak->sure, before.sure + more.sure);
  else if (before.sure <= machine->figures.onchip.size)
    refuse(w, use, more.sure, machine->figures.onchip.size - before.sure);
  return fits;
}

static void take(Walk *w, const ChipUse *use, Amount *held, Amount bytes) {
  const Buffer *buffer = map_get(&w->buffers, use->holder);
  if (!buffer)
    return;
  // A loop comes back to a buffer that it has not been seen to free.
  w->summary->is_open |= !buffer->is_window && held[buffer->index].most;
  held[buffer->index] = bytes;
}

static void doubt(Walk *w, Amount *held, bool of_windows) {
  w->summary->frees_unseen |= !of_windows;
  VEC_EACH (buffer, &w->all)
    if (of_windows ? (*buffer)->is_window : (*buffer)->escapes)
      held[(*buffer)->index].sure = 0;
}

static void call(Walk *w, const ChipUse *use, Amount *held) {
  const Summary *callee = callee_summary(w, use);
  Summary *own = w->summary;
  if (!callee->is_done) {
    own->is_open |= callee != own || total(w, held, true).most;
    doubt(w, held, false);
    return;
  }
  own->takes_rest |= callee->takes_rest;
  own->is_open |= callee->is_open;
  if (callee->frees_unseen)
    doubt(w, held, false);
  bool fits = need(w, use, held, callee->peak);
  take(w, use, held, (Amount){callee->kept.most, fits ? callee->kept.sure : 0});
}

static void apply(Walk *w, const ChipUse *use, Amount *held) {
  const Buffer *buffer = use->holder ? map_get(&w->buffers, use->holder) : NULL;
  int64_t bytes = MAX(use->bytes, 0);
  if (use->kind == USE_CALL) {
    call(w, use, held);
  } else if (use->kind == USE_TAKE || use->kind == USE_REST) {
    w->summary->is_open |= use->bytes < 0;
    w->summary->takes_rest |= use->kind == USE_REST;
    bool fits = need(w, use, held, (Amount){bytes, bytes});
    if (buffer)
      take(w, use, held, (Amount){bytes, fits ? bytes : 0});
  } else if (use->kind == USE_FREE && buffer) {
    held[buffer->index] = (Amount){0};
  } else {
    doubt(w, held, use->is_window);
  }
}

// Whether that changed what is held at the block's start.
static bool flow_into(Walk *w, Block block, const Amount *held) {
  Stretch *stretch = map_get(&w->stretches, block);
  bool is_first = !stretch->held, changed = is_first;
  if (is_first)
    stretch->held = ARENA_ARRAY(w->surveyor->context->arena, Amount, w->all.count + 1);
  for (int i = 0; i < w->all.count; i++) {
    Amount old = is_first ? held[i] : stretch->held[i];
    changed |= held[i].most > old.most || held[i].sure < old.sure;
    stretch->held[i] = (Amount){MAX(old.most, held[i].most), MIN(old.sure, held[i].sure)};
  }
  return changed;
}

static bool walk_blocks(Walk *w, Value function) {
  bool changed = false;
  Amount held[MAX_BUFFERS], *kept = &w->summary->kept;
  *kept = (Amount){0, most_bytes};
  EACH_BLOCK (block, function) {
    const Stretch *stretch = map_get(&w->stretches, block);
    if (!stretch->held)
      continue;
    memcpy(held, stretch->held, w->all.count * sizeof *held);
    VEC_EACH (use, &stretch->uses)
      apply(w, use, held);
    for (int i = 0; !w->is_last && i < ir_successor_count(block); i++)
      changed |= flow_into(w, ir_successor(block, i), held);
    if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block))) {
      Amount left = total(w, held, false);
      *kept = (Amount){MAX(kept->most, left.most), MIN(kept->sure, left.sure)};
    }
  }
  kept->sure = MIN(kept->sure, kept->most);
  return changed;
}

static void report_peak(const Walk *w, Value function) {
  const Summary *summary = w->summary;
  PassContext *context = w->surveyor->context;
  if (w->peak_at && !ir_text_attribute(context->arena, function, STAGED_ATTRIBUTE) &&
      (summary->peak.most || summary->is_open || summary->takes_rest))
    report(REPORT_ANALYSIS, STAGE_PASS, "OnChipPeak", w->peak_at,
           "'%s' holds at most %" PRId64 " of %" PRId64 " bytes on chip%s%s", ir_name(function),
           summary->peak.most, context->machine->figures.onchip.size,
           summary->is_open ? ", plus buffers whose size or number is known only at run time" : "",
           summary->takes_rest ? "; automatic staging takes up to all that is free" : "");
}

// Without optimization, pointers and sizes pass through variables, which a copy does without.
static Value readable_body(PassContext *context, Value function) {
  Value copy =
      !context->level || ir_has_attribute(function, "optnone") ? ir_back_up_body(function) : NULL;
  if (!copy)
    return function;
  ir_remove_attribute(copy, "optnone");
  llvm_run_passes(context->host, copy, "sroa,instsimplify");
  return copy;
}

static const Summary *summarize(Surveyor *s, Value function) {
  Summary *summary = map_get(&s->summaries, function);
  if (summary)
    return summary;
  Arena *arena = s->context->arena;
  map_put(arena, &s->summaries, function, summary = ARENA_NEW(arena, Summary));
  Walk w = {s, .summary = summary};
  Value body = readable_body(s->context, function);
  EACH_BLOCK (block, body)
    gather(&w, block);
  static const Amount nothing[MAX_BUFFERS];
  flow_into(&w, LLVMGetEntryBasicBlock(body), nothing);
  while (walk_blocks(&w, body)) {
  }
  w.is_last = true;
  walk_blocks(&w, body);
  report_peak(&w, function);
  summary->is_done = true;
  if (body != function)
    llvm_delete_function(s->context->host, body);
  return summary;
}

bool stage_peaks(PassContext *context) {
  const Machine *machine = context->machine;
  if (!machine->figures.onchip.size ||
      !(machine->ported || report_is_wanted(context->module, STAGE_PASS)))
    return false;
  Surveyor s = {context, .users = chip_users(context->arena, context->module)};
  EACH_FUNCTION (function, context->module)
    if (map_get(&s.users, function))
      summarize(&s, function);
  return s.users.count;
}
