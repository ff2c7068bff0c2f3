// Loads a machine: its file, then the overrides, then the rules that tie figures together.
#include "config/machine.h"

#include "config/keys.h"
#include "support/vec.h"

#include <errno.h>
#include <ini.h>
#include <string.h>

static const struct {
  const char *name, *text;
} shipped[] = {
#include "shipped_machines.inc"
};

// Where a key got its value: a line of the file, or an override, or neither.
typedef struct Origin {
  int line;
  const char *override;
} Origin;

typedef struct Loader {
  Machine *machine;
  const char *path;
  FILE *file;
  int line;
  bool failed;
  Origin origins[KEY_COUNT];
  ConfigError *error;
} Loader;

const char *machine_shipped_name(int index) {
  return index < COUNT_OF(shipped) ? shipped[index].name : NULL;
}

bool machine_is_file(const Options *options) {
  for (int i = 0; i < COUNT_OF(shipped); i++)
    if (!strcmp(options->machine, shipped[i].name))
      return false;
  return *options->machine;
}

bool machine_check_timeable(const Machine *machine, ConfigError *error) {
  return !machine->ported ||
         config_fail(error, "%s runs through a port; time it with --set=machine.runs=model",
                     machine->name);
}

// Puts the place before the error's text.
static bool blame(Loader *loader, Origin origin) {
  ConfigError *error = loader->error;
  loader->failed = true;
  if (origin.override)
    return config_fail(error, "set=%s: %s", origin.override, error->text);
  if (origin.line)
    return config_fail(error, "%s:%d: %s", loader->path, origin.line, error->text);
  return config_fail(error, "%s: %s", loader->path, error->text);
}

static bool is_given(const Loader *loader, Key key) {
  return loader->origins[key].line || loader->origins[key].override;
}

static bool assign(Loader *loader, const char *name, const char *value, Origin origin) {
  Key key;
  if (!key_find(name, &key, loader->error) || !key_set(loader->machine, key, value, loader->error))
    return blame(loader, origin);
  if (origin.line && is_given(loader, key)) {
    config_fail(loader->error, "%s is already given on line %d", key_name(key),
                loader->origins[key].line);
    return blame(loader, origin);
  }
  loader->origins[key] = origin;
  return true;
}

// Lines may end in LF, CRLF or CR.
static int read_character(FILE *file) {
  int c = getc(file);
  if (c == '\r' && (c = getc(file)) != '\n') {
    ungetc(c, file);
    return '\n';
  }
  return c;
}

// Hands inih one line, without its comment, and without the indentation that inih would take for
// a continuation.
static char *read_line(char *line, int bytes, void *context) {
  Loader *loader = context;
  if (loader->failed || feof(loader->file) || ferror(loader->file))
    return NULL;
  loader->line++;
  int length = 0;
  bool in_comment = false;
  for (int c; (c = read_character(loader->file)) != EOF && c != '\n';) {
    in_comment |= c == '#' || c == ';';
    if (in_comment || (!length && (c == ' ' || c == '\t')))
      continue;
    if (!c || length == bytes - 1) {
      if (c)
        config_fail(loader->error, "the line has more than %d bytes before its comment", length);
      else
        config_fail(loader->error, "the file is not UTF-8 text");
      blame(loader, (Origin){.line = loader->line});
      return NULL;
    }
    line[length++] = (char)c;
  }
  line[length] = '\0';
  return line;
}

static int take_entry(void *context, const char *section, const char *key, const char *value) {
  Loader *loader = context;
  char name[2 * INI_MAX_LINE];
  snprintf(name, sizeof name, "%s%s%s", section, *section ? "." : "", key);
  return assign(loader, name, value, (Origin){.line = loader->line});
}

static bool open_description(Loader *loader) {
  Nearest nearest = {.word = loader->path};
  for (int i = 0; i < COUNT_OF(shipped); i++) {
    if (!strcmp(loader->path, shipped[i].name))
      loader->file = fmemopen((char *)shipped[i].text, strlen(shipped[i].text), "r");
    nearest_offer(&nearest, shipped[i].name);
  }
  if (loader->file || (loader->file = fopen(loader->path, "r")))
    return true;
  if (errno == ENOENT && !strpbrk(loader->path, "/."))
    return config_fail(loader->error, "unknown machine '%s'; did you mean '%s'?", loader->path,
                       nearest.name);
  return config_fail(loader->error, "cannot read machine file '%s': %m", loader->path);
}

static bool read_description(Loader *loader) {
  if (!open_description(loader))
    return false;
  int bad_line = ini_parse_stream(read_line, loader, take_entry, loader);
  if (ferror(loader->file)) {
    config_fail(loader->error, "cannot read machine file '%s': %m", loader->path);
    loader->failed = true;
  } else if (bad_line && (!loader->failed || bad_line < loader->line)) {
    config_fail(loader->error, "expected '[section]' or 'key = value'");
    blame(loader, (Origin){.line = bad_line});
  }
  fclose(loader->file);
  return !loader->failed;
}

static bool apply_override(Loader *loader, const char *override) {
  char name[OPTIONS_SET_BYTES], *value = name;
  snprintf(name, sizeof name, "%s", override);
  strsep(&value, "=");
  return assign(loader, name, value, (Origin){.override = override});
}

static bool require(Loader *loader, Key key) {
  if (is_given(loader, key))
    return true;
  config_fail(loader->error, "%s needs %s",
              loader->machine->ported ? "a machine with a port" : "a modelled machine",
              key_name(key));
  return blame(loader, (Origin){0});
}

static bool check_network_complete(Loader *loader) {
  for (Key key = KEY_NETWORK_STARTUP; key <= KEY_NETWORK_OVERLAP; key++)
    if (is_given(loader, key) && !require(loader, KEY_NETWORK_TOPOLOGY))
      return false;
  return !machine_has_network(loader->machine) || require(loader, KEY_NETWORK_BANDWIDTH);
}

static bool check_complete(Loader *loader) {
  static const Key needed[] = {KEY_CACHE_SIZE, KEY_CACHE_LINE, KEY_CACHE_WAYS, KEY_MEMORY_LATENCY,
                               KEY_MEMORY_BANDWIDTH};
  for (int i = 0; i < COUNT_OF(needed); i++)
    if (!require(loader, needed[i]))
      return false;
  return !loader->machine->figures.onchip.whole || require(loader, KEY_ONCHIP_PAGE);
}

// Fails unless `holds`. Of the keys from `first` to `last`, an overridden one takes the blame.
static bool check(Loader *loader, bool holds, Key first, Key last, const char *rule) {
  if (holds)
    return true;
  Origin origin = loader->origins[first];
  for (Key key = first; key <= last; key++)
    if (loader->origins[key].override)
      origin = loader->origins[key];
  config_fail(loader->error, "%s %s", key_name(first), rule);
  return blame(loader, origin);
}

static bool check_power_of_two(Loader *loader, Key key, int64_t figure) {
  return check(loader, !(figure & (figure - 1)), key, key, "must be a power of two");
}

static bool divides(int64_t part, int64_t whole) { return !part || whole % part == 0; }

static bool check_possible(Loader *loader) {
  const Machine *machine = loader->machine;
  const Figures *figures = &machine->figures;
  return check_power_of_two(loader, KEY_CACHE_LINE, figures->cache.line) &&
         check_power_of_two(loader, KEY_ONCHIP_PAGE, figures->onchip.page) &&
         check(loader, divides(figures->onchip.page, figures->onchip.whole), KEY_ONCHIP_SIZE,
               KEY_ONCHIP_PAGE, "must be a multiple of onchip.page") &&
         check(loader, !figures->onchip.reserved || figures->onchip.size > 0, KEY_ONCHIP_RESERVED,
               KEY_ONCHIP_RESERVED, "must be less than onchip.size") &&
         check(loader, !machine->ported || figures->onchip.whole, KEY_ONCHIP_SIZE, KEY_ONCHIP_SIZE,
               "must be above 0 on a machine with a port") &&
         check(loader, machine->ported || !machine->port.hold, KEY_PORT_HOLD, KEY_PORT_HOLD,
               "needs machine.runs = port") &&
         check(loader, divides(figures->cache.line * figures->cache.ways, figures->cache.size),
               KEY_CACHE_SIZE, KEY_CACHE_WAYS, "must be a multiple of cache.line times cache.ways");
}

static void assume(const Loader *loader, Key key, int64_t *figure, int64_t usual) {
  if (!is_given(loader, key))
    *figure = usual;
}

static bool finish_modelled(Loader *loader) {
  Figures *figures = &loader->machine->figures;
  assume(loader, KEY_CLOCK, &figures->clock, 1000000000);
  assume(loader, KEY_PROCESSOR_OPERATION, &figures->processor.operation, 1);
  assume(loader, KEY_PROCESSOR_FLOATING, &figures->processor.floating,
         figures->processor.operation);
  assume(loader, KEY_VECTOR_LENGTH, &figures->vector.length, 1);
  assume(loader, KEY_VECTOR_REGISTERS, &figures->vector.registers, 8);
  assume(loader, KEY_VECTOR_PIPES, &figures->vector.pipes, 1);
  assume(loader, KEY_VECTOR_STARTUP, &figures->vector.startup, 8);
  assume(loader, KEY_VECTOR_SUM_STARTUP, &figures->vector.sum_startup, 4 * figures->vector.startup);
  assume(loader, KEY_VECTOR_DIVIDE, &figures->vector.divide, 8);
  assume(loader, KEY_VECTOR_PORTS, &figures->vector.ports, 1);
  assume(loader, KEY_VECTOR_SCALARS, &figures->vector.scalars, 16);
  assume(loader, KEY_VECTOR_MASKS, &figures->vector.masks, 2);
  assume(loader, KEY_VECTOR_QUEUE, &figures->vector.queue, 16);
  assume(loader, KEY_VECTOR_IN_PLACE, &figures->vector.in_place, 1);
  assume(loader, KEY_NETWORK_PACKET, &figures->network.packet, 1);
  assume(loader, KEY_NETWORK_OVERLAP, &figures->network.overlap, 1);
  return check_complete(loader) && check_network_complete(loader);
}

// A processor without a cache is planned for as one with a single short line.
static bool finish_ported(Loader *loader) {
  enum { LEAST_LINE = 8 };
  Figures *figures = &loader->machine->figures;
  if (is_given(loader, KEY_CACHE_SIZE) && !require(loader, KEY_CACHE_LINE))
    return false;
  assume(loader, KEY_CACHE_LINE, &figures->cache.line, LEAST_LINE);
  assume(loader, KEY_CACHE_WAYS, &figures->cache.ways, 1);
  assume(loader, KEY_CACHE_SIZE, &figures->cache.size, figures->cache.line * figures->cache.ways);
  return require(loader, KEY_ONCHIP_SIZE) && require(loader, KEY_ONCHIP_PAGE) &&
         require(loader, KEY_MEMORY_LATENCY) && require(loader, KEY_MEMORY_BANDWIDTH);
}

static void name_after_file(Machine *machine, const char *path) {
  const char *file = basename(path), *extension = strrchr(file, '.');
  int length = extension && extension != file ? (int)(extension - file) : (int)strlen(file);
  snprintf(machine->name, sizeof machine->name, "%.*s", length, file);
}

bool machine_load(Machine *machine, const Options *options, ConfigError *error) {
  memset(machine, 0, sizeof *machine);
  machine->modelled = true;
  const char *path = *options->machine ? options->machine : "host";
  name_after_file(machine, path);
  Loader loader = {.machine = machine, .path = path, .error = error};
  if (!read_description(&loader))
    return false;
  for (int i = 0; i < options->set_count; i++)
    if (!apply_override(&loader, options->sets[i]))
      return false;
  Figures *figures = &machine->figures;
  figures->onchip.size = figures->onchip.whole - figures->onchip.reserved;
  if ((machine->modelled && !finish_modelled(&loader)) ||
      (machine->ported && !finish_ported(&loader)) || !check_possible(&loader))
    return false;
  return !*options->uvp_listing || machine_has_unit(machine) ||
         config_fail(error,
                     "option 'emit-uvp' needs a modelled vector unit, which %s lacks; add "
                     "--machine=ap1000",
                     machine->name);
}
