// A descriptor that serial code opens is shared: node 0 has the file, and the others a stand-in.
#ifndef PAGELANE_RUNTIME_NODES_ONCE_DESCRIPTORS_H
#define PAGELANE_RUNTIME_NODES_ONCE_DESCRIPTORS_H

#include "runtime/nodes/names.h"

#include <stdbool.h>
#include <sys/types.h>

void descriptor_share(int descriptor, bool is_shared) LONG_NAME(descriptor_share);

// Whether a call on it is to act once. Ends the job if it is shared and the caller is not serial.
bool descriptor_acts_once(int descriptor, const char *call) LONG_NAME(descriptor_acts_once);

// Ends a call that once_begin started, and in which node 0 has `opened` a descriptor, or got -1.
// Gives this node's.
int descriptor_adopt(int opened, void *data, size_t bytes) LONG_NAME(descriptor_adopt);

// For those that must not act once.
off_t __real_lseek(int file, off_t offset, int whence);
ssize_t __real_read(int file, void *data, size_t bytes);
ssize_t __real_write(int file, const void *data, size_t bytes);
int __real_close(int descriptor);

#endif
