/* On-chip memory by hand: the level below the scm directives. All sizes are in bytes. */
#ifndef PAGELANE_SCM_H
#define PAGELANE_SCM_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The compiler knows these functions by reserved names, so it never mistakes a program's own.
   Two calls are never merged, so that each keeps its line for the model's errors. */
#define SCM_BUILTIN_(name) __asm__("__pagelane_scm_" name) __attribute__((__nothrow__, __nomerge__))

/* Reserves on-chip memory. A buffer of a page or more starts on a page, and a smaller one lies
   inside one page. Asking for more than is free stops the program. */
void *scm_alloc(size_t bytes) SCM_BUILTIN_("alloc");

/* Frees a buffer, in any order. NULL is ignored. */
void scm_free(void *onchip) SCM_BUILTIN_("free");

/* Start a transfer of `size` bytes, which are packed on chip and stay inside one on-chip page. In
   main memory they lie in blocks of `block` bytes, with a gap of `stride` bytes after each. */
void scm_page_load(void *onchip, const void *memory, size_t size, size_t block, size_t stride)
    SCM_BUILTIN_("load");
void scm_page_store(void *memory, const void *onchip, size_t size, size_t block, size_t stride)
    SCM_BUILTIN_("store");

/* Waits for every transfer of the buffer that holds `onchip`. */
void scm_wait(const void *onchip) SCM_BUILTIN_("wait");

#undef SCM_BUILTIN_

#ifdef __cplusplus
}
#endif

#endif
