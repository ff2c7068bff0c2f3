// All drivers give what plain loops give, for random bands, caches and chips. Each array ends at a
// guard page, and no transfer may touch what does not exist or write what the band does not.
// RUN: clang-22 -O1 -fsanitize=address,undefined -fno-sanitize-recover=all -D_GNU_SOURCE \
// RUN:   -fopenmp -I%root %s %root/runtime/tiles/*.c %root/runtime/native/{fork,pages}.c -o %t
// RUN: env OMP_NUM_THREADS=3 OMP_WAIT_POLICY=passive %t | FileCheck %s
// CHECK: {{[1-9][0-9][0-9][0-9]+}} transfers, {{[1-9][0-9][0-9][0-9]+}} regular boxes
// CHECK: {{[1-9][0-9][0-9][0-9]+}} boxes on other threads, {{[1-9][0-9]+}} written buffers

#include "Inputs/random.h"

#include "Inputs/bands.h"
#include "Inputs/lazy-chip.h"
#include "runtime/tiles/drivers.h"

#include <omp.h>
#include <sys/mman.h>

enum { SEEDS = 1500, ARRAYS = 5, REGION = 1 << 18, GUARD = 1 << 16, ROWS = 512 };

typedef struct Array {
  char *region;
  char *lowest, *highest; // of the elements in use
  char *table[ROWS];
} Array;

static Array arrays[ARRAYS];
static bool is_written[REGION];
static _Atomic long regular_boxes, helped_boxes, written_buffers;

static void check_block(const char *memory, size_t bytes, bool is_store) {
  const Array *array = arrays;
  while ((uintptr_t)memory - (uintptr_t)array->region >= REGION)
    CHECK(++array < arrays + ARRAYS);
  CHECK(memory >= array->lowest && memory + bytes <= array->highest + sizeof(uint32_t));
  CHECK(!is_store || array == arrays);
  for (size_t i = 0; is_store && family != ANY_SUM && i < bytes; i += sizeof(uint32_t))
    CHECK(is_written[memory + i - array->region]);
}

static uint32_t *element(const Part *part, const View *view, const Word *x, Word down, Word right) {
  Word row = dot(part->subscripts[0].factors, x) + down;
  Word column = dot(part->subscripts[1].factors, x) + right;
  if (view)
    return (uint32_t *)((uintptr_t)view->origin + row * view->pitches[0] +
                        column * view->pitches[1]);
  Word start = values[part->base] + row * values[part->subscripts[0].pitch];
  return (uint32_t *)((part->tables ? *(Word *)start : start) +
                      column * values[part->subscripts[1].pitch]);
}

// Visits the tips of a cross as wide as the halo.
static uint32_t *tip(const Part *part, const View *view, const Word *x, int which) {
  Word reach = values[part->subscripts[which / 2].high] * (which % 2 ? 1 : -1);
  return element(part, view, x, which < 2 ? reach : 0, which < 2 ? 0 : reach);
}

static void run_point(const Word *x, const View *views, uint32_t viewed) {
  uint32_t sum = (uint32_t)(x[0] + 7 * x[1] + 31 * x[2]);
  uint32_t *result = element(band.parts, viewed & 1 ? views : NULL, x, 0, 0), *total = result;
  for (int i = family != STENCIL; i < band.part_count; i++) {
    const View *view = viewed >> i & 1 ? &views[i] : NULL;
    if (band.parts[i].is_scratch)
      total = element(&band.parts[i], view, x, 0, 0);
    for (int which = 0; which < 4 && !band.parts[i].is_scratch; which++)
      sum = sum * 5 + *tip(&band.parts[i], view, x, which);
  }
  *total = sum + (family == ANY_SUM ? *total : family == TRIANGLE && !x[2] ? 0 : *total * 3);
  if (x[2] == values[band.axes[2].last])
    *result = *total;
}

static void run_general(const void *captures, const Points *box, const View *views) {
  Word x[3];
  helped_boxes += omp_get_thread_num() > 0;
  EACH_POINT (x, box)
    if (all_hold(band.domains[0].bounds, x))
      run_point(x, views, captures ? band.viewed[KERNEL_GENERAL] : 0);
}

static void run_regular(const void *captures, const Points *box, const View *views) {
  Word x[3];
  CHECK(captures == &band && box->domains == 1);
  regular_boxes++;
  EACH_POINT (x, box)
    run_point(x, views, band.viewed[KERNEL_REGULAR]);
}

static void include(Array *array, char *address) {
  array->lowest = address < array->lowest ? address : array->lowest;
  array->highest = address > array->highest ? address : array->highest;
}

static void find_elements_in_use(Array *array, const Part *part) {
  Points space = whole_space();
  Word x[3];
  EACH_POINT (x, &space)
    for (int which = 0; which < 4 && all_hold(band.domains[0].bounds, x); which++)
      include(array, (char *)tip(part, NULL, x, which));
  // This family's result owns its whole box.
  if (family == ANY_SUM && part->is_written) {
    const Subscript *rows = &part->subscripts[0], *columns = &part->subscripts[1];
    const Word origin[3] = {0};
    include(array,
            (char *)element(part, NULL, origin, values[rows->first], values[columns->first]));
    include(array, (char *)element(part, NULL, origin, values[rows->last], values[columns->last]));
  }
}

// Gives the parts from `part` to `end` one array, whose first or last element lies beside a guard.
static void place(Part *part, Part *end) {
  Array *array = &arrays[part->array];
  const Subscript *rows = &part->subscripts[0], *columns = &part->subscripts[1];
  Word step = end - part > 1 || between(0, 3) ? 4 : 8;
  Word width = values[columns->last] - values[columns->first] + 1 + (end - part > 1);
  Word pitch = (width + between(0, 2)) * step;
  Slot base = slot(INTPTR_MAX / 4 + 1), pitches[] = {slot(pitch), slot(step)};
  bool has_table = part->tables;
  array->lowest = (char *)INTPTR_MAX;
  array->highest = NULL;
  for (Part *each = part; each < end; each++) {
    each->base = base;
    each->tables = 0;
    each->subscripts[0].pitch = pitches[0];
    each->subscripts[1].pitch = pitches[1];
    find_elements_in_use(array, each);
  }
  Word shift = between(0, 1) ? (Word)array->region - (Word)array->lowest
                             : (Word)array->region + REGION - 4 - (Word)array->highest;
  if (has_table) {
    shift = (Word)array->region - values[base] - values[rows->first] * pitch -
            values[columns->first] * step;
    for (Word row = values[rows->first]; row <= values[rows->last]; row++)
      array->table[ROWS / 2 + row] =
          (char *)(values[base] + shift + (values[rows->first] + values[rows->last] - row) * pitch);
    part->tables = 1;
    values[base] = (Word)&array->table[ROWS / 2];
    values[pitches[0]] = sizeof(char *);
    array->lowest = array->region;
    array->highest = array->region + REGION - 4;
    return;
  }
  values[base] += shift;
  array->lowest = (char *)((Word)array->lowest + shift);
  array->highest = (char *)((Word)array->highest + shift);
  for (Part *each = part; each < end; each++) {
    each->lowest = slot((Word)array->lowest);
    each->highest = slot((Word)array->highest);
  }
}

static void place_arrays(void) {
  int width = family == ELIMINATION ? 3 : 1;
  for (Part *part = band.parts; part < band.parts + band.part_count; part += width)
    place(part, part + width);
  Points space = whole_space();
  Word x[3];
  memset(is_written, 0, sizeof is_written);
  EACH_POINT (x, &space)
    if (all_hold(band.domains[0].bounds, x))
      is_written[(char *)element(band.parts, NULL, x, 0, 0) - arrays->region] = true;
}

static void choose_cache_views(void) {
  bool views_result = family != ELIMINATION && between(0, 1);
  band.viewed[KERNEL_GENERAL] = band.viewed[KERNEL_REGULAR] = views_result;
  band.parts[0].unit = 0;
  written_buffers += views_result;
  for (int i = 1; i < band.part_count; i++) {
    band.parts[i].unit = (int16_t)between(0, 1);
    band.viewed[KERNEL_GENERAL] |= (uint32_t)(band.parts[i].array != 0) << i;
    band.viewed[KERNEL_REGULAR] |= 1U << i;
  }
}

static void run_in_cache(const BandCall *call) {
  choose_cache_views();
  __pagelane_band_run_in_cache(call, 1L << between(7, 16));
}

static void run_on_threads(const BandCall *call) {
  choose_cache_views();
  band.axes[0].is_parallel = family == TRIANGLE && between(0, 1);
  // That family's dependences may lead backwards, which its sums forgive on one thread only.
  (family == ANY_SUM ? __pagelane_band_run_in_cache
                     : __pagelane_band_run_on_threads)(call, 1L << between(7, 14));
}

static void run_on_chip(const BandCall *call) {
  const Figures figures = {.onchip = {1 << 16, 4096}, .cache = {4096, 64, 4}, .memory = {100, 4}};
  band.viewed[KERNEL_GENERAL] = band.viewed[KERNEL_REGULAR] = (1U << band.part_count) - 1;
  for (int i = 0; i < band.part_count; i++)
    band.parts[i].unit = 1;
  size_t room = chip_room = between(0, 1L << between(8, 14));
  __pagelane_band_run_on_chip(call, &lazy_chip, &figures);
  CHECK(chip_room == room && !pending_count);
}

static void compare_drivers(void) {
  static char before[REGION], expected[REGION];
  const BandCall call = {&band, values, {run_general, run_regular}, &band};
  Points space = whole_space();
  memcpy(before, arrays->region, REGION);
  run_general(NULL, &space, NULL);
  memcpy(expected, arrays->region, REGION);
  for (int run = 0; run < 4; run++) {
    memcpy(arrays->region, before, REGION);
    (run > 1 ? run_on_chip : run ? run_on_threads : run_in_cache)(&call);
    CHECK(!memcmp(arrays->region, expected, REGION));
  }
}

int main(void) {
  for (Array *array = arrays; array < arrays + ARRAYS; array++) {
    char *pages = mmap(NULL, REGION + 2 * GUARD, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    array->region = pages + GUARD;
    CHECK(pages != MAP_FAILED && !mprotect(array->region, REGION, PROT_READ | PROT_WRITE));
    for (int i = 0; i < REGION; i++)
      array->region[i] = (char)between(0, 255);
  }
  for (seed = 0; seed < SEEDS; seed++) {
    random_state = seed * 0x9E3779B97F4A7C15U;
    if (!make_band())
      continue;
    place_arrays();
    compare_drivers();
  }
  printf("%ld transfers, %ld regular boxes\n", transfer_count, regular_boxes);
  printf("%ld boxes on other threads, %ld written buffers\n", helped_boxes, written_buffers);
}
