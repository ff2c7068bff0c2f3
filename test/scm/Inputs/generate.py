"""Writes a random C program whose directives are placed with no regard for what the code does.

Usage: generate.py SEED FUNCTIONS. Each function prints a hash of all the arrays.
"""
import random
import sys

PRELUDE = """#include <stdio.h>
#include <string.h>
typedef unsigned T;
T a[96], b[96], m[12][16], bag[768];
__attribute__((noinline)) T peek(int i) { return a[i] + m[i % 12][3] + bag[i + 256]; }
__attribute__((noinline)) void poke(T *to, int i) { to[i] += 3; b[i] ^= 5; }
static T hash(const T *from, int n) { T h = 0; while (n--) h = h * 31 + *from++; return h; }
"""
POINTERS = ["a", "b + 8", "&m[1][0]", "bag + 256", "bag + 259", "bag + 270"]


class Function:
    def __init__(self, rng):
        self.rng, self.lines, self.labels = rng, [], 0
        self.open = {}

    def index(self, loops, size):
        """An index below `size`: fixed, moving by steps, or unforeseeable."""
        rng = self.rng
        if rng.random() < 0.15:
            return f"(a[{self.index(loops, 64)}] + s) % {size}"
        terms, low, high = [], 0, 0
        for name, count in loops:
            step = rng.choice([0, 1, 1, 1, 2, -1, 8])
            reach = step * (count - 1)
            if high - low + abs(reach) < size:
                terms.append(f"{step} * {name}")
                low, high = low + min(reach, 0), high + max(reach, 0)
        start = rng.randint(0, min(size - 1 - high + low, rng.choice([3, 64]))) - low
        return " + ".join([str(start)] + terms)

    def element(self, loops):
        name = self.rng.choice(["a", "b", "m", "p", "q", "r"] + 3 * list(self.open))
        if name == "m":
            return f"m[{self.index(loops, 12)}][{self.index(loops, 16)}]"
        return f"{name}[{self.index(loops, 64)}]"

    def begin(self, name):
        rng = self.rng
        if name == "m":
            sizes, gaps = [rng.randint(1, 12), rng.choice([3, 8, 16])], [0, 0]
        elif rng.random() < 0.3:
            sizes, gaps = [rng.randint(1, 4), rng.choice([2, 4])], [rng.choice([0, 4, 6]), 0]
        else:
            sizes, gaps = [rng.choice([5, 16, 32, 32])], [rng.choice([0, 0, 0, 1])]
        self.open[name] = sizes
        operands = ", ".join(map(str, sizes + gaps))
        self.lines.append(f"#pragma scm begin ({name}, {operands}) buffers({rng.randint(1, 2)})")

    def transfer(self, verb, name, loops):
        rng, sizes = self.rng, self.open[name]
        declared = name in "abm"
        starts = [rng.choice(["0", "0", "1", self.index(loops, 3 if len(sizes) > 1 else 20)]
                             + declared * ["-2", "n * 9"]) for _ in sizes]
        counts = [rng.choice([str(size), str(size), "n"]) for size in sizes]
        self.lines.append(f"#pragma scm {verb} ({name}, {', '.join(starts + counts)})")
        if verb == "prefetch" and rng.random() < 0.6:
            self.simple(loops)
            self.lines.append(f"#pragma scm load ({name}, {', '.join(starts + counts)})")

    def directive(self, loops):
        name = self.rng.choice(["a", "b", "m", "p", "q"] + list(self.open))
        if name not in self.open:
            self.begin(name)
            self.transfer("load", name, loops)
            return
        verb = self.rng.choice(["load", "load", "load", "prefetch", "prefetch", "store", "end"])
        if verb in ("load", "prefetch"):
            self.transfer(verb, name, loops)
        else:
            self.lines.append(f"#pragma scm {verb} ({name})")
            if verb == "end":
                del self.open[name]

    def simple(self, loops):
        rng = self.rng
        x, y, z = (self.element(loops) for _ in range(3))
        if rng.random() < 0.85:
            choices = [f"{x} += {y} * 3 + {z};", f"s = s * 5 + {x};", f"{x} = {y} + 1;",
                       f"if ({y} & 1) {x} ^= s;"]
        else:
            choices = [f"s += peek({self.index(loops, 64)});", f"poke(q, {self.index(loops, 64)});",
                       f"p = {rng.choice(POINTERS)};", f"memmove(p + 3, q, {rng.randint(1, 99)});",
                       "memset(q + 5, s, n * 3);", f"((unsigned char *)&{x})[1] += 7;",
                       f"s += *(volatile T *)&{x};", f"if ({x} % 23 == 0) return s;",
                       f"if ({x} % 11 == 0) goto done;"]
            choices += bool(loops) * [f"if ({x} % 7 == 0) break;", f"if ({x} & 2) continue;"]
        self.lines.append(rng.choice(choices))

    def loop(self, loops, depth, quiet):
        name, count = f"i{depth}", self.rng.choice([2, 3, 8, 12])
        bound = self.rng.choice([str(count), f"n * {count} / 12"] + [
            f"{outer} + 1" for outer, most in loops if most <= count])
        self.lines.append(f"for (int {name} = 0; {name} < {bound}; {name}++) {{")
        self.block(loops + [(name, count)], depth + 1, quiet or self.rng.random() < 0.6)
        self.lines.append("}")

    def branch(self, loops, depth, quiet):
        self.lines.append(f"if ({self.element(loops)} & 4)")
        if not quiet and self.open and self.rng.random() < 0.5:
            self.transfer("load", self.rng.choice(list(self.open)), loops)
        self.lines.append("{")
        self.block(loops, depth + 1, quiet)
        self.lines.append("}")
        if self.open and self.rng.random() < 0.2:
            self.lines.append(f"#pragma scm store ({self.rng.choice(list(self.open))})")
        self.lines.append("else")
        self.lines.append(f"{self.element(loops)}++;")

    def block(self, loops, depth, quiet):
        for _ in range(self.rng.randint(1, 3) if depth else 9):
            choice = self.rng.random()
            if choice < 0.35 and not quiet:
                self.directive(loops)
            elif choice < 0.65 and depth < 3:
                self.loop(loops, depth, quiet)
            elif choice < 0.72 and depth < 3:
                self.branch(loops, depth, quiet)
            elif choice < 0.8 and not depth:
                self.lines.append(f"if (s % 3 == 0) goto skip{self.labels};")
                self.directive(loops)
                self.lines.append(f"skip{self.labels}:;")
                self.labels += 1
            else:
                self.simple(loops)

    def write(self, name):
        print(f"__attribute__((noinline)) T {name}(T *p, T *q, T *r, int n, T s) {{")
        self.directive([])
        self.directive([])
        self.block([], 0, False)
        ends = [f"#pragma scm end ({array})" for array in self.open]
        self.rng.shuffle(ends)
        print("\n".join(self.lines + ends + ["done: return s;", "}"]))


def main():
    rng, count = random.Random(int(sys.argv[1])), int(sys.argv[2])
    print(PRELUDE)
    for number in range(count):
        Function(rng).write(f"f{number}")
    print("int main(void) {")
    for number in 3 * list(range(count)):
        print("for (T i = 0; i < 768; i++) bag[i] = a[i % 96] = b[i * 7 % 96] = m[i % 12][i / 48] ="
              f" (i + {rng.randrange(999)}) * 2654435761u >> 7;")
        pointers = ", ".join(rng.choice(POINTERS) for _ in range(3))
        print(f'printf("f{number} %x", f{number}({pointers}, {rng.choice([0, 5, 12, 12])}, '
              f'{rng.randrange(99)}));')
        print('printf(" %x %x %x %x\\n", hash(a, 96), hash(b, 96), hash((T *)m, 192),'
              ' hash(bag, 768));')
    print("}")


main()
