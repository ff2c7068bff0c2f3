// While output is held, the descriptors of stdout and stderr lead to files in memory, so that a
// FILE pointer saved earlier is held too. At each new id, what has been written moves to a list of
// pieces, which node 0 collects and sorts.
#include "runtime/nodes/output.h"

#include "runtime/nodes/collectives.h"
#include "runtime/nodes/link.h"
#include "runtime/nodes/node.h"
#include "runtime/nodes/pieces.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// Its bytes follow it.
typedef struct Piece {
  long id, stream;
  size_t bytes;
} Piece;

// In place of a stream: the VP has called exit, and the bytes are the status.
enum { EXIT_PIECE = -1 };

typedef struct Held {
  FILE *stream;
  int descriptor, saved, memory;
  off_t end;
} Held;

static Held standard[STANDARD_STREAMS];
static Parcel pieces;
static long current_id;
static int depth;

void pieces_keep(long stream, const void *data, size_t bytes) {
  parcel_append(&pieces, &(Piece){current_id, stream, bytes}, sizeof(Piece));
  parcel_append(&pieces, data, bytes);
}

static void check(bool succeeded) {
  if (!succeeded)
    link_fail("pagelane: error: node %d cannot hold its VPs' output: %m", link_node());
}

static void divert(Held *held, FILE *stream, int descriptor) {
  if (!held->stream)
    check((held->memory = memfd_create("held", MFD_CLOEXEC)) >= 0);
  fflush(stream);
  held->stream = stream;
  held->descriptor = descriptor;
  held->saved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  check(dup2(held->memory, descriptor) >= 0);
  stream->_offset = held->end;
}

static void restore(Held *held) {
  dup2(held->saved, held->descriptor);
  close(held->saved);
  if (held->end)
    check(ftruncate(held->memory, 0) == 0 && lseek(held->memory, 0, SEEK_SET) == 0);
  held->end = 0;
}

// glibc advances _offset as it writes, and forgets it in fflush. So a VP that writes nothing costs
// no system call.
static bool is_untouched(const Held *held) {
  return held->stream->_offset == held->end && !__fpending(held->stream);
}

static void gather(Held *held) {
  fflush(held->stream);
  off_t end = lseek(held->memory, 0, SEEK_CUR);
  char chunk[1 << 14];
  for (ssize_t bytes; held->end < end; held->end += bytes) {
    check((bytes = pread(held->memory, chunk, sizeof chunk, held->end)) > 0);
    pieces_keep(held - standard, chunk, bytes);
  }
}

void output_hold(void) {
  if (link_nodes() == 1 || depth++)
    return;
  pagelane_streams_hold();
  divert(&standard[0], stdout, STDOUT_FILENO);
  divert(&standard[1], stderr, STDERR_FILENO);
  pagelane_node.in_vps = true;
}

void output_at(long id) {
  if (depth != 1)
    return;
  for (Held *held = standard; held < standard + STANDARD_STREAMS; held++)
    if (!is_untouched(held)) {
      gather(held);
      held->stream->_offset = held->end;
    }
  pagelane_streams_gather();
  current_id = id;
}

static Piece piece_at(const char *entry) {
  Piece piece;
  memcpy(&piece, entry, sizeof piece);
  return piece;
}

static int compare_entries(const void *left, const void *right) {
  const char *a = *(char *const *)left, *b = *(char *const *)right;
  long first = piece_at(a).id, second = piece_at(b).id;
  return first != second ? (first > second) - (first < second) : (a > b) - (a < b);
}

static _Noreturn void fail_for_exit(long id, const char *status) {
  memcpy(&pagelane_node.status, status, sizeof pagelane_node.status);
  link_fail("pagelane: error: VP %ld ended its node with status %d", id, pagelane_node.status);
}

static void write_in_order(Parcel all) {
  Parcel entries = {0};
  for (char *entry = all.data; entry < all.data + all.bytes;
       entry += sizeof(Piece) + piece_at(entry).bytes)
    parcel_append(&entries, &entry, sizeof entry);
  qsort(entries.data, entries.bytes / sizeof(char *), sizeof(char *), compare_entries);
  PARCEL_EACH (char *, entry, entries) {
    Piece piece = piece_at(*entry);
    if (piece.stream == EXIT_PIECE)
      fail_for_exit(piece.id, *entry + sizeof piece);
    if (piece.stream < STANDARD_STREAMS)
      fwrite(*entry + sizeof piece, 1, piece.bytes, standard[piece.stream].stream);
    else
      pagelane_streams_write(piece.stream, *entry + sizeof piece, piece.bytes);
  }
  free(entries.data);
}

static void stop_holding(void) {
  for (Held *held = standard; held < standard + STANDARD_STREAMS; held++) {
    gather(held);
    restore(held);
  }
  pagelane_streams_release();
  pagelane_node.in_vps = false;
}

static void deliver(void) {
  Parcel all = nodes_collect(pieces, parcels_join, NULL);
  pieces = (Parcel){0};
  if (all.bytes)
    write_in_order(all);
  free(all.data);
}

void output_release(void) {
  if (link_nodes() == 1 || --depth)
    return;
  int programs_errno = errno;
  stop_holding();
  deliver();
  errno = programs_errno;
}

// Node 0 writes what came before the exit, and then speaks first, unless it is far behind.
void pagelane_output_exit(void) {
  Parcel last_words = {0};
  parcel_append(&last_words, link_whereabouts(), strlen(link_whereabouts()) + 1);
  stop_holding();
  pieces_keep(EXIT_PIECE, &pagelane_node.status, sizeof pagelane_node.status);
  pagelane_node.is_ending = false; // the others expect an ordinary collective
  deliver();
  link_fail("pagelane: error: %s", last_words.data);
}
