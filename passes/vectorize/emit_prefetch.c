// Fetches streams ahead once they have outgrown the caches. A processor's own prefetcher follows
// few streams, and none across a page.
#include "passes/vectorize/emitter.h"

enum { LINE_BYTES = 64, AHEAD_BYTES = 2048 };

static void prefetch(Emitter *e, Value load) {
  enum { FOR_READING = 0, TO_NEAREST_CACHE = 3, DATA = 1 };
  Builder *b = e->b;
  Value pointer = accessed_pointer(load);
  int64_t bytes = body_shape(e->body, pointer).stride * e->parts * e->plan->lanes;
  for (int64_t offset = 0; offset < bytes; offset += LINE_BYTES) {
    Value ahead = build_offset(b, scalar_of(e, pointer), ir_int(b->size, AHEAD_BYTES + offset));
    build_intrinsic(b, "llvm.prefetch", TYPES(LLVMTypeOf(pointer)),
                    VALUES(ahead, ir_int(b->i32, FOR_READING), ir_int(b->i32, TO_NEAREST_CACHE),
                           ir_int(b->i32, DATA)));
  }
}

void emit_prefetches(Emitter *e, Block block) {
  Values streams = {0};
  EACH_INSTRUCTION (instruction, block)
    if (e->is_far && is_stream(e->body, instruction))
      VEC_PUSH(e->arena, &streams, instruction);
  if (!streams.count)
    return;
  Choice choice = choice_begin(e, build_not(e->b, e->is_far));
  choice_otherwise(e, &choice, NULL);
  VEC_EACH (load, &streams)
    prefetch(e, *load);
  choice_end(e, &choice, NULL);
}
