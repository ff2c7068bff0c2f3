// Each value's life is traced backwards from its uses to its home, nearest first.
#include "passes/uvp/liveness.h"

typedef struct Use {
  Stretch *stretch;
  int position;
} Use;
typedef VEC(Use) Uses;

typedef struct Tracer {
  const Code *code;
  const Steps *steps;
  Liveness liveness;
  Virtual *value;
  Stretches pending;
} Tracer;

// The value being traced is the last of a list, if it is there. Says whether this is news.
static bool shorten(Tracer *t, Lives *lives, int64_t distance) {
  if (!lives->count || VEC_LAST(lives).value != t->value)
    VEC_PUSH(t->code->arena, lives, (Live){t->value, INT64_MAX});
  bool is_nearer = distance < VEC_LAST(lives).distance;
  VEC_LAST(lives).distance = MIN(VEC_LAST(lives).distance, distance);
  return is_nearer;
}

static void reach_start(Tracer *t, Stretch *stretch, int64_t distance) {
  if (stretch != t->value->home && shorten(t, &t->liveness.at_start[stretch->index], distance))
    VEC_PUSH(t->code->arena, &t->pending, stretch);
}

static void reach_end(Tracer *t, Stretch *stretch, int64_t distance) {
  if (shorten(t, &t->liveness.at_end[stretch->index], distance))
    reach_start(t, stretch, distance + t->steps[stretch->index].count + 1);
}

static void trace(Tracer *t, const Uses *uses) {
  t->pending.count = 0;
  VEC_EACH (use, uses)
    if (use->position < 0)
      reach_end(t, use->stretch, 0);
    else
      reach_start(t, use->stretch, use->position);
  for (int next = 0; next < t->pending.count; next++) {
    const Stretch *stretch = t->pending.items[next];
    int64_t distance = VEC_LAST(&t->liveness.at_start[stretch->index]).distance;
    VEC_EACH (entry, &stretch->predecessors) {
      Stretch *before = *entry;
      bool leaves = before->loop && !loop_contains(before->loop, stretch->block);
      reach_end(t, before, distance + (leaves ? loop_exit_distance(before->depth) : 0));
    }
  }
}

static void note_use(const Code *code, Uses *uses, const Virtual *value, UvpFile file, Use use) {
  if (value && value->file == file)
    VEC_PUSH(code->arena, &uses[value->number], use);
}

Liveness liveness_of(const Code *code, const Steps *steps, UvpFile file) {
  Uses *uses = ARENA_ARRAY(code->arena, Uses, code->virtuals.count + 1);
  VEC_EACH (entry, &code->stretches) {
    Stretch *stretch = *entry;
    VEC_EACH (join, &stretch->joins)
      for (int i = 0; i < stretch->predecessors.count; i++)
        note_use(code, uses, join->incoming[i], file, (Use){stretch->predecessors.items[i], -1});
    for (int position = 0; position < steps[stretch->index].count; position++)
      for (int i = 0; i < STEP_USES; i++)
        note_use(code, uses, steps[stretch->index].items[position].uses[i], file,
                 (Use){stretch, position});
  }
  Tracer t = {code, steps,
              .liveness = {ARENA_ARRAY(code->arena, Lives, code->stretches.count),
                           ARENA_ARRAY(code->arena, Lives, code->stretches.count)}};
  VEC_EACH (value, &code->virtuals) {
    t.value = *value;
    trace(&t, &uses[t.value->number]);
  }
  return t.liveness;
}
