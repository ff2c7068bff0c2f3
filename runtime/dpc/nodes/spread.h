// A domain that is spread over nodes, and what this node has of the others' VPs. All nodes run the
// same steps, so each knows what the others have, too.
#ifndef PAGELANE_RUNTIME_DPC_NODES_SPREAD_H
#define PAGELANE_RUNTIME_DPC_NODES_SPREAD_H

#include "runtime/dpc/nodes/halo.h"

// Planes, and where a VP is in them.
typedef struct View {
  char *data;
  const long *form;
  long pitch, size, shift;
} View;

enum { FORM_IS_KEPT_WHOLE, FORM_GROUPS, FORM_FIRST_GROUP, GROUP_LONGS = 3 };

// The bytes of one VP, without padding.
long form_bytes(const long *form);
// Each gives the end of what it has used of the buffer.
char *view_pack(const View *view, const Run *runs, long count, char *buffer);
char *view_unpack(const View *view, const Run *runs, long count, char *buffer);

enum { LINES = 16, NO_VP = -1 };

// A copy of consecutive VPs for serial code, the same on all nodes.
typedef struct Line {
  char *data; // NULL if unused
  long first, last_use;
  bool is_valid, is_touched; // the latter: since it was last written back
} Line;

typedef struct Held {
  const long *form;
  long bytes;
  // What is up to date here, besides the node's own VPs:
  bool is_whole;
  Offsets neighbours;
  long vp;
  long whole_in_step;  // the last step that could read all VPs
  int scattered_steps; // for which this node, unlike the others, expects to name too many VPs

  Line lines[LINES], *recent;
  long span, uses, misses; // the VPs of a line, and how well lines serve
} Held;

typedef struct __dpc_spread {
  __dpc_domain *domain;
  Layout layout;
  long pitch;
  Runs own;
  Halos halos;
  long *forms;
  bool has_touched_lines;
  struct __dpc_spread *next;
  Held members[];
} Spread;

extern Spread *pagelane_spreads;

// Outside blocks, where the domain knows its planes.
View spread_view(const Spread *spread, long member);
bool spread_owns(const Spread *spread, long id);
// Forgets the copies of other nodes' VPs. If all nodes made the change, a whole copy stays.
void held_change(Held *held, bool is_everywhere);

// gather.c: collectives. Each fills the views from the nodes that own those VPs.
void gather_all(const Layout *const *layouts, const View *views, long count);
void gather_range(const Layout *layout, long first, long last, const View *from, const View *to,
                  long count);

// serial.c
void serial_write_back(void);

#endif
