// Runs main on one thread and on a stack of the model's own. The system puts the stack, the
// arguments and the environment at a random offset in their pages, which would change the misses.
#include "runtime/model/model.h"

#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <ucontext.h>
#include <unistd.h>

enum { GUARD_BYTES = 1 << 20, LARGEST_LIMIT = 1 << 30 };

// Present if the program uses OpenMP.
extern void omp_set_max_active_levels(int levels) __attribute__((weak));
extern void omp_set_num_threads(int threads) __attribute__((weak));

// Present under AddressSanitizer, which must know of the new stack.
extern void __sanitizer_start_switch_fiber(void **saved, const void *stack, size_t bytes)
    __attribute__((weak));
extern void __sanitizer_finish_switch_fiber(void *saved, const void **old_stack, size_t *old_bytes)
    __attribute__((weak));

static struct {
  MainFunction *main;
  int argc;
  char **argv;
} program;

static size_t whole_frames(size_t bytes) { return roundup(bytes, FRAME_BYTES); }

// Each string starts a page, so that its place does not depend on the others.
static char **copy_strings(char *const *strings) {
  size_t count = 0, bytes = 0;
  for (; strings && strings[count]; count++)
    bytes += whole_frames(strlen(strings[count]) + 1);
  size_t list_bytes = whole_frames((count + 1) * sizeof *strings);
  char **copies = pagelane_reserve(list_bytes + bytes), *next = (char *)copies + list_bytes;
  for (size_t i = 0; i < count; i++) {
    size_t size = strlen(strings[i]) + 1;
    copies[i] = memcpy(next, strings[i], size);
    next += whole_frames(size);
  }
  return copies;
}

size_t pagelane_stack_limit(void) {
  struct rlimit limit = {.rlim_cur = LARGEST_LIMIT};
  getrlimit(RLIMIT_STACK, &limit);
  return whole_frames(MIN(limit.rlim_cur, (rlim_t)LARGEST_LIMIT));
}

// As a Fortran program does that passes an internal procedure as an argument.
static int runs_code_on_stack(struct dl_phdr_info *object, size_t size, void *unused) {
  (void)size, (void)unused;
  for (int i = 0; i < object->dlpi_phnum; i++)
    if (object->dlpi_phdr[i].p_type == PT_GNU_STACK && object->dlpi_phdr[i].p_flags & PF_X)
      return true;
  return false;
}

// Twice the usual limit, because instrumented functions have larger frames.
static stack_t make_stack(void) {
  size_t bytes = 2 * pagelane_stack_limit();
  char *guard = pagelane_reserve(GUARD_BYTES + bytes);
  mprotect(guard, GUARD_BYTES, PROT_NONE);
  if (dl_iterate_phdr(runs_code_on_stack, NULL))
    mprotect(guard + GUARD_BYTES, bytes, PROT_READ | PROT_WRITE | PROT_EXEC);
  return (stack_t){.ss_sp = guard + GUARD_BYTES, .ss_size = bytes};
}

// libomp notes its presence in a file, which a process that is killed leaves behind. Finding an
// old one under its own name, it would use the program's heap differently.
static void remove_openmp_registration(void) {
  char name[64];
  snprintf(name, sizeof name, "/__KMP_REGISTERED_LIB_%d_%d", (int)gettid(), (int)getuid());
  shm_unlink(name);
}

// OpenMP starts with an empty environment, as it would copy the real one to the program's heap.
void pagelane_keep_to_one_thread(void) {
  if (!omp_set_max_active_levels || !omp_set_num_threads)
    return;
  char **environment = environ;
  environ = copy_strings(NULL);
  remove_openmp_registration();
  omp_set_max_active_levels(0);
  omp_set_num_threads(1);
  environ = environment;
  remove_openmp_registration();
}

static void run_program(void) {
  if (__sanitizer_finish_switch_fiber)
    __sanitizer_finish_switch_fiber(NULL, NULL, NULL);
  exit(program.main(program.argc, program.argv, environ));
}

void __pagelane_model_main(MainFunction *main, int argc, char **argv) {
  program.main = main;
  program.argc = argc;
  program.argv = copy_strings(argv);
  environ = copy_strings(environ);
  static ucontext_t context;
  getcontext(&context);
  context.uc_stack = make_stack();
  makecontext(&context, run_program, 0);
  if (__sanitizer_start_switch_fiber)
    __sanitizer_start_switch_fiber(NULL, context.uc_stack.ss_sp, context.uc_stack.ss_size);
  setcontext(&context);
  pagelane_stop("pagelane", "the model cannot switch to its stack: %m");
}
