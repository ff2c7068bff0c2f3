// Copies between planes and messages.
#include "runtime/dpc/nodes/spread.h"
#include "runtime/model/charge.h"

typedef struct Group {
  long offset, bytes, count;
} Group;

#define EACH_GROUP(group, form)                                                                    \
  for (const Group *group = (const Group *)((form) + FORM_FIRST_GROUP);                            \
       group < (const Group *)((form) + FORM_FIRST_GROUP) + (form)[FORM_GROUPS]; group++)

long form_bytes(const long *form) {
  long bytes = 0;
  EACH_GROUP (group, form)
    bytes += group->bytes * group->count;
  return bytes;
}

static char *copy_planes(const View *view, long position, long count, char *buffer, bool packs) {
  EACH_GROUP (group, view->form) {
    long bytes = count * group->bytes, step = group->bytes * view->pitch;
    char *plane = view->data + group->offset * view->pitch + position * group->bytes;
    for (long i = 0; i < group->count; i++, plane += step, buffer += bytes)
      memcpy(packs ? buffer : plane, packs ? plane : buffer, bytes);
    charge_strided_copy(bytes, group->count);
  }
  return buffer;
}

static char *copy_runs(const View *view, const Run *runs, long count, char *buffer, bool packs) {
  for (const Run *run = runs; count && run < runs + count; run++) {
    long position = __dpc_wrap(run->first + view->shift, view->size);
    long length = run->last - run->first, before_end = MIN(length, view->size - position);
    buffer = copy_planes(view, position, before_end, buffer, packs);
    if (before_end < length)
      buffer = copy_planes(view, 0, length - before_end, buffer, packs);
  }
  return buffer;
}

char *view_pack(const View *view, const Run *runs, long count, char *buffer) {
  return copy_runs(view, runs, count, buffer, true);
}

char *view_unpack(const View *view, const Run *runs, long count, char *buffer) {
  return copy_runs(view, runs, count, buffer, false);
}
