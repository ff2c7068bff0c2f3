// range: item (',' item)*
// item:  FIRST '..' LAST [':' STEP | ':x' FACTOR] | any other text
#include "tools/pagelane/range.h"

#include "config/keys.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef enum Unit { NO_UNIT, BYTES, HERTZ } Unit;

typedef struct Quantity {
  double number; // NAN if the text is none
  Unit unit;
} Quantity;

typedef struct Progression {
  Quantity first, last, step;
  bool multiplies;
  bool fractions; // otherwise its values are rounded to whole numbers
} Progression;

bool is_count(double number, double most) {
  return number >= 1 && number <= most && number == floor(number);
}

// Units are those of machine files.
static Quantity read_quantity(const char *text) {
  char *end;
  double number = strtod(text, &end);
  if (end == text || !isfinite(number))
    return (Quantity){NAN, NO_UNIT};
  if (!*end)
    return (Quantity){number, NO_UNIT};
  Machine machine;
  ConfigError ignored;
  if (key_set(&machine, KEY_ONCHIP_SIZE, text, &ignored))
    return (Quantity){(double)machine.figures.onchip.whole, BYTES};
  if (key_set(&machine, KEY_CLOCK, text, &ignored))
    return (Quantity){(double)machine.figures.clock, HERTZ};
  return (Quantity){NAN, NO_UNIT};
}

static const char *with_unit(Arena *arena, double number, Unit unit) {
  static const char *const names[][4] = {[BYTES] = {"", "K", "M", "G"},
                                         [HERTZ] = {"Hz", "kHz", "MHz", "GHz"}};
  double base = unit == BYTES ? 1024 : 1000;
  int power = 0;
  for (; power < 3 && number != 0 && fmod(number, base) == 0; power++)
    number /= base;
  return arena_format(arena, "%.15g%s", number, names[unit][power]);
}

// Where a range has fractions, all its values are floating constants to C.
static RangeValue make_value(Arena *arena, double number, Unit unit, bool fractions) {
  const char *plain = arena_format(arena, "%.15g", number);
  number = strtod(plain, NULL);
  if (fractions && !strpbrk(plain, ".e"))
    plain = arena_format(arena, "%s.0", plain);
  return (RangeValue){unit ? with_unit(arena, number, unit) : plain, plain, number};
}

static bool is_fraction(const char *text, Quantity quantity) {
  return fmod(quantity.number, 1) != 0 || (!quantity.unit && strchr(text, '.'));
}

// The x of a hexadecimal number is no factor, nor is the sign of an exponent a step.
static char *find_step(char *text) {
  for (char *c = text + (*text != '\0'); *c; c++)
    if (*c == ':' || *c == '*' || (*c == '+' && tolower(c[-1]) != 'e') ||
        (*c == 'x' && !(c == text + 1 && *text == '0')))
      return c;
  return text + strlen(text);
}

// Gives false for text that does not start as a range. Other usual spellings are taken too:
// 8:64:8, 8..64+8 and 8..64*2.
static bool read_progression(Arena *arena, const char *item, Progression *progression) {
  char *first = arena_copy_text(arena, item, strlen(item)), *dots = strstr(first, "..");
  char *separator = dots ? dots : strchr(first, ':');
  if (!separator)
    return false;
  *separator = '\0';
  char *last = separator + (dots ? 2 : 1), *end = find_step(last), *step = end + (*end == ':');
  progression->multiplies = *step == 'x' || *step == '*';
  progression->step = *end ? read_quantity(step + progression->multiplies) : (Quantity){1, NO_UNIT};
  *end = '\0';
  progression->first = read_quantity(first);
  progression->last = read_quantity(last);
  progression->fractions = is_fraction(first, progression->first) ||
                           is_fraction(last, progression->last) ||
                           (!progression->multiplies && is_fraction(step, progression->step));
  return !isnan(progression->first.number);
}

// How many steps lie between the ends; NAN, infinite or negative if they never meet.
static double count_steps(const Progression *progression) {
  double first = progression->first.number, last = progression->last.number;
  double step = progression->step.number;
  if (!progression->multiplies)
    return fabs(last - first) / fabs(step);
  return step > 1 ? fabs(log(last / first)) / log(step) : NAN;
}

static double term(const Progression *progression, int index) {
  double first = progression->first.number, step = fabs(progression->step.number);
  if (fabs(progression->last.number) < fabs(first) && progression->multiplies)
    return first / pow(step, index);
  if (progression->multiplies)
    return first * pow(step, index);
  double sum = first + index * copysign(step, progression->last.number - first);
  return fabs(sum) < 1e-12 * step ? 0 : sum;
}

static bool add_progression(Arena *arena, const char *item, const Progression *progression,
                            Range *range, ConfigError *error) {
  double steps = floor(count_steps(progression) + 1e-9);
  if (!isfinite(steps))
    return config_fail(error, "'%s' is no range; write one as 1..8, 8..64:8 or 4K..64K:x2", item);
  if (steps == 0 && progression->first.number != progression->last.number)
    return config_fail(error, "the step of '%s' goes past its end; write FIRST..LAST:STEP", item);
  if (range->count + steps >= RANGE_MOST_VALUES)
    return config_fail(error, "'%s' has more than %d values; give it a step, such as :x2", item,
                       RANGE_MOST_VALUES);
  Unit unit = progression->last.unit ? progression->last.unit : progression->first.unit;
  for (int i = 0; i <= steps; i++) {
    double number = progression->fractions ? term(progression, i) : round(term(progression, i));
    if (i == 0 || number != VEC_LAST(range).number)
      VEC_PUSH(arena, range, make_value(arena, number, unit, progression->fractions));
  }
  return true;
}

static bool add_item(Arena *arena, const char *item, Range *range, ConfigError *error) {
  Progression progression;
  if (read_progression(arena, item, &progression))
    return add_progression(arena, item, &progression, range, error);
  Quantity quantity = read_quantity(item);
  const char *plain = quantity.unit ? arena_format(arena, "%.15g", quantity.number) : item;
  VEC_PUSH(arena, range, (RangeValue){item, plain, quantity.number});
  return true;
}

static size_t item_length(const char *text) {
  const char *c = text;
  char quote = 0;
  for (int depth = 0; *c && (*c != ',' || depth > 0 || quote); c++)
    if (*c == '\\' && c[1])
      c++;
    else if (quote)
      quote = *c == quote ? 0 : quote;
    else if (*c == '"' || *c == '\'')
      quote = *c;
    else
      depth += !!strchr("([{", *c) - !!strchr(")]}", *c);
  return c - text;
}

bool range_parse(Arena *arena, const char *text, Range *range, ConfigError *error) {
  *range = (Range){0};
  for (const char *item = text;; item++) {
    item += strspn(item, " ");
    size_t length = item_length(item);
    if (!length && *text)
      return config_fail(error, "'%s' has an empty value", text);
    if (!add_item(arena, arena_copy_text(arena, item, length), range, error))
      return false;
    if (!*(item += length))
      return true;
  }
}
