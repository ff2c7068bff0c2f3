// Calls of the C library that act once. The linker's --wrap sends a program's call of NAME to
// __wrap_NAME; node 0 makes the real call and tells the others what came of it. The build finds the
// names by the macros below, at the start of a line.
#ifndef PAGELANE_RUNTIME_NODES_ONCE_ONCE_H
#define PAGELANE_RUNTIME_NODES_ONCE_ONCE_H

#include "runtime/nodes/link.h"
#include "runtime/nodes/node.h"

// Starts a call that may give back `room` bytes. Returns whether this node is to make it.
bool once_begin(const char *name, size_t room) LONG_NAME(once_begin);

// Gives every node the result, errno and first `bytes` of `data` that node 0 has. `data` may be
// NULL.
long once_end(long result, void *data, size_t bytes) LONG_NAME(once_end);

// Begins the definition of a wrapper.
#define WRAP(name, Type, parameters)                                                               \
  Type __real_##name parameters;                                                                   \
  Type __wrap_##name parameters

// Another name for a wrapped function, such as -D_FILE_OFFSET_BITS=64 makes programs use.
#define ALIAS(name, original)                                                                      \
  extern __typeof__(__wrap_##original) __wrap_##name __attribute__((alias("__wrap_" #original)))

// A wrapper that acts once if `condition` holds. The call may fill `room` bytes of `data`, and has
// filled `bytes`, an expression in its `result`.
#define ONCE_IF(name, ...) ONCE_BY(name, __real_##name, __VA_ARGS__)

// The same with another `function` in place of the library's.
#define ONCE_BY(name, function, Type, parameters, arguments, condition, data, room, bytes)         \
  WRAP(name, Type, parameters) {                                                                   \
    if (!(condition))                                                                              \
      return function arguments;                                                                   \
    Type result = once_begin(#name, room) ? function arguments : 0;                                \
    return (Type)once_end((long)result, data, bytes);                                              \
  }

// For a call that gives back nothing but its result.
#define ONCE(name, Type, parameters, arguments)                                                    \
  ONCE_IF(name, Type, parameters, arguments, node_is_serial(), NULL, 0, 0)

// For one that fills an object, unless it returns -1.
#define ONCE_FILLING(name, Type, parameters, arguments, object)                                    \
  ONCE_IF(name, Type, parameters, arguments, node_is_serial(), object, 0,                          \
          (result == (Type) - 1 ? 0 : sizeof *(object)))

#endif
