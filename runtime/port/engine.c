// Programs count on transfers to reach main memory in the order of their starts, as on the model.
// An engine's channels run side by side, so a transfer first waits for those that it clashes with.
#include "runtime/port/engine.h"

#include "runtime/native/transfers.h"
#include "runtime/window/box.h"

#define EACH_TAG(tag) for (unsigned tag = 0; tag < pagelane_port.tags; tag++)

typedef struct Flight {
  Piece piece; // it has no rows while the tag is free
  unsigned number;
} Flight;

static Flight flights[PAGELANE_MOST_TAGS];
static unsigned started;

static bool is_power_or_zero(size_t number) { return !(number & (number - 1)); }

const char *pagelane_port_flaw(void) {
  const PagelanePort *port = &pagelane_port;
  if (!port->get || !port->put || !port->wait)
    return "the port needs get, put and wait";
  if (!port->onchip || (uintptr_t)port->onchip % ONCHIP_GRAIN || !port->onchip_bytes)
    return "the port needs onchip_bytes, and an onchip that is a multiple of 64 above 0";
  if ((uintptr_t)port->onchip + port->onchip_bytes < port->onchip_bytes)
    return "the port's on-chip memory must end before the last address";
  if (!port->tags || port->tags > PAGELANE_MOST_TAGS)
    return "the port's tags must be from 1 to PAGELANE_MOST_TAGS";
  if (!port->alignment || !is_power_or_zero(port->alignment) ||
      !is_power_or_zero(port->memory_line) || !is_power_or_zero(port->onchip_line))
    return "the port's alignment and lines must be powers of two";
  if (port->most_bytes < greater(written_grain(false), written_grain(true)) ||
      port->most_bytes < port->least_bytes)
    return "the port's most_bytes is below its alignment, a line or least_bytes";
  if ((port->memory_line || port->onchip_line) != (port->clean && port->invalidate))
    return "a port with caches needs a line, clean and invalidate";
  return NULL;
}

void pagelane_port_stop(const char *why) {
  if (pagelane_port.stop)
    pagelane_port.stop(why);
  __builtin_trap();
}

void pagelane_engine_open(void) {
  static bool is_open;
  if (is_open)
    return;
  const char *flaw = pagelane_port_flaw();
  if (flaw)
    pagelane_port_stop(flaw);
  if (pagelane_port.start)
    pagelane_port.start();
  is_open = true;
}

// Once a port is inlined, nothing else tells the compiler that its registers move memory.
static void fence(void) { __asm__ volatile("" ::: "memory"); }

static void maintain(char *start, size_t bytes, bool is_written) {
  if (is_written)
    pagelane_port.invalidate(start, bytes);
  else
    pagelane_port.clean(start, bytes);
}

static void maintain_onchip(const Piece *piece) {
  if (pagelane_port.onchip_line)
    maintain(piece->transfer.onchip, piece->transfer.bytes * piece->transfer.rows, !piece->is_put);
}

static void maintain_memory(const Piece *piece) {
  const PagelaneTransfer *transfer = &piece->transfer;
  for (size_t row = 0; pagelane_port.memory_line && row < transfer->rows; row++)
    maintain(transfer->memory + row * (transfer->bytes + transfer->gap), transfer->bytes,
             piece->is_put);
}

void pagelane_engine_wait(unsigned tag) {
  Piece *piece = &flights[tag].piece;
  if (!piece->transfer.rows)
    return;
  pagelane_port.wait(tag);
  fence();
  // A processor that reads ahead may have fetched the old lines again meanwhile.
  (piece->is_put ? maintain_memory : maintain_onchip)(piece);
  fence();
  piece->transfer.rows = 0;
}

// A free one, or else the oldest.
static unsigned choose_tag(void) {
  unsigned oldest = 0;
  EACH_TAG (tag) {
    if (!flights[tag].piece.transfer.rows)
      return tag;
    if (started - flights[tag].number > started - flights[oldest].number)
      oldest = tag;
  }
  return oldest;
}

unsigned pagelane_engine_start(Piece piece) {
  unsigned tag = piece.transfer.tag = choose_tag();
  pagelane_engine_wait(tag);
  flights[tag] = (Flight){piece, started++};
  fence();
  maintain_memory(&piece);
  maintain_onchip(&piece);
  (piece.is_put ? pagelane_port.put : pagelane_port.get)(&piece.transfer);
  return tag;
}

void pagelane_engine_finish(const char *start, const char *end) {
  EACH_TAG (tag) {
    const char *onchip = flights[tag].piece.transfer.onchip;
    if (onchip >= start && onchip < end)
      pagelane_engine_wait(tag);
  }
}

static void find_box(Box *box, const PagelaneTransfer *transfer) {
  box_start(box, (uintptr_t)transfer->memory, (intptr_t)transfer->bytes);
  box_repeat(box,
             (Axis){(intptr_t)transfer->rows - 1, (intptr_t)(transfer->bytes + transfer->gap)});
}

bool pagelane_pieces_clash(const Piece *a, const Piece *b) {
  if (!a->is_put && !b->is_put)
    return false;
  Box first, second;
  find_box(&first, &a->transfer);
  find_box(&second, &b->transfer);
  return box_overlaps(&first, &second);
}

void pagelane_engine_make_way(const Piece *piece) {
  EACH_TAG (tag)
    if (flights[tag].piece.transfer.rows && pagelane_pieces_clash(&flights[tag].piece, piece))
      pagelane_engine_wait(tag);
}
