// A loop that is tiled in time first runs its mono code for many rounds, and only logs the sweeps,
// each with the variables as they then were. The runtime then says which to run where.
#include "frontend/dpc/print.h"

static const char *name_of(const Variable *variable) {
  return variable->hoisted ? variable->printed_name : variable->name;
}

void emit_log_entry(Printer *printer, const Tiling *tiling, const Step *sweep) {
  int number = 0;
  while (tiling->sweeps.items[number] != sweep)
    number++;
  put(printer, "__dpc_log[__dpc_logged++] = (__typeof__(*__dpc_log)){%d", number);
  VEC_EACH (variable, &tiling->changed)
    put(printer, ", %s", name_of(*variable));
  VEC_EACH (member, &tiling->swapped)
    put(printer, ", %s, %s", data_text(printer, *member), plane_name(printer, "spare", *member));
  put(printer, "};");
}

void emit_log_start(Printer *printer, const Tiling *tiling) {
  put(printer, "for (int __dpc_goes_on = 1; __dpc_goes_on;) { struct { int sweep;");
  VEC_EACH (variable, &tiling->changed)
    put(printer, "__typeof__(%s) v%d;", name_of(*variable), (*variable)->number);
  VEC_EACH (member, &tiling->swapped)
    put(printer, "char *data%d, *spare%d;", (*member)->number, (*member)->number);
  put(printer, "} __dpc_log[%d]; int __dpc_logged = 0; __dpc_goes_on = 0;", LOGGED_SWEEPS);
}

void emit_log_check(Printer *printer, const Tiling *tiling) {
  put(printer, "if (__dpc_logged > %d) { __dpc_goes_on = 1; break; }",
      LOGGED_SWEEPS - tiling->sweeps.count);
}

void emit_log_replay(Printer *printer, const Tiling *tiling) {
  static const char *const slices[] = {"1", "__dpc_own_shape.extent[2]",
                                       "__dpc_own_shape.extent[1] * __dpc_own_shape.extent[2]"};
  int rank = printer->region->domain->rank;
  bool spreads = printer->program->spreads;
  if (spreads)
    put(printer,
        "__dpc_tiling __dpc_tile = {0}; __dpc_start_node_tiles(&__dpc_tile, __dpc_crew, &%s.head, "
        "__dpc_logged,",
        domain_text(printer, printer->region->domain));
  else
    put(printer, "__dpc_tiling __dpc_tile = {0}; __dpc_start_tiles(&__dpc_tile, __dpc_crew->thread,"
                 "__dpc_crew->threads, __dpc_logged, __dpc_own_shape.size,");
  put(printer,
      "%s, %l, %l, %l, %l);"
      "while (%s(&__dpc_tile)) {"
      "const __typeof__(*__dpc_log) __dpc_then = __dpc_log[__dpc_tile.sweep];",
      slices[rank - 1], tiling->reach, tiling->ring_reach, tiling->bytes,
      printer->program->cache_bytes, spreads ? "__dpc_next_node_tile" : "__dpc_next_tile");
  if (spreads)
    put(printer, "const __dpc_team *const __dpc_crew = __dpc_tile.team;");
  VEC_EACH (variable, &tiling->changed)
    put(printer, "__auto_type %s = __dpc_then.v%d;", name_of(*variable), (*variable)->number);
  VEC_EACH (entry, &tiling->swapped) {
    int number = (*entry)->number;
    put(printer, "char *const %s = __dpc_then.data%d, *const %s = __dpc_then.spare%d;",
        plane_name(printer, "data", *entry), number, plane_name(printer, "spare", *entry), number);
  }
  VEC_EACH (sweep, &tiling->sweeps) {
    put(printer, "if (__dpc_then.sweep == %d) {", (int)(sweep - tiling->sweeps.items));
    emit_sweep(printer, *sweep);
    put(printer, "}");
  }
  put(printer, "} }");
}
