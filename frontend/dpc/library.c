// What the functions of the C library, and clang's builtins, may touch.
#include "frontend/dpc/program.h"

#include <string.h>

// Each also has a float version, whose name ends in f.
static const char libm[] =
    "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp10 exp2 "
    "expm1 fabs fdim floor fma fmax fmin fmod hypot ilogb ldexp lgamma llrint llround log log10 "
    "log1p log2 logb lrint lround nearbyint nextafter pow remainder rint round scalbn sin sinh "
    "sqrt tan tanh tgamma trunc";

static const char other_math[] =
    "abs labs llabs cabs cacos carg casin catan ccos ccosh cexp cimag clog conj cpow creal csin "
    "csinh csqrt ctan ctanh j0 j1 jn y0 y1 yn";

// A failed assertion ends the program whichever VP comes first.
static const char stateless[] =
    "memchr memcmp memcpy memmove memset strcat strchr strcmp strcpy strcspn strlen strncat "
    "strncmp strncpy strnlen strpbrk strrchr strspn strstr div ldiv lldiv frexp frexpf modf modff "
    "remquo remquof sincos sincosf abort __assert_fail tolower toupper isalnum isalpha isdigit "
    "islower isspace isupper";

static const char builtins_with_state[] = "malloc calloc realloc free printf fprintf puts alloca "
                                          "setjmp longjmp readcyclecounter readsteadycounter";

// Whether `name` is one of `words`, or one with a letter of `suffixes` added.
static bool is_variant(const char *name, const char *words, const char *suffixes) {
  char stem[16] = {0};
  size_t length = strlen(name);
  if (is_any_word(name, words))
    return true;
  return length && length <= sizeof stem && strchr(suffixes, name[length - 1]) &&
         is_any_word(memcpy(stem, name, length - 1), words);
}

static bool has_parameter(const Function *function, bool (*test)(CXType)) {
  for (int index = 0; index < clang_getNumArgTypes(function->type); index++)
    if (test(clang_getCanonicalType(clang_getArgType(function->type, (unsigned)index))))
      return true;
  return false;
}

static const char *without_prefix(const char *name, const char *prefix) {
  return strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : name;
}

void function_classify_library(Function *function) {
  const char *name = without_prefix(function->name, "__builtin_");
  bool is_plain_builtin = name != function->name && !is_any_word(name, builtins_with_state) &&
                          name == without_prefix(name, "ia32_");
  function->from_libm = is_variant(name, libm, "f");
  function->one_instruction =
      is_variant(name,
                 "abs labs ceil copysign fabs floor fma fmax fmin huge_val inf isfinite "
                 "isinf_sign isnan nan rint signbit sqrt trunc",
                 "f");
  name = without_prefix(name, "__tg_");
  if (is_variant(name, libm, "fl") || is_variant(name, other_math, "fl"))
    function->kind = FUNCTION_MATH;
  else if (is_any_word(name, stateless) ||
           (is_plain_builtin && is_any_word(name, "trap unreachable")))
    function->kind = FUNCTION_STATELESS;
  else if (is_plain_builtin)
    function->kind = has_parameter(function, type_is_pointer) || strstr(name, "_overflow")
                         ? FUNCTION_STATELESS
                         : FUNCTION_MATH;
  else
    function->kind = has_parameter(function, type_is_callback) ? FUNCTION_UNSEEN : FUNCTION_LIBRARY;
}
