// Misses and traffic equal those of an independent LRU cache, for usual and odd shapes.

// DEFINE: %{size} =
// DEFINE: %{ways} =
// DEFINE: %{line} =
// DEFINE: %{run} = pagelane-cc -O2 --machine=scima --set=cache.size=%{size} %s -o %t \
// DEFINE:   --set=cache.ways=%{ways} --set=cache.line=%{line} \
// DEFINE:   && pagelane run --report=%t.json %t > %t.trace \
// DEFINE:   && python3 %S/Inputs/lru.py %t.json %{size} %{ways} %{line} < %t.trace

// REDEFINE: %{size} = 65536
// REDEFINE: %{ways} = 4
// REDEFINE: %{line} = 64
// RUN: %{run}
// REDEFINE: %{ways} = 1
// RUN: %{run}
// REDEFINE: %{ways} = 1024
// RUN: %{run}
// REDEFINE: %{size} = 28800
// REDEFINE: %{ways} = 3
// REDEFINE: %{line} = 32
// RUN: %{run}

#include <stdio.h>

static _Alignas(4096) volatile char memory[200000];

int main(void) {
  unsigned long long state = 1;
  for (int i = 0; i < 20000; i++) {
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    unsigned offset = (state >> 33) % sizeof memory, write = (state >> 20) % 3 == 0;
    if (write)
      memory[offset] = 1;
    else
      (void)memory[offset];
    printf("%u %u\n", offset, write);
  }
}
