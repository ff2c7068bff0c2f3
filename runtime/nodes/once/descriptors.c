#include "runtime/nodes/once/descriptors.h"

#include "runtime/nodes/once/once.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_DESCRIPTORS = 1 << 20 }; // Linux's own limit

static bool shared[MOST_DESCRIPTORS];

void descriptor_share(int descriptor, bool is_shared) {
  if ((unsigned)descriptor < MOST_DESCRIPTORS)
    shared[descriptor] = is_shared;
}

static bool is_shared(int descriptor) {
  return (unsigned)descriptor < MOST_DESCRIPTORS && shared[descriptor];
}

bool descriptor_acts_once(int descriptor, const char *call) {
  if (!is_shared(descriptor) || !node_has_company() || pagelane_node.is_ending)
    return false;
  if (!node_is_serial())
    link_fail("pagelane: error: node %d: %s, in parallel code or on another thread, uses a file "
              "that the nodes share; open the file where it is used",
              link_node(), call);
  return true;
}

int __real_open(const char *path, int flags, ...);

// A call that is not wrapped can write to a stand-in, but fails to read from it.
int descriptor_adopt(int opened, void *data, size_t bytes) {
  if (once_end(opened, data, bytes) < 0)
    return -1;
  int descriptor = link_node() == 0 ? opened : __real_open("/dev/null", O_WRONLY | O_CLOEXEC);
  if (descriptor < 0)
    link_fail("pagelane: error: node %d cannot open another file: %m", link_node());
  descriptor_share(descriptor, true);
  return descriptor;
}

static int open_once(const char *path, int flags, mode_t mode) {
  if (!node_is_serial())
    return __real_open(path, flags, mode);
  return descriptor_adopt(once_begin("open", 0) ? __real_open(path, flags, mode) : -1, NULL, 0);
}

WRAP(open, int, (const char *path, int flags, ...)) {
  va_list rest;
  va_start(rest, flags);
  mode_t mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  return open_once(path, flags, mode);
}
ALIAS(open64, open);
ALIAS(__open_2, open);
ALIAS(__open64_2, open);

WRAP(creat, int, (const char *path, mode_t mode)) {
  return open_once(path, O_CREAT | O_WRONLY | O_TRUNC, mode);
}
ALIAS(creat64, creat);

WRAP(mkstemp, int, (char *pattern)) {
  if (!node_is_serial())
    return __real_mkstemp(pattern);
  size_t length = strlen(pattern);
  int opened = once_begin("mkstemp", length) ? __real_mkstemp(pattern) : -1;
  return descriptor_adopt(opened, pattern, length);
}
ALIAS(mkstemp64, mkstemp);

WRAP(close, int, (int descriptor)) {
  bool acts_once = descriptor_acts_once(descriptor, "close");
  descriptor_share(descriptor, false);
  if (!acts_once)
    return __real_close(descriptor);
  once_begin("close", 0);
  return (int)once_end(__real_close(descriptor), NULL, 0);
}

// Any node may write to the standard output and error by itself, wherever they lead.
static int share_alike(int copy, int original) {
  descriptor_share(copy, is_shared(original) && copy != STDOUT_FILENO && copy != STDERR_FILENO);
  return copy;
}

WRAP(dup, int, (int original)) { return share_alike(__real_dup(original), original); }

WRAP(dup2, int, (int original, int copy)) {
  return share_alike(__real_dup2(original, copy), original);
}

// A prompt must be seen before the program waits for its answer.
static bool reads_once(int descriptor) {
  if (!descriptor_acts_once(descriptor, "read"))
    return false;
  if (descriptor == STDIN_FILENO)
    fflush(stdout);
  return true;
}

// clang-format off
ONCE_IF(read, ssize_t, (int file, void *data, size_t bytes), (file, data, bytes),
        reads_once(file), data, bytes, MAX(result, 0))
ONCE_IF(pread, ssize_t, (int file, void *data, size_t bytes, off_t at), (file, data, bytes, at),
        descriptor_acts_once(file, "pread"), data, bytes, MAX(result, 0))
ONCE_IF(write, ssize_t, (int file, const void *data, size_t bytes), (file, data, bytes),
        descriptor_acts_once(file, "write"), NULL, 0, 0)
ONCE_IF(pwrite, ssize_t, (int file, const void *data, size_t bytes, off_t at),
        (file, data, bytes, at), descriptor_acts_once(file, "pwrite"), NULL, 0, 0)
ONCE_IF(lseek, off_t, (int file, off_t offset, int whence), (file, offset, whence),
        descriptor_acts_once(file, "lseek"), NULL, 0, 0)
ONCE_IF(ftruncate, int, (int file, off_t bytes), (file, bytes),
        descriptor_acts_once(file, "ftruncate"), NULL, 0, 0)
ONCE_IF(fsync, int, (int file), (file), descriptor_acts_once(file, "fsync"), NULL, 0, 0)
ONCE_IF(fdatasync, int, (int file), (file), descriptor_acts_once(file, "fdatasync"), NULL, 0, 0)
ONCE_IF(fstat, int, (int file, struct stat *status), (file, status),
        descriptor_acts_once(file, "fstat"), status, 0, (result < 0 ? 0 : sizeof *status))
ALIAS(pread64, pread);
ALIAS(pwrite64, pwrite);
ALIAS(lseek64, lseek);
ALIAS(ftruncate64, ftruncate);
ALIAS(fstat64, fstat);
// clang-format on

// What _FORTIFY_SOURCE makes of the two. The real ones report an overflow.
WRAP(__read_chk, ssize_t, (int file, void *data, size_t bytes, size_t room)) {
  return bytes > room ? __real___read_chk(file, data, bytes, room) : __wrap_read(file, data, bytes);
}

WRAP(__pread_chk, ssize_t, (int file, void *data, size_t bytes, off_t at, size_t room)) {
  return bytes > room ? __real___pread_chk(file, data, bytes, at, room)
                      : __wrap_pread(file, data, bytes, at);
}
ALIAS(__pread64_chk, __pread_chk);

static size_t bytes_in_file(int file, off_t from, size_t most) {
  struct stat status;
  return __real_fstat(file, &status) == 0 ? MIN(most, (size_t)MAX(status.st_size - from, 0)) : 0;
}

// The other nodes get a copy, so only node 0's stores reach the file.
WRAP(mmap, void *, (void *place, size_t bytes, int access, int flags, int file, off_t at)) {
  if (flags & MAP_ANONYMOUS || !descriptor_acts_once(file, "mmap"))
    return __real_mmap(place, bytes, access, flags, file, at);
  if (once_begin("mmap", bytes)) {
    void *map = __real_mmap(place, bytes, access | PROT_READ, flags, file, at);
    if (once_end(map != MAP_FAILED, map, map != MAP_FAILED ? bytes_in_file(file, at, bytes) : 0))
      mprotect(map, bytes, access);
    return map;
  }
  void *copy =
      __real_mmap(place, bytes, PROT_READ | PROT_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (flags & MAP_FIXED), -1, 0);
  if (copy == MAP_FAILED && bytes)
    link_fail("pagelane: error: node %d cannot copy a mapped file: %m", link_node());
  if (once_end(0, copy, 0))
    return mprotect(copy, bytes, access), copy;
  int cause = errno;
  munmap(copy, bytes);
  errno = cause;
  return MAP_FAILED;
}
ALIAS(mmap64, mmap);
