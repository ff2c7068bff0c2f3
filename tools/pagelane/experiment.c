// Sorts a command line into settings and compiler options, and writes the results.
#include "tools/pagelane/experiment.h"

#include "config/options.h"
#include "config/paths.h"
#include "support/draft.h"
#include "tools/pagelane/commands.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

typedef VEC(Setting) Settings;

// Found out now, and not when the measurements have been made. Opening a pipe would end its reader.
static bool check_writable(const char *path, ConfigError *error) {
  struct stat status;
  bool exists = stat(path, &status) == 0;
  if (exists && S_ISDIR(status.st_mode))
    return config_fail(error, "cannot write '%s': it is a folder", path);
  if (exists && access(path, W_OK) != 0)
    return config_fail(error, "cannot write '%s': %m", path);
  if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode))
    return true;
  Draft draft;
  if (!draft_open(&draft, path))
    return config_fail(error, "cannot write '%s': %m", path);
  draft_discard(&draft);
  return true;
}

static bool take_output(void *command, const char *name, const char *path, ConfigError *error) {
  static const char *const sources[] = {"*.[ch]", "*.dpc", "*.ini"};
  static const char *const pictures[] = {"*.png", "*.pdf", "*.jpg", "*.jpeg", "*.gif"};
  Experiment *experiment = command;
  bool is_plot = !strcmp(name, "--plot");
  for (int i = 0; i < COUNT_OF(sources); i++)
    if (!fnmatch(sources[i], path, FNM_CASEFOLD))
      return config_fail(error, "%s would overwrite '%s'; write %s=FILE", name, path, name);
  for (int i = 0; is_plot && i < COUNT_OF(pictures); i++)
    if (!fnmatch(pictures[i], path, FNM_CASEFOLD))
      return config_fail(error, "a plot is SVG, so '%s' should end in .svg", path);
  *(is_plot ? &experiment->plot : &experiment->csv) = path;
  return check_writable(path, error);
}

static bool take_timeout(void *command, const char *name, const char *value, ConfigError *error) {
  Experiment *experiment = command;
  char *end;
  experiment->timeout = strtod(value, &end);
  return (experiment->timeout > 0 && (!*end || !strcmp(end, "s"))) ||
         config_fail(error, "%s takes seconds, not '%s'", name, value);
}

// The value of a one-letter option follows it at once.
static const char *joined_value(const char *word, const char *name) {
  size_t length = strlen(name);
  if (strncmp(word, name, length) != 0)
    return NULL;
  return !word[length] || name[1] != '-' ? word + length
         : word[length] == '='           ? word + length + 1
                                         : NULL;
}

static bool take_setting(void *command, const Setting *setting, char ***cursor,
                         ConfigError *error) {
  const char *value = joined_value(**cursor, setting->name);
  if (!strcmp(**cursor, setting->name) && (*cursor)[1])
    value = *++*cursor;
  if (!*value)
    return config_fail(error, "%s needs a value", setting->name);
  return setting->take(command, setting->name, value, error);
}

// Clang would refuse a misspelt setting too, but at every point, and with a wrong suggestion.
static bool check_spelling(Arena *arena, const Settings *settings, const char *word,
                           ConfigError *error) {
  Nearest nearest = {.word = arena_copy_text(arena, word, strcspn(word, "="))};
  VEC_EACH (setting, settings)
    if (setting->name[1] == '-')
      nearest_offer(&nearest, setting->name);
  return nearest.distance > 2 || !strcmp(nearest.word, "--std") || options_recognize(word + 2) ||
         config_fail(error, "unknown option '%s'; did you mean '%s'?", nearest.word, nearest.name);
}

// A word without a dash may also be the value of a compiler option, as in `-I folder`.
static bool note_file(Experiment *experiment, const char *word, ConfigError *error) {
  struct stat status;
  if (stat(word, &status) != 0 && (is_dpc_path(word) || !fnmatch("*.c", word, 0)))
    return config_fail(error, "cannot read '%s': %m", word);
  if (*word == '@' ||
      (stat(word, &status) == 0 && S_ISREG(status.st_mode) && fnmatch("*.h", word, 0) != 0))
    VEC_PUSH(&experiment->arena, &experiment->files, word);
  return true;
}

static bool take_flag(Experiment *experiment, const Settings *settings, const char *word,
                      ConfigError *error) {
  if (!fnmatch("-[ocSE]", word, 0))
    return config_fail(error, "%s has no place here: the program is built in a temporary folder",
                       word);
  VEC_PUSH(&experiment->arena, &experiment->flags, word);
  if (*word != '-')
    return note_file(experiment, word, error);
  return word[1] != '-' || check_spelling(&experiment->arena, settings, word, error);
}

static bool take_argument(void *command, const Settings *settings, char ***cursor,
                          ConfigError *error) {
  Experiment *experiment = command;
  if (!strcmp(**cursor, "--verbose"))
    return experiment->verbose = true;
  VEC_EACH (setting, settings)
    if (joined_value(**cursor, setting->name))
      return take_setting(command, setting, cursor, error);
  return take_flag(experiment, settings, **cursor, error);
}

bool experiment_parse(void *command, const Setting *settings, int count, char ***arguments,
                      ConfigError *error) {
  static const Setting shared[] = {
      {"--csv", take_output}, {"--plot", take_output}, {"--timeout", take_timeout}};
  Experiment *experiment = command;
  Settings all = {0};
  for (int i = 0; i < count + COUNT_OF(shared); i++)
    VEC_PUSH(&experiment->arena, &all, i < count ? settings[i] : shared[i - count]);
  for (; **arguments && strcmp(**arguments, "--") != 0; ++*arguments)
    if (!take_argument(command, &all, arguments, error))
      return false;
  return !experiment->csv || !experiment->plot || strcmp(experiment->csv, experiment->plot) != 0 ||
         config_fail(error, "--csv and --plot both name '%s'", experiment->csv);
}

static bool save(const char *path, Writer *writer, void *command) {
  if (!path)
    return true;
  fflush(stdout);
  Draft draft;
  if (draft_open(&draft, path)) {
    writer(draft.out, command);
    if (draft_commit(&draft))
      return true;
  }
  return fail(false, "cannot write '%s': %m", path);
}

bool experiment_save(void *command, Writer *csv, Writer *plot) {
  const Experiment *experiment = command;
  bool saved = save(experiment->csv, csv, command);
  return save(experiment->plot, plot, command) && saved;
}
