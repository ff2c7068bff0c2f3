// The threads of a block, on libomp.
#include "pagelane/dpc_runtime.h"
#include "runtime/native/fork.h"

#include <omp.h>
#include <stddef.h>

int __dpc_available_threads(long size) {
  long chunks = (size + __dpc_least_chunk - 1) / __dpc_least_chunk;
  return (int)__dpc_lesser(omp_get_max_threads(), chunks);
}

// Present under ThreadSanitizer, which does not see libomp's own waiting.
extern void __tsan_release(void *point) __attribute__((weak));
extern void __tsan_acquire(void *point) __attribute__((weak));

// A thread may reach the next barrier before another has left this one, so two points take turns.
typedef struct Meeting {
  void (*body)(void *);
  void *context;
  char start, barriers[2], end;
} Meeting;
static _Thread_local Meeting *meeting;
static _Thread_local unsigned barriers_passed;

static void run_watched(void *context) {
  Meeting *outer = meeting;
  unsigned outer_barriers = barriers_passed;
  meeting = context, barriers_passed = 0;
  __tsan_acquire(&meeting->start);
  meeting->body(meeting->context);
  __tsan_release(&meeting->end);
  meeting = outer, barriers_passed = outer_barriers;
}

static void fork_watched(void (*body)(void *), void *context, int threads) {
  Meeting watched = {.body = body, .context = context};
  __tsan_release(&watched.start);
  pagelane_fork(run_watched, &watched, threads);
  __tsan_acquire(&watched.end);
}

void __dpc_fork(void (*body)(void *), void *context, int threads) {
  if (threads == 1)
    body(context);
  else if (__tsan_release)
    fork_watched(body, context, threads);
  else
    pagelane_fork(body, context, threads);
}

void __dpc_join(__dpc_team *team, long size, long chunk, int turns) {
  int thread = omp_get_thread_num(), threads = omp_get_num_threads();
  if (turns) {
    long piece = chunk;
    while (2 * piece <= size / threads / turns)
      piece *= 2;
    *team =
        (__dpc_team){thread, threads, thread * piece, size, piece, piece * (threads - 1), chunk};
    return;
  }
  long chunks = (size + chunk - 1) / chunk;
  long first = chunks * thread / threads * chunk;
  long last = __dpc_lesser(chunks * (thread + 1) / threads * chunk, size);
  *team = (__dpc_team){thread, threads, first, last, size, 0, chunk};
}

void __dpc_wait_for_team(void) {
  char *point = __tsan_release && meeting ? &meeting->barriers[barriers_passed++ % 2] : NULL;
  if (point)
    __tsan_release(point);
#pragma omp barrier
  if (point)
    __tsan_acquire(point);
}

char *__dpc_borrow_team_frame(const __dpc_team *team, __dpc_domain *domain, long bytes) {
  if (team->threads == 1)
    return __dpc_borrow_frame(domain, bytes);
  char *frame;
#pragma omp single copyprivate(frame)
  frame = __dpc_borrow_frame(domain, bytes);
  if (__tsan_release)
    __dpc_wait_for_team();
  return frame;
}

char *__dpc_resize_room(const __dpc_team *team, __dpc_domain *domain, char *room, long bytes) {
  __dpc_barrier(team);
  if (room && team->thread == 0)
    __dpc_return_frame(domain, room);
  if (bytes <= 0)
    return NULL;
  if (__builtin_mul_overflow(bytes, domain->extent[0] * domain->extent[1] * domain->extent[2],
                             &bytes))
    __dpc_out_of_memory();
  return __dpc_borrow_team_frame(team, domain, bytes);
}
