// glibc has no wide characters on a stream like those that the nodes share: it fails, or crashes.
#include "runtime/nodes/once/once.h"
#include "runtime/nodes/once/streams.h"

#include <stdarg.h>
#include <wchar.h>

static void refuse_if_shared(FILE *file) {
  if (stream_is_shared(file))
    link_fail("pagelane: error: on several nodes, files and the standard input take no wide "
              "characters; convert with mbstowcs and wcstombs");
}

#define ONCE_REFUSED(name, Type, parameters, arguments, file)                                      \
  WRAP(name, Type, parameters) {                                                                   \
    refuse_if_shared(file);                                                                        \
    return __real_##name arguments;                                                                \
  }

// The same for a function with `...`, which `call` passes on as `rest`.
#define ONCE_REFUSED_FORMAT(name, parameters, call)                                                \
  WRAP(name, int, parameters) {                                                                    \
    va_list rest;                                                                                  \
    va_start(rest, format);                                                                        \
    int result = call;                                                                             \
    va_end(rest);                                                                                  \
    return result;                                                                                 \
  }

// clang-format off
ONCE_REFUSED(getwchar, wint_t, (void), (), stdin)
ONCE_REFUSED(fgetwc, wint_t, (FILE *file), (file), file)
ONCE_REFUSED(fputwc, wint_t, (wchar_t letter, FILE *file), (letter, file), file)
ONCE_REFUSED(fgetws, wchar_t *, (wchar_t *text, int room, FILE *file), (text, room, file), file)
ONCE_REFUSED(fputws, int, (const wchar_t *text, FILE *file), (text, file), file)
ONCE_REFUSED(vfwprintf, int, (FILE *file, const wchar_t *format, va_list rest),
             (file, format, rest), file)
ONCE_REFUSED(__isoc99_vfwscanf, int, (FILE *file, const wchar_t *format, va_list rest),
             (file, format, rest), file)
ONCE_REFUSED_FORMAT(fwprintf, (FILE *file, const wchar_t *format, ...),
                    __wrap_vfwprintf(file, format, rest))
ONCE_REFUSED_FORMAT(__fwprintf_chk, (FILE *file, int level, const wchar_t *format, ...),
                    ((void)level, __wrap_vfwprintf(file, format, rest)))
ONCE_REFUSED_FORMAT(__isoc99_fwscanf, (FILE *file, const wchar_t *format, ...),
                    __wrap___isoc99_vfwscanf(file, format, rest))
ONCE_REFUSED_FORMAT(__isoc99_wscanf, (const wchar_t *format, ...),
                    __wrap___isoc99_vfwscanf(stdin, format, rest))
ALIAS(getwc, fgetwc);
ALIAS(putwc, fputwc);
// clang-format on
