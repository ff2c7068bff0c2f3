// The memory of domains: members, their spare copies, and the frames of blocks.
#include "runtime/dpc/domain.h"

#include "runtime/native/pages.h"

#include <errno.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { PAGE = 4096, HUGE_PAGE = 2 << 20, LINE = 64 };

// Stands one line before the memory that it describes.
typedef struct __dpc_frame {
  void *mapping;
  size_t mapped_bytes;
  long bytes;
  struct __dpc_frame *next;
} Header;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static Header *header_of(char *memory) { return (Header *)(memory - LINE); }

static long size_of(const __dpc_domain *domain) {
  return domain->extent[0] * domain->extent[1] * domain->extent[2];
}

// Most of a spread domain's addresses stay untouched, but the node's share must fit.
static char *map(const __dpc_domain *domain, size_t bytes) {
  enum { FLAGS = MAP_PRIVATE | MAP_ANONYMOUS };
  size_t counted = domain->nodes > 1 ? bytes / domain->nodes + 1 : bytes;
  char *mapping = mmap(NULL, counted, PROT_READ | PROT_WRITE, FLAGS, -1, 0);
  if (mapping == MAP_FAILED || counted == bytes)
    return mapping;
  munmap(mapping, counted);
  mapping = mmap(NULL, bytes, PROT_READ | PROT_WRITE, FLAGS | MAP_NORESERVE, -1, 0);
  if (mapping != MAP_FAILED)
    madvise(mapping, bytes, MADV_NOHUGEPAGE);
  return mapping;
}

// A huge page that would stay mostly empty is not worth its memory. Of a spread domain, only the
// share of a member with one plane is known to be filled.
static void ask_for_huge_pages(const __dpc_domain *domain, char *start, size_t lead, long bytes) {
  size_t first = lead, last = lead + bytes;
  if (domain->nodes > 1) {
    long each = bytes / __dpc_pitch(size_of(domain));
    first = lead + domain->first * each;
    last = each <= (long)sizeof(double) ? lead + domain->last * each : first;
  }
  first = (first + HUGE_PAGE / 2) & -(size_t)HUGE_PAGE;
  last = (last + HUGE_PAGE / 2) & -(size_t)HUGE_PAGE;
  if (first < last)
    madvise(start + first, last - first, MADV_HUGEPAGE);
}

// Zeroed and aligned to a line. Each `colour` starts elsewhere in a page, so that planes that are
// walked together do not compete for cache sets.
static char *allocate(const __dpc_domain *domain, long bytes, long colour) {
  size_t lead = LINE + (size_t)colour * 9 * LINE % (PAGE - LINE);
  size_t alignment = bytes >= HUGE_PAGE / 2 ? HUGE_PAGE : PAGE;
  size_t used = (lead + (size_t)bytes + LINE + alignment - 1) & ~(alignment - 1);
  size_t mapped = used + alignment - PAGE;
  char *mapping = map(domain, mapped);
  if (mapping == MAP_FAILED)
    return NULL;
  char *start = mapping + (-(uintptr_t)mapping & (alignment - 1));
  if (alignment == HUGE_PAGE)
    ask_for_huge_pages(domain, start, lead, bytes);
  // A masked load at the end is slow if its idle lanes reach into a page that is not there yet.
  start[lead + (size_t)bytes + LINE - 1] = 0;
  *header_of(start + lead) = (Header){mapping, mapped, bytes, NULL};
  return start + lead;
}

static void release(Header *header) { munmap(header->mapping, header->mapped_bytes); }

static void release_frames(__dpc_domain *domain) {
  for (Header *frame; (frame = domain->free_frames);) {
    domain->free_frames = frame->next;
    release(frame);
  }
}

void __dpc_destroy(__dpc_domain *domain) {
  for (long index = 0; index < domain->member_count; index++) {
    __dpc_member *member = &domain->members[index];
    if (member->data)
      release(header_of(member->data));
    if (member->spare)
      release(header_of(member->spare));
    *member = (__dpc_member){0};
  }
  release_frames(domain);
  *domain = (__dpc_domain){.pins = domain->pins};
}

static int fail(__dpc_domain *domain, int error) {
  __dpc_destroy(domain);
  errno = error;
  return -1;
}

int pagelane_shape_domain(__dpc_domain *domain, __dpc_member *members, long member_count,
                          long extent0, long extent1, long extent2) {
  __dpc_destroy(domain);
  if (extent0 < 0 || extent1 < 0 || extent2 < 0)
    return fail(domain, EINVAL);
  long size;
  if (__builtin_mul_overflow(extent0, extent1, &size) ||
      __builtin_mul_overflow(size, extent2, &size) || size > __LONG_MAX__ / __dpc_most_chunk)
    return fail(domain, ENOMEM);
  *domain =
      (__dpc_domain){{extent0, extent1, extent2}, member_count, members, .pins = domain->pins};
  return 0;
}

int pagelane_allocate_members(__dpc_domain *domain, const long *bytes) {
  for (long index = 0; index < domain->member_count; index++) {
    long total;
    if (__builtin_mul_overflow(bytes[index], __dpc_pitch(size_of(domain)), &total) ||
        !(domain->members[index].data = allocate(domain, total, 2 * index)))
      return fail(domain, ENOMEM);
  }
  return 0;
}

int __dpc_create(__dpc_domain *domain, __dpc_member *members, long member_count, const long *bytes,
                 long extent0, long extent1, long extent2) {
  if (pagelane_shape_domain(domain, members, member_count, extent0, extent1, extent2))
    return -1;
  return pagelane_allocate_members(domain, bytes);
}

void __dpc_out_of_memory(void) { pagelane_out_of_memory("a domain"); }

void *__dpc_allocate(unsigned long bytes) {
  void *memory = malloc(bytes);
  if (!memory)
    __dpc_out_of_memory();
  return memory;
}

static char *allocate_or_exit(const __dpc_domain *domain, long bytes, long colour) {
  char *memory = allocate(domain, bytes, colour);
  if (!memory)
    __dpc_out_of_memory();
  return memory;
}

void __dpc_need_spare(__dpc_domain *domain, long index) {
  __dpc_member *member = &domain->members[index];
  if (!member->spare)
    member->spare = allocate_or_exit(domain, header_of(member->data)->bytes, 2 * index + 1);
}

char **__dpc_note_planes(__dpc_domain *domain) {
  char **planes = (char **)__dpc_allocate(domain->member_count * sizeof *planes);
  for (long index = 0; index < domain->member_count; index++)
    planes[index] = domain->members[index].data;
  return planes;
}

void __dpc_restore_planes(__dpc_domain *domain, char **planes) {
  for (long index = 0; index < domain->member_count; index++) {
    __dpc_member *member = &domain->members[index];
    if (member->data == planes[index])
      continue;
    memcpy(member->spare, member->data, header_of(member->data)->bytes);
    *member = (__dpc_member){.data = member->spare, .spare = member->data};
  }
  free((void *)planes);
}

char *__dpc_borrow_frame(__dpc_domain *domain, long bytes) {
  pthread_mutex_lock(&lock);
  Header **link = &domain->free_frames;
  while (*link && (*link)->bytes < bytes)
    link = &(*link)->next;
  Header *frame = *link;
  if (frame)
    *link = frame->next;
  else
    release_frames(domain);
  pthread_mutex_unlock(&lock);
  return frame ? (char *)frame + LINE : allocate_or_exit(domain, bytes, 2 * domain->member_count);
}

void __dpc_return_frame(__dpc_domain *domain, char *frame) {
  pthread_mutex_lock(&lock);
  header_of(frame)->next = domain->free_frames;
  domain->free_frames = header_of(frame);
  pthread_mutex_unlock(&lock);
}
