// Linked with --wrap=__dpc_join, this writes a mark to stderr for each block that takes threads.
#include <pagelane/dpc_runtime.h>
#include <stdio.h>

void __real___dpc_join(__dpc_team *team, long size, long chunk, int deals_in_turn);

void __wrap___dpc_join(__dpc_team *team, long size, long chunk, int deals_in_turn) {
  __real___dpc_join(team, size, chunk, deals_in_turn);
  if (team->thread == 1)
    fputs("team\n", stderr);
}
