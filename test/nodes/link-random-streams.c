// Random calls of stdio give every node a plain program's answers, and leave the same files.
// RUN: rm -rf %t && mkdir -p %t/plain %t/mpi %t/model && cd %t
// RUN: clang -O1 -DPLAIN %s -o plain.exe && (cd plain && ../plain.exe > out)
// RUN: pagelane-cc -O1 --mpi %s -o mpi.exe && pagelane-cc -O1 --machine=hypercube %s -o model.exe
// RUN: for kind in mpi model; do (cd $kind && env PAGELANE_REPORT=../report.json \
// RUN:   timeout 100 pagelane run --nodes=2 ../$kind.exe > out) && diff -r plain $kind || exit 1; done
#include <stdio.h>
#include <stdlib.h>

#ifdef PLAIN
#define dpc_node() 0
#else
int dpc_node(void);
#endif

#ifndef FILES
#define FILES 60
#endif
enum { CALLS = 40, LONGEST = 150000 }; // past any buffer

static char data[LONGEST];
static unsigned long state = 1;

static long below(long limit) {
  state = state * 6364136223846793005U + 1442695040888963407U;
  return (long)(state >> 33) % limit;
}

static long some_length(void) { return below(below(8) ? 20 : LONGEST); }

static const char *some_mode(void) {
  static const char *modes[] = {"r", "r+", "rb+", "w", "w+", "a", "a+"};
  return modes[below(7)];
}

// A node that got another answer would go on to make other calls, and fall out of step.
static void show(const char *call, long answer) {
  printf("%s %ld\n", call, answer);
  state += answer;
}

static void seek(FILE *file) {
  static const int origins[] = {SEEK_SET, SEEK_CUR, SEEK_CUR, SEEK_END};
  long offset = some_length() - 6;
  int failed = fseek(file, offset, origins[below(4)]);
  show("fseek", failed);
  if (failed)
    fseek(file, 0, SEEK_CUR);
}

static void read_some(FILE *file) {
  size_t count = fread(data, 1, some_length(), file);
  unsigned hash = count;
  while (count--)
    hash = hash * 31 + data[count];
  show("fread", hash);
  int letter = below(2) ? fgetc(file) : EOF;
  show("ungetc", letter == EOF ? EOF : ungetc(letter, file));
  show("feof", feof(file) != 0);
}

static void write_some(FILE *file) {
  long count = some_length();
  for (long i = 0; i < count; i++)
    data[i] = (char)('a' + (count + i) % 26);
  show("fwrite", (long)fwrite(data, 1, count, file));
  if (!below(4))
    show("fflush", fflush(file));
}

static void write_alone(FILE *file) {
  long count = some_length();
  if (dpc_node() == 0)
    fwrite(data, 1, count, file);
  clearerr(file);
}

static void revisit(FILE *file) {
  fpos_t position;
  show("fgetpos", fgetpos(file, &position));
  rewind(file); // NOLINT(bugprone-unsafe-functions)
  show("fgetc", fgetc(file));
  show("fsetpos", fsetpos(file, &position));
}

static void use_file(const char *name) {
  FILE *file = fopen(name, "w");
  write_some(file);
  fclose(file);
  file = fopen(name, some_mode());
  // C asks for a seek between reading and writing.
  for (int call = 0; call < CALLS; call++, seek(file)) {
    if (!below(8)) {
      const char *mode = some_mode();
      file = freopen(below(2) ? name : NULL, mode, file);
    }
    if (!below(30))
      setvbuf(file = freopen(name, "r+", file), NULL, below(2) ? _IOLBF : _IOFBF, 0);
    static void (*const actions[])(FILE *) = {read_some, write_some, write_alone, revisit};
    for (long kind = below(7) / 2, count = below(3); count--;)
      actions[kind](file);
    if (below(2))
      show("ftell", ftell(file));
    show("ferror", ferror(file) != 0);
    clearerr(file);
  }
  show("fclose", fclose(file));
}

int main(void) {
  for (int number = 0; number < FILES; number++) {
    char name[16];
    snprintf(name, sizeof name, "file%d", number);
    use_file(name);
  }
}
