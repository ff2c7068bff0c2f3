// What pagelane-lower makes a modelled program call. `where` is the user's "file:line".
#ifndef PAGELANE_RUNTIME_MODEL_CALLS_H
#define PAGELANE_RUNTIME_MODEL_CALLS_H

#include "config/machine.h"

// Every list of pointers below ends with NULL.
typedef struct Remark {
  int64_t line;
  const char *kind, *pass, *name, *text;
} Remark;

// A source file, as one run of the compiler saw it.
typedef struct Source {
  const char *file, *fingerprint; // see support/source.h
  const Remark *const *remarks;
  char path[];
} Source;

typedef struct Span {
  const Source *source;
  int64_t first, last; // lines
} Span;

// A loop nest. The compiler fills in all but `record`.
typedef struct Nest {
  const Span *start;
  const char *function;
  const char *const *arrays;
  const Span *const *spans; // of the source's nests whose code it holds, inlined ones too
  struct NestRecord *record;
} Nest;

// The user's names for the buffers and the loops of one call of the runtime.
typedef struct Labels {
  const char *where;
  const char *const *names;
} Labels;

typedef int MainFunction(int argc, char **argv, char **envp);

// Instrumented code adds to these directly.
extern int64_t __pagelane_model_operations, __pagelane_model_flops;

// The nest that is running, or NULL.
extern Nest *__pagelane_model_nest;

// Those of the call that is under way, or NULL.
extern const Labels *__pagelane_model_labels;

// The clock, once the vector unit has finished what it was given.
int64_t __pagelane_model_cycles(void);

// Each file announces its machine before any constructor runs.
void __pagelane_model_register(const Machine *machine, const char *file);
// The same machine as the text of a machine file.
void __pagelane_model_describe(const char *machine_file);
_Noreturn void __pagelane_model_main(MainFunction *main, int argc, char **argv);
void __pagelane_model_enter(Nest *nest);
_Noreturn void __pagelane_model_thread(const char *where);

// `operations` have run since they were last counted, this access included. A masked lane is an
// access of no bytes at NULL.
void __pagelane_model_read(const void *address, size_t size, int64_t operations, const char *where);
void __pagelane_model_write(void *address, size_t size, int64_t operations, const char *where);

// These count the accesses of memcpy and memset, and move no data.
void __pagelane_model_copy(void *to, const void *from, size_t size, const char *where);
void __pagelane_model_fill(void *to, size_t size, const char *where);

// The page intrinsics.
void *__pagelane_model_alloc(size_t bytes, const char *where);
void *__pagelane_model_try_alloc(size_t bytes, const char *where);
size_t __pagelane_model_room(const char *where);
size_t __pagelane_model_holds(const void *address, const char *where);
void __pagelane_model_free(void *onchip, const char *where);
void __pagelane_model_load(void *onchip, const void *memory, size_t size, size_t block,
                           size_t stride, const char *where);
void __pagelane_model_store(void *memory, const void *onchip, size_t size, size_t block,
                            size_t stride, const char *where);
void __pagelane_model_wait(const void *onchip, const char *where);

// The functions of <scm.h>, which forgive less.
void *__pagelane_model_scm_alloc(size_t bytes, const char *where);
void __pagelane_model_scm_free(void *onchip, const char *where);
void __pagelane_model_scm_load(void *onchip, const void *memory, size_t size, size_t block,
                               size_t stride, const char *where);
void __pagelane_model_scm_store(void *memory, const void *onchip, size_t size, size_t block,
                                size_t stride, const char *where);

#endif
