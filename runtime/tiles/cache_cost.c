#include "runtime/tiles/cache_cost.h"

#include "runtime/tiles/grid.h"
#include "runtime/tiles/memory.h"

enum {
  NEAR_BYTES = 16 << 10, // an array this small is as good as a copy
  LEAST_REUSE = 12,      // of each element, that pays for bringing rows closer together
  BOX_CYCLES = 300,
  ROW_CYCLES = 30,    // until the processor prefetches along a row
  FETCHED_BYTES = 16, // in a cycle, from beyond the cache
  PACKED_BYTES = 6,
};

double pagelane_job_points(const Job *job, const Word *sizes) {
  double points = 1;
  for (int axis = 0; axis < job->band->depth; axis++)
    points *= (double)word_min(sizes[axis], job->cores[axis]);
  return points;
}

static double reach(const Job *job, const Subscript *subscript, const Word *sizes) {
  return (double)subscript_reach(subscript, job->values, job->band->depth, sizes);
}

double pagelane_job_part_bytes(const Job *job, int index, const Word *sizes) {
  const Part *part = &job->band->parts[index];
  double bytes = part->element_bytes;
  for (int i = 0; i < part->rank; i++)
    bytes *= reach(job, &part->subscripts[i], sizes);
  return bytes;
}

static double part_cycles(const Job *job, int index, const Word *sizes) {
  const Part *part = &job->band->parts[index];
  if (part->is_scratch)
    return 0;
  double rows = 1 + part->is_written;
  for (int i = 0; i < part->rank - 1; i++)
    rows *= reach(job, &part->subscripts[i], sizes);
  double row_bytes = part->element_bytes * reach(job, &part->subscripts[part->rank - 1], sizes);
  return rows *
         (ROW_CYCLES + row_bytes / (job->buffered >> index & 1 ? PACKED_BYTES : FETCHED_BYTES));
}

double pagelane_job_point_cycles(const Job *job, const Word *sizes) {
  const Band *band = job->band;
  double box = BOX_CYCLES, point = band->point_cycles;
  for (int part = 0; part < band->part_count; part++)
    box += part_cycles(job, part, sizes);
  for (int axis = 0; axis < band->depth; axis++)
    point += band->axes[axis].start_cycles / (double)word_min(sizes[axis], job->cores[axis]);
  return point + box / pagelane_job_points(job, sizes);
}

static bool needs_buffer(const Job *job, int index) {
  const Part *part = &job->band->parts[index];
  const Word *values = job->values;
  const Subscript *rows = &part->subscripts[0];
  if (!part_is_own_view(values, part))
    return true;
  return part->rank > 1 && !part->is_written &&
         (values[rows->last] - values[rows->first]) * values[rows->pitch] > NEAR_BYTES &&
         pagelane_job_points(job, job->lengths) * part->element_bytes >=
             LEAST_REUSE * pagelane_job_part_bytes(job, index, job->lengths);
}

// A run of points is no longer than a dimension of an array that it moves along.
static Word core_length(const Job *job, int axis) {
  const Band *band = job->band;
  Word core = 1;
  for (const Part *part = band->parts; part < band->parts + band->part_count; part++)
    for (const Subscript *s = part->subscripts; s < part->subscripts + part->rank; s++)
      if (s->factors[axis] && form_axes(s->factors, band->depth) >> axis == 1)
        core = word_max(core, job->values[s->last] - job->values[s->first] + 1);
  return core > 1 ? word_min(core, job->lengths[axis]) : job->lengths[axis];
}

void pagelane_job_start(Job *job, const Band *band, const Word *values) {
  *job = (Job){band, .values = values};
  for (int axis = 0; axis < band->depth; axis++) {
    job->lengths[axis] = axis_length(&band->axes[axis], values);
    job->cores[axis] = band->axes[axis].is_skewed ? core_length(job, axis) : job->lengths[axis];
  }
  EACH_BIT (part, band->viewed[KERNEL_GENERAL] | band->viewed[KERNEL_REGULAR])
    job->buffered |= (uint32_t)needs_buffer(job, (int)part) << part;
}
