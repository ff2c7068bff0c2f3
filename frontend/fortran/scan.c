// Reads a file into pieces. An include that holds anything for us is read in its place.
#include "frontend/fortran/scan.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool scan_file(Scan *scan);

static Arena *arena_of(const Scan *scan) { return &scan->file->translation.arena; }

static Piece *add_piece(Scan *scan, PieceKind kind, int column) {
  VEC_PUSH(arena_of(scan), &scan->file->pieces,
           ((Piece){kind, scan_place(scan, scan->at, column), .is_fixed = scan->is_fixed}));
  return &VEC_LAST(&scan->file->pieces);
}

// What stands between the delimiters that `text` starts with, or NULL.
static const char *quoted(Scan *scan, const char *text) {
  const char *end =
      *text && strchr("'\"<", *text) ? strchr(text + 1, *text == '<' ? '>' : *text) : NULL;
  return end ? arena_copy_text(arena_of(scan), text + 1, end - text - 1) : NULL;
}

static const char *existing(Scan *scan, const char *folder, const char *name) {
  const char *path = *name == '/' ? name : arena_format(arena_of(scan), "%s/%s", folder, name);
  return access(path, R_OK) == 0 ? path : NULL;
}

static const char *real_path(Scan *scan, const char *path) {
  char whole[PATH_MAX];
  return realpath(path, whole) ? arena_format(arena_of(scan), "%s", whole) : path;
}

static bool is_being_read(Scan *scan, const char *path) {
  for (const Scan *open = scan; open; open = open->includer)
    if (strcmp(real_path(scan, open->path), path) == 0)
      return true;
  return false;
}

static bool scan_in_place(Scan *scan, const char *path) {
  const char *whole = real_path(scan, path);
  if (map_get_text(scan->plain, whole) || is_being_read(scan, whole))
    return false;
  int before = scan->file->pieces.count;
  if (scan_file(
          &(Scan){scan->file, scan->dialect, scan, scan->plain, path, .is_fixed = scan->is_fixed}))
    return true;
  scan->file->pieces.count = before;
  map_put_text(arena_of(scan), scan->plain, whole, scan);
  return false;
}

// Gives whether the include holds anything for us.
static bool scan_include(Scan *scan, const char *operand) {
  const char *name = quoted(scan, operand);
  const char *folder = dirname(arena_format(arena_of(scan), "%s", scan->path));
  const char *beside = name && *operand != '<' ? existing(scan, folder, name) : NULL;
  const char *path = beside;
  VEC_EACH (other, &scan->dialect->include_paths)
    path = path || !name ? path : existing(scan, *other, name);
  if (path && scan_in_place(scan, path))
    return true;
  Piece *piece = add_piece(scan, PIECE_LINE, 0);
  // The copy stands in another folder, and the source's is searched only after all others.
  if (beside && !strpbrk(real_path(scan, beside), "\"\\"))
    piece->place.text = arena_format(arena_of(scan), "#include \"%s\"", real_path(scan, beside));
  return false;
}

// Flang writes the name before the number, and the C preprocessor after it.
static void follow_line_directive(Scan *scan, const char *operands) {
  const char *quote = strchr(operands, '"'), *name = quote ? quoted(scan, quote) : NULL;
  long number = strtol(name && quote == operands ? quote + strlen(name) + 2 : operands, NULL, 10);
  if (number <= 0 || number > INT_MAX / 2)
    return;
  scan->name = name ? name : scan->name;
  scan->number_shift = (int)number - scan->at - 2;
}

static bool scan_preprocessor_line(Scan *scan, const Line *line) {
  const char *operands = line_after_word(line, "include");
  if (operands)
    return scan_include(scan, operands);
  bool resumes = line_after_word(line, "else") || line_after_word(line, "elif") ||
                 line_after_word(line, "endif");
  for (const char *text = line->text;
       *text && text[strlen(text) - 1] == '\\' && scan->at + 1 < scan->lines.count;
       text = scan->lines.items[++scan->at])
    add_piece(scan, PIECE_LINE, 0);
  add_piece(scan, resumes ? PIECE_CONDITIONAL : PIECE_LINE, 0);
  operands = line_after_word(line, "line");
  follow_line_directive(scan, operands ? operands : line->text + line->start);
  return false;
}

static void add_directive(Scan *scan, const Line *line) {
  add_piece(scan, PIECE_DIRECTIVE, (int)strspn(line->text, " \t"))->directive =
      scan->file->directive_count++;
  scan->at = scan_directive(scan);
}

static void follow_source_form(Scan *scan, const Line *line) {
  if (line->is_flangs && (line_after_word(line, "free") || line_after_word(line, "fixed")))
    scan->is_fixed = line_after_word(line, "fixed");
}

static bool scan_file(Scan *scan) {
  SourceText text = source_read(arena_of(scan), scan->path);
  scan->lines = text.text ? source_lines(arena_of(scan), text) : (SourceLines){0};
  scan->name = scan->path;
  bool has_any = false, is_open = false;
  for (Header header = {0}; scan->at < scan->lines.count; scan->at++) {
    Line line = scan_line(scan, scan->at);
    bool starts = line.kind == LINE_CODE && !line.continues && !is_open;
    const char *included = starts ? line_after_word(&line, "include") : NULL;
    header = starts ? scan_concurrent(scan) : header;
    is_open = line.kind == LINE_CODE ? line.goes_on && !scan->is_fixed : is_open;
    if (line.kind == LINE_PREPROCESSOR) {
      has_any |= scan_preprocessor_line(scan, &line);
    } else if (included) {
      has_any |= scan_include(scan, included);
    } else if (line.kind == LINE_DIRECTIVE || (line.is_flangs && line_after_word(&line, "scm"))) {
      add_directive(scan, &line);
      has_any = true;
    } else {
      add_piece(scan, PIECE_LINE, 0);
      follow_source_form(scan, &line);
    }
    if (header.indices && scan->at == header.last_line) {
      add_piece(scan, PIECE_CONCURRENT, 0)->indices = header.indices;
      has_any = scan->file->has_concurrent = true;
    }
  }
  return has_any;
}

void fortran_scan(FortranFile *file, const char *path, const Dialect *dialect) {
  *file = (FortranFile){0};
  scan_file(&(Scan){file, dialect, .plain = &(Map){0}, path, .is_fixed = dialect->is_fixed});
}
