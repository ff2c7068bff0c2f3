// Starts a team of libomp's threads.
#ifndef PAGELANE_RUNTIME_NATIVE_FORK_H
#define PAGELANE_RUNTIME_NATIVE_FORK_H

// Calls `body` on at most `threads` threads, the caller's among them, and waits for all.
void pagelane_fork(void (*body)(void *), void *context, int threads);

#endif
