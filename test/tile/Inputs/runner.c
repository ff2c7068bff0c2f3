// Runs each generated nest on several sizes and layouts, and compares every bit with its probe's.
//
// The probe runs first, and shows which elements the nest reads and writes. The arrays then move so
// that one of those lies at the edge of a page. Pages beyond them are taken away, and pages with no
// written element become read-only.
// Usage: runner [NEST]
#include "nests.h"

#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PAGE = 4096, REGION = 16 << 20, CASES = 12, MAX_ITERATIONS = 1 << 20, MAX_ROWS = 4096 };
enum {
  SPACING = 1 << (sizeof(long) == 8 ? 29 : 28)
}; // a stray subscript must not reach another array
enum { UNTOUCHED, READ, WRITTEN };
typedef enum RowOrder { ROWS_RISE, ROWS_FALL, ROWS_PAIR } RowOrder;

// The memory of one array, or of two that overlap. Offsets are in bytes.
typedef struct Region {
  char *probed, *guarded;
  unsigned char *states;
  long first, end, first_written, end_written;
  long shift; // from an offset in `probed` to the same element's in `guarded`
} Region;

typedef struct Tally {
  int cases, compared, staged, nests_staged;
  bool ran_staged; // in the last case
} Tally;

static Region regions[MAX_ARRAYS];
static const Nest *probe;
static Tally *tally; // shared with the children
static jmp_buf out_of_range;
static long iterations;

#ifdef UNIT
uint64_t __real___pagelane_model_issue(uint64_t low, uint64_t high, uint64_t value,
                                       const char *where);
uint64_t __wrap___pagelane_model_issue(uint64_t low, uint64_t high, uint64_t value,
                                       const char *where) {
  tally->ran_staged = true;
  return __real___pagelane_model_issue(low, high, value, where);
}
#endif

bool __real___pagelane_extents_are_apart(const void *extents, intptr_t count);
// This is the last test before a nest's staged form runs.
bool __wrap___pagelane_extents_are_apart(const void *extents, intptr_t count) {
  bool are_apart = __real___pagelane_extents_are_apart(extents, count);
  tally->ran_staged |= are_apart;
  return are_apart;
}

static long below(long limit) { return random() % limit; }

static void *reserve(size_t bytes, int sharing) {
  return mmap(NULL, bytes, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

static void initialize(char *element, int array, long offset) {
  const Layout *layout = &probe->layouts[array];
  uint64_t bits = (uint64_t)(offset * 8 + array + 1) * 0x9E3779B97F4A7C15U;
  bits = (bits ^ bits >> 31) * 0xD6E8FEB86659FD93U >> 11;
  double real = (double)bits / 0x1p52 - 1;
  if (!layout->is_real)
    memcpy(element, &bits, layout->element_bytes);
  else if (layout->element_bytes == sizeof(float))
    *(float *)element = (float)real;
  else
    *(double *)element = real;
}

bool probe_iteration(void) {
  if (++iterations > MAX_ITERATIONS)
    longjmp(out_of_range, 1);
  return true;
}

long probe_row(long row) {
  if (row < 0 || row >= MAX_ROWS)
    longjmp(out_of_range, 1);
  return row;
}

void *probe_access(const void *address, bool is_write) {
  for (int array = 0; array < MAX_ARRAYS; array++) {
    Region *region = &regions[array];
    long offset = (long)((uintptr_t)address - (uintptr_t)region->probed);
    if (offset < 2 * PAGE || offset > REGION - 4 * PAGE)
      continue;
    long end = offset + probe->layouts[array].element_bytes;
    if (region->states[offset] == UNTOUCHED)
      initialize(region->probed + offset, array, offset);
    region->states[offset] = MAX(region->states[offset], is_write ? WRITTEN : READ);
    region->first = MIN(region->first, offset);
    region->end = MAX(region->end, end);
    region->first_written = is_write ? MIN(region->first_written, offset) : region->first_written;
    region->end_written = is_write ? MAX(region->end_written, end) : region->end_written;
    return region->probed + offset;
  }
  longjmp(out_of_range, 1);
}

static bool has_state(const Region *region, long offset, long bytes, int state) {
  return offset + bytes <= REGION && memchr(region->states + offset, state, bytes);
}

static void guard(int array) {
  Region *region = &regions[array];
  mprotect(region->guarded, REGION, PROT_NONE);
  if (region->first > region->end)
    return;
  int size = probe->layouts[array].element_bytes;
  long edges[] = {region->first,       region->end,
                  region->end,         region->first_written,
                  region->end_written, region->first + below(probe->size) * size};
  region->shift = -edges[below(sizeof edges / sizeof *edges)] & (PAGE - 1);
  for (long page = (region->first + region->shift) & -PAGE; page < region->end + region->shift;
       page += PAGE) {
    mprotect(region->guarded + page, PAGE, PROT_READ | PROT_WRITE);
    for (long at = page; at < page + PAGE; at += size)
      initialize(region->guarded + at, array, at - region->shift);
    if (!has_state(region, page - region->shift, PAGE, WRITTEN))
      mprotect(region->guarded + page, PAGE, PROT_READ);
  }
}

// The bits of a NaN depend on the order of operands, which any compiler may change.
static bool are_same(const void *left, const void *right, const Layout *layout) {
  if (!memcmp(left, right, layout->element_bytes))
    return true;
  if (layout->element_bytes == sizeof(float))
    return layout->is_real && isnan(*(const float *)left) && isnan(*(const float *)right);
  return layout->is_real && isnan(*(const double *)left) && isnan(*(const double *)right);
}

static void compare(int array) {
  const Region *region = &regions[array];
  const Layout *layout = &probe->layouts[array];
  long end = region->first > region->end ? 0 : roundup(region->end + region->shift, PAGE);
  for (long at = (region->first + region->shift) & -PAGE; at < end; at += layout->element_bytes) {
    long offset = at - region->shift;
    if (region->states[offset] == UNTOUCHED)
      initialize(region->probed + offset, array, offset);
    if (!are_same(region->probed + offset, region->guarded + at, layout)) {
      printf("element %ld of array %c differs\n", (offset - REGION / 16) / layout->element_bytes,
             'a' + array);
      exit(1);
    }
  }
}

// Where an array lies in a case.
typedef struct Place {
  int region;
  long offset;
  int height, width;
  RowOrder order;
} Place;

static bool may_overlap(const Layout *left, const Layout *right) {
  return left->element_bytes == right->element_bytes && left->is_real == right->is_real &&
         !left->has_records && !right->has_records;
}

static Place choose_place(int array, int size, const Place *earlier) {
  const Layout *layout = &probe->layouts[array];
  int extent = layout->scale * size + MARGIN;
  Place place = {array, REGION / 16, extent, extent + (int)below(3),
                 below(2) ? ROWS_RISE : ROWS_FALL};
  // A row of two pages can have one of them read-only.
  if (layout->rank == 2 && !below(4))
    place.width = MAX(extent, 2 * PAGE / layout->element_bytes);
  else if (!below(40))
    place.width = (int)below(size + 1) + 1;
  place.order = below(20) ? place.order : ROWS_PAIR;
  int other = (int)below(array + 1);
  if (other != array && !below(6) && may_overlap(layout, &probe->layouts[other])) {
    long distances[] = {0, 1, -1, size, below(size * size + 1)};
    place.region = earlier[other].region;
    place.offset += distances[below(sizeof distances / sizeof *distances)] * layout->element_bytes;
  }
  return place;
}

static Operand operand_at(int array, const Place *place, bool is_probe) {
  static char *tables[MAX_ARRAYS][MAX_ROWS];
  const Region *region = &regions[place->region];
  char *start = is_probe ? region->probed : region->guarded + region->shift;
  long row_bytes = (long)place->width * probe->layouts[array].element_bytes;
  for (int row = 0; probe->layouts[array].rank == 2 && row < MIN(place->height, MAX_ROWS); row++) {
    long orders[] = {
        [ROWS_RISE] = row, [ROWS_FALL] = place->height - 1 - row, [ROWS_PAIR] = row / 2};
    tables[array][row] = start + place->offset + orders[place->order] * row_bytes;
  }
  return (Operand){start + place->offset, tables[array], place->height, place->width};
}

static void call(const Nest *nest, Arguments *arguments, const Place *places) {
  Operand *operands[] = {&arguments->a, &arguments->b, &arguments->c,
                         &arguments->d, &arguments->e, &arguments->f};
  for (int array = 0; array < MAX_ARRAYS && probe->layouts[array].rank; array++)
    *operands[array] = operand_at(array, &places[array], nest == probe);
  nest->run(arguments);
}

static void clear(Region *region) {
  if (region->first < region->end)
    memset(region->states + region->first, UNTOUCHED, region->end - region->first);
  region->first = region->first_written = REGION;
  region->end = region->end_written = 0;
}

static int choose_size(int most) {
  return (int)(below(8) ? most - below(most / 2 + 1) : below(5) - 1);
}

static void run_case(const Nest *nest, Arguments *expected) {
  Arguments actual = *expected;
  Place places[MAX_ARRAYS];
  int count = 0;
  for (; count < MAX_ARRAYS && probe->layouts[count].rank; count++) {
    places[count] = choose_place(count, probe->size, places);
    clear(&regions[count]);
  }
  iterations = 0;
  call(probe, expected, places);
  for (int array = 0; array < count; array++)
    guard(array);
  call(nest, &actual, places);
  for (int array = 0; array < count; array++)
    compare(array);
  for (int i = 0; i < MAX_RESULTS; i++)
    if (!are_same(&expected->results[i], &actual.results[i],
                  &(Layout){sizeof(double), .is_real = true})) {
      printf("result %d is %a, not %a\n", i, actual.results[i], expected->results[i]);
      exit(1);
    }
}

static void run_nest(int number, Arguments *arguments) {
  static int left = CASES;
  int staged_before = tally->staged;
  probe = &probes[number];
  srandom(number + 1);
  alarm(60);
  // A case whose counters wrap, so that it runs away, is dropped.
  (void)setjmp(out_of_range);
  while (left--) {
    int n = choose_size(probe->size);
    *arguments = (Arguments){n, below(3) ? choose_size(probe->size) : n,
                             below(3) ? choose_size(probe->size) : n, (int)below(2)};
    tally->cases++;
    tally->ran_staged = false;
    run_case(&nests[number], arguments);
    tally->compared++;
    tally->staged += tally->ran_staged;
  }
  tally->nests_staged += tally->staged > staged_before;
}

int main(int count, char **words) {
  tally = reserve(sizeof *tally, MAP_SHARED);
  Arguments *arguments = reserve(sizeof *arguments, MAP_SHARED);
  for (Region *region = regions; region < regions + MAX_ARRAYS; region++)
    *region = (Region){reserve(SPACING, MAP_PRIVATE), reserve(REGION, MAP_PRIVATE),
                       reserve(REGION, MAP_PRIVATE)};
  setvbuf(stdout, NULL, _IONBF, 0);
  int failures = 0, number = 0;
  for (int status; nests[number].run; number++) {
    if (count > 1 && number != strtol(words[1], NULL, 10))
      continue;
    if (!fork()) {
      run_nest(number, arguments);
      _exit(0);
    }
    wait(&status);
    if (status)
      printf("nest%d fails with status %#x for n = %d, m = %d, p = %ld, %s\n", number, status,
             arguments->n, arguments->m, arguments->p, tally->ran_staged ? "staged" : "as written");
    failures += status != 0;
  }
  printf("%d of %d nests ran staged, in %d of %d cases; %d more were dropped\n",
         tally->nests_staged, number, tally->staged, tally->compared,
         tally->cases - tally->compared);
  return failures != 0;
}
