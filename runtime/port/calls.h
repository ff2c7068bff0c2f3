// What the page intrinsics and staged nests call on a machine that runs through a port.
#ifndef PAGELANE_RUNTIME_PORT_CALLS_H
#define PAGELANE_RUNTIME_PORT_CALLS_H

#include "runtime/port/split.h"

// What takes page transfers, and completes them.
typedef struct Mover {
  void (*start)(const Request *request);
  // Completes those that start on chip between `start` and `end`; says whether any was held back.
  bool (*finish)(const char *start, const char *end);
} Mover;

// Holds each transfer back until its wait; see hold.c.
extern const Mover __pagelane_port_holder;

// A constant of each module, all in words. So one build of the runtime serves any machine file.
typedef struct Settings {
  size_t bytes, page;
  const Mover *holder; // or NULL
} Settings;

// As in Transfers, and in <scm.h>.
void *__pagelane_port_alloc(size_t bytes, const Settings *settings);
void *__pagelane_port_try_alloc(size_t bytes, const Settings *settings);
void *__pagelane_port_scm_alloc(size_t bytes, const Settings *settings);
size_t __pagelane_port_room(const Settings *settings);
size_t __pagelane_port_holds(const void *address, const Settings *settings);
void __pagelane_port_free(void *onchip, const Settings *settings);
void __pagelane_port_scm_free(void *onchip, const Settings *settings);
void __pagelane_port_load(void *onchip, const void *memory, size_t size, size_t block,
                          size_t stride, const Settings *settings);
void __pagelane_port_store(void *memory, const void *onchip, size_t size, size_t block,
                           size_t stride, const Settings *settings);
void __pagelane_port_wait(const void *onchip, const Settings *settings);

#endif
