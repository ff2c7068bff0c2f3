// A port for trying programs on the computer that builds them. On-chip memory is an array, and the
// engine is memcpy.
#include <pagelane/port.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Alignas(64) char onchip[16 << 20];

static void get(const PagelaneTransfer *transfer) {
  memcpy(transfer->onchip, transfer->memory, transfer->bytes);
}

static void put(const PagelaneTransfer *transfer) {
  memcpy(transfer->memory, transfer->onchip, transfer->bytes);
}

static void wait(unsigned tag) { (void)tag; }

static void stop(const char *why) {
  fprintf(stderr, "pagelane: error: %s\n", why);
  exit(EXIT_FAILURE);
}

const PagelanePort pagelane_port = {
    .onchip = onchip,
    .onchip_bytes = sizeof onchip,
    .get = get,
    .put = put,
    .wait = wait,
    .tags = 1,
    .most_bytes = 64 << 10,
    .alignment = 1,
    .stop = stop,
};
