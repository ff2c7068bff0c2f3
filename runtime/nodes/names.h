// The runtime is linked into programs that may have a `link_node` of their own, so the linker knows
// these functions by longer names.
#ifndef PAGELANE_RUNTIME_NODES_NAMES_H
#define PAGELANE_RUNTIME_NODES_NAMES_H

#define LONG_NAME(name) __asm__("pagelane_" #name)

#endif
