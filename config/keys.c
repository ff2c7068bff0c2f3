// The table of keys, and the reading and writing of their values.
#include "config/keys.h"

#include "support/vec.h"

#include <stdlib.h>
#include <string.h>

typedef enum Kind { TEXT, RUNS, TOPOLOGY, WHOLE, SIZE, FREQUENCY, RATE, TIME, SPEED } Kind;

typedef struct KeyInfo {
  const char *name;
  Kind kind;
  size_t offset;
  double least, most;
} KeyInfo;

#define FIGURE(member) offsetof(Machine, figures.member)
#define WORDS(member) offsetof(Machine, member), 0, sizeof((Machine){0}.member)

static const KeyInfo keys[KEY_COUNT] = {
    [KEY_DESCRIPTION] = {"machine.description", TEXT, WORDS(description)},
    [KEY_RUNS] = {.name = "machine.runs", .kind = RUNS},
    [KEY_CLOCK] = {"machine.clock", FREQUENCY, FIGURE(clock), 1, 1e12},
    [KEY_PORT_NAME] = {"port.name", TEXT, WORDS(port.name)},
    [KEY_PORT_HOLD] = {"port.hold", WHOLE, offsetof(Machine, port.hold), 0, 1},
    [KEY_PROCESSOR_OPERATION] = {"processor.operation", WHOLE, FIGURE(processor.operation), 1, 1e3},
    [KEY_PROCESSOR_FLOATING] = {"processor.floating", WHOLE, FIGURE(processor.floating), 1, 1e4},
    [KEY_ONCHIP_SIZE] = {"onchip.size", SIZE, FIGURE(onchip.whole), 0, 1 << 30},
    [KEY_ONCHIP_PAGE] = {"onchip.page", SIZE, FIGURE(onchip.page), 8, 1 << 30},
    [KEY_ONCHIP_RESERVED] = {"onchip.reserved", SIZE, FIGURE(onchip.reserved), 0, 1 << 30},
    [KEY_CACHE_SIZE] = {"cache.size", SIZE, FIGURE(cache.size), 8, 1 << 30},
    [KEY_CACHE_LINE] = {"cache.line", SIZE, FIGURE(cache.line), 8, 4096},
    [KEY_CACHE_WAYS] = {"cache.ways", WHOLE, FIGURE(cache.ways), 1, 4096},
    [KEY_MEMORY_LATENCY] = {"memory.latency", WHOLE, FIGURE(memory.latency), 0, 1e6},
    [KEY_MEMORY_BANDWIDTH] = {"memory.bandwidth", RATE, FIGURE(memory.bandwidth), 1e-3, 1e6},
    [KEY_VECTOR_LENGTH] = {"vector.length", WHOLE, FIGURE(vector.length), 1, 4096},
    [KEY_VECTOR_REGISTERS] = {"vector.registers", WHOLE, FIGURE(vector.registers), 1, 4096},
    [KEY_VECTOR_PIPES] = {"vector.pipes", WHOLE, FIGURE(vector.pipes), 1, 4096},
    [KEY_VECTOR_STARTUP] = {"vector.startup", WHOLE, FIGURE(vector.startup), 0, 1e6},
    [KEY_VECTOR_SUM_STARTUP] = {"vector.sum_startup", WHOLE, FIGURE(vector.sum_startup), 0, 4e6},
    [KEY_VECTOR_DIVIDE] = {"vector.divide", WHOLE, FIGURE(vector.divide), 1, 1e3},
    [KEY_VECTOR_PORTS] = {"vector.ports", WHOLE, FIGURE(vector.ports), 1, MOST_PORTS},
    [KEY_VECTOR_SCALARS] = {"vector.scalars", WHOLE, FIGURE(vector.scalars), 4, MOST_REGISTERS},
    [KEY_VECTOR_MASKS] = {"vector.masks", WHOLE, FIGURE(vector.masks), 2, MOST_REGISTERS},
    [KEY_VECTOR_QUEUE] = {"vector.queue", WHOLE, FIGURE(vector.queue), 1, MOST_QUEUED},
    [KEY_VECTOR_IN_PLACE] = {"vector.in_place", WHOLE, FIGURE(vector.in_place), 0, 1},
    [KEY_NETWORK_TOPOLOGY] = {.name = "network.topology", .kind = TOPOLOGY},
    [KEY_NETWORK_STARTUP] = {"network.startup", TIME, FIGURE(network.startup), 0, 1},
    [KEY_NETWORK_LATENCY] = {"network.latency", TIME, FIGURE(network.latency), 0, 1},
    [KEY_NETWORK_BANDWIDTH] = {"network.bandwidth", SPEED, FIGURE(network.bandwidth), 1e3, 1e13},
    [KEY_NETWORK_PACKET] = {"network.packet", SIZE, FIGURE(network.packet), 1, 1 << 20},
    [KEY_NETWORK_OVERLAP] = {"network.overlap", WHOLE, FIGURE(network.overlap), 0, 1},
};

static const char *const topologies[] = {
    [NO_NETWORK] = "none", [TORUS] = "torus", [HYPERCUBE] = "hypercube"};

static const struct {
  Kind kind;
  const char *name;
  double scale;
} units[] = {{SIZE, "B", 1},
             {SIZE, "K", 1 << 10},
             {SIZE, "KiB", 1 << 10},
             {SIZE, "M", 1 << 20},
             {SIZE, "MiB", 1 << 20},
             {SIZE, "G", 1 << 30},
             {SIZE, "GiB", 1 << 30},
             {FREQUENCY, "Hz", 1},
             {FREQUENCY, "kHz", 1e3},
             {FREQUENCY, "MHz", 1e6},
             {FREQUENCY, "GHz", 1e9},
             {TIME, "s", 1},
             {TIME, "ms", 1e-3},
             {TIME, "us", 1e-6},
             {TIME, "µs", 1e-6},
             {TIME, "μs", 1e-6},
             {TIME, "ns", 1e-9},
             {SPEED, "B/s", 1},
             {SPEED, "KiB/s", 1 << 10},
             {SPEED, "MiB/s", 1 << 20},
             {SPEED, "GiB/s", 1 << 30},
             {SPEED, "MB/s", 1e6},
             {SPEED, "GB/s", 1e9}};

static const char *const expected[] = {[WHOLE] = "a whole number",
                                       [SIZE] = "a size such as 48K, 48 KiB or 49152",
                                       [FREQUENCY] = "a frequency such as 50 MHz",
                                       [RATE] = "a number such as 4 or 0.5",
                                       [TIME] = "a time such as 19 ms or 160 ns",
                                       [SPEED] = "a speed such as 25 MB/s or 650 KiB/s"};

static bool is_real(Kind kind) { return kind == RATE || kind == TIME || kind == SPEED; }

const char *key_name(Key key) { return keys[key].name; }

bool key_find(const char *name, Key *key, ConfigError *error) {
  Nearest nearest = {.word = name};
  for (*key = 0; *key < KEY_COUNT; ++*key) {
    if (!strcasecmp(name, keys[*key].name))
      return true;
    nearest_offer(&nearest, keys[*key].name);
  }
  return config_fail(error, "unknown key '%s'; did you mean '%s'?", name, nearest.name);
}

static bool parse_number(Kind kind, const char *text, double *number) {
  char *unit;
  *number = strtod(text, &unit);
  if (unit == text)
    return false;
  unit += strspn(unit, " \t");
  for (int i = 0; i < COUNT_OF(units); i++)
    if (units[i].kind == kind && !strcasecmp(unit, units[i].name)) {
      *number *= units[i].scale;
      return true;
    }
  return !*unit;
}

static bool set_number(Machine *machine, const KeyInfo *key, const char *value,
                       ConfigError *error) {
  double number;
  bool parsed = parse_number(key->kind, value, &number);
  if (parsed && !(number >= key->least && number <= key->most))
    return config_fail(error, "%s must be from %.15g to %.15g, not '%s'", key->name, key->least,
                       key->most, value);
  if (!parsed || ((key->kind == WHOLE || key->kind == SIZE) && number != (double)(int64_t)number))
    return config_fail(error, "%s must be %s, not '%s'", key->name, expected[key->kind], value);
  void *figure = (char *)machine + key->offset;
  if (is_real(key->kind))
    *(double *)figure = number;
  else
    *(int64_t *)figure = __builtin_llround(number);
  return true;
}

static bool set_topology(Network *network, const char *value, ConfigError *error) {
  for (network->topology = 0; network->topology < COUNT_OF(topologies); network->topology++)
    if (!strcasecmp(value, topologies[network->topology]))
      return true;
  return config_fail(error, "network.topology must be 'torus', 'hypercube' or 'none', not '%s'",
                     value);
}

bool key_set(Machine *machine, Key key, const char *value, ConfigError *error) {
  switch (keys[key].kind) {
  case TEXT:
    snprintf((char *)machine + keys[key].offset, (size_t)keys[key].most, "%s", value);
    return true;
  case RUNS:
    machine->modelled = !strcasecmp(value, "model");
    machine->ported = !strcasecmp(value, "port");
    return !strcasecmp(value, machine_runs(machine)) ||
           config_fail(error, "machine.runs must be 'native', 'model' or 'port', not '%s'", value);
  case TOPOLOGY:
    return set_topology(&machine->figures.network, value, error);
  default:
    return set_number(machine, &keys[key], value, error);
  }
}

// Gives false for a figure that the machine leaves open.
static bool format_value(char *text, size_t bytes, const Machine *machine, const KeyInfo *key) {
  if (key->kind == TEXT)
    return snprintf(text, bytes, "%s", (const char *)machine + key->offset) > 0;
  if (key->kind == RUNS)
    return snprintf(text, bytes, "%s", machine_runs(machine)) > 0;
  if (key >= &keys[KEY_NETWORK_TOPOLOGY] && !machine_has_network(machine))
    return false;
  if (key->kind == TOPOLOGY)
    return snprintf(text, bytes, "%s", topologies[machine->figures.network.topology]) > 0;
  const void *figure = (const char *)machine + key->offset;
  double number = is_real(key->kind) ? *(const double *)figure : (double)*(const int64_t *)figure;
  snprintf(text, bytes, "%.15g", number);
  if (key == &keys[KEY_PORT_HOLD] || key == &keys[KEY_ONCHIP_RESERVED])
    return number != 0;
  if (machine->ported && key == &keys[KEY_MEMORY_LATENCY])
    return true;
  return number != 0 || (machine->modelled && key->least == 0);
}

void machine_print(FILE *out, const Machine *machine) {
  const char *previous = "";
  for (const KeyInfo *key = keys; key < keys + KEY_COUNT; key++) {
    char value[sizeof machine->description];
    if (!format_value(value, sizeof value, machine, key))
      continue;
    int section_length = (int)strcspn(key->name, ".");
    if (strncmp(previous, key->name, section_length + 1) != 0)
      fprintf(out, "%s[%.*s]\n", *previous ? "\n" : "", section_length, key->name);
    const char *name = key->name + section_length + 1;
    bool has_room = strlen(name) + strlen(" = ") + strlen(value) < MACHINE_LINE_BYTES;
    fprintf(out, has_room ? "%s = %s\n" : "%s=%s\n", name, value);
    previous = key->name;
  }
}
