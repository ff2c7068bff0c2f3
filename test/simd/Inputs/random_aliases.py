"""Prints random simd loops whose accesses each have a pointer of their own into one array.

A later access never has a greater offset, so all dependences point forward, as OpenMP allows.
Usage: random_aliases.py SEED LOOPS [derived]. With `derived`, the compiler may see the offsets.
"""
import random
import sys

POINTERS = 12


class Body:
    def __init__(self, rng):
        self.rng = rng
        self.used = 0
        self.subscripts = rng.choice([["i"], ["i"], ["at[i]"], ["i", "at[i]", "i % n"]])

    def access(self):
        self.used += 1
        return f"p{self.used - 1}[{self.rng.choice(self.subscripts)}]"

    def condition(self):
        return f"d->ints[i + {self.rng.randrange(3)}] % {self.rng.choice([2, 3, 5])}"

    def simple(self):
        kind = self.rng.randrange(5) if self.used + 2 <= POINTERS else 0
        if kind == 0:
            return self.rng.choice(["x += steps(d->ints[i]);", "x ^= 5;"])
        if kind == 1:
            return f"x += {self.access()};"
        if kind == 2:
            source = self.access()
            return f"{self.access()} = ({source} + i) & 255;"
        return f"{self.access()} = {self.rng.choice(['7', 'x & 255'])};"

    def statement(self, depth):
        kind = self.rng.randrange(5) if depth else 0
        if kind == 0:
            return self.simple()
        if kind == 1:
            return f"if ({self.condition()}) {self.block(depth - 1)}"
        if kind == 2:
            labels = self.rng.sample(["case 0", "case 1", "case 2", "default"], 3)
            cases = "".join(f"{label}: {self.block(0)} break; " for label in labels)
            return f"switch ({self.condition()}) {{ {cases}}}"
        return f"if ({self.condition()}) {self.block(depth - 1)} else {self.block(depth - 1)}"

    def block(self, depth):
        return "{ " + " ".join(self.statement(depth) for _ in range(self.rng.randint(1, 2))) + " }"


def kernel(rng, number, is_derived):
    statements = Body(rng).block(2)
    close = [rng.randrange(6) for _ in range(POINTERS)]
    offsets = sorted(rng.choice([close, list(range(POINTERS))]), reverse=True)
    parameters = "".join(f", int *p{k}" for k in range(POINTERS))
    derived = "".join(f"p{k} = p{POINTERS - 1} + {offset - offsets[-1]}; "
                      for k, offset in enumerate(offsets)) * is_derived
    arguments = "".join(f", d->out + {offset}" for offset in offsets)
    return f"""
__attribute__((noinline, used)) static void loop{number}(Data *d, int n,
    const long *at{parameters}) {{
  {derived}
#pragma omp simd
  for (int i = 0; i < n; i++) {{
    int x = steps(d->ints[i + 3]);
    {statements}
    d->real_out[i] = x;
  }}
}}
KERNEL(kernel{number}) {{
  memcpy(d->out, d->ints, sizeof d->out);
  long at[MAX_COUNT];
  for (int i = 0; i < n; i++)
    at[i] = i;
  loop{number}(d, n, at{arguments});
}}"""


def main():
    rng = random.Random(int(sys.argv[1]))
    print("// expected-remark@* 0+ {{loop not vectorized}}")
    print('// expected-remark@* 1+ {{vectorized loop}}\n#include "twins.h"')
    for number in range(int(sys.argv[2])):
        print(kernel(rng, number, "derived" in sys.argv and number % 2))


main()
