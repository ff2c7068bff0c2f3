// The user's names for what the runtime makes.
#ifndef PAGELANE_RUNTIME_MODEL_LABELS_H
#define PAGELANE_RUNTIME_MODEL_LABELS_H

// For a buffer that is being allocated; "" if nothing tells.
const char *pagelane_buffer_label(void);

#endif
