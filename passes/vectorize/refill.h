// Keeps lanes busy in an inner loop that they leave at very different times. A chunk of iterations
// passes through the body in three stages, with queues on the stack between them:
//
//   for each step: what precedes the loop;  those that enter it join `waiting`
//   while some are waiting:                 // a round
//     for each step of them: a few trips of the loop;  those still in it close ranks in `waiting`,
//                                                      and the others join `finished`
//   for each step: the body, with what `finished` holds in place of the loop
//
// All that wait have made the same number of trips, so what was uniform in the loop stays so.
// Nothing is written before the last stage, whose steps run in order, as those of a simd loop must.
#ifndef PAGELANE_PASSES_VECTORIZE_REFILL_H
#define PAGELANE_PASSES_VECTORIZE_REFILL_H

#include "passes/vectorize/emitter.h"

enum {
  REFILL_PROBE_STEPS = 2,   // ordinary steps that count their idle lanes, before each chunk
  REFILL_PLAIN_STEPS = 128, // until the next probes, after those that advise against a chunk
  REFILL_MIN_STEPS = 16,    // a shorter chunk would spend its time on its last few lanes
};

typedef struct Refill {
  const Node *header;
  Body shuffled;   // the body as the rounds see it, where lanes are not adjacent iterations
  Values uniforms; // the loop's variables, and what it reads from before it, if lanes agree
  Values carried;  // and if they do not
  Nodes exits;
  Values results; // the phis of the exits
  int chunk;      // iterations
  // What a vector costs in each round, and once, beyond its trips; in trips.
  double round_cost, fixed_cost;
} Refill;

// refill_plan.c: NULL unless the body has a loop whose lanes can be refilled.
const Refill *refill_plan(const Body *body, const Plan *plan);

// refill_queue.c
// One value for each iteration of a chunk, in words of 32 or 64 bits.
typedef struct Column {
  Type type, word;
  Value words;
} Column;

typedef struct Queue {
  VEC(Column) columns;
  Value count; // a variable
} Queue;

int column_bytes(const Body *body, Type type);
void queue_add_column(Emitter *e, Queue *queue, Type type, int rows);
// The current part of a step that starts at `row`.
Value column_read(Emitter *e, const Column *column, Value row);
void column_copy(Builder *b, const Column *to, Value to_row, const Column *from, Value from_row);
Value column_word(Builder *b, const Column *column, Value row);
// Appends the `chosen` lanes of one vector for each column, and may spoil a vector's worth of rows.
void queue_append(Emitter *e, const Queue *queue, const Value *vectors, Value chosen);
// As an i64.
Value count_lanes(Builder *b, Value mask);

// refill.c
typedef struct Refiller {
  const Refill *refill;
  // How probes, the first stage and the last treat the loop.
  Detour probe, enter, finish;
  // The first column of each is an iteration's place in the chunk; `sorted` is in that order.
  Queue waiting, finished, sorted;
  Value start; // of the chunk
  // Variables. Probes count their lanes, the trips that those ran and those that they needed.
  Value probed, ran, needed;
  Value allowed; // the trips left in a round
  Value *uniforms;
} Refiller;

// Each takes an emitter for full steps.
Refiller *refiller_create(Emitter *e, const Refill *refill);
void refiller_start_probes(Emitter *e, Refiller *r);
// Whether the probes say that refilling is faster for so many iterations.
Value refiller_pays(Emitter *e, Refiller *r, Value count);
void refiller_start_chunk(Emitter *e, Refiller *r, Value start);
void refiller_run_rounds(Emitter *e, Refiller *r);

// refill_outline.c: moves the blocks from `first` up to `end` to a new function, and gives that.
Value refill_outline(PassContext *context, Block first, Block end);

#endif
