// The plan for one loop. inner.c reads the loops inside it, tracks.c sorts its accesses into
// tracks, and choose.c decides which of those go on chip. entry.c emits the tests that choose
// between the loop and a plain copy, and chunks.c cuts it into chunks for runtime/streams/.
#ifndef PAGELANE_PASSES_STREAM_PLAN_H
#define PAGELANE_PASSES_STREAM_PLAN_H

#include "passes/ir/evolution.h"
#include "runtime/streams/streams.h"
#include "support/map.h"

// A loop that tests at its end and nowhere else, and whose count is known at its start.
typedef struct Counted {
  FlowLoop *loop;
  Formula repeats;
  Value counter; // a phi of a pointer's width that counts up in ones; NULL until one is made
  // Set when code is emitted.
  Value entry, back; // the branches to its header
  Value first, count;
} Counted;

// A loop directly inside the planned one.
typedef struct Inner {
  Counted counted;
  bool is_even;    // all its runs are equally long
  bool is_certain; // it runs in each iteration in which `guard` is `enters`, or in all without one
  Value guard;
  bool enters;
  // If it runs from table[i] to table[i + 1]: those bounds, the second being a load.
  Value low, high;
  bool is_signed;
} Inner;

typedef enum Course {
  COURSE_STEPS,   // start + step * iteration; `step` is NULL if it stands still
  COURSE_ROWS,    // start + inner_step * the inner counter, from one entry of a table to the next
  COURSE_BOUNDED, // anywhere from `low` to `high`
  COURSE_WILD,
} Course;

typedef struct Site {
  Value access;
  int64_t offset; // from the track's start
} Site;

// Accesses that move together. In one iteration they touch the bytes from base + start + low up to
// base + start + high, and on by `inner_step` for each iteration of `inner`.
typedef struct Track {
  Course course;
  VEC(Site) sites;
  Value base;
  Formula start, step;
  int64_t low, high, inner_step;
  Inner *inner;
  bool reads, writes;
  bool surely_touches, surely_writes; // in every iteration
  bool is_object;                     // `low` and `high` are the ends of a whole object
  bool on_chip;
  const char *name;     // the user's, once remarks have been given
  const char *obstacle; // why not, if the user should know
  // Set when code is emitted.
  Value start_value, step_value, width, chip_step, memory, lowest, beyond;
  int stream;
} Track;

// Two tracks that may overlap.
typedef struct Pair {
  Track *staged, *other;
} Pair;
typedef VEC(Pair) Pairs;

typedef struct Plan {
  PassContext *context;
  Evolution *evolution;
  Counted root;
  Map inners; // FlowLoop -> Inner
  Inner *rows;
  VEC(Track) tracks;
  Values calls;                     // those that touch memory
  Values effects;                   // the instructions that write
  Pairs checks;                     // tested before the loop
  Pairs guards;                     // tested at each access of `other`, which is wild
  int64_t least_bytes, least_count; // below either, the cache serves as well
  // Set when code is emitted.
  Value state; // the runtime's Streams
  Map copies;  // each value of the loop -> that of its plain copy
} Plan;

// inner.c
bool counted_read(Evolution *evolution, Builder *b, FlowLoop *loop, Counted *counted);
// NULL unless `loop` is counted and directly inside the planned loop.
Inner *inner_of(Plan *plan, FlowLoop *loop);
bool runs_in_each_iteration(const Plan *plan, Block block, FlowLoop *loop);
// Whether `formula` can be computed before the planned loop.
bool is_known_before(const Plan *plan, Formula formula);

// tracks.c; gives NULL, or why the loop must stay as it is
const char *plan_tracks(Plan *plan);
// How far `other` starts after `track`, if they move alike.
bool tracks_distance(const Plan *plan, const Track *track, const Track *other, int64_t *distance);

// choose.c; says whether anything goes on chip
bool plan_choose(Plan *plan);
// The last stream of the same array before `track`, or NULL. Lines that they share count once.
const Track *stream_before(const Plan *plan, const Track *track);
// The operations that streaming adds to an iteration, as bytes that must be streamed to pay for it.
int64_t plan_overhead_bytes(const Plan *plan);

// entry.c
// Goes on at the builder's position, which is `before`, only if `condition` holds.
void build_requirement(Builder *b, Value before, Value condition, Block otherwise);
Value build_is_long(Builder *b, Value repeats, int64_t least_count);
void emit_entry(Plan *plan);

// chunks.c
void emit_chunks(Plan *plan);

#define CURSOR_WORD(cursor, field)                                                                 \
  WORDS_IN(offsetof(Streams, cursors) + (cursor) * sizeof(Cursor) + offsetof(Cursor, field))
#define STREAM_WORD(stream, field)                                                                 \
  WORDS_IN(sizeof(Streams) + (stream) * sizeof(Stream) + offsetof(Stream, field))

#endif
