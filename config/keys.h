// The keys of a machine file: how each value is written, and what range it has.
#ifndef PAGELANE_CONFIG_KEYS_H
#define PAGELANE_CONFIG_KEYS_H

#include "config/machine.h"

// In the order of a printed machine.
typedef enum Key {
  KEY_DESCRIPTION,
  KEY_RUNS,
  KEY_CLOCK,
  KEY_PORT_NAME,
  KEY_PORT_HOLD,
  KEY_PROCESSOR_OPERATION,
  KEY_PROCESSOR_FLOATING,
  KEY_ONCHIP_SIZE,
  KEY_ONCHIP_PAGE,
  KEY_ONCHIP_RESERVED,
  KEY_CACHE_SIZE,
  KEY_CACHE_LINE,
  KEY_CACHE_WAYS,
  KEY_MEMORY_LATENCY,
  KEY_MEMORY_BANDWIDTH,
  KEY_VECTOR_LENGTH,
  KEY_VECTOR_REGISTERS,
  KEY_VECTOR_PIPES,
  KEY_VECTOR_STARTUP,
  KEY_VECTOR_SUM_STARTUP,
  KEY_VECTOR_DIVIDE,
  KEY_VECTOR_PORTS,
  KEY_VECTOR_SCALARS,
  KEY_VECTOR_MASKS,
  KEY_VECTOR_QUEUE,
  KEY_VECTOR_IN_PLACE,
  KEY_NETWORK_TOPOLOGY,
  KEY_NETWORK_STARTUP,
  KEY_NETWORK_LATENCY,
  KEY_NETWORK_BANDWIDTH,
  KEY_NETWORK_PACKET,
  KEY_NETWORK_OVERLAP,
  KEY_COUNT
} Key;

const char *key_name(Key key);

// Looks up SECTION.KEY, in any letter case.
bool key_find(const char *name, Key *key, ConfigError *error);

bool key_set(Machine *machine, Key key, const char *value, ConfigError *error);

#endif
