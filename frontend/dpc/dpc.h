// Translates Dataparallel C into C with VP loops.
//
//   rewrite   DPC's syntax becomes valid C, which libclang parses
//   convert   its tree becomes terms, and the language's rules are checked
//   plan      each block is cut into sweeps where VPs may meet
//   print     the plans, and all uses of domains, become C again
#ifndef PAGELANE_FRONTEND_DPC_DPC_H
#define PAGELANE_FRONTEND_DPC_DPC_H

#include "frontend/translate.h"

void dpc_translate(Translation *translation);

#endif
