// Nests of a file that all reports share are matched by line. Where the file differs, as after an
// edit, they are matched by their order in their function, if that has equally many.
#include "tools/pagelane/report/comparison.h"

#include "support/map.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef VEC(Nest *) Nests;

typedef struct Matcher {
  Comparison *all;
  bool knows_sources; // an older report has only the names of files
  Map holders;        // a fingerprint -> a bit for each report that has such a file
  Map rows;           // by key
} Matcher;

static void survey(Matcher *m, int index) {
  const Report *report = &m->all->reports[index];
  VEC_EACH (nest, &report->nests)
    m->knows_sources &= nest->source && *nest->source->fingerprint;
  VEC_EACH (source, &report->sources) {
    uintptr_t bits = (uintptr_t)map_get_text(&m->holders, source->fingerprint) | 1U << index;
    map_put_text(m->all->arena, &m->holders, source->fingerprint, (void *)bits);
  }
}

// NULL if its line says nothing in the other reports.
static const char *key_by_line(const Matcher *m, const Nest *nest) {
  const char *file = m->knows_sources ? nest->source->fingerprint : basename(nest->file);
  if (m->knows_sources && (uintptr_t)map_get_text(&m->holders, file) != (1U << m->all->count) - 1)
    return NULL;
  return arena_format(m->all->arena, "%s:%d %s", file, nest->line,
                      nest->line ? "" : nest->function);
}

static void join(Matcher *m, int index, Nest *nest, const char *key) {
  Arena *arena = m->all->arena;
  Row *row = map_get_text(&m->rows, key);
  if (!row || row->nests[index]) {
    row = ARENA_NEW(arena, Row);
    *row = (Row){.number = m->all->rows.count, .first = nest};
    map_put_text(arena, &m->rows, key, row);
    VEC_PUSH(arena, &m->all->rows, row);
  }
  row->nests[index] = nest;
  row->seconds = fmax(row->seconds, nest->costs.of[SECONDS]);
  nest->row = row;
}

static int by_function_and_line(const void *left, const void *right) {
  const Nest *a = *(Nest *const *)left, *b = *(Nest *const *)right;
  int order = strcmp(a->function, b->function);
  return order ? order : a->line - b->line;
}

static void join_by_order(Matcher *m, int index, Nests *nests) {
  if (nests->count)
    qsort((void *)nests->items, nests->count, sizeof *nests->items, by_function_and_line);
  for (int first = 0, end = 0; first < nests->count; first = end) {
    const char *function = nests->items[first]->function;
    while (end < nests->count && !strcmp(nests->items[end]->function, function))
      end++;
    for (int i = first; i < end; i++)
      join(m, index, nests->items[i],
           arena_format(m->all->arena, "%d of %d in %s", i - first, end - first, function));
  }
}

static void match_report(Matcher *m, int index) {
  Nests moved = {0};
  VEC_EACH (nest, &m->all->reports[index].nests) {
    const char *key = key_by_line(m, nest);
    if (key)
      join(m, index, nest, key);
    else
      VEC_PUSH(m->all->arena, &moved, nest);
  }
  join_by_order(m, index, &moved);
}

static int costliest_first(const void *left, const void *right) {
  const Row *a = *(Row *const *)left, *b = *(Row *const *)right;
  return a->seconds == b->seconds ? a->number - b->number : a->seconds < b->seconds ? 1 : -1;
}

// The vector unit's own figures do not change a scalar run.
static bool same_scalar_machine(const Report *a, const Report *b) {
  VEC_EACH (figure, &a->figures)
    if (strncmp(figure->key, "vector.", strlen("vector.")) != 0 &&
        figure->value != report_figure(b, figure->key))
      return false;
  return costs_nodes(&a->costs) == costs_nodes(&b->costs) &&
         (a->figures.count || !strcmp(a->machine, b->machine));
}

// Two programs that only share a header have its nests in common too, but not their costliest.
static bool same_program(const Comparison *all, int scalar, int vector) {
  const Nest *costliest = NULL;
  VEC_EACH (nest, &all->reports[scalar].nests)
    if (!costliest || nest->costs.of[CYCLES] > costliest->costs.of[CYCLES])
      costliest = nest;
  if (!costliest || costliest->row->nests[vector])
    return true;
  VEC_EACH (source, &all->reports[vector].sources)
    if (costliest->source && !strcmp(source->fingerprint, costliest->source->fingerprint))
      return true;
  return false;
}

static int find_scalar_twin(const Comparison *all, int index) {
  const Report *vector = &all->reports[index];
  for (int i = 0; i < all->count && vector->costs.of[VECTOR_CYCLES] > 0; i++)
    if (all->reports[i].costs.of[VECTOR_CYCLES] == 0 &&
        same_scalar_machine(&all->reports[i], vector) && same_program(all, i, index))
      return i;
  return -1;
}

void comparison_match(Comparison *all) {
  Matcher m = {all, .knows_sources = true};
  for (int i = 0; i < all->count; i++)
    survey(&m, i);
  for (int i = 0; i < all->count; i++)
    match_report(&m, i);
  if (all->rows.count)
    qsort((void *)all->rows.items, all->rows.count, sizeof *all->rows.items, costliest_first);
  for (int i = 0; i < all->rows.count; i++)
    all->rows.items[i]->number = i + 1;
  for (int i = 0; i < all->count; i++)
    all->scalar_twins[i] = find_scalar_twin(all, i);
}

const Costs *comparison_costs(const Comparison *all, const Row *row, int index) {
  if (!row)
    return &all->reports[index].costs;
  return row->nests[index] ? &row->nests[index]->costs : NULL;
}

bool comparison_measure(const Comparison *all, const Row *row, int index, Gains *gains) {
  int twin = all->scalar_twins[index];
  const Costs *scalar = twin < 0 ? NULL : comparison_costs(all, row, twin);
  const Costs *vector = comparison_costs(all, row, index);
  if (!scalar || !vector || vector->of[VECTOR_CYCLES] == 0 || vector->of[CYCLES] == 0)
    return false;
  *gains = hockney_gains(scalar->of[CYCLES], vector->of[CYCLES],
                         fmin(vector->of[VECTOR_CYCLES], vector->of[CYCLES]));
  return true;
}

bool comparison_uses_nodes(const Comparison *all) {
  for (int i = 0; i < all->count; i++)
    if (costs_nodes(&all->reports[i].costs) > 1)
      return true;
  return false;
}

bool comparison_uses_vectors(const Comparison *all) {
  for (int i = 0; i < all->count; i++)
    if (all->reports[i].costs.of[VECTOR_CYCLES] > 0)
      return true;
  return false;
}
