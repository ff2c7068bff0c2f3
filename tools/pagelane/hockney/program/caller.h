// Follows the user's file, and precedes a function for each kernel that passes it its arguments.
// It includes nothing and has a prefix on each name, so that any name is free for a kernel.

// Calls a kernel `pl_calls` times. With `pl_fresh`, it first fills the arrays.
typedef void pl_Caller(long pl_n, long pl_calls, int pl_fresh);

extern pl_Caller *const pl_callers[];
extern const int pl_kernels;

// Arrays have room for strides, and for neighbours on both sides.
enum { PL_STRIDE = 8, PL_MARGIN = 64 };

void *pl_allocate(long pl_size, int pl_position);

// From 0 to `pl_n` - 1, in no order.
long pl_scramble(long pl_i, long pl_n);

// Whole numbers are subscripts below the length; others lie from 1 to 2.
#define PL_ARRAY(name, position, ...)                                                              \
  typedef __typeof__((void)0, *(__VA_ARGS__)0) name##_element;                                     \
  static name##_element *name;                                                                     \
  if (!name)                                                                                       \
    name = pl_allocate(sizeof *name, position);                                                    \
  for (long pl_i = -PL_MARGIN; pl_fresh && pl_i < PL_STRIDE * pl_n + PL_MARGIN; pl_i++)            \
  name[pl_i] = (name##_element)0.5 == 0 ? pl_scramble(pl_i + position, pl_n)                       \
                                        : 1 + pl_scramble(pl_i + position, 16) / 16.0
