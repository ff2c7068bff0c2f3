#include "frontend/fortran/lines.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { MARK_COLUMN = 5 }; // of continuation in fixed form, counted from 0

static int skip_blanks(const char *text, int at) { return at + (int)strspn(text + at, " \t\f"); }

static bool has_at(const char *text, int at, const char *word) {
  return strncasecmp(text + at, word, strlen(word)) == 0;
}

static void find_end(Line *line, int limit) {
  char quote = 0;
  int at = line->start;
  for (; line->text[at] && at < limit && (quote || line->text[at] != '!'); at++)
    if (quote ? line->text[at] == quote : line->text[at] == '\'' || line->text[at] == '"')
      quote = (char)(quote ? 0 : line->text[at]);
  while (at > line->start && isspace((unsigned char)line->text[at - 1]))
    at--;
  line->goes_on = at > line->start && line->text[at - 1] == '&';
  line->end = at - line->goes_on;
}

static void find_free_start(Line *line, int at) {
  int first = skip_blanks(line->text, at);
  line->continues = line->text[first] == '&';
  line->start = line->continues ? first + 1 : at;
}

// A tab ends the label, and a digit after it marks a continuation.
static void find_fixed_start(Line *line, int at) {
  while (at < MARK_COLUMN && line->text[at] && strchr(" 0123456789", line->text[at]))
    at++;
  char mark = line->text[at];
  bool has_tab = mark == '\t';
  line->continues = has_tab ? line->text[at + 1] >= '1' && line->text[at + 1] <= '9'
                            : mark == '&' || (at == MARK_COLUMN && !strchr(" 0", mark));
  line->start = at + has_tab + (line->continues || (at == MARK_COLUMN && mark == '0'));
}

// The length of the sentinel whose first character is at `at`, or 0 for a plain comment.
static int read_sentinel(Line *line, int at) {
  static const char ours[] = "$scm", flangs[] = "dir$";
  const char *text = line->text;
  line->is_flangs = has_at(text, at + 1, flangs);
  if (has_at(text, at + 1, ours))
    line->kind = LINE_DIRECTIVE;
  else if (line->is_flangs || text[at + 1] == '$')
    line->kind = LINE_SENTINEL;
  return line->is_flangs || line->kind == LINE_DIRECTIVE ? 1 + (int)strlen(ours) : 0;
}

static Line read_comment(Line line, int at, int columns) {
  int length = read_sentinel(&line, at);
  char next = line.text[at + length];
  if (!length)
    return line;
  if ((!columns || at) && (isalnum((unsigned char)next) || next == '_'))
    return (Line){.text = line.text};
  if (columns && !at)
    find_fixed_start(&line, length);
  else
    find_free_start(&line, at + length);
  find_end(&line, columns ? columns : (int)strlen(line.text));
  return line;
}

Line line_read(const char *text, int columns) {
  Line line = {.text = text};
  int first = skip_blanks(text, 0), length = (int)strlen(text);
  bool is_mark = columns && first == MARK_COLUMN && !memchr(text, '\t', first);
  if (!text[first])
    return line;
  if (columns && strchr("cC*dD", *text))
    return read_comment(line, 0, columns);
  if (text[first] == '!' && !is_mark)
    return read_comment(line, first, columns);
  if (text[first] == '#' && !is_mark)
    return (Line){LINE_PREPROCESSOR, text, first + 1, .end = length};
  line.kind = LINE_CODE;
  if (columns)
    find_fixed_start(&line, 0);
  else
    find_free_start(&line, 0);
  find_end(&line, columns ? columns : length);
  return line;
}

const char *line_after_word(const Line *line, const char *word) {
  int at = skip_blanks(line->text, line->start), end = at + (int)strlen(word);
  if (end > line->end || !has_at(line->text, at, word) || isalnum((unsigned char)line->text[end]))
    return NULL;
  return line->text + skip_blanks(line->text, end);
}
