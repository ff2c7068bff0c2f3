// Clang's builtins that gcc lacks. A build with gcc reads this before every file.
#ifndef PAGELANE_SUPPORT_GCC_H
#define PAGELANE_SUPPORT_GCC_H

#define __builtin_unpredictable(condition) (condition)
#define __builtin_elementwise_min(a, b)                                                            \
  ({                                                                                               \
    __typeof__(a) first_ = (a), second_ = (b);                                                     \
    first_ < second_ ? first_ : second_;                                                           \
  })

#endif
