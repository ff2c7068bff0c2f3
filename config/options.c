// The option table, and the parsing and help that it drives.
#include "config/options.h"

#include "support/vec.h"

#include <stddef.h>
#include <string.h>

typedef struct Option Option;
typedef bool Setter(Options *options, const Option *option, const char *value, ConfigError *error);

struct Option {
  const char *name;
  const char *value; // as the help shows it, choices in the order of their enum; NULL for a flag
  Setter *set;
  const char *help;
  size_t flag; // its place in Options
};

// The position of `value` among the option's choices, from 1. Returns 0 if it is not one of them.
static int find_choice(const Option *option, const char *value, ConfigError *error) {
  char choices[64], *rest = choices;
  snprintf(choices, sizeof choices, "%s", option->value);
  Nearest nearest = {.word = value};
  for (int position = 1; rest; position++) {
    const char *choice = strsep(&rest, "|");
    if (!strcmp(choice, value))
      return position;
    nearest_offer(&nearest, choice);
  }
  config_fail(error, "option '%s' takes %s, not '%s'; did you mean '%s'?", option->name,
              option->value, value, nearest.name);
  return 0;
}

static bool copy_value(char *to, size_t bytes, const Option *option, const char *value,
                       ConfigError *error) {
  if (strlen(value) >= bytes)
    return config_fail(error, "the value of option '%s' is longer than %zu bytes", option->name,
                       bytes - 1);
  snprintf(to, bytes, "%s", value);
  return true;
}

static bool set_machine(Options *options, const Option *option, const char *value,
                        ConfigError *error) {
  return copy_value(options->machine, sizeof options->machine, option, value, error);
}

static bool set_listing(Options *options, const Option *option, const char *value,
                        ConfigError *error) {
  return copy_value(options->uvp_listing, sizeof options->uvp_listing, option, value, error);
}

static bool set_figure(Options *options, const Option *option, const char *value,
                       ConfigError *error) {
  if (!strchr(value, '='))
    return config_fail(error, "option 'set' takes %s, not '%s'", option->value, value);
  if (options->set_count == OPTIONS_MAX_SETS)
    return config_fail(error, "option 'set' is given more than %d times; use a machine file",
                       OPTIONS_MAX_SETS);
  return copy_value(options->sets[options->set_count++], OPTIONS_SET_BYTES, option, value, error);
}

static bool set_stage(Options *options, const Option *option, const char *value,
                      ConfigError *error) {
  options->stage = (Stage)find_choice(option, value, error);
  return options->stage != STAGE_DEFAULT;
}

static bool set_vectorize(Options *options, const Option *option, const char *value,
                          ConfigError *error) {
  options->vectorize = (Vectorize)find_choice(option, value, error);
  return options->vectorize != VECTORIZE_DEFAULT;
}

static bool set_flag(Options *options, const Option *option, const char *value,
                     ConfigError *error) {
  (void)value, (void)error;
  *(bool *)((char *)options + option->flag) = true;
  return true;
}

static const Option table[] = {
    {"machine", "NAME|FILE", set_machine,
     .help = "What to compile for; `pagelane machines` lists the names (default: host)"},
    {"set", "SECTION.KEY=VALUE", set_figure,
     .help = "Overrides one figure of the machine; repeatable"},
    {"stage", "auto|directives|off", set_stage,
     .help = "Who decides page transfers (default: auto at -O2 and up, else directives)"},
    {"vectorize", "on|off", set_vectorize,
     .help = "Pagelane's vectorizer (default: on at -O1 and up)"},
    {"parallel", NULL, set_flag, "Spreads staged nests over threads; see OMP_NUM_THREADS",
     offsetof(Options, parallel)},
    {"mpi", NULL, set_flag, "Spreads domains over MPI ranks; see `pagelane run --nodes`",
     offsetof(Options, mpi)},
    {"lockstep", NULL, set_flag, "Runs DPC one operation at a time, with index checks",
     offsetof(Options, lockstep)},
    {"print-plan", NULL, set_flag, "Prints each staged nest as loops with directives",
     offsetof(Options, print_plan)},
    {"emit-uvp", "FILE", set_listing,
     .help = "Writes the vector unit's instructions to FILE, or with - to the standard output"},
};

static const Option *find_option(const char *setting) {
  size_t length = strcspn(setting, "=");
  for (int i = 0; i < COUNT_OF(table); i++)
    if (strlen(table[i].name) == length && !strncmp(table[i].name, setting, length))
      return &table[i];
  return NULL;
}

static bool refuse_unknown(const char *setting, ConfigError *error) {
  char name[64];
  snprintf(name, sizeof name, "%.*s", (int)strcspn(setting, "="), setting);
  Nearest nearest = {.word = name};
  for (int i = 0; i < COUNT_OF(table); i++)
    nearest_offer(&nearest, table[i].name);
  return config_fail(error, "unknown option '%s'; did you mean '%s'?", name, nearest.name);
}

bool options_set(Options *options, const char *setting, ConfigError *error) {
  const Option *option = find_option(setting);
  if (!option)
    return refuse_unknown(setting, error);
  const char *equals = strchr(setting, '=');
  if (!option->value && equals)
    return config_fail(error, "option '%s' takes no value", option->name);
  if (option->value && (!equals || !equals[1]))
    return config_fail(error, "option '%s' needs a value: %s=%s", option->name, option->name,
                       option->value);
  return option->set(options, option, equals ? equals + 1 : NULL, error);
}

bool options_recognize(const char *setting) { return find_option(setting) != NULL; }

void options_print_help(FILE *out, const char *prefix) {
  for (const Option *option = table; option < table + COUNT_OF(table); option++)
    fprintf(out, "  %s%s%s%s\n      %s\n", prefix, option->name, option->value ? "=" : "",
            option->value ? option->value : "", option->help);
}

Stage options_stage(const Options *options, int level) {
  if (options->stage != STAGE_DEFAULT)
    return options->stage;
  return level >= 2 ? STAGE_AUTO : STAGE_DIRECTIVES;
}

bool options_vectorize(const Options *options, int level) {
  return options->vectorize == VECTORIZE_DEFAULT ? level >= 1 : options->vectorize == VECTORIZE_ON;
}
