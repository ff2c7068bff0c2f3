// Whole blocks go together where the engine has a second dimension and they have no edges. Any
// other block goes by itself: the engine takes its middle, and the processor copies the rest.
#include "runtime/port/split.h"

static size_t most_bytes_from(const char *onchip, size_t page) {
  return lesser(pagelane_port.most_bytes, page - (onchip_offset(onchip) & (page - 1)));
}

static bool engine_reaches(const char *memory, size_t bytes) {
  return !is_on_chip(memory) && (!pagelane_port.reaches || pagelane_port.reaches(memory, bytes));
}

static void move_block(const Request *request, size_t bytes) {
  bool is_put = request->is_put;
  char *onchip = request->onchip, *memory = request->memory;
  pagelane_engine_make_way(&(Piece){{onchip, memory, bytes, 1, 0, 0}, is_put});
  bool is_for_engine = !(((uintptr_t)onchip ^ (uintptr_t)memory) & (pagelane_port.alignment - 1)) &&
                       bytes >= pagelane_port.least_bytes && engine_reaches(memory, bytes);
  size_t grain = written_grain(is_put);
  for (size_t length; bytes; bytes -= length, onchip += length, memory += length) {
    char *to = is_put ? memory : onchip;
    size_t edge = -(uintptr_t)to & (grain - 1);
    size_t span = lesser(bytes, most_bytes_from(onchip, request->page));
    length = span & -grain;
    if (is_for_engine && !edge && length && length >= pagelane_port.least_bytes) {
      pagelane_engine_start((Piece){{onchip, memory, length, 1, 0, 0}, is_put});
      continue;
    }
    length = !is_for_engine ? bytes : edge ? lesser(edge, bytes) : span;
    __builtin_memcpy(to, is_put ? onchip : memory, length);
  }
}

// How many of the next blocks one piece can take; below 2 if that is no gain.
static size_t rows_at_once(const Request *request) {
  const PagelanePort *port = &pagelane_port;
  size_t block = request->block, gap = request->gap;
  size_t memory_grain = request->is_put ? written_grain(true) : port->alignment;
  size_t onchip_grain = request->is_put ? port->alignment : written_grain(false);
  if (port->most_rows < 2 || (ptrdiff_t)gap < 0 || gap > port->most_gap ||
      ((uintptr_t)request->memory | block | gap) & (memory_grain - 1) ||
      (uintptr_t)request->onchip & (onchip_grain - 1))
    return 0;
  size_t bytes = lesser(request->size, most_bytes_from(request->onchip, request->page));
  size_t rows = lesser(bytes / block, port->most_rows);
  while (rows * block & (onchip_grain - 1))
    rows--;
  bool is_worthwhile = rows > 1 && rows * block >= port->least_bytes;
  return is_worthwhile && engine_reaches(request->memory, rows * (block + gap) - gap) ? rows : 0;
}

void pagelane_split(const Request *request) {
  for (Request rest = *request; rest.size;) {
    size_t rows = rows_at_once(&rest), bytes = rows * rest.block;
    if (rows) {
      Piece piece = {{rest.onchip, rest.memory, rest.block, rows, rest.gap, 0}, rest.is_put};
      pagelane_engine_make_way(&piece);
      pagelane_engine_start(piece);
    } else {
      rows = 1;
      bytes = lesser(rest.block, rest.size);
      move_block(&rest, bytes);
    }
    rest.size -= bytes;
    rest.onchip += bytes;
    rest.memory = (char *)((uintptr_t)rest.memory + bytes + rows * rest.gap);
  }
}
