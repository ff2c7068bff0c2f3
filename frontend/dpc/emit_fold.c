// The functions that end a reduction. VPs form rows of 16 lanes. Adjacent rows combine pairwise,
// then the pairs, and so on; the lanes come last. That tree is the same however the VPs are split
// into aligned chunks, so the bits depend on neither threads nor vector width.
#include "frontend/dpc/print.h"

#include <string.h>

bool fold_is_exact(const char *op, CXType type) { return type_is_integer(type) || op[1] == '?'; }

int fold_lanes(CXType type) {
  return type_is_integer(type) && type_size(type) < 4 ? 64 / (int)type_size(type) : 16;
}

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

#define HELPER "static __inline__ __attribute__((__nodebug__, __unused__)) "
#define SMALL_HELPER HELPER "__attribute__((__always_inline__)) "

// NAME_row, and NAME_pair, which combines two of them.
static void emit_row(Printer *top, const char *name, const char *op, CXType type) {
  int lanes = fold_lanes(type);
  put(top, "typedef union { %Y lane[%d];", type, lanes);
  bool is_vector = type_is_real(type) && type.kind != CXType_Bool && type_size(type) <= 8;
  if (is_vector)
    put(top, "%s all __attribute__((__vector_size__(%l), __aligned__(16)));",
        type_is_integer(type) && op[1] != '?' ? unsigned_spelling(type) : spelling_of(top, type),
        lanes * type_size(type));
  put(top, "} __attribute__((__packed__, __aligned__(16), __may_alias__)) %s_row;", name);
  put(top, SMALL_HELPER "void %s_pair(%s_row *to, const %s_row *a, const %s_row *b) {", name, name,
      name, name);
  if (!is_vector)
    put(top, "for (int k = 0; k < %d; k++) to->lane[k] = %s; }", lanes,
        combined_text(top, op, type, "a->lane[k]", "b->lane[k]"));
  else if (op[1] == '?')
    put(top, "to->all = %s; }", combined_text(top, op, type, "a->all", "b->all"));
  else
    put(top, "to->all = a->all %s b->all; }", op);
}

static void emit_tree(Printer *top, const char *name) {
  put(top,
      SMALL_HELPER "void %s_eight(%s_row *to, const %s_row *v) { %s_row a, b, c, d;"
                   "%s_pair(&a, v, v + 1); %s_pair(&b, v + 2, v + 3); %s_pair(&a, &a, &b);"
                   "%s_pair(&c, v + 4, v + 5); %s_pair(&d, v + 6, v + 7); %s_pair(&c, &c, &d);"
                   "%s_pair(to, &a, &c); }",
      name, name, name, name, name, name, name, name, name, name, name);
  put(top, HELPER "void %s_rows(%s_row *to, const %s_row *v, long rows) { %s_row part[8];", name,
      name, name, name);
  put(top,
      "if (rows == 64) { for (int k = 0; k < 8; k++) %s_eight(&part[k], v + 8 * k);"
      "v = part; rows = 8; }"
      "if (rows == 8) { %s_eight(to, v); return; }"
      "if (rows == 1) { *to = *v; return; }"
      "if (rows == 2) { %s_pair(to, v, v + 1); return; }",
      name, name, name);
  put(top,
      "long half = 2; while (2 * half < rows) half *= 2;"
      "%s_rows(part, v, half); %s_rows(part + 1, v + half, rows - half);"
      "%s_pair(to, part, part + 1); }",
      name, name, name);
}

static void emit_fold(Printer *top, const char *name, const char *op, CXType type) {
  int lanes = fold_lanes(type);
  emit_row(top, name, op, type);
  emit_tree(top, name);
  put(top,
      SMALL_HELPER "void %s_chunk(%s_row *to, %Y *v, long count) {"
                   "for (; count & %d; count++) v[count] = %s;"
                   "%s_rows(to, (const %s_row *)v, count / %d); }",
      name, name, type, lanes - 1, identity_text(top, op, type), name, name, lanes);
  put(top,
      HELPER "__attribute__((__noinline__)) %Y %s_all(const %s_row *v, long rows) { %s_row row; "
             "%s_rows(&row, v, rows);",
      type, name, name, name, name);
  for (int half = lanes / 2; half; half /= 2)
    put(top, "for (int k = 0; k < %d; k++) row.lane[k] = %s;", half,
        combined_text(top, op, type, "row.lane[k]",
                      arena_format(top->arena, "row.lane[k + %d]", half)));
  put(top, "return row.lane[0]; }");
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
