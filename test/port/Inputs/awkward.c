#include "awkward.h"

// Only this file knows that the description changes.
#define pagelane_port constant_port
#include <pagelane/port.h>
#undef pagelane_port

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(rule) ((rule) ? (void)0 : stop("the runtime broke the rule " #rule))

typedef struct Job {
  PagelaneTransfer transfer;
  bool is_put, is_busy, is_done;
} Job;

PagelanePort pagelane_port;
Traffic awkward_traffic;
static _Alignas(64) char onchip[64 << 10];
static Job jobs[PAGELANE_MOST_TAGS];
static const char *fault = "";
static unsigned state;
// What the engine sees of static memory, whose own bytes stand for a cache that holds it all.
extern char __bss_start[], _end[];
static char *behind_cache;

static void stop(const char *why) {
  fprintf(stderr, "stopped: %s\n", why);
  exit(1);
}

static unsigned below(unsigned limit) { return rand_r(&state) % limit; }
static bool has_fault(const char *name) { return !strcmp(fault, name); }

static size_t line_at(const char *address) {
  bool is_on_chip = address >= onchip && address < onchip + sizeof onchip;
  return is_on_chip ? pagelane_port.onchip_line : pagelane_port.memory_line;
}

static char *seen_by_engine(char *address) {
  bool is_cached = line_at(address) && address >= __bss_start && address < _end;
  return is_cached ? behind_cache + (address - __bss_start) : address;
}

static void clean(const void *start, size_t bytes) {
  size_t line = line_at(start), before = line ? (uintptr_t)start % line : 0;
  char *first = (char *)start - before;
  if (line && !has_fault("clean") && seen_by_engine(first) != first)
    memcpy(seen_by_engine(first), first, (before + bytes + line - 1) / line * line);
}

static void invalidate(void *start, size_t bytes) {
  size_t line = line_at(start);
  REQUIRE(line && (uintptr_t)start % line == 0 && bytes % line == 0);
  memmove(start, seen_by_engine(start), has_fault("invalidate") ? bytes - line : bytes);
}

static PagelaneTransfer spoiled(PagelaneTransfer transfer, bool is_put) {
  transfer.bytes -= has_fault("short") && transfer.bytes % 16 == 8;
  transfer.bytes += has_fault("long") && is_put && transfer.rows == 1;
  transfer.bytes %= has_fault("count") ? pagelane_port.most_bytes : SIZE_MAX;
  transfer.rows -= has_fault("rows") && transfer.rows == pagelane_port.most_rows;
  transfer.gap %= has_fault("gap") ? pagelane_port.most_gap : SIZE_MAX;
  transfer.memory -= has_fault("alignment") ? (uintptr_t)transfer.memory % 8 : 0;
  return transfer;
}

static void carry_out(Job *job) {
  PagelaneTransfer transfer = spoiled(job->transfer, job->is_put);
  for (size_t row = 0; !job->is_done && row < transfer.rows; row++) {
    char *chip = seen_by_engine(transfer.onchip + row * transfer.bytes);
    char *memory = seen_by_engine(transfer.memory + row * (transfer.bytes + transfer.gap));
    memcpy(job->is_put ? memory : chip, job->is_put ? chip : memory, transfer.bytes);
  }
  job->is_done = true;
}

static void check_limits(const PagelaneTransfer *t, bool is_put) {
  const PagelanePort *port = &pagelane_port;
  size_t bytes = t->bytes * t->rows, offset = t->onchip - onchip, page = awkward_traffic.page;
  REQUIRE(t->tag < port->tags && !jobs[t->tag].is_busy);
  REQUIRE(bytes && bytes >= port->least_bytes && bytes <= port->most_bytes);
  REQUIRE(t->rows == 1 || (t->rows <= port->most_rows && t->gap <= port->most_gap));
  REQUIRE((offset | (uintptr_t)t->memory | t->bytes | t->gap) % port->alignment == 0);
  REQUIRE(offset < sizeof onchip && bytes <= sizeof onchip - offset);
  REQUIRE(!page || offset % page + bytes <= page);
  REQUIRE(!port->reaches || port->reaches(t->memory, bytes + (t->rows - 1) * t->gap));
  // A changed line could be written back over what the engine brings.
  char *target = is_put ? t->memory : t->onchip;
  REQUIRE(*fault || !memcmp(target, seen_by_engine(target), t->bytes));
}

static void start(const PagelaneTransfer *transfer, bool is_put) {
  check_limits(transfer, is_put);
  jobs[transfer->tag] = (Job){*transfer, is_put, .is_busy = true};
  awkward_traffic.transfers++;
  awkward_traffic.with_rows += transfer->rows > 1;
  awkward_traffic.bytes += (long)(transfer->bytes * transfer->rows);
  Job *any = &jobs[below(pagelane_port.tags)];
  if (any->is_busy && !below(3))
    carry_out(any);
}

static void get(const PagelaneTransfer *transfer) { start(transfer, false); }
static void put(const PagelaneTransfer *transfer) { start(transfer, true); }

static void wait(unsigned tag) {
  REQUIRE(jobs[tag].is_busy);
  if (!(has_fault("wait") && tag == pagelane_port.tags - 1))
    carry_out(&jobs[tag]);
  jobs[tag].is_busy = false;
}

// It misses one stretch of 4 KiB in every 16.
static bool reaches(const void *start, size_t bytes) {
  uintptr_t offset = ((uintptr_t)start - (uintptr_t)__bss_start) % (64 << 10);
  return offset + bytes <= 60 << 10;
}

void awkward_choose_limits(unsigned seed) {
  state = seed;
  PagelanePort *port = &pagelane_port;
  *port = (PagelanePort){onchip, sizeof onchip, get, put, wait, .stop = stop};
  port->tags = below(2) ? 1 + below(3) : 1 + below(PAGELANE_MOST_TAGS);
  port->alignment = 1 << below(4);
  port->most_bytes = 64 + below(below(2) ? 64 : 4000);
  port->least_bytes = below(2) * below(48);
  port->most_rows = below(2) * below(20);
  port->most_gap = below(2000);
  port->memory_line = below(2) * (8 << below(4));
  port->onchip_line = below(2) * (8 << below(4));
  port->reaches = below(4) ? NULL : reaches;
  if (port->memory_line || port->onchip_line) {
    port->clean = clean;
    port->invalidate = invalidate;
  }
}

// An ordinary engine, with every optional part that can be at fault.
static void choose_usual_limits(void) {
  pagelane_port = (PagelanePort){onchip,
                                 sizeof onchip,
                                 get,
                                 put,
                                 wait,
                                 .tags = has_fault("description") ? 0 : 4,
                                 .most_bytes = 4096,
                                 .alignment = 4,
                                 .most_rows = 64,
                                 .most_gap = 1024,
                                 .memory_line = 32,
                                 .clean = clean,
                                 .invalidate = invalidate,
                                 .stop = stop};
}

__attribute__((constructor)) static void open_port(void) {
  // Lines may stick out at either end.
  behind_cache = calloc(_end - __bss_start + 128, 1);
  behind_cache += 64;
  fault = getenv("FAULT") ? getenv("FAULT") : "";
  if (getenv("SEED"))
    awkward_choose_limits(strtol(getenv("SEED"), NULL, 10));
  else
    choose_usual_limits();
}

__attribute__((destructor)) static void close_port(void) {
  if (getenv("SEED"))
    fprintf(stderr, "%ld transfers by the engine\n", awkward_traffic.transfers);
}
