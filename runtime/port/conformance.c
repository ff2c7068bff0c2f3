// The conformance test for ports. A round starts a transfer on each of some tags, each in its own
// share of both memories, and checks each share the moment that its wait returns. The first rounds
// go to the port's limits, and the rest are random.
#include "runtime/port/engine.h"

enum { ROUNDS = 400, EXTREME_ROUNDS = 16, GUARD = 64, LEAST_MEMORY = 4096 };

typedef struct Range {
  char *start;
  size_t bytes;
} Range;

typedef struct Trial {
  Piece piece;
  Range source, target; // each with its guards
  uint8_t salt;
} Trial;

typedef struct Checker {
  Range memory;
  uint32_t state;
  PagelanePortCheck result;
} Checker;

static size_t below(Checker *c, size_t limit) {
  c->state = c->state * 1664525U + 1013904223U;
  return (size_t)((uint64_t)c->state * limit >> 32);
}

// Small numbers are as likely as large ones of the same order.
static size_t up_to(Checker *c, size_t most) { return below(c, (most >> below(c, 12)) + 1); }

// Sources have the high bit, and what is to be overwritten lacks it.
static char pattern(size_t offset, uint8_t salt, bool is_source) {
  return (char)(((uint32_t)offset * 2654435761U >> 25 ^ (salt & 0x7F)) | is_source << 7);
}

static void fill(Range range, uint8_t salt, bool is_source) {
  for (size_t i = 0; i < range.bytes; i++)
    ((volatile char *)range.start)[i] = pattern(i, salt, is_source);
}

static bool is_filled(Range range, uint8_t salt, bool is_source) {
  for (size_t i = 0; i < range.bytes; i++)
    if (((volatile char *)range.start)[i] != pattern(i, salt, is_source))
      return false;
  return true;
}

static size_t widest_grain(void) { return greater(written_grain(false), written_grain(true)); }

static Range share_of(Range whole, unsigned index, unsigned count) {
  size_t line = widest_grain();
  size_t skipped = -(uintptr_t)whole.start & (line - 1);
  size_t bytes = (whole.bytes - skipped) / count & -line;
  return (Range){whole.start + skipped + index * bytes, bytes};
}

// A place for `bytes` in `share`, and the whole lines that hold it and its guards.
static char *place(Checker *c, Range share, size_t bytes, size_t grain, Range *guarded) {
  size_t offset = below(c, share.bytes - bytes + 1) & -grain, line = widest_grain();
  size_t start = (offset - lesser(offset, GUARD)) & -line;
  size_t end = lesser((offset + bytes + GUARD + line - 1) & -line, share.bytes);
  *guarded = (Range){share.start + start, end - start};
  return share.start + offset;
}

static bool has_cached_target(const Trial *trial) {
  return trial->piece.is_put ? pagelane_port.memory_line : pagelane_port.onchip_line;
}

// With `extreme` from 0 to 3: the longest row, the most rows, the widest gap, the shortest row.
static void choose_shape(Checker *c, Piece *piece, size_t onchip, size_t memory, int extreme) {
  const PagelanePort *port = &pagelane_port;
  PagelaneTransfer *transfer = &piece->transfer;
  size_t grain = written_grain(piece->is_put), gap_grain = piece->is_put ? grain : port->alignment;
  size_t most = lesser(port->most_bytes, lesser(onchip, memory)) & -grain;
  size_t least = lesser(most, (greater(port->least_bytes, 1) + grain - 1) & -grain);
  transfer->bytes = extreme > 0 ? least : extreme ? greater(up_to(c, most) & -grain, least) : most;
  size_t rows = lesser(greater(port->most_rows, 1), most / transfer->bytes);
  transfer->rows = extreme == 1 ? rows : extreme == 2 ? lesser(rows, 2) : 1;
  if (extreme < 0 && below(c, 2))
    transfer->rows += up_to(c, rows - 1);
  transfer->gap = 0;
  if (transfer->rows == 1)
    return;
  size_t gap =
      lesser(port->most_gap, (memory - transfer->rows * transfer->bytes) / (transfer->rows - 1));
  transfer->gap = (extreme == 2 ? gap : up_to(c, gap)) & -gap_grain;
}

static void prepare(Checker *c, Trial *trial, Range onchip, Range memory, int extreme) {
  Piece *piece = &trial->piece;
  PagelaneTransfer *transfer = &piece->transfer;
  choose_shape(c, piece, onchip.bytes, memory.bytes, extreme);
  size_t bytes = transfer->bytes * transfer->rows, grain = written_grain(piece->is_put);
  transfer->onchip = place(c, onchip, bytes, piece->is_put ? pagelane_port.alignment : grain,
                           piece->is_put ? &trial->source : &trial->target);
  transfer->memory = place(c, memory, bytes + (transfer->rows - 1) * transfer->gap,
                           piece->is_put ? grain : pagelane_port.alignment,
                           piece->is_put ? &trial->target : &trial->source);
  trial->salt = (uint8_t)below(c, UINT8_MAX);
  fill(trial->source, trial->salt, true);
  fill(trial->target, trial->salt, false);
  if (has_cached_target(trial))
    pagelane_port.clean(trial->target.start, trial->target.bytes);
}

// Where in the source the target's byte comes from; false if it is not to change.
static bool find_origin(const Trial *trial, const char *byte, size_t *origin) {
  const PagelaneTransfer *transfer = &trial->piece.transfer;
  bool is_put = trial->piece.is_put;
  size_t pitch = transfer->bytes + (is_put ? transfer->gap : 0);
  size_t offset = (uintptr_t)byte - (uintptr_t)(is_put ? transfer->memory : transfer->onchip);
  size_t row = offset / pitch, column = offset - row * pitch;
  *origin = (size_t)((is_put ? transfer->onchip : transfer->memory) - trial->source.start) +
            row * (transfer->bytes + (is_put ? 0 : transfer->gap)) + column;
  return row < transfer->rows && column < transfer->bytes;
}

// It starts at the end, which a wait that returns too soon leaves for last.
static const char *judge(const Trial *trial) {
  for (size_t i = trial->target.bytes, origin; i--;) {
    char found = ((volatile char *)trial->target.start)[i], old = pattern(i, trial->salt, false);
    if (!find_origin(trial, trial->target.start + i, &origin)) {
      if (found != old)
        return "a byte outside the transfer changed";
    } else if (found != pattern(origin, trial->salt, true)) {
      return found == old ? "a byte had not arrived when the wait returned"
                          : "a byte arrived with a wrong value";
    }
  }
  return is_filled(trial->source, trial->salt, true) ? NULL : "the source changed";
}

// A cache would hide what the engine did to the guards.
static const char *judge_twice(const Trial *trial) {
  const char *fault = judge(trial);
  if (fault || !has_cached_target(trial))
    return fault;
  pagelane_port.invalidate(trial->target.start, trial->target.bytes);
  return judge(trial);
}

static void run_round(Checker *c, int round) {
  const PagelanePort *port = &pagelane_port;
  Range onchip = {port->onchip, port->onchip_bytes};
  size_t line = greater(widest_grain(), port->least_bytes);
  size_t most = lesser(port->tags, lesser(onchip.bytes, c->memory.bytes) / (2 * line));
  bool is_extreme = round < EXTREME_ROUNDS;
  unsigned count = is_extreme || !most ? 1 : round % 4 ? 1 + below(c, most) : most;
  Trial trials[PAGELANE_MOST_TAGS];
  for (unsigned i = 0; i < count; i++) {
    trials[i].piece.is_put = is_extreme ? round & 1 : below(c, 2);
    prepare(c, &trials[i], share_of(onchip, i, count), share_of(c->memory, i, count),
            is_extreme ? round / 2 % 4 : -1);
  }
  for (unsigned i = 0; i < count; i++)
    trials[i].piece.transfer.tag = pagelane_engine_start(trials[i].piece);
  for (unsigned i = 0, first = below(c, count); i < count; i++) {
    const Trial *trial = &trials[(first + i) % count];
    pagelane_engine_wait(trial->piece.transfer.tag);
    if (c->result.fault)
      continue;
    c->result.transfers++;
    if ((c->result.fault = judge_twice(trial))) {
      c->result.transfer = trial->piece.transfer;
      c->result.is_put = trial->piece.is_put;
    }
  }
}

static const char *check_memories(Range memory) {
  const PagelanePort *port = &pagelane_port;
  if (memory.bytes < LEAST_MEMORY || is_on_chip(memory.start) ||
      (port->reaches && !port->reaches(memory.start, memory.bytes)))
    return "the test needs at least 4 KiB of main memory that the engine can reach";
  pagelane_engine_open();
  Range onchip = {port->onchip, port->onchip_bytes};
  fill(onchip, 0, true);
  // Reading from the cache would show nothing.
  if (port->onchip_line) {
    port->clean(onchip.start, onchip.bytes);
    Range lines = share_of(onchip, 0, 1);
    port->invalidate(lines.start, lines.bytes);
  }
  return is_filled(onchip, 0, true) ? NULL : "on-chip memory does not keep what is written to it";
}

PagelanePortCheck pagelane_check_port(void *memory, size_t bytes) {
  static Checker c;
  c.memory = (Range){memory, bytes};
  c.state = 1;
  c.result.transfers = c.result.transfer.rows = 0;
  if (!(c.result.fault = pagelane_port_flaw()))
    c.result.fault = check_memories(c.memory);
  for (int round = 0; round < ROUNDS && !c.result.fault; round++)
    run_round(&c, round);
  return c.result;
}
