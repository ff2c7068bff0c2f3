// Recognizes the statement that opens a `do concurrent`. A loop that it misses is merely a plain
// loop, so it takes only what can be nothing else.
//
//   header = [ label ] [ name ":" ] "do" [ label ] [ "," ] "concurrent" list { word list }
#include "frontend/fortran/scan.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_HEADER = 4096 };

static const char digits[] = "0123456789";

static bool is_name_character(char c) { return isalnum((unsigned char)c) || c == '_'; }

static const char *after(const char *text, const char *word) {
  return text && strncmp(text, word, strlen(word)) == 0 ? text + strlen(word) : NULL;
}

// 0 unless `text` is a header.
static int count_indices(const char *text) {
  const char *end = text;
  while (is_name_character(*end))
    end++;
  text = after(*end == ':' ? end + 1 : text + strspn(text, digits), "do");
  text = text ? text + strspn(text, digits) : NULL;
  text = after(after(text, ",") ? text + 1 : text, "concurrent");
  if (!after(text, "("))
    return 0;
  int depth = 0, indices = 0;
  for (; *text && (depth || *text == '(' || is_name_character(*text)); text++) {
    depth += (*text == '(') - (*text == ')');
    indices += depth == 1 && *text == '=' && is_name_character(text[-1]) && text[1] != '=';
  }
  return !*text && !depth ? indices : 0;
}

Header scan_concurrent(const Scan *scan) {
  char text[LONGEST_HEADER + 1];
  int length = 0, last = scan->at;
  bool is_open = true, is_obscure = false;
  for (int i = scan->at; i < scan->lines.count && (is_open || scan->is_fixed); i++) {
    Line line = scan_line(scan, i);
    is_obscure |= line.kind != LINE_CODE && line.kind != LINE_COMMENT;
    if (line.kind != LINE_CODE)
      continue;
    if (i > scan->at && scan->is_fixed && !line.continues)
      break;
    if (is_obscure || length + line.end - line.start > LONGEST_HEADER)
      return (Header){0};
    for (int at = line.start; at < line.end; at++)
      if (!isspace((unsigned char)line.text[at]))
        text[length++] = (char)tolower((unsigned char)line.text[at]);
    last = i;
    is_open = line.goes_on;
  }
  text[length] = '\0';
  return (Header){count_indices(text), last};
}
