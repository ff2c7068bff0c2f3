// Escapes text for HTML and SVG.
#include "tools/pagelane/markup.h"

#include <locale.h>
#include <stdbool.h>
#include <string.h>
#include <wchar.h>

static bool is_allowed(wchar_t c) {
  return c < ' ' ? c == '\t' || c == '\n' || c == '\r' : c != 0xFFFE && c != 0xFFFF && c < 0x110000;
}

// The bytes of the first character, or 0 if XML does not allow it.
static size_t allowed_bytes(const char *text, size_t length) {
  static locale_t utf8;
  if (!utf8)
    utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
  locale_t before = uselocale(utf8);
  wchar_t c;
  size_t bytes = mbrtowc(&c, text, length, &(mbstate_t){0});
  uselocale(before);
  return bytes <= length && is_allowed(c) ? bytes : 0;
}

static void markup_bytes(FILE *out, const char *text, size_t length) {
  static const char *const entities[256] = {
      ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;", ['\''] = "&#39;"};
  for (const char *end = text + length; text < end;) {
    size_t bytes = allowed_bytes(text, end - text);
    const char *substitute = bytes ? entities[(unsigned char)*text] : "\uFFFD";
    if (substitute)
      fputs(substitute, out);
    else
      fwrite(text, 1, bytes, out);
    text += bytes ? bytes : 1;
  }
}

void markup_text(FILE *out, const char *text) { markup_bytes(out, text, strlen(text)); }
