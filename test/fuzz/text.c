// Changes to bytes seldom leave a program that gets past the parser, so most changes here put a
// word, a line or a group in parentheses in the place of another.
#include "test/fuzz/fuzz.h"

#include <ctype.h>

typedef struct Span {
  size_t start, end;
} Span;

typedef Span Finder(const char *text, size_t size, size_t at);

static bool is_in_word(char c) { return isalnum((unsigned char)c) || c == '_'; }

static Span word_from(const char *text, size_t size, size_t at) {
  while (at < size && !is_in_word(text[at]))
    at++;
  Span word = {at, at};
  while (word.start && is_in_word(text[word.start - 1]))
    word.start--;
  while (word.end < size && is_in_word(text[word.end]))
    word.end++;
  return word;
}

static Span line_from(const char *text, size_t size, size_t at) {
  const char *before = memrchr(text, '\n', at), *after = memchr(text + at, '\n', size - at);
  return (Span){before ? before + 1 - text : 0, after ? after + 1 - text : size};
}

// What stands within the next brackets or parentheses.
static Span group_from(const char *text, size_t size, size_t at) {
  while (at < size && !strchr("([", text[at]))
    at++;
  at += at < size;
  Span group = {at, at};
  for (int depth = 0; group.end < size; group.end++)
    if ((depth += !!strchr("([", text[group.end]) - !!strchr(")]", text[group.end])) < 0)
      break;
  return group;
}

size_t LLVMFuzzerCustomMutator(char *data, size_t size, size_t most, unsigned seed) {
  static Finder *const finders[] = {word_from, line_from, group_from};
  static const char *const numbers[] = {"0", "-1", "2147483647", "9223372036854775807", "0.5"};
  if (!size || rand_r(&seed) % 8 == 0)
    return LLVMFuzzerMutate(data, size, most);
  Finder *find = finders[rand_r(&seed) % COUNT_OF(finders)];
  Span old = find(data, size, rand_r(&seed) % size), new = find(data, size, rand_r(&seed) % size);
  bool is_rare = rand_r(&seed) % 4 == 0;
  if (find == line_from && rand_r(&seed) % 2)
    *(is_rare ? &new : &old) = (Span){old.start, old.start}; // drops a line, or adds one
  const char *number = numbers[rand_r(&seed) % COUNT_OF(numbers)];
  bool takes_number = is_rare && find != line_from;
  size_t length = takes_number ? strlen(number) : new.end - new.start, rest = size - old.end;
  if (old.start + length + rest > most)
    return size;
  char *before = memcpy(malloc(size), data, size);
  memcpy(mempcpy(data + old.start, takes_number ? number : before + new.start, length),
         before + old.end, rest);
  free(before);
  return old.start + length + rest;
}
