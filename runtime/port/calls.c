// On-chip buffers on a port, and the checks on their use that cost next to nothing.
#include "runtime/port/calls.h"

#include "runtime/native/space.h"
#include "runtime/tiles/chip_plan.h"

enum { MOST_PLOTS = 128, MOST_IN_BAND = BAND_MAX_PARTS * MOST_BUFFERS };

static Plot plots[MOST_PLOTS];
static Space space;
// Once one module holds transfers back, all do, since any may wait for them.
static const Mover *holder;

static Space *space_of(const Settings *settings) {
  pagelane_engine_open();
  space.bytes = lesser(settings->bytes, pagelane_port.onchip_bytes);
  space.page = settings->page;
  space.plots = plots;
  space.capacity = MOST_PLOTS;
  return &space;
}

static char *address_of(size_t offset) { return (char *)pagelane_port.onchip + offset; }

static void *allocate(size_t bytes, Placing placing, const Settings *settings) {
  ptrdiff_t index = pagelane_space_take(space_of(settings), bytes, placing);
  return index < 0 ? NULL : address_of(plots[index].start);
}

void *__pagelane_port_alloc(size_t bytes, const Settings *settings) {
  return allocate(bytes, PLACING_WINDOW, settings);
}

void *__pagelane_port_try_alloc(size_t bytes, const Settings *settings) {
  return allocate(bytes, PLACING_TIGHT, settings);
}

void *__pagelane_port_scm_alloc(size_t bytes, const Settings *settings) {
  void *buffer = allocate(bytes, PLACING_PAGED, settings);
  if (!buffer)
    pagelane_port_stop(space.count == MOST_PLOTS ? "scm_alloc: too many on-chip buffers"
                                                 : "scm_alloc: on-chip overflow");
  return buffer;
}

// A band that has planned for some room must get every buffer.
size_t __pagelane_port_room(const Settings *settings) {
  return space.count + MOST_IN_BAND > MOST_PLOTS ? 0 : pagelane_space_room(space_of(settings));
}

size_t __pagelane_port_holds(const void *address, const Settings *settings) {
  (void)settings;
  return is_on_chip(address);
}

static const Plot *plot_of(const void *onchip) {
  ptrdiff_t index = pagelane_space_find(&space, onchip_offset(onchip));
  if (index < 0)
    pagelane_port_stop("an on-chip address is in no buffer");
  return &plots[index];
}

static bool finish(const Plot *plot) {
  bool was_held = holder && holder->finish(address_of(plot->start), address_of(plot->end));
  pagelane_engine_finish(address_of(plot->start), address_of(plot->end));
  return was_held;
}

void __pagelane_port_wait(const void *onchip, const Settings *settings) {
  (void)settings;
  if (onchip)
    finish(plot_of(onchip));
}

static bool release(void *onchip) {
  const Plot *plot = plot_of(onchip);
  if (plot->start != onchip_offset(onchip))
    pagelane_port_stop("free of an address that is not the start of an on-chip buffer");
  bool was_held = finish(plot);
  pagelane_space_release(&space, plot - plots);
  return was_held;
}

void __pagelane_port_free(void *onchip, const Settings *settings) {
  (void)settings;
  if (onchip)
    release(onchip);
}

void __pagelane_port_scm_free(void *onchip, const Settings *settings) {
  (void)settings;
  if (onchip && release(onchip))
    pagelane_port_stop("scm_free of a buffer that is still in flight; add an scm_wait");
}

static void start(Request request, const Settings *settings) {
  if (!request.size)
    return;
  if (request.size > plot_of(request.onchip)->end - onchip_offset(request.onchip))
    pagelane_port_stop("a page transfer overflows its on-chip buffer");
  if (!request.block || !request.gap || request.block > request.size)
    request.block = request.size;
  holder = settings->holder ? settings->holder : holder;
  (holder ? holder->start : pagelane_split)(&request);
}

void __pagelane_port_load(void *onchip, const void *memory, size_t size, size_t block,
                          size_t stride, const Settings *settings) {
  start((Request){onchip, (char *)memory, size, block, stride, settings->page, false}, settings);
}

void __pagelane_port_store(void *memory, const void *onchip, size_t size, size_t block,
                           size_t stride, const Settings *settings) {
  start((Request){(char *)onchip, memory, size, block, stride, settings->page, true}, settings);
}
