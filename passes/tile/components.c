// Splits statements into groups that depend on each other in a cycle, and so must share a loop.
#include "passes/tile/plan.h"

uint64_t statement_bit(const Statement *statement) { return 1ULL << statement->number; }

void graph_add(Graph *graph, const Dependence *dependence, bool both_ways) {
  const Statement *source = dependence->source->statement, *target = dependence->target->statement;
  graph->successors[source->number] |= statement_bit(target);
  if (both_ways)
    graph->successors[target->number] |= statement_bit(source);
}

#define EACH_MEMBER(number, members)                                                               \
  for (int number = 0; number < NEST_MAX_STATEMENTS && (members) >> number; number++)              \
    if ((members) >> number & 1)

static uint64_t predecessors_of(const Graph *graph, uint64_t members, int number) {
  uint64_t predecessors = 0;
  EACH_MEMBER(other, members)
  predecessors |= (graph->successors[other] >> number & 1) << other;
  return predecessors;
}

Components graph_components(Arena *arena, Graph *graph, uint64_t members) {
  uint64_t *reach = graph->successors;
  EACH_MEMBER(number, members)
  reach[number] |= 1ULL << number;
  EACH_MEMBER(middle, members)
  EACH_MEMBER(from, members)
  reach[from] |= reach[from] >> middle & 1 ? reach[middle] : 0;
  Components components = {0};
  for (uint64_t left = members; left;)
    EACH_MEMBER(number, left) {
      uint64_t before = predecessors_of(graph, left, number);
      if (before & ~reach[number])
        continue;
      VEC_PUSH(arena, &components, before);
      left &= ~before;
      break;
    }
  return components;
}
