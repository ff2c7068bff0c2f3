#include "runtime/tiles/strips.h"

enum {
  PIECES = 8,            // for each thread, along an axis
  HANDOVER_CYCLES = 400, // of a box, even an empty one
};
static const double least_gain = 1.2;

static bool separates(const Job *job, const Part *part, int axis) {
  for (const Subscript *s = part->subscripts; s < part->subscripts + part->rank; s++)
    if (form_axes(s->factors, job->band->depth) == 1U << axis &&
        job->values[s->low] == job->values[s->high])
      return true;
  return false;
}

// What is written in a thread's buffer must concern no other thread.
static bool may_cut(const Job *job, int axis) {
  EACH_BIT (index, job->buffered)
    if (job->band->parts[index].is_written && !separates(job, &job->band->parts[index], axis))
      return false;
  return true;
}

static Word piece_size(const Job *job, int axis, Word length, Word pieces) {
  return round_up(divide_up(length, pieces), job->band->axes[axis].grain);
}

// Whether a domain's bounds tie the axis to another, so that its strips differ in work.
static bool is_uneven(const Band *band, int axis) {
  for (const Domain *domain = band->domains; domain < band->domains + band->domain_count; domain++)
    EACH_CONSTRAINT (bound, band, domain->bounds)
      if (bound->factors[axis] && form_axes(bound->factors, band->depth) != 1U << axis)
        return true;
  return false;
}

static Strips independent_strips(const Job *job, int axis, Word threads) {
  Word fraction = threads * (is_uneven(job->band, axis) ? 4 : 2), length = job->lengths[axis];
  return (Strips){axis, -1, piece_size(job, axis, length, fraction), .fraction = fraction,
                  .grain = piece_size(job, axis, length, 2 * threads * PIECES)};
}

// A skewed strip starts later than the one before, by as much as it is wide.
static Strips staged_strips(const Job *job, int axis, int stage_axis, Word threads) {
  Word length = job->cores[axis], stage_length = job->cores[stage_axis];
  if (job->band->axes[stage_axis].is_skewed)
    length = word_min(length, stage_length);
  if (job->band->axes[axis].is_skewed)
    stage_length = word_min(stage_length, job->cores[axis]);
  // Each box packs for itself, so boxes are small only where a slant leaves few side by side.
  bool is_skewed = job->band->axes[axis].is_skewed || job->band->axes[stage_axis].is_skewed;
  Word pieces = threads * (is_skewed ? PIECES : PIECES / 2);
  Word size = piece_size(job, axis, length, pieces);
  Word stage_size = piece_size(job, stage_axis, stage_length, pieces);
  return (Strips){axis,
                  stage_axis,
                  size,
                  stage_size,
                  divide_up(job->lengths[axis], size),
                  .stages = divide_up(job->lengths[stage_axis], stage_size)};
}

static void narrow_job(Job *job, const Strips *strips) {
  job->lengths[strips->axis] = word_min(job->lengths[strips->axis], strips->size);
  if (strips->stage_axis >= 0)
    job->lengths[strips->stage_axis] =
        word_min(job->lengths[strips->stage_axis], strips->stage_size);
}

// The cycles until all threads have finished.
static double duration(const Job *job, const Strips *strips, Word threads) {
  Job box = *job;
  narrow_job(&box, strips);
  double work =
      pagelane_job_points(job, job->lengths) * pagelane_job_point_cycles(job, box.lengths);
  if (strips->stage_axis < 0)
    return work / (double)word_min(threads, divide_up(job->lengths[strips->axis], strips->grain));
  double boxes = (double)strips->count * (double)strips->stages;
  double busy = (double)word_min(threads, word_min(strips->count, strips->stages));
  return (work + boxes * HANDOVER_CYCLES) * (1 / busy + busy / boxes);
}

bool pagelane_plan_strips(Strips *strips, Job *job, Word threads) {
  double alone = pagelane_job_points(job, job->lengths) *
                 pagelane_job_point_cycles(job, job->lengths) / least_gain;
  double best = alone;
  for (int axis = 0; axis < job->band->depth; axis++)
    for (int other = 0; other < job->band->depth && may_cut(job, axis); other++) {
      const Axis *axes = job->band->axes;
      bool has_stages = other != axis;
      if (has_stages ? axes[axis].is_parallel || axes[other].is_parallel || !may_cut(job, other)
                     : !axes[axis].is_parallel)
        continue;
      Strips draft = has_stages ? staged_strips(job, axis, other, threads)
                                : independent_strips(job, axis, threads);
      double cycles = duration(job, &draft, threads);
      if (cycles < best) {
        best = cycles;
        *strips = draft;
      }
    }
  if (best < alone)
    narrow_job(job, strips);
  return best < alone;
}

Word pagelane_strip_size(const Strips *strips, Word left) {
  return word_min(strips->size, round_up(divide_up(left, strips->fraction), strips->grain));
}
