// How the runtime of staging tells the report what it chose. The compiler has given its call a list
// of labels, and these functions take positions in that list. In a program without the model they
// do nothing, and in one with it they cost no cycles.
#ifndef PAGELANE_RUNTIME_MODEL_TELL_H
#define PAGELANE_RUNTIME_MODEL_TELL_H

#include "runtime/model/charge.h"

enum { TOLD_MOST_AXES = 6 };

typedef struct ToldTiles {
  int first_label, axes;
  intptr_t lengths[TOLD_MOST_AXES], sizes[TOLD_MOST_AXES]; // of the whole space, and of one tile
} ToldTiles;

void __pagelane_model_choose_label(int label) __attribute__((weak));
void __pagelane_model_tiles(const ToldTiles *tiles) __attribute__((weak));

// Names the buffers that are allocated next.
static inline void tell_buffer_label(int label) {
  if (MODEL_HAS(__pagelane_model_choose_label))
    __pagelane_model_choose_label(label);
}

#endif
