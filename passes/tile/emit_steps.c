// Emits the staged function: the check of the arrays, the loops that stay in order, and for each
// band its kernels and the call of the runtime.
#include "passes/ir/transfers.h"
#include "passes/tile/emit.h"
#include "passes/vectorize/outline.h"

#include <stddef.h>

#define WORD_AT(Type, field) WORDS_IN(offsetof(Type, field))
#define WORDS_OF(Type) WORDS_IN(sizeof(Type))

static const char cache_driver[] = "__pagelane_band_run_in_cache";

static Value load_word(Builder *b, Value words, int index) {
  return LLVMBuildSExt(b->llvm,
                       LLVMBuildLoad2(b->llvm, b->size, build_word_address(b, words, index), ""),
                       b->i64, "");
}

static void read_arguments(Coder *c) {
  Builder *b = c->b;
  const Names *names = &c->plan->names;
  const Band *band = &c->tiling->band;
  Value points = LLVMGetParam(c->function, 1), views = LLVMGetParam(c->function, 2);
  for (int axis = 0; axis < band->depth; axis++) {
    coder_name(c, names->first[axis], load_word(b, points, WORD_AT(Points, first) + axis));
    coder_name(c, names->last[axis], load_word(b, points, WORD_AT(Points, last) + axis));
  }
  for (int domain = 0; domain < band->domain_count && c->kind == KERNEL_REGULAR; domain++)
    coder_name(
        c, names->present[domain],
        build_and(b, load_word(b, points, WORD_AT(Points, domains)), ir_int(b->i64, 1 << domain)));
  for (int part = 0; part < band->part_count; part++) {
    if (!(band->viewed[c->kind] >> part & 1))
      continue;
    Value view = build_word_address(b, views, part * WORDS_OF(View));
    c->views[part].origin = LLVMBuildLoad2(b->llvm, b->pointer, view, "");
    for (int i = 0; i < band->parts[part].rank; i++)
      c->views[part].pitches[i] = load_word(b, view, WORD_AT(View, pitches) + i);
  }
}

// The kernels share their captures, so the second starts with those of the first.
static Value emit_kernels(Coder *c, const Tiling *tiling, Value *kernels) {
  Block caller = build_current_block(c->b);
  Coder *kernel = NULL;
  for (KernelKind kind = 0; kind < KERNEL_KINDS; kind++) {
    kernels[kind] = LLVMConstNull(c->b->pointer);
    if (!tiling->kernels[kind])
      continue;
    Values captures = kernel ? kernel->captures : (Values){0};
    kernel = coder_begin(c, kind == KERNEL_GENERAL ? "kernel" : "regular", c->b->void_type, 2);
    VEC_EACH (capture, &captures)
      coder_capture(kernel, *capture);
    kernel->tiling = tiling;
    kernel->kind = kind;
    read_arguments(kernel);
    emit_tree(kernel, tiling->kernels[kind]);
    LLVMBuildRetVoid(c->b->llvm);
    kernels[kind] = kernel->function;
  }
  return coder_end(kernel, caller);
}

// A rehearsal and the run share it.
static Value constant_bytes(Coder *c, const char *name, const void *data, size_t size) {
  Value global = map_get(&c->constants, data);
  if (global)
    return global;
  Value bytes = LLVMConstStringInContext2(c->b->context, data, size, true);
  global = ir_private_constant(c->b->module, name, bytes);
  LLVMSetAlignment(global, sizeof(int64_t));
  map_put(c->arena, &c->constants, data, global);
  return global;
}

static Value call_chip_driver(Coder *c, const char *name, Type result, Value call) {
  Builder *b = c->b;
  const Figures *figures = c->plan->target.figures;
  return build_call(b, name, result,
                    VALUES(call, transfers_of(c->arena, b->module),
                           constant_bytes(c, "pagelane.figures", figures, sizeof *figures)));
}

static Value call_driver(Coder *c, const Tiling *tiling, Value call) {
  Builder *b = c->b;
  const Target *target = &c->plan->target;
  if (target->has_chip)
    return call_chip_driver(
        c, target->is_ported ? "__pagelane_band_run_on_port" : "__pagelane_band_run_on_chip",
        b->void_type, call);
  return build_call(b, tiling->is_shared ? "__pagelane_band_run_on_threads" : cache_driver,
                    b->void_type, VALUES(call, ir_int(b->size, target->figures->cache.size)));
}

static void require_word(Builder *b, Value value) {
  if (LLVMTypeOf(value) != b->i64 || b->size == b->i64)
    return;
  Value word = LLVMBuildSExt(b->llvm, LLVMBuildTrunc(b->llvm, value, b->size, ""), b->i64, "");
  give_up_unless(b, build_compare(b, word, LLVMIntEQ, value));
}

// A BandCall that lacks its kernels.
static Value begin_band_call(Coder *c, const Tiling *tiling) {
  Builder *b = c->b;
  Value values = build_words(b, tiling->values.count), call = build_words(b, WORDS_OF(BandCall));
  for (int slot = 0; slot < tiling->values.count; slot++) {
    Value value = emit_quantity(c, tiling->values.items[slot]);
    if (c->is_rehearsing)
      require_word(b, value);
    build_store_word(b, values, slot, value);
  }
  build_store_word(b, call, WORD_AT(BandCall, band),
                   constant_bytes(c, "pagelane.band", &tiling->band, sizeof tiling->band));
  build_store_word(b, call, WORD_AT(BandCall, values), values);
  return call;
}

static void rehearse_band(Coder *c, const Tiling *tiling) {
  Builder *b = c->b;
  Value call = begin_band_call(c, tiling);
  Value suits = call_chip_driver(c, "__pagelane_band_suits_port", b->size, call);
  give_up_unless(b, LLVMBuildIsNotNull(b->llvm, suits, ""));
}

static void emit_band(Coder *c, const Tiling *tiling) {
  Builder *b = c->b;
  Value kernels[KERNEL_KINDS], captures = emit_kernels(c, tiling, kernels);
  Value call = begin_band_call(c, tiling);
  for (KernelKind kind = 0; kind < KERNEL_KINDS; kind++)
    build_store_word(b, call, WORD_AT(BandCall, kernels) + (int)kind, kernels[kind]);
  build_store_word(b, call, WORD_AT(BandCall, captures), captures);
  notes_label_call(c->arena, call_driver(c, tiling, call), tiling->labels);
}

static void emit_lone_statement(Coder *c, const Statement *statement) {
  Instance instance = {0};
  for (const Loop *loop = statement->loop; loop->depth; loop = loop->parent)
    instance.counters[loop->depth - 1] = emit_poly(c, poly_of_counter(c->arena, loop), NULL);
  emit_statement(c, statement, &instance);
}

static void emit_step(Coder *c, const Step *step) {
  Builder *b = c->b;
  Block after = begin_if(b, emit_condition(c, step->condition));
  CountedLoop loop = {0};
  if (step->loop) {
    Value first = emit_quantity(c, step->first), one = ir_int(b->i64, 1);
    loop = begin_loop(b, first, build_add(b, emit_quantity(c, step->last), one));
    coder_name(c, c->plan->names.counters[step->loop->depth - 1], loop.counter);
  }
  VEC_EACH (inner, &step->steps)
    emit_step(c, *inner);
  if (step->loop) {
    seal_loop(b, end_loop(b, loop, ir_int(b->i64, 1)), loop_is_tiny(step->loop));
  } else if (c->is_rehearsing) {
    if (step->tiling && !step->tiling->is_direct)
      rehearse_band(c, step->tiling);
  } else if (step->tiling && step->tiling->is_direct) {
    c->tiling = step->tiling;
    emit_tree(c, step->tiling->kernels[KERNEL_GENERAL]);
    c->tiling = NULL;
  } else if (step->tiling) {
    emit_band(c, step->tiling);
  } else if (!step->steps.count) {
    emit_lone_statement(c, step->statements.items[0]);
  }
  end_if(b, after);
}

// A plain program must link without the runtime too, and then runs its nests as written.
static void require_linked(Builder *b, const char *name) {
  Value function = LLVMGetNamedFunction(b->module, name);
  if (!function || !LLVMIsDeclaration(function))
    return;
  LLVMSetLinkage(function, LLVMExternalWeakLinkage);
  give_up_unless(b, LLVMBuildIsNotNull(b->llvm, function, ""));
}

Value emit_staged_call(Coder *caller) {
  Builder *b = caller->b;
  Block block = build_current_block(b);
  Values arguments;
  Coder *c = begin_staged_function(caller, &arguments);
  Block start = build_current_block(b), linked = build_block(b, "");
  build_at_end(b, linked);
  emit_checks(c);
  if (c->plan->target.is_ported) {
    c->is_rehearsing = true;
    emit_step(c, &c->plan->root);
    c->is_rehearsing = false;
  }
  if (c->plan->choice.root) {
    Block otherwise = begin_if(b, emit_prefers_second(c));
    emit_step(c, c->plan->choice.root);
    LLVMBuildRet(b->llvm, ir_int(b->i1, -1));
    build_at_end(b, otherwise);
  }
  emit_step(c, &c->plan->root);
  LLVMBuildRet(b->llvm, ir_int(b->i1, -1));
  build_at_end(b, start);
  if (!c->plan->target.has_chip) {
    require_linked(b, EXTENTS_CHECK);
    require_linked(b, cache_driver);
  }
  LLVMBuildBr(b->llvm, linked);
  arguments.items[0] = coder_end(c, block);
  return LLVMBuildCall2(b->llvm, LLVMGlobalGetValueType(c->function), c->function, arguments.items,
                        arguments.count, "");
}
