// What a translation has to say, kept until its driver prints it.
#include "frontend/translate.h"

void translation_report(Translation *translation, Severity severity, int index, const char *format,
                        ...) {
  const Tokens *tokens = &translation->tokens;
  int origin = tokens->items[index < tokens->count ? index : tokens->count - 1].origin;
  va_list arguments;
  va_start(arguments, format);
  Message message = {severity, origin, arena_vformat(&translation->arena, format, arguments)};
  va_end(arguments);
  VEC_PUSH(&translation->arena, &translation->messages, message);
  translation->failed |= severity == SEVERITY_ERROR;
}
