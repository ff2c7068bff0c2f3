// The test mode that holds each transfer back until its wait. Until then a load's buffer holds
// poison and a store has changed nothing, so a program that lacks a wait goes wrong on every run.
#include "runtime/port/calls.h"

enum { MOST_HELD = 64, POISON = 0xFF }; // which makes NaNs

static Request held[MOST_HELD]; // oldest first
static size_t count;

// It may cover more than the request, whose last block may be short.
static Piece outline(const Request *request) {
  size_t rows = (request->size - 1) / request->block + 1;
  return (Piece){{request->onchip, request->memory, request->block, rows, request->gap, 0},
                 request->is_put};
}

// Starts those that have a bit, and before them the earlier ones that they clash with.
static void let_go(uint64_t due) {
  for (size_t i = count; i--;)
    for (size_t earlier = 0; due >> i & 1 && earlier < i; earlier++) {
      Piece first = outline(&held[earlier]), second = outline(&held[i]);
      due |= (uint64_t)pagelane_pieces_clash(&first, &second) << earlier;
    }
  size_t kept = 0;
  for (size_t i = 0; i < count; i++)
    if (due >> i & 1)
      pagelane_split(&held[i]);
    else
      held[kept++] = held[i];
  count = kept;
}

static void hold(const Request *request) {
  if (count == MOST_HELD)
    let_go(1);
  for (size_t i = 0; !request->is_put && i < request->size; i++)
    request->onchip[i] = (char)POISON;
  held[count++] = *request;
}

static bool finish(const char *start, const char *end) {
  uint64_t due = 0;
  for (size_t i = 0; i < count; i++)
    due |= (uint64_t)(held[i].onchip >= start && held[i].onchip < end) << i;
  let_go(due);
  return due;
}

const Mover __pagelane_port_holder = {hold, finish};
