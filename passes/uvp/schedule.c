// Orders steps for chaining. The unit starts instructions in order, so one that waits holds up all
// after it. Of the steps that are ready, the one that could start first goes next.
#include "passes/uvp/code.h"

enum { MOST_IN_RUN = 128 }; // the search is quadratic

typedef struct Scheduler {
  const Code *code;
  int length, registers[FILE_COUNT];
  UvpTimes *times; // by a virtual's number
  int *uses_left;  // likewise, in the whole function
  bool *is_pending;
  int alive[FILE_COUNT]; // of the values that this stretch has made
  UvpPipes pipes;
  const Stretch *stretch;
} Scheduler;

static UvpPipe pipe_of(const Step *step) { return uvp_facts(step->instruction.opcode)->pipe; }

static bool is_store(const Step *step) { return pipe_of(step) == PIPE_MEMORY && !step->result; }

// Timing needs the files of the registers, which have no names yet.
static UvpWork work_of(Scheduler *s, const Step *step, UvpInstruction *instruction) {
  *instruction = step->instruction;
  UvpWork work = {instruction, .startup = uvp_startup(s->code->figures, instruction)};
  for (int i = 0; i < UVP_SOURCES; i++) {
    if (step->uses[i] && i < UVP_OPERANDS)
      instruction->operands[i].file = step->uses[i]->file;
    work.sources[i] = step->uses[i] ? &s->times[step->uses[i]->number] : NULL;
  }
  instruction->result.file = step->result ? step->result->file : FILE_NONE;
  work.result = step->result ? &s->times[step->result->number] : NULL;
  work.beats = uvp_beats(s->code->figures, instruction, s->length);
  return work;
}

static bool is_counted(const Scheduler *s, const Virtual *value) {
  return value && value->home == s->stretch && !value->recipe && value->file != FILE_SCALAR;
}

static bool is_ready(const Scheduler *s, const Step *step) {
  for (int i = 0; i < STEP_USES; i++)
    if (step->uses[i] && s->is_pending[step->uses[i]->number])
      return false;
  return true;
}

static bool has_room(const Scheduler *s, const Step *step) {
  if (!is_counted(s, step->result))
    return true;
  UvpFile file = step->result->file;
  for (int i = 0; i < STEP_USES; i++)
    if (is_counted(s, step->uses[i]) && step->uses[i]->file == file &&
        s->uses_left[step->uses[i]->number] == 1)
      return true;
  return s->alive[file] + 1 < s->registers[file];
}

// The first of the remaining steps can always go. No access passes a store, nor a store an access.
static int choose(Scheduler *s, const Step *steps, int count) {
  int best = 0;
  int64_t best_start = INT64_MAX;
  bool follows_access = false, follows_store = false;
  for (int i = 0; i < count; i++) {
    const Step *step = &steps[i];
    bool is_access = pipe_of(step) == PIPE_MEMORY;
    bool is_held_back = is_access && (follows_store || (follows_access && is_store(step)));
    follows_access |= is_access;
    follows_store |= is_store(step);
    if (i && (is_held_back || !is_ready(s, step) || !has_room(s, step)))
      continue;
    UvpInstruction instruction;
    UvpWork work = work_of(s, step, &instruction);
    int64_t start = uvp_start_time(s->code->figures, &s->pipes, &work);
    best = start < best_start ? i : best;
    best_start = MIN(start, best_start);
  }
  return best;
}

static void commit(Scheduler *s, const Step *step) {
  UvpInstruction instruction;
  UvpWork work = work_of(s, step, &instruction);
  if (pipe_of(step) != PIPE_CONTROL)
    uvp_occupy(s->code->figures, &s->pipes, &work);
  for (int i = 0; i < STEP_USES; i++)
    if (is_counted(s, step->uses[i]) && !--s->uses_left[step->uses[i]->number])
      s->alive[step->uses[i]->file]--;
  if (step->result) {
    s->is_pending[step->result->number] = false;
    s->alive[step->result->file]++;
  }
}

static int run_length(const Step *first, const Step *end) {
  int count = 1;
  while (first + count < end && count < MOST_IN_RUN && first[count].before == first->before &&
         pipe_of(first) != PIPE_CONTROL && pipe_of(first + count) != PIPE_CONTROL)
    count++;
  return count;
}

static void schedule_stretch(Scheduler *s, Steps *steps) {
  VEC_EACH (step, steps)
    if (step->result)
      s->is_pending[step->result->number] = true;
  VEC_EACH (join, &s->stretch->joins)
    s->alive[join->result->file]++;
  VEC_EACH (next, steps) {
    int best = choose(s, next, run_length(next, steps->items + steps->count));
    Step chosen = next[best];
    for (; best; best--)
      next[best] = next[best - 1];
    *next = chosen;
    commit(s, next);
  }
}

Steps *schedule_steps(const Code *code, const Steps *steps, int length, int registers) {
  int virtuals = code->virtuals.count + 1;
  Scheduler s = {code,
                 length,
                 {[FILE_VECTOR] = registers, [FILE_MASK] = (int)code->figures->vector.masks},
                 ARENA_ARRAY(code->arena, UvpTimes, virtuals),
                 ARENA_ARRAY(code->arena, int, virtuals),
                 .is_pending = ARENA_ARRAY(code->arena, bool, virtuals)};
  Steps *scheduled = code_empty_steps(code);
  for (int index = 0; index < code->stretches.count; index++)
    VEC_EACH (step, &steps[index]) {
      VEC_PUSH(code->arena, &scheduled[index], *step);
      for (int i = 0; i < STEP_USES; i++)
        s.uses_left[step->uses[i] ? step->uses[i]->number : virtuals - 1]++;
    }
  VEC_EACH (stretch, &code->stretches) {
    s.stretch = *stretch;
    s.alive[FILE_VECTOR] = s.alive[FILE_MASK] = 0;
    schedule_stretch(&s, &scheduled[s.stretch->index]);
  }
  return scheduled;
}
