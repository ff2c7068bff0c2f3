// The table of objects, and the collection that frees them along with conses.
#include "tools/tuple/pes/objects.h"

#include "tools/tuple/pes/heap.h"

#include <stdlib.h>

enum { LEAST_ALLOWANCE = 8 << 20 };

Object **objects;
static long object_count, object_capacity, first_vacancy;

static struct {
  Marks marks;
  bool has_cells_left;
  long *to_scan, scan_count; // objects that were reached outside planes and cells
} collector;

static long vacant_number(void) {
  while (first_vacancy < object_count && objects[first_vacancy])
    first_vacancy++;
  if (first_vacancy == object_capacity) {
    Object **larger =
        (Object **)reallocarray((void *)objects, 2 * object_capacity + 1, sizeof *objects);
    if (!larger)
      fail(FAILURE_MEMORY, NIL, machine.bytes);
    objects = larger;
    object_capacity = 2 * object_capacity + 1;
  }
  if (first_vacancy == object_count)
    objects[object_count++] = NULL;
  return first_vacancy;
}

Value make_object(ObjectKind kind, int value_count, long extra) {
  static const Tag tags[] = {[OBJECT_PRIMITIVE] = TAG_FUNCTION,
                             [OBJECT_CLOSURE] = TAG_FUNCTION,
                             [OBJECT_CODE] = TAG_BOX,
                             [OBJECT_BOX] = TAG_BOX,
                             [OBJECT_VECTORS] = TAG_BOX};
  long number = vacant_number(),
       bytes = (long)(sizeof(Object) + value_count * sizeof(Value)) + extra;
  charge(bytes);
  Object *object = objects[number] = calloc(1, bytes);
  if (!object) {
    charge(-bytes);
    fail(FAILURE_MEMORY, NIL, machine.bytes);
  }
  *object = (Object){kind, .bytes = bytes, .value_count = value_count};
  return *push((Value){.word = number, .tag = tags[kind]});
}

static void free_object(long number) {
  Object *object = objects[number];
  for (int i = 0; i < object->value_count; i++)
    release(object->values[i]);
  if (object->kind == OBJECT_CODE)
    free(object->nodes);
  charge(-object->bytes);
  free(object);
  objects[number] = NULL;
}

static void mark_all(const uint8_t *tags, const int64_t *words, long count) {
  collector.has_cells_left |= !mark_data(&collector.marks, tags, words, count);
}

static void mark_value(Value value) {
  if (value.tag == TAG_MIXED) {
    mark_all(value.plane->tags, value.plane->words, machine.count);
  } else if (value.tag == TAG_CONS) {
    mark_all(&(uint8_t){TAG_CONS}, &value.word, 1);
  } else if (value.tag == TAG_SYMBOL || value.tag == TAG_FRONT) {
    collector.marks.front[value.word] = true;
  } else if (value.tag >= TAG_VECTOR && value.tag <= TAG_BOX) {
    long number = object_number(value.tag, value.word);
    if (!collector.marks.objects[number])
      collector.to_scan[collector.scan_count++] = number;
    collector.marks.objects[number] = true;
  }
}

void pes_hold(Datum datum) { mark_value(same(datum)); }

static void scan_object(Object *object) {
  object->is_scanned = true;
  for (int i = 0; i < object->value_count; i++)
    mark_value(object->values[i]);
  if (object->kind == OBJECT_VECTORS)
    mark_all(object->tags, object->words, object->word_count);
  for (long i = 0; object->kind == OBJECT_CODE && i < object->node_count; i++)
    if (object->nodes[i].op == OP_CONSTANT)
      pes_hold((Datum){(Tag)object->nodes[i].numbers[0], object->nodes[i].numbers[1]});
}

// Gives whether there were any.
static bool scan_objects(void) {
  bool found = false;
  for (long number = object_count; number--;) {
    if (collector.marks.objects[number] && !objects[number]->is_scanned)
      scan_object(objects[number]), found = true;
    while (collector.scan_count) {
      Object *next = objects[collector.to_scan[--collector.scan_count]];
      if (!next->is_scanned)
        scan_object(next), found = true;
    }
  }
  return found;
}

static void mark_everything(bool is_urgent) {
  machine.front->list_held(is_urgent);
  visit_globals(mark_value);
  for (const Value *value = machine.stack; value < machine.top; value++)
    mark_value(*value);
  do
    while (collector.has_cells_left)
      collector.has_cells_left = !mark_remaining(&collector.marks);
  while (scan_objects());
}

void collect(bool is_urgent) {
  long front_count = machine.front->object_count();
  long *room = calloc(1, (object_count + 1) * (sizeof(long) + 1) + front_count);
  if (!room)
    fail(FAILURE_MEMORY, NIL, machine.bytes);
  uint8_t *marks = (uint8_t *)(room + object_count);
  collector.marks = (Marks){marks + object_count, marks};
  collector.to_scan = room;
  mark_everything(is_urgent);
  sweep_cells();
  for (long number = 0; number < object_count; number++)
    if (marks[number])
      objects[number]->is_scanned = false;
    else if (objects[number])
      free_object(number);
  first_vacancy = 0;
  machine.front->keep_only(collector.marks.front);
  free(room);

  long spare = (machine.most_bytes - machine.bytes) / 2;
  machine.allowance = LEAST_ALLOWANCE + (machine.bytes < spare ? machine.bytes : spare);
}
