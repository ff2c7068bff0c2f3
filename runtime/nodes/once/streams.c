// A shared stream is a FILE on every node, whose buffer is filled by reads that act once. So all of
// stdio works on it unwrapped. Its writes send nothing, since a program may print on node 0 alone:
// they seem to succeed, and an error waits until the program asks.
#include "runtime/nodes/once/streams.h"

#include "runtime/nodes/once/descriptors.h"
#include "runtime/nodes/once/once.h"
#include "runtime/nodes/parcel.h"
#include "runtime/nodes/pieces.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <unistd.h>

typedef struct Stream {
  FILE *file;
  long number;
  int descriptor;
  FILE *inner; // on node 0, what opened the descriptor; glibc's fclose serves for popen too
  int error;   // on node 0, of the first write that failed
  bool is_told;
  bool is_alone;       // its reads and seeks send no message
  const char *held_at; // its place in the buffer when VPs began to run
  LIST_ENTRY(Stream) others;
  char buffer[1 << 16];
} Stream;

static LIST_HEAD(, Stream) streams;

static Stream *stream_of(const FILE *file) {
  Stream *stream;
  LIST_FOREACH(stream, &streams, others)
  if (stream->file == file)
    break;
  return stream;
}

bool stream_is_shared(const FILE *file) { return stream_of(file); }

bool stream_begin_alone(FILE *file, const char *call) {
  Stream *stream = stream_of(file);
  if (!stream || !__fwritable(file))
    return false;
  return stream->is_alone = descriptor_acts_once(stream->descriptor, call);
}

void stream_end_alone(FILE *file) { stream_of(file)->is_alone = false; }

static ssize_t read_stream(void *cookie, char *data, size_t bytes) {
  const Stream *stream = cookie;
  return (stream->is_alone ? __real_read : read)(stream->descriptor, data, bytes);
}

static void write_out(Stream *stream, const char *data, size_t bytes) {
  int programs_errno = errno;
  for (size_t done = 0; done < bytes && !stream->error;) {
    ssize_t written = __real_write(stream->descriptor, data + done, bytes - done);
    if (written >= 0)
      done += written;
    else if (errno != EINTR)
      stream->error = errno;
  }
  errno = programs_errno;
}

static ssize_t write_stream(void *cookie, const char *data, size_t bytes) {
  Stream *stream = cookie;
  stream->file->_offset = -1; // glibc would go on believing in the position before this write
  if (pagelane_node.in_vps)
    pieces_keep(stream->number, data, bytes);
  else if (link_node() == 0)
    write_out(stream, data, bytes);
  return (ssize_t)bytes;
}

static int seek_stream(void *cookie, off64_t *offset, int whence) {
  const Stream *stream = cookie;
  *offset = (stream->is_alone ? __real_lseek : lseek)(stream->descriptor, *offset, whence);
  return *offset < 0 ? -1 : 0;
}

// Node 0's result, unless a write has failed.
static int tell_error(Stream *stream, int result) {
  stream->is_told = stream->error;
  if (stream->error)
    errno = stream->error;
  return stream->error ? EOF : result;
}

static int release_file(Stream *stream) {
  descriptor_share(stream->descriptor, false);
  return stream->inner ? fclose(stream->inner) : __real_close(stream->descriptor);
}

static int close_stream(void *cookie) {
  Stream *stream = cookie;
  bool acts_once = descriptor_acts_once(stream->descriptor, "fclose");
  if (acts_once)
    once_begin("fclose", 0);
  int result = tell_error(stream, release_file(stream));
  LIST_REMOVE(stream, others);
  free(stream);
  return acts_once ? (int)once_end(result, NULL, 0) : result;
}

static FILE *open_cookie(Stream *stream, const char *mode, cookie_io_functions_t functions) {
  FILE *file = fopencookie(stream, (char[]){*mode, strchr(mode, '+') ? '+' : 0, 0}, functions);
  if (!file)
    link_fail("pagelane: error: node %d cannot open a stream in mode '%s': %m", link_node(), mode);
  setvbuf(file, stream->buffer, _IOFBF, sizeof stream->buffer);
  return file;
}

static FILE *share(int descriptor, FILE *inner, const char *mode) {
  static long opened = STANDARD_STREAMS;
  static const cookie_io_functions_t functions = {read_stream, write_stream, seek_stream,
                                                  close_stream};
  Stream *stream = (Stream *)parcel_new(sizeof *stream).data;
  memset(stream, 0, offsetof(Stream, buffer));
  stream->file = open_cookie(stream, mode, functions);
  stream->number = opened++;
  stream->file->_fileno = stream->descriptor = descriptor; // for fileno
  stream->inner = inner;
  LIST_INSERT_HEAD(&streams, stream, others);
  return stream->file;
}

// Ends a call that once_begin started, and in which node 0 has opened `inner`.
static FILE *adopt(FILE *inner, const char *mode) {
  int descriptor = descriptor_adopt(inner ? fileno(inner) : -1, NULL, 0);
  return descriptor < 0 ? NULL : share(descriptor, inner, mode);
}

WRAP(fopen, FILE *, (const char *path, const char *mode)) {
  if (!node_is_serial())
    return __real_fopen(path, mode);
  return adopt(once_begin("fopen", 0) ? __real_fopen(path, mode) : NULL, mode);
}
ALIAS(fopen64, fopen);

WRAP(tmpfile, FILE *, (void)) {
  if (!node_is_serial())
    return __real_tmpfile();
  return adopt(once_begin("tmpfile", 0) ? __real_tmpfile() : NULL, "w+");
}
ALIAS(tmpfile64, tmpfile);

WRAP(popen, FILE *, (const char *command, const char *mode)) {
  if (!node_is_serial())
    return __real_popen(command, mode);
  return adopt(once_begin("popen", 0) ? __real_popen(command, mode) : NULL,
               strchr(mode, 'w') ? "w" : "r");
}

WRAP(fdopen, FILE *, (int descriptor, const char *mode)) {
  if (!descriptor_acts_once(descriptor, "fdopen"))
    return __real_fdopen(descriptor, mode);
  FILE *inner = once_begin("fdopen", 0) ? __real_fdopen(descriptor, mode) : NULL;
  return once_end(inner != NULL, NULL, 0) ? share(descriptor, inner, mode) : NULL;
}

// The real freopen would drop the cookie, so a new stream lends its flags, which hold the mode.
static void start_afresh(Stream *stream, const char *mode) {
  __fpurge(stream->file);
  setvbuf(stream->file, stream->buffer, _IOFBF, sizeof stream->buffer);
  FILE *pattern = open_cookie(stream, mode, (cookie_io_functions_t){0});
  stream->file->_flags = pattern->_flags;
  fclose(pattern);
}

// The new file takes the old one's descriptor, as in the C library.
static FILE *reopen_shared(Stream *stream, const char *path, const char *mode) {
  char same_file[32];
  snprintf(same_file, sizeof same_file, "/proc/self/fd/%d", stream->descriptor);
  fflush(stream->file);
  FILE *fresh = once_begin("freopen", 0) ? __real_fopen(path ? path : same_file, mode) : NULL;
  if (fresh) {
    dup3(fileno(fresh), stream->descriptor, 0);
    fclose(fresh);
  }
  if (!once_end(fresh != NULL, NULL, 0))
    return NULL;
  start_afresh(stream, mode);
  return stream->file;
}

WRAP(freopen, FILE *, (const char *path, const char *mode, FILE *file)) {
  Stream *stream = stream_of(file);
  if (stream && (descriptor_acts_once(stream->descriptor, "freopen") || !node_has_company()))
    return reopen_shared(stream, path, mode);
  if (!node_is_serial() || (file != stdout && file != stderr))
    return __real_freopen(path, mode, file);
  bool done = once_begin("freopen", 0) && __real_freopen(path, mode, file);
  return once_end(done, NULL, 0) ? file : NULL;
}
ALIAS(freopen64, freopen);

// A program that knows its node may be flushing on node 0 alone. It learns of errors from fclose.
static Stream *stream_to_ask(FILE *file) {
  bool may_ask = file && node_is_serial() && !pagelane_node.knows_itself && __fwritable(file);
  return may_ask ? stream_of(file) : NULL;
}

WRAP(fflush, int, (FILE * file)) {
  int result = __real_fflush(file);
  Stream *stream = stream_to_ask(file);
  if (!stream)
    return result;
  once_begin("fflush", 0);
  return (int)once_end(tell_error(stream, result), NULL, 0);
}

WRAP(ferror, int, (FILE * file)) {
  Stream *stream = stream_to_ask(file);
  if (!stream)
    return __real_ferror(file);
  once_begin("ferror", 0);
  return once_end(tell_error(stream, __real_ferror(file)), NULL, 0) != 0;
}

// An error that the program has not heard of stays, since the write seemed to succeed.
WRAP(clearerr, void, (FILE * file)) {
  Stream *stream = stream_of(file);
  if (stream && stream->is_told)
    stream->is_told = stream->error = 0;
  __real_clearerr(file);
}

void streams_start(void) { stdin = share(STDIN_FILENO, NULL, "r"); }

void streams_finish(void) {
  Stream *stream;
  LIST_FOREACH(stream, &streams, others)
  if (stream->error && !stream->is_told)
    link_fail("pagelane: error: a file that the program left open could not be written: %s",
              strerror(stream->error));
}

void pagelane_streams_gather(void) {
  Stream *stream;
  LIST_FOREACH(stream, &streams, others)
  if (__fpending(stream->file))
    __real_fflush(stream->file);
}

// A VP may write to a stream that was last read, and stdio would then seek.
void pagelane_streams_hold(void) {
  Stream *stream;
  LIST_FOREACH(stream, &streams, others) {
    if (__fwritable(stream->file))
      __real_fflush(stream->file);
    stream->held_at = stream->file->_IO_read_ptr;
  }
}

// A read that the buffer could serve has gone unnoticed so far.
void pagelane_streams_release(void) {
  pagelane_streams_gather();
  Stream *stream;
  LIST_FOREACH(stream, &streams, others)
  if (!__fwritable(stream->file) && stream->held_at != stream->file->_IO_read_ptr)
    descriptor_acts_once(stream->descriptor, "read");
}

void pagelane_streams_write(long number, const char *data, size_t bytes) {
  Stream *stream;
  LIST_FOREACH(stream, &streams, others)
  if (stream->number == number)
    write_out(stream, data, bytes);
}
