// How much debug information clang must make, so that the passes can name lines and variables.
#ifndef PAGELANE_PASSES_DEBUG_PLAN_H
#define PAGELANE_PASSES_DEBUG_PLAN_H

#include "config/machine.h"

typedef enum DebugLevel {
  DEBUG_NONE,
  DEBUG_TRACKED, // lines in IR, and none in the object file
  DEBUG_LINES,
  DEBUG_VARIABLES,
} DebugLevel;

// What the user's command asks for.
typedef struct DebugRequest {
  DebugLevel level;
  bool may_have_directives, records_remarks;
  bool (*shows_remarks)(const void *compiler, const char *pass);
  const void *compiler;
} DebugRequest;

typedef struct DebugPlan {
  DebugLevel level;
  bool is_hidden;           // it must not reach the object file
  bool only_for_directives; // it goes again if the file has none
} DebugPlan;

DebugPlan debug_plan(const DebugRequest *request, const Options *options, const Machine *machine);

#endif
