// Runs the conformance test on the port that it is linked with, and prints the outcome.
#include <pagelane/port.h>
#include <stdio.h>

#ifndef MEMORY_BYTES
#define MEMORY_BYTES (96 << 10)
#endif

int main(void) {
  static char memory[MEMORY_BYTES];
  PagelanePortCheck check = pagelane_check_port(memory, sizeof memory);
  const PagelaneTransfer *at = &check.transfer;
  if (!check.fault)
    printf("the port passed %lu transfers\n", check.transfers);
  else
    printf("the port failed: %s\n", check.fault);
  if (at->rows)
    printf("in a %s with onchip %p, memory %p, bytes %lu, rows %lu, gap %lu, tag %u\n",
           check.is_put ? "put" : "get", (void *)at->onchip, (void *)at->memory,
           (unsigned long)at->bytes, (unsigned long)at->rows, (unsigned long)at->gap, at->tag);
  return check.fault != NULL;
}
