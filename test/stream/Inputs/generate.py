"""Prints a C program of random irregular nests, each run on arrays that are apart or overlap.

Usage: generate.py SEED NESTS. After each run it writes out all memory.
"""
import random
import sys

TYPES = {"a": "unsigned long", "b": "unsigned long", "c": "unsigned", "d": "unsigned",
         "e": "unsigned char"}

PROLOGUE = """
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
enum { ROOM = 8192, POOL = 7 * ROOM };
unsigned table[256], *pool;
"""

MAIN = """
#pragma clang optimize off
int main(void) {
  static int start[1024];
  unsigned *first = malloc(8 * POOL);
  pool = malloc(8 * POOL);
  for (int i = 0; i < 2 * POOL; i++) first[i] = lrand48();
  for (int nest = 0; nest < sizeof nests / sizeof *nests; nest++)
    for (int run = 0; run < 6; run++) {
      memcpy(pool, first, 8 * POOL);
      memcpy(table, first, sizeof table);
      int n = run == 5 ? lrand48() % 3 : 200 + lrand48() % 300, at[5];
      for (int i = 0; i < 5; i++) at[i] = 2 * (i * ROOM + 600);
      if (run == 3 || run == 4) at[run - 3] = at[lrand48() % 5] + 2 * (lrand48() % 600 - 300);
      if (run == 2) at[2] = at[3] + lrand48() % 900 - 600;
      start[0] = lrand48() % 50;
      for (int i = 1; i < 1024; i++)
        start[i] = run % 2 && lrand48() % 40 == 0 ? lrand48() % 3000
                   : (start[i - 1] + lrand48() % (lrand48() % 50 ? 7 : 200)) % 4000;
      unsigned long sum = nests[nest](n, lrand48() % 7, start, (void *)(pool + at[0]),
          (void *)(pool + at[1]), pool + at[2], pool + at[3], (void *)(pool + at[4]));
      printf("%d %d %lx\\n", nest, run, sum);
      fwrite(pool, 8, 5 * ROOM + 1200, stdout);
      fwrite(table, sizeof table, 1, stdout);
    }
}
"""


def element(subscripts):
    if random.random() < 0.3:
        key = f"{random.choice('cde')}[{random.choice(subscripts)}]"
        return random.choice([f"table[{key} & 255]", f"local[{key} & 63]",
                              f"{random.choice('abcd')}[{key} & 511]",
                              f"{random.choice('abcd')}[{key} % (n + 1)]"])
    return f"{random.choice('abcde')}[{random.choice(subscripts)}]"


def statement(subscripts):
    value = " + 3 * ".join(element(subscripts) for _ in range(random.randint(1, 2)))
    target = element(subscripts) if random.random() < 0.6 else "sum"
    text = f"{target} {random.choice(['=', '+=', '^='])} {value};"
    return f"if ({element(subscripts)} & 4) {text}" if random.random() < 0.15 else text


def nest(number):
    outer = ["i"] * 4 + random.sample(
        ["i + 1", "i + 5", "2 * i", "2 * i + 1", "n - i", "3 * (n - i)", "m * i", "7"], 2)
    counter = random.choice(["int", "long", "unsigned", "size_t"])
    body = [statement(outer) for _ in range(random.randint(1, 2))]
    header, inner = random.choice([
        (None, []), (None, []), ("k = start[i]; k < start[i + 1]", ["k", "k", "k + 1", "2 * k"]),
        (random.choice(["k = start[i]; k < start[i + 2]", "k = start[2 * i]; k < start[2 * i + 1]",
                        "k = start[i] + m; k < start[i + 1]", "k = i; k < start[i]"]), ["k", "k"]),
        ("k = 0; k < m", ["i * m + k", "i * 7 + k", "i * m + k", "i + k", "k"])])
    if header:
        body[random.randrange(len(body))] = (
            f"for ({counter} {header}; k++) {{ {statement(random.sample(inner, 2))} }}")
    loop = random.choice([f"{counter} i = 0; i < n; i++"] * 3 + [
        "int i = n - 1; i >= 0; i--", "int i = m; i < n; i += 2"])
    again = random.choice(["", "", "for (int t = 0; t < m % 3 + 1; t++) "])
    parameters = ", ".join(f"{kind} *{name}" for name, kind in TYPES.items())
    return (f"unsigned long nest{number}(int n, int m, const int *APART start, {parameters}) {{\n"
            "  unsigned long sum = 0; unsigned local[64] = {1};\n"
            f"  {again}for ({loop}) {{\n    " + "\n    ".join(body) + "\n  }\n"
            "  return sum + local[m] + local[n & 63];\n}")


random.seed(int(sys.argv[1]))
count = int(sys.argv[2])
print(PROLOGUE)
print("\n".join(nest(number).replace("APART", random.choice(["", "restrict"]))
                for number in range(count)))
print(f"__typeof__(nest0) *nests[] = {{{', '.join(f'nest{i}' for i in range(count))}}};")
print(MAIN)
