// The functions that end a reduction. They combine neighbours pairwise, then the pairs, and so on,
// as if the values were padded to a power of two. That tree is the same however the VPs are split
// into aligned chunks, so the bits do not depend on threads or vector width.
#include "frontend/dpc/print.h"

#include <string.h>

enum { VECTOR_BYTES = 64 };

const char *identity_text(Printer *printer, const char *op, CXType type) {
  const char *value = strcmp(op, "*") == 0 ? "1" : "0";
  if (op[1] == '?' && type_is_floating(type))
    value = "__builtin_nan(\"\")";
  else if (op[1] == '?' && type_is_signed(type))
    value = arena_format(printer->arena, "(((%s)1 << %ld) - %d)", unsigned_spelling(type),
                         8 * type_size(type) - 1, op[0] == '<');
  else if (is_any_word(op, "& <?"))
    value = "-1";
  // Adding -0 changes nothing, whereas +0 would change a -0.
  return arena_format(printer->arena, "(%s(%s)%s)", strcmp(op, "+") == 0 ? "-" : "",
                      spelling_of(printer, type), value);
}

// Every second lane of `a` and then `b`, from lane `first`.
static const char *every_other(Printer *printer, int lanes, int first) {
  const char *text = "__builtin_shufflevector(a, b";
  for (int lane = 0; lane < lanes; lane++)
    text = arena_format(printer->arena, "%s, %d", text, 2 * lane + first);
  return arena_format(printer->arena, "%s)", text);
}

// Where the order does not matter, whole vectors combine without shuffles.
static void emit_vector_levels(Printer *top, const char *name, const char *op, CXType type,
                               bool declares) {
  int lanes = VECTOR_BYTES / (int)type_size(type);
  if (!declares) {
    put(top,
        "for (%s_lanes *w = (%s_lanes *)v; n >= %d; n /= 4) for (long k = 0; k < n / %d; k++) {"
        "%s_pair(&w[4 * k], &w[4 * k], &w[4 * k + 1]);"
        "%s_pair(&w[4 * k + 2], &w[4 * k + 2], &w[4 * k + 3]);"
        "%s_pair(&w[k], &w[4 * k], &w[4 * k + 2]); }",
        name, name, 4 * lanes, 4 * lanes, name, name, name);
    return;
  }
  bool is_exact = type_is_integer(type) || op[1] == '?';
  const char *element =
      type_is_integer(type) && op[1] != '?' ? unsigned_spelling(type) : spelling_of(top, type);
  const char *a = is_exact ? "a" : every_other(top, lanes, 0);
  const char *b = is_exact ? "b" : every_other(top, lanes, 1);
  put(top, "typedef %s %s_lanes __attribute__((__vector_size__(%d), __may_alias__));", element,
      name, VECTOR_BYTES);
  put(top,
      "static __inline__ __attribute__((__always_inline__, __nodebug__)) void %s_pair(%s_lanes *to,"
      "const %s_lanes *x, const %s_lanes *y) { %s_lanes a = *x, b = *y; *to = %s; }",
      name, name, name, name, name,
      op[1] == '?' ? combined_text(top, op, type, a, b)
                   : arena_format(top->arena, "%s %s %s", a, op, b));
}

static void emit_fold(Printer *top, const char *name, const char *op, CXType type) {
  bool has_vectors = type_is_real(type) && type.kind != CXType_Bool && type_size(type) <= 8;
  if (has_vectors)
    emit_vector_levels(top, name, op, type, true);
  put(top,
      "static __attribute__((__nodebug__, __noinline__)) %Y %s(%Y *v, long count) { long n = 1;"
      "while (n < count) n *= 2; while (count < n) v[count++] = %s;",
      type, name, type, identity_text(top, op, type));
  if (has_vectors)
    emit_vector_levels(top, name, op, type, false);
  put(top, "for (; n > 1; n /= 2) for (long k = 0; k < n / 2; k++) v[k] = %s; return v[0]; }",
      combined_text(top, op, type, "v[2 * k]", "v[2 * k + 1]"));
  put(top,
      "static __attribute__((__nodebug__, __noinline__)) %Y %s_all(const %Y *v, long count) {"
      "if (count <= __dpc_least_chunk) { %Y copy[__dpc_least_chunk] "
      "__attribute__((__aligned__(%d)));"
      "__builtin_memcpy(copy, v, (unsigned long)count * sizeof *v); return %s(copy, count); }"
      "long half = __dpc_least_chunk; while (2 * half < count) half *= 2;"
      "%Y a = %s_all(v, half), b = %s_all(v + half, count - half); return %s; }",
      type, name, type, type, VECTOR_BYTES, name, type, name, name,
      combined_text(top, op, type, "a", "b"));
}

const char *fold_name(Printer *printer, const char *op, CXType type) {
  const char *key = arena_format(printer->arena, "%s %s", op, spelling_of(printer, type));
  char *name = map_get_text(&printer->prelude->names, key);
  if (name)
    return name;
  name = arena_format(printer->arena, "__dpc_fold%d", printer->program->numbers++);
  map_put_text(printer->arena, &printer->prelude->names, key, name);
  Printer top = *printer;
  top.out = &printer->prelude->tokens;
  emit_fold(&top, name, op, type);
  return name;
}
