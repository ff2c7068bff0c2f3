"""Prints random VP loop bodies for twins.h: random_bodies.py SEED COUNT [refill]."""
import random
import re
import sys

INTEGERS = {"a": "uint32_t", "b": "uint32_t", "c": "uint8_t", "w": "uint64_t", "u": "uint32_t"}
REALS = {"x": "double", "y": "float"}
RESULTS = {"a": "i32", "b": "i16", "c": "u8", "w": "u64", "x": "f64", "y": "f32"}
PRELUDE = """#include "twins.h"
static long double shared_padded[SIZE];
__attribute__((constructor(102))) static void fill_padded(void) {
  for (int i = 0; i < SIZE; i++)
    shared_padded[i] = initial.in.f64[i] / 3.0L;
}"""


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = 0
        self.is_padded = seed % 8 == 7

    def one_of(self, *makers):
        return self.random.choice(makers)()

    def fresh(self, prefix):
        self.names += 1
        return f"{prefix}{self.names}"

    def number(self, low, high):
        return self.random.randint(low, high)

    def uniform(self, counters):
        return self.random.choice(["n", "u", str(self.number(0, 5))] + counters * 2)

    def index(self, counters):
        return self.one_of(
            lambda: "i",
            lambda: f"i + ({self.uniform(counters)} & 3) * COUNT",
            lambda: f"{self.number(2, 3)} * i + {self.number(0, 2)}",
            lambda: "COUNT - i",
            lambda: "(int)i + n + 1",
            lambda: "(uint8_t)(i + n)",
            lambda: "(i + 1000) & 1023",
            lambda: "(uint16_t)(i - 70) % SIZE",
            lambda: f"{self.uniform(counters)} & 63",
            lambda: f"{self.random.choice(list(INTEGERS))} % SIZE",
        )

    def integer(self, counters, depth=2):
        def operand():
            return self.integer(counters, depth - 1)

        if depth == 0:
            array = self.random.choice(["i32", "i16", "u8", "u64"])
            return "(uint32_t)" + self.one_of(
                lambda: self.random.choice(list(INTEGERS) + ["i"]),
                lambda: self.random.choice(list(INTEGERS)),
                lambda: self.uniform(counters),
                lambda: f"d->in.{array}[{self.index(counters)}]",
                lambda: f"t[{self.random.choice([self.uniform(counters), 'a'])} & 7]",
            )
        return self.one_of(
            lambda: self.integer(counters, 0),
            lambda: f"({operand()} {self.random.choice('+-*^&|')} {operand()})",
            lambda: f"({operand()} {self.random.choice('+-*^')} {operand()})",
            lambda: f"({operand()} >> {self.number(1, 5)})",
            lambda: f"(c ? {operand()} {self.random.choice('/%')} c : {operand()})",
            lambda: self.guarded_trap(self.uniform(counters), operand()),
        )

    def guarded_trap(self, uniform, otherwise):
        """What all lanes share would trap just where no lane runs it."""
        count = f"({uniform} & 3)"
        risky = self.random.choice([f"999 / {count}", f"d->in.u8[({count} - 1u) * 9]"])
        return f"(i < 40 * (long){count} ? (uint32_t)({risky}) : {otherwise})"

    def real(self, counters):
        term = self.random.choice(["x", "y", f"d->in.f64[{self.index(counters)}]", "c"])
        return f"{self.random.choice(list(REALS))} * 0.5f + {term} * 0.25f"

    def condition(self, counters):
        return self.one_of(
            lambda: f"{self.integer(counters, 1)} & {1 << self.number(0, 3)}",
            lambda: f"{self.integer(counters, 1)} % {self.number(3, 40)} == 0",
            lambda: f"{self.uniform(counters)} % 3 == {self.number(0, 2)}",
            lambda: "x < y",
            lambda: f"i < {self.number(0, 100)}",
        )

    def assignment(self, counters):
        target = self.random.choice(list(INTEGERS)[:-1])
        return self.one_of(
            lambda: f"{target} {self.random.choice(['=', '+=', '^='])} {self.integer(counters)};",
            lambda: f"{target} += {self.integer(counters)};",
            lambda: f"u {self.random.choice(['=', '+='])} {self.uniform(counters)};",
            lambda: f"{self.random.choice(list(REALS))} = {self.real(counters)};",
            lambda: f"t[{self.random.choice([self.uniform(counters), 'b'])} & 7] += {target};",
            lambda: f"d->out.i32[i + {self.number(1, 3)} * COUNT] ^= {self.integer(counters)};",
            lambda: self.padded_update(counters) if self.is_padded else self.assignment(counters),
        )

    def padded_update(self, counters):
        """A `long double` fills only part of its place in an array."""
        index = self.random.choice([self.uniform(counters), "a"])
        return f"padded[{index} & 3] += shared_padded[{self.index(counters)}] * x;"

    def loop(self, counters, labels, depth):
        counter = self.fresh("j")
        bound = self.one_of(lambda: "n", lambda: f"(int)({self.integer(counters, 1)} & 3)")
        body = self.block(counters + [counter], labels, depth)
        return f"for (int {counter} = 0; {counter} < {bound} && {counter} < 6; {counter}++) {body}"

    def switch(self, counters, labels, depth):
        cases = "".join(
            f"{case}: {self.block(counters, labels, depth)} {self.random.choice(['break;', ''])}\n"
            for case in ["case 0", "case 2", "default"]
        )
        return f"switch ({self.integer(counters, 1)} & 3) {{ {cases} }}"

    def labelled(self, counters, labels, depth):
        label = self.fresh("label")
        return f"{{ {self.block(counters, labels + [label], depth)} {label}:; }}"

    def jump(self, counters, labels):
        jumps = [f"goto {label};" for label in labels] + ["break;", "continue;"] * bool(counters)
        return f"if ({self.condition(counters)}) {self.random.choice(jumps)}"

    def statement(self, counters, labels, depth):
        def block():
            return self.block(counters, labels, depth - 1)

        if depth == 0 or self.random.random() < 0.3:
            jumps = self.random.random() < 0.25
            return self.jump(counters, labels) if jumps else self.assignment(counters)
        return self.one_of(
            lambda: f"if ({self.condition(counters)}) {block()}",
            lambda: f"if ({self.condition(counters)}) {block()} else {block()}",
            lambda: self.loop(counters, labels, depth - 1),
            lambda: self.loop(counters, labels, depth - 1),
            lambda: self.switch(counters, labels, depth // 2),
            lambda: self.labelled(counters, labels, depth - 1),
        )

    def block(self, counters, labels, depth):
        count = self.number(1, 3)
        statements = [self.statement(counters, labels, depth) for _ in range(count)]
        return "{\n" + "\n".join(statements) + "}"

    def body(self):
        return self.block([], ["end"], self.number(1, 3))

    def kernel(self, name):
        variables = {**INTEGERS, **REALS}
        start = "".join(f"{variables[v]} {v} = d->in.{array}[i]; " for v, array in RESULTS.items())
        end = "".join(f"d->out.{array}[i] = {v}; " for v, array in RESULTS.items())
        body = self.body()
        if "padded[" in body:
            start += "long double padded[4] = {3, 4};"
            end = "x += (double)padded[n & 3]; " + end
        return (
            f"KERNEL({name}, {start} uint32_t u = n; uint32_t t[8] = {{1, 2}};\n"
            f"{body}\nend: w += u{' + t[n & 7]' * ('t[' in body)}; {end})"
        )


class RefillGenerator(Generator):
    """Bodies around one loop without stores, which a few lanes stay in for long."""

    def index(self, counters):
        return f"{self.random.choice(list(INTEGERS))} % SIZE"

    def without_stores(self, make):
        while re.search(r"t\[|d->out|padded", text := make()):
            pass
        return text

    def body(self):
        guard = self.without_stores(lambda: self.condition([]))
        trip = self.without_stores(lambda: self.block(["k"], ["end"], self.number(0, 2)))
        return (
            f"if (d->in.u8[i] % 3 || {guard})\n"
            f"for (int k = 0; k < (d->in.u8[i] > 20 ? 2 : 99); k++) {{ a = a * 5 + k; {trip} }}\n"
            f"{self.without_stores(lambda: self.block([], ['end'], 1))}"
        )


def main():
    seed, count = map(int, sys.argv[1:3])
    generator = RefillGenerator if sys.argv[3:] else Generator
    print(PRELUDE)
    for number in range(seed, seed + count):
        print(generator(number).kernel(f"seed{number}"))


main()
