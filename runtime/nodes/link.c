// Each message bears a stamp, which is a few bits of the sender's history of marks. A receiver
// with another history is out of step.
#include "runtime/nodes/link.h"

#include "runtime/nodes/failure.h"
#include "runtime/nodes/node.h"
#include "runtime/nodes/parcel.h"
#include "runtime/nodes/transfer.h"

#include <errno.h>

static Parcel started; // of Transfer
static int programs_errno;

int link_node(void) { return node_wire()->node; }

int link_nodes(void) { return node_wire()->nodes; }

// Wherever a process is loaded, a literal keeps its place within a page.
static void add_to_history(const char *literal, int number) {
  uint64_t history = pagelane_node.history + ((uintptr_t)literal % 4096 << 32) + (unsigned)number;
  history = (history + 1) * 0x9e3779b97f4a7c15;
  pagelane_node.history = history ^ history >> 32;
}

void link_mark(const char *file, int line) {
  add_to_history(file, line);
  pagelane_node.file = file;
  pagelane_node.line = line;
}

void node_mark_call(const char *name, size_t bytes) {
  add_to_history(name, (int)bytes);
  pagelane_node.call = name;
}

// The last comparison must not meet the messages of a node that goes on.
static Channel actual(Channel channel) {
  return channel == CHANNEL_COLLECTIVE && pagelane_node.is_ending ? CHANNEL_END : channel;
}

static Transfer describe(int peer, Channel channel, size_t bytes) {
  int stamp = (int)(pagelane_node.history >> (64 - STAMP_BITS));
  return (Transfer){.bytes = bytes, .peer = peer, .stamp = stamp, .channel = actual(channel)};
}

static const Wire *enter_wire(int peer, Channel channel) {
  const Wire *wire = node_wire();
  programs_errno = errno;
  pagelane_node.peer = peer;
  pagelane_node.channel = channel;
  pagelane_node.in_wire = true;
  return wire;
}

static void leave_wire(void) {
  pagelane_node.in_wire = false;
  errno = programs_errno;
}

Transfer transfer_send(int to, Channel channel, const void *data, size_t bytes) {
  Transfer transfer = describe(to, channel, bytes);
  channel = transfer.channel;
  transfer.request = enter_wire(to, channel)->send(to, channel, transfer.stamp, data, bytes);
  leave_wire();
  return transfer;
}

Transfer transfer_receive(int from, Channel channel, void *data, size_t bytes) {
  Transfer transfer = describe(from, channel, bytes);
  transfer.is_receive = true;
  channel = transfer.channel;
  transfer.request = enter_wire(from, channel)->receive(from, channel, data, bytes);
  leave_wire();
  return transfer;
}

size_t transfer_peek(int from, Channel channel) {
  channel = actual(channel);
  size_t bytes = enter_wire(from, channel)->peek(from, channel);
  leave_wire();
  return bytes;
}

size_t transfer_wait(Transfer transfer) {
  Arrival arrival = enter_wire(transfer.peer, transfer.channel)->wait(transfer.request);
  failure_forget_old_words();
  leave_wire();
  if (!transfer.is_receive)
    return transfer.bytes;
  bool is_checked = transfer.channel == CHANNEL_LINK || transfer.channel == CHANNEL_COLLECTIVE;
  if (is_checked && (arrival.stamp != transfer.stamp || arrival.bytes != transfer.bytes))
    transfer_peek(transfer.peer, CHANNEL_ASTRAY);
  return arrival.bytes;
}

static void remember(Transfer transfer) { parcel_append(&started, &transfer, sizeof transfer); }

void link_send(int to, const void *data, size_t bytes) {
  remember(transfer_send(to, CHANNEL_LINK, data, bytes));
}

void link_receive(int from, void *data, size_t bytes) {
  remember(transfer_receive(from, CHANNEL_LINK, data, bytes));
}

void link_progress(void) {
  if (!started.bytes || !node_wire()->progress)
    return;
  enter_wire(pagelane_node.peer, CHANNEL_LINK)->progress();
  leave_wire();
}

void link_wait(void) {
  PARCEL_EACH (Transfer, transfer, started)
    transfer_wait(*transfer);
  started.bytes = 0;
}
