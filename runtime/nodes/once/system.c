// Seeds, commands, and files by their names.
#include "runtime/nodes/once/once.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static pid_t shared_pid;

WRAP(getpid, pid_t, (void)) {
  if (!node_is_serial())
    return __real_getpid();
  once_begin("getpid", 0);
  return shared_pid = (pid_t)once_end(__real_getpid(), NULL, 0);
}

// A program that signals itself means every node.
WRAP(kill, int, (pid_t process, int signal)) {
  return __real_kill(shared_pid && process == shared_pid ? __real_getpid() : process, signal);
}

// clang-format off
ONCE(getppid, pid_t, (void), ())
ONCE_IF(getrandom, ssize_t, (void *data, size_t bytes, unsigned flags), (data, bytes, flags),
        node_is_serial(), data, bytes, (result < 0 ? 0 : result))
ONCE_IF(getentropy, int, (void *data, size_t bytes), (data, bytes),
        node_is_serial(), data, bytes, (result < 0 ? 0 : bytes))

ONCE(system, int, (const char *command), (command))
ONCE(isatty, int, (int descriptor), (descriptor))

ONCE(remove, int, (const char *path), (path))
ONCE(unlink, int, (const char *path), (path))
ONCE(rmdir, int, (const char *path), (path))
ONCE(mkdir, int, (const char *path, mode_t mode), (path, mode))
ONCE(mkfifo, int, (const char *path, mode_t mode), (path, mode))
ONCE(chmod, int, (const char *path, mode_t mode), (path, mode))
ONCE(rename, int, (const char *from, const char *to), (from, to))
ONCE(symlink, int, (const char *target, const char *path), (target, path))
ONCE(truncate, int, (const char *path, off_t bytes), (path, bytes))
ONCE(access, int, (const char *path, int mode), (path, mode))
ONCE_FILLING(stat, int, (const char *path, struct stat *status), (path, status), status)
ONCE_FILLING(lstat, int, (const char *path, struct stat *status), (path, status), status)
ALIAS(truncate64, truncate);
ALIAS(stat64, stat);
ALIAS(lstat64, lstat);
// clang-format on

WRAP(mkdtemp, char *, (char *pattern)) {
  if (!node_is_serial())
    return __real_mkdtemp(pattern);
  size_t length = strlen(pattern);
  bool made = once_begin("mkdtemp", length) && __real_mkdtemp(pattern);
  return once_end(made, pattern, length) ? pattern : NULL;
}
